/* OTLP in protobuf and in JSON. */
#include "fuzz/checks/promises.h"
#include "fuzz/checks/reader.h"
#include "fuzz/seeds.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static void run_binary(bytes input)
{
    const char *layout = proflint_report_layout(check_file("otlp", input), NULL);
    check_otlp_reader(layout ? layout_named(layout) : NEWEST_LAYOUT, input);
}

static bytes generate_binary(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    return one_in(d, 2) ? generate_faulty_otlp(d, layout, 3).input
                        : encode(generate_otlp(d, layout, WITH_UNKNOWN_FIELDS).root);
}

static void seed_binary(sow_function *sow)
{
    sow_examples("otlp", false, sow);
    sow_generated(40, generate_binary, sow);
}

const fuzz_target otlp_target = {"otlp", run_binary, seed_binary};

static void run_json(bytes input)
{
    check_file("otlp", input);
}

static void sow_as_json(example found, sow_function *sow)
{
    static size_t count;
    if (strcmp(found.format, "otlp") != 0 || count++ % 4 != 0)
        return;
    int layout = OLDEST_WRITTEN_LAYOUT + (int)(count / 4 % 4);
    const proflint_report *report =
        run_job(proflint_convert, converting_to("otlp-json", layout), found.content);
    if (proflint_report_ok(report))
        sow(output_of(report));
}

static void seed_json(sow_function *sow)
{
    sow_examples("otlp", true, sow);
    for_each_example(sow_as_json, sow);
}

const fuzz_target otlp_json_target = {"otlp-json", run_json, seed_json};
