/* Compression, envelopes, text-mode damage, and several profiles in one input. */
#include "fuzz/checks/promises.h"
#include "fuzz/seeds.h"
#include "support/mutants.h"
#include "support/wrappings.h"

static const char *const contents[] = {
    "healthy/zero-with-unit.pb",     "healthy/otlp-timestamps.pb",   "healthy/otlp-json.json",
    "healthy/parca-trimmed.pb",      "healthy/legacy-goroutines.pb", "healthy/trace-cut-name.pb",
    "sample/value-count.too-few.pb",
};

static void run(bytes input)
{
    const proflint_report *whole = check_file(NULL, input);
    const proflint_report *streamed = run_streamed(PROFLINT_VALIDATE, options_for(NULL), input);
    expect_same_report(whole, streamed, "a buffer and a stream");
}

static void sow_if_wrapped(example found, sow_function *sow)
{
    if (found.is_wrapped || strcmp(found.format, "unknown") == 0)
        sow(found.content);
}

static bytes generate(dice *d)
{
    bytes file = read_example(PICK(d, contents));
    if (one_in(d, 3))
        file = mutate_delivery(d, file);
    do {
        file = wrappings[roll_below(d, wrapping_count)].wrap(file);
        file = one_in(d, 6) ? join(file, file) : file;
    } while (one_in(d, 3));
    return file;
}

static void seed(sow_function *sow)
{
    for_each_example(sow_if_wrapped, sow);
    sow_generated(100, generate, sow);
}

const fuzz_target unwrap_target = {"unwrap", run, seed};
