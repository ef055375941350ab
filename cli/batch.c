#include "batch.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "transfer.h"

typedef struct batch {
    const arguments *parsed;
    FILE *stream; /* for reports */
    proflint_style style;
    proflint_report *report;
    transfer transfer;
    void *names_taken; /* under --out-dir: a tsearch() tree of the paths written, which it owns */

    size_t profiles;
    size_t failed;
    size_t changed;
    size_t skipped;
    size_t troubled;
} batch;

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* A converted input's name under --out-dir, with the suffix of its new format. */
static char *converted_name(const arguments *parsed, const input *in, const char *part_name)
{
    const char *name = is_standard_stream(in->path) ? "profile" : in->relative;
    size_t length = length_without_suffix(name);
    const char *json = strstr(name, ".json");
    if (json && !strchr(json, '/'))
        length = (size_t)(json - name);
    const char *suffix = strcmp(parsed->to, "pprof") == 0  ? ".pb.gz"
                         : strcmp(parsed->to, "otlp") == 0 ? ".otlp"
                                                           : ".otlp.json";
    return format_text("%.*s%s%s%s", (int)length, name, part_name ? "." : "",
                       part_name ? part_name : "", suffix);
}

/* Where an output of `in` goes, for the caller to free. */
static char *destination_of(const arguments *parsed, const input *in, const char *part_name)
{
    if (!parsed->out_dir)
        return format_text("%s", parsed->output ? parsed->output : in->path);
    char *name = parsed->command == CONVERT ? converted_name(parsed, in, part_name)
                                            : format_text("%s", in->relative);
    bool has_slash = parsed->out_dir[strlen(parsed->out_dir) - 1] == '/';
    char *path = format_text("%s%s%s", parsed->out_dir, has_slash ? "" : "/", name);
    free(name);
    return path;
}

/* Returns false if an earlier input has gone there. */
static bool claim(batch *run, const char *destination)
{
    if (tfind(destination, &run->names_taken, compare_names))
        return false;
    require(tsearch(format_text("%s", destination), &run->names_taken, compare_names));
    return true;
}

static exit_code store(batch *run, const input *in, size_t index, const char *destination)
{
    const arguments *parsed = run->parsed;
    if (parsed->is_in_place && !proflint_report_changed(run->report))
        return EXIT_CLEAN;
    if (parsed->out_dir && !claim(run, destination))
        return complain("%s is not written: an earlier input has gone to %s", in->path,
                        destination);
    if ((parsed->out_dir && !make_parent_folders(destination)) ||
        !write_file(destination, content_of_part(&run->transfer, run->report, index),
                    parsed->is_in_place))
        return complain("cannot write %s: %s", destination, strerror(errno));
    return EXIT_CLEAN;
}

/* Stores every output. Returns where, for the report and the caller to free; NULL on failure. */
static char *store_all(batch *run, const input *in)
{
    const transfer *t = &run->transfer;
    char *destination = NULL;
    for (size_t i = 0; i < t->part_count; i++) {
        free(destination);
        destination = destination_of(run->parsed, in, t->parts[i].name);
        if (store(run, in, i, destination) != EXIT_CLEAN) {
            free(destination);
            return NULL;
        }
    }
    if (t->part_count == 1)
        return destination;
    free(destination);
    return destination_of(run->parsed, in, "*");
}

/* A compressed stream that is cut or corrupt may well be a profile, so it is not passed over. */
static bool is_no_profile(const proflint_report *report)
{
    const proflint_finding *finding = proflint_report_finding(report, 0);
    bool is_damaged = finding && (strcmp(finding->rule, "input/truncated") == 0 ||
                                  strcmp(finding->rule, "input/bad-checksum") == 0);
    return strcmp(proflint_report_format(report), "unknown") == 0 && !is_damaged;
}

/* A repair that no finding stops was asked for something that it cannot do. */
static exit_code exit_code_of(const batch *run)
{
    if (proflint_report_ok(run->report))
        return EXIT_CLEAN;
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(run->report, i)); i++)
        if (run->parsed->command == VALIDATE || finding->blocks)
            return EXIT_FAULTS;
    return EXIT_TROUBLE;
}

static exit_code give_up(const batch *run, const input *in, const char *verb, const char *cause)
{
    if (run->style == PROFLINT_STYLE_JSON)
        print_rendered(run->stream, proflint_render_failure(in->path, cause));
    return complain("cannot %s %s: %s", verb, in->path, cause);
}

