/* The legacy formats of pprof and jemalloc, and folded text. */
#include "support/legacy.h"
#include "fuzz/checks/promises.h"
#include "fuzz/seeds.h"

static void run(bytes input)
{
    if (!has_format(check_file(NULL, input), "legacy")) {
        check_file("legacy", input);
        check_file("folded", input);
    }
}

static bytes generate(dice *d)
{
    return generate_legacy(d).content;
}

static void sow_if_folded(example found, sow_function *sow)
{
    if (strcmp(found.format, "unknown") == 0 &&
        proflint_report_sample_count(
            run_job(proflint_validate, options_for("folded"), found.content)) > 0)
        sow(found.content);
}

static void seed(sow_function *sow)
{
    sow_examples("legacy", false, sow);
    for_each_example(sow_if_folded, sow);
    sow_generated(40, generate, sow);
}

const fuzz_target legacy_target = {"legacy", run, seed};
