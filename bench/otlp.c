/* Usage: proflint_bench_otlp RUNS FILE...
 *
 * Times proflint_validate() on OTLP, detection and all default rules included. Binary is set
 * against a bare upb_Decode of the same bytes. A pprof is converted first: to layouts 1.10 and 1.7,
 * and to JSON. Binary files of several records are left out.
 *
 * The report is reused, as the library advises, and each decode gets a fresh arena. upb runs with
 * its default options, and checks no UTF-8, since the schemas declare strings as bytes.
 *
 * A line has, between tabs: the file, its layout, its size, and the medians of proflint and of upb
 * in milliseconds of CPU time. For JSON the last is 0. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"
#include "otlp/v1_10.upb_minitable.h"
#include "otlp/v1_3.upb_minitable.h"
#include "otlp/v1_4.upb_minitable.h"
#include "otlp/v1_5.upb_minitable.h"
#include "otlp/v1_6.upb_minitable.h"
#include "otlp/v1_7.upb_minitable.h"
#include "otlp/v1_8.upb_minitable.h"
#include "otlp/v1_9.upb_minitable.h"
#include "proflint.h"
#include "upb/wire/decode.h"

enum {
    BATCH_BYTES = 2000000, /* a small input is repeated to about this, so that the clock suffices */
};

typedef struct input {
    const char *name;
    const char *data;
    size_t size;
    const upb_MiniTable *schema;
} input;

static proflint_report *report;
static size_t runs;

static const upb_MiniTable *schema_of(const char *layout)
{
    const upb_MiniTable *const schemas[] = {
        &proflint__otlp__v1_03__ProfilesData_msg_init,
        &proflint__otlp__v1_04__ProfilesData_msg_init,
        &proflint__otlp__v1_05__ProfilesData_msg_init,
        &proflint__otlp__v1_06__ProfilesData_msg_init,
        &proflint__otlp__v1_07__ProfilesData_msg_init,
        &proflint__otlp__v1_08__ProfilesData_msg_init,
        &proflint__otlp__v1_09__ProfilesData_msg_init,
        &proflint__otlp__v1_010__ProfilesData_msg_init,
    };
    size_t position = strtoul(layout + strlen("1."), NULL, 10) - 3;
    require(position < sizeof schemas / sizeof schemas[0], layout, "there is no such schema");
    return schemas[position];
}

static void validate(const input *in)
{
    require(proflint_validate(report, NULL, in->data, in->size) == PROFLINT_OK, in->name,
            "validation failed to run");
}

static void decode(const input *in)
{
    upb_Arena *arena = upb_Arena_New();
    upb_Message *message = upb_Message_New(in->schema, arena);
    require(upb_Decode(in->data, in->size, message, in->schema, NULL, 0, arena) ==
                kUpb_DecodeStatus_Ok,
            in->name, "upb_Decode refuses it");
    upb_Arena_Free(arena);
}

static double seconds_of(void (*work)(const input *), const input *in)
{
    size_t repeats = BATCH_BYTES / in->size + 1;
    double start = seconds_now();
    for (size_t i = 0; i < repeats; i++)
        work(in);
    return (seconds_now() - start) / (double)repeats;
}

/* The two take turns, so that a change in the machine's load falls on both. */
static void measure(input in, bool is_json)
{
    validate(&in);
    const char *layout = proflint_report_layout(report, NULL);
    require(layout != NULL, in.name, "it is not OTLP");
    in.schema = schema_of(layout);

    double ours[MOST_RUNS];
    double upbs[MOST_RUNS];
    for (size_t i = 0; i < runs; i++) {
        ours[i] = seconds_of(validate, &in);
        upbs[i] = is_json ? 0 : seconds_of(decode, &in);
    }
    printf("%s\t%s\t%zu\t%f\t%f\n", in.name, layout, in.size, median(ours, runs) * 1e3,
           median(upbs, runs) * 1e3);
}

static void measure_converted(input pprof, const char *format, const char *layout)
{
    proflint_report *conversion = proflint_report_new();
    proflint_options *options = proflint_options_new();
    require(conversion && options &&
                proflint_options_set_output_format(options, format) == PROFLINT_OK &&
                proflint_options_set_output_layout(options, layout) == PROFLINT_OK &&
                proflint_convert(conversion, options, pprof.data, pprof.size) == PROFLINT_OK &&
                proflint_report_ok(conversion),
            pprof.name, "it cannot be converted");
    input otlp = {.name = pprof.name};
    otlp.data = proflint_report_output(conversion, &otlp.size);
    measure(otlp, strcmp(format, "otlp-json") == 0);
    proflint_options_free(options);
    proflint_report_free(conversion);
}

static void measure_file(const char *path)
{
    contents file = read_file(path);
    input in = {.name = base_name(path), .data = file.data, .size = file.size};
    validate(&in);
    if (strcmp(proflint_report_format(report), "pprof") == 0) {
        measure_converted(in, "otlp", "1.10");
        measure_converted(in, "otlp", "1.7");
        measure_converted(in, "otlp-json", "1.10");
    } else if (in.data[0] == '{' || proflint_report_record_count(report) == 1) {
        measure(in, in.data[0] == '{');
    }
    free(file.data);
}

int main(int argc, char **argv)
{
    runs = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    require(runs > 0 && runs <= MOST_RUNS, "usage", "proflint_bench_otlp RUNS FILE...");
    report = proflint_report_new();
    require(report != NULL, argv[0], "out of memory");

    for (int i = 2; i < argc; i++)
        measure_file(argv[i]);
    proflint_report_free(report);
    return EXIT_SUCCESS;
}