static exit_code process(batch *run, const input *in)
{
    const arguments *parsed = run->parsed;
    proflint_job job = parsed->command == VALIDATE ? PROFLINT_VALIDATE
                       : parsed->command == REPAIR ? PROFLINT_REPAIR
                                                   : PROFLINT_CONVERT;
    proflint_status status =
        run_transfer(&run->transfer, in->path, job, parsed->options, run->report);
    if (status == PROFLINT_READ_FAILED || status == PROFLINT_WRITE_FAILED)
        return give_up(run, in, status == PROFLINT_READ_FAILED ? "read" : "hold the output of",
                       strerror(run->transfer.cause));
    if (status != PROFLINT_OK)
        return give_up(run, in, "check", proflint_status_text(status));
    if (in->is_optional && is_no_profile(run->report)) {
        run->skipped++;
        return EXIT_CLEAN;
    }

    bool is_to_be_stored = run->transfer.keeps_output && proflint_report_ok(run->report);
    char *destination = is_to_be_stored ? store_all(run, in) : NULL;
    exit_code code = is_to_be_stored && !destination ? EXIT_TROUBLE : EXIT_CLEAN;
    print_rendered(run->stream,
                   proflint_render_report(run->report, run->style, in->path, destination));
    free(destination);

    run->profiles++;
    if (code != EXIT_CLEAN)
        return code;
    run->changed += proflint_report_changed(run->report);
    run->failed += !proflint_report_ok(run->report);
    return exit_code_of(run);
}

static void print_summary(const batch *run)
{
    /* Beside JSON, standard output holds nothing but the objects. */
    FILE *stream = run->style == PROFLINT_STYLE_JSON ? stderr : run->stream;
    (void)fflush(run->stream);
    (void)fprintf(stream, "\n%zu profile%s: ", run->profiles, run->profiles == 1 ? "" : "s");
    if (run->parsed->command == CONVERT)
        (void)fprintf(stream, "%zu converted, %zu not", run->changed, run->failed);
    else if (run->parsed->command == REPAIR)
        (void)fprintf(stream, "%zu %s, %zu beyond repair", run->changed,
                      run->parsed->is_dry_run ? "would change" : "changed", run->failed);
    else
        (void)fprintf(stream, "%zu ok, %zu failed", run->profiles - run->failed, run->failed);
    if (run->skipped > 0)
        (void)fprintf(stream, "; %zu other file%s skipped", run->skipped,
                      run->skipped == 1 ? "" : "s");
    if (run->troubled > 0)
        (void)fprintf(stream, "; %zu could not be read or written", run->troubled);
    (void)fputc('\n', stream);
}

static exit_code process_all(const arguments *parsed, const input_list *inputs)
{
    batch run = {
        .parsed = parsed,
        .stream = parsed->output && is_standard_stream(parsed->output) ? stderr : stdout,
        .report = require(proflint_report_new()),
        .transfer = {.keeps_output = parsed->command != VALIDATE && !parsed->is_dry_run},
    };
    run.style = style_for(parsed, run.stream);

    exit_code worst = EXIT_CLEAN;
    for (size_t i = 0; i < inputs->count && !ferror(run.stream); i++) {
        exit_code code = process(&run, &inputs->items[i]);
        end_transfer(&run.transfer);
        run.troubled += code == EXIT_TROUBLE;
        worst = code > worst ? code : worst;
    }
    if (run.profiles == 0 && run.troubled == 0)
        worst = complain("no profile found; %zu other file%s skipped", run.skipped,
                         run.skipped == 1 ? "" : "s");
    else if (inputs->count > 1 && (run.style != PROFLINT_STYLE_JSON || run.skipped > 0))
        print_summary(&run);

    while (run.names_taken) {
        char *name = *(char **)run.names_taken;
        tdelete(name, &run.names_taken, compare_names);
        free(name);
    }
    proflint_report_free(run.report);
    free_transfer(&run.transfer);
    return worst;
}

exit_code run_batch(const arguments *parsed)
{
    input_list inputs = {0};
    exit_code listing = EXIT_CLEAN;
    for (size_t i = 0; i < parsed->operand_count; i++)
        if (add_inputs(&inputs, parsed->operands[i]) != EXIT_CLEAN)
            listing = EXIT_TROUBLE;

    exit_code code = parsed->output && inputs.has_folder
                         ? complain("-o takes one file; for a folder, use --out-dir or --in-place")
                         : process_all(parsed, &inputs);
    free_inputs(&inputs);
    return listing > code ? listing : code;
}
