/* The files that people write: the configuration, Kafka's properties, baselines, expectations and
 * editable JSON. Each parser gets every input. */
#include <stdio.h>
#include <unistd.h>

#include "fuzz/checks/promises.h"
#include "fuzz/programs.h"
#include "fuzz/seeds.h"
#include "support/baseline.h"
#include "support/otlp_run.h"

/* A path with that content, until the next call. */
static const char *as_file(bytes content)
{
    static FILE *file;
    file = file ? file : tmpfile();
    assert_non_null(file);
    int descriptor = fileno(file);
    assert_int_equal(pwrite(descriptor, content.data, content.size, 0), content.size);
    assert_int_equal(ftruncate(descriptor, (off_t)content.size), 0);
    return text_of("/proc/self/fd/%d", descriptor);
}

static bool is_taken(reception outcome)
{
    EXPECT(outcome.is_taken != outcome.is_complained_of, "a file is %s",
           outcome.is_taken ? "taken in spite of a complaint" : "refused without a word");
    return outcome.is_taken;
}

static void use(const proflint_options *options)
{
    examine(options, read_example("showcase.pb"));
    examine(options, read_example("healthy/pyroscope-services.pb"));
}

static void try_settings(bytes input)
{
    const char *path = as_file(input);
    is_taken(receive_kafka_properties(path));
    is_taken(receive_config(path, true, new_options()));
    proflint_options *options = new_options();
    if (is_taken(receive_config(path, false, options)))
        use(options);
}

static void try_baseline(bytes input)
{
    proflint_baseline *baseline = new_baseline();
    if (proflint_baseline_load(baseline, input.data, input.size) != PROFLINT_OK) {
        EXPECT(*proflint_baseline_error(baseline) && proflint_baseline_count(baseline) == 0,
               "a baseline is refused without a word, or in part");
        return;
    }
    const char *file = saved(baseline);
    assert_string_equal(saved(loaded(file)), file);
    use(knowing(file));
}

static void try_expectations(bytes input)
{
    proflint_options *options = new_options();
    if (proflint_options_set_expectations(options, input.data, input.size) == PROFLINT_OK)
        use(options);
    else
        EXPECT(*proflint_options_error(options), "expectations are refused without a word");
}

static void try_editable(bytes input)
{
    const char *layer =
        proflint_report_wrapping(run_job(proflint_validate, options_for(NULL), input), 0);
    if (layer && strcmp(layer, "proflint-json") == 0)
        check_file(NULL, input);
}

static void run(bytes input)
{
    try_settings(input);
    try_baseline(input);
    try_expectations(input);
    try_editable(input);
}

static void sow_what_is_made_of(example found, sow_function *sow)
{
    static size_t count;
    if (count++ % 16 != 0)
        return;
    const proflint_report *report =
        run_job(proflint_convert, converting_to("json", 0), found.content);
    if (proflint_report_ok(report))
        sow(output_of(report));
    sow(bytes_of(baseline_of(found.content)));
}

static void seed(sow_function *sow)
{
    for_each_example(sow_what_is_made_of, sow);
}

const fuzz_target config_target = {"config", run, seed};
