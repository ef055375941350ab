#include "fuzz/checks/promises.h"
#include "fuzz/seeds.h"

static void run(bytes input)
{
    check_file("perfetto", input);

    /* Only this conversion reads a trace's timeline. */
    proflint_options *options = options_for("perfetto");
    assert_int_equal(proflint_options_set_output_format(options, "chrome-json"), PROFLINT_OK);
    const proflint_report *report = run_job(proflint_convert, options, input);
    if (!proflint_report_ok(report))
        expect_refused(report);
}

static void seed(sow_function *sow)
{
    sow_examples("perfetto", false, sow);
}

const fuzz_target perfetto_target = {"perfetto", run, seed};
