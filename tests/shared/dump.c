/* Every real file has a dump, and is known to its own baseline. */
#include "support/dump.h"

#include "support/baseline.h"
#include "support/shared.h"

static void check_file(bytes input)
{
    dump shown = dump_of(NULL, input);
    if (!proflint_report_finding(shown.report, 0))
        assert_int_equal(count_in(shown, " -> no such "), 0);

    /* What stays is what left the input unchecked. */
    const proflint_report *report = validate(knowing(baseline_of(input)), input);
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        assert_int_equal(finding->severity, PROFLINT_ERROR);
        assert_int_not_equal(finding->fix, PROFLINT_FIX_SAFE);
    }
}

TEST(real_files_have_a_dump_and_a_baseline)
{
    const char *folders[] = {"go", "legacy", "otlp", "pprof"};
    size_t checked = 0;
    for (size_t folder = 0; folder < COUNT_OF(folders); folder++) {
        entry row;
        for (size_t i = 0; read_entry(folders[folder], i, &row); i++, checked++) {
            const char *path = text_of("corpus/%s/%s", folders[folder], cell(row, "file"));
            add_context("%s", path);
            check_file(read_shared(path));
            end_scope();
        }
    }
    assert_in_range(checked, 50, SIZE_MAX);
}

int main(void)
{
    if (!has_shared_folder())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        CASE(real_files_have_a_dump_and_a_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
