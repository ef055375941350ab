#include "cli/commands/batch.h"

#include <stdlib.h>
#include <string.h>

#include "cli/baselines.h"
#include "cli/commands/pipeline.h"
#include "cli/commands/store.h"
#include "cli/paths.h"
#include "cli/policy.h"
#include "cli/progress.h"
#include "cli/reporter.h"
#include "cli/summary.h"

/* How far a thread may get ahead of a slow input. */
enum {
    REPORTS_AHEAD = 32,
    OUTPUTS_AHEAD = 3, /* each holds its bytes, and open files */
};

typedef struct batch {
    const arguments *parsed;
    proflint_job job;
    bool keeps_outputs;
    atomic_bool is_stopped; /* nothing more can be written */

    /* For making tasks. */
    walk inputs;
    policy rules;
    path_set replaced; /* canonical paths, under --in-place */

    /* For working on them. */
    recorder findings; /* under --write-baseline */

    /* For finishing them. */
    reporter reports;
    store outputs;
    summary total;
    size_t input_count;
    uint64_t applied; /* the sections of the expectations that have had an input */
    exit_code worst;
} batch;

typedef enum verdict {
    CHECKED,
    SKIPPED,
    PAST_LIMIT, /* skipped, though it may be a profile */
    REPEATED,
    UNCHECKED,
} verdict;

/* One input, and all that must outlast its report. */
typedef struct task {
    input in;
    const proflint_options *options;
    transfer transfer;
    proflint_status status;
    verdict verdict;

    exit_code code;
    summary counts;
    uint64_t applied;
    entry if_stored; /* only where there are outputs to store */
    entry otherwise;
} task;

static void *make_task(void *context)
{
    batch *run = context;
    input in;
    if (run->is_stopped || !next_input(&run->inputs, &in))
        return NULL;
    task *made = require(malloc(sizeof *made));
    *made = (task){
        .in = in,
        .options = options_for(&run->rules, in.path),
        .transfer = {.keeps_output = run->keeps_outputs, .is_cancelled = &run->is_stopped},
    };
    if (in.failure) {
        made->verdict = UNCHECKED;
        made->status = PROFLINT_READ_FAILED;
        made->transfer.cause = in.failure;
    } else if (run->parsed->is_in_place) {
        /* A second reading would see the old bytes or the new, as the threads happen to run. */
        char *place = canonical_path(in.path);
        made->verdict = add_path(&run->replaced, place) ? CHECKED : REPEATED;
        free(place);
    }
    return made;
}

/* For a file without a profile's suffix. What is cut, corrupt or mangled may well be a profile, so
 * it is not passed over. */
static verdict judge_optional(const proflint_report *report)
{
    const proflint_finding *finding = proflint_report_finding(report, 0);
    const char *rule = finding ? finding->rule : "";
    if (strcmp(proflint_report_format(report), "unknown") != 0 ||
        strcmp(rule, "input/truncated") == 0 || strcmp(rule, "input/bad-checksum") == 0 ||
        strcmp(rule, "input/text-mangled") == 0 || strcmp(rule, "input/editable-json") == 0)
        return CHECKED;
    return strcmp(rule, "input/limit") == 0 ? PAST_LIMIT : SKIPPED;
}

static void work_on_task(void *context, void *item, proflint_report *report)
{
    batch *run = context;
    task *t = item;
    if (t->verdict != CHECKED)
        return;
    t->status = run_transfer(&t->transfer, t->in.path, run->job, t->options, report);
    if (t->status != PROFLINT_OK)
        t->verdict = UNCHECKED;
    else if (t->in.is_optional)
        t->verdict = judge_optional(report);
    if (t->verdict != CHECKED)
        return;

    t->code = exit_code_of(report, run->job);
    if (run->parsed->new_baseline && record_findings(&run->findings, report))
        t->code = EXIT_CLEAN;
    t->counts = summarise(report, run->job == PROFLINT_VALIDATE);
    t->applied = proflint_report_applied(report);
    t->otherwise = render_entry(&run->reports, report, t->in.path, NULL);
    if (run->keeps_outputs && proflint_report_ok(report)) {
        char *destination = describe_destination(run->parsed, &t->in, &t->transfer);
        t->if_stored = render_entry(&run->reports, report, t->in.path, destination);
        free(destination);
    }
}

static exit_code finish_checked(batch *run, const task *t)
{
    bool has_outputs = t->if_stored.texts[0] != NULL;
    bool is_stored =
        has_outputs && store_outputs(&run->outputs, &t->in, &t->transfer) == EXIT_CLEAN;
    if (!report_entry(&run->reports, is_stored ? &t->if_stored : &t->otherwise))
        run->is_stopped = true;
    if (is_stored || !has_outputs) {
        add_summary(&run->total, &t->counts);
        return t->code;
    }

    run->total.profiles++;
    if (run->outputs.is_disk_full)
        run->is_stopped = true;
    return EXIT_TROUBLE;
}

static exit_code finish_unchecked(batch *run, const task *t)
{
    if (!report_failure(&run->reports, t->in.path, cause_of_failure(&t->transfer, t->status)))
        run->is_stopped = true;
    return complain_of_transfer(&t->transfer, t->status, t->in.path);
}

static exit_code conclude(batch *run, const task *t)
{
    switch (t->verdict) {
    case CHECKED:
        return finish_checked(run, t);
    case UNCHECKED:
        return finish_unchecked(run, t);
    case PAST_LIMIT:
        run->total.skipped++;
        complain("%s is passed over: it is past a limit, and has no profile's suffix", t->in.path);
        break;
    case SKIPPED:
        run->total.skipped++;
        break;
    case REPEATED:
        run->total.repeated++;
        complain("%s is passed over: an earlier input is the same file", t->in.path);
        break;
    }
    return EXIT_CLEAN;
}

static void finish_task(void *context, void *item)
{
    batch *run = context;
    task *t = item;
    if (!run->is_stopped) {
        exit_code code = conclude(run, t);
        run->total.troubled += code == EXIT_TROUBLE;
        run->worst = worse(run->worst, code);
        run->applied |= t->applied;
        run->input_count++;
        advance_progress(1, 0);
    }
    free_entry(&t->if_stored);
    free_entry(&t->otherwise);
    free_summary(&t->counts);
    free_transfer(&t->transfer);
    free(t->in.path);
    free(t);
}

/* Expectations that were for no input get a report of their own, under their file's name. */
static void report_unapplied(batch *run, const char *path)
{
    proflint_report *report = require(proflint_report_new());
    if (proflint_validate_applied(report, options_for(&run->rules, path), run->applied) !=
        PROFLINT_OK)
        run_out_of_memory();
    bool is_recorded = run->parsed->new_baseline && record_findings(&run->findings, report);
    exit_code code = is_recorded ? EXIT_CLEAN : exit_code_of(report, run->job);
    run->worst = worse(run->worst, code);
    add_unapplied(&run->total, report, code);
    if (proflint_report_finding(report, 0)) {
        entry rendered = render_entry(&run->reports, report, path, NULL);
        if (!report_entry(&run->reports, &rendered))
            run->is_stopped = true;
        free_entry(&rendered);
    }
    proflint_report_free(report);
}

static exit_code close_run(batch *run)
{
    summary *total = &run->total;
    const char *expect = setting_text(&run->parsed->settings, EXPECT);
    if (expect && total->profiles > 0 && !run->is_stopped)
        report_unapplied(run, expect);
    bool is_in_vain = total->profiles == 0 && total->troubled == 0;
    exit_code code = finish_reports(&run->reports, !is_in_vain && !run->is_stopped);
    if (run->outputs.is_disk_full && run->parsed->output == NULL)
        return complain("the disk is full, so any further inputs are left as they are");
    if (run->is_stopped)
        return EXIT_TROUBLE;
    if (is_in_vain)
        return complain("no profile found; %zu other file%s skipped", total->skipped,
                        plural(total->skipped));
    if (run->input_count > 1 || is_folder(run->parsed->operands[0]))
        print_summary(summary_stream(&run->reports), total, run->parsed);
    code = worse(code, run->worst);

    const char *path = run->parsed->new_baseline;
    if (path && code == EXIT_TROUBLE)
        return complain("%s is not written, since the run is incomplete", path);
    return path ? worse(code, write_baseline(&run->findings, path, summary_stream(&run->reports)))
                : code;
}

static exit_code process_all(batch *run)
{
    const setting *jobs = find_setting(&run->parsed->settings, JOBS);
    run->inputs = start_walk(run->parsed);
    start_progress();
    run_pipeline((pipeline_steps){run, make_task, work_on_task, finish_task},
                 jobs ? jobs->number : 0, run->keeps_outputs ? OUTPUTS_AHEAD : REPORTS_AHEAD);
    stop_progress();
    end_walk(&run->inputs);
    return close_run(run);
}

exit_code run_batch(const arguments *parsed)
{
    command_id id = parsed->command->id;
    batch run = {
        .parsed = parsed,
        .job = id == VALIDATE ? PROFLINT_VALIDATE
               : id == REPAIR ? PROFLINT_REPAIR
                              : PROFLINT_CONVERT,
        .keeps_outputs = id != VALIDATE && !parsed->is_dry_run,
    };
    if (parsed->new_baseline)
        open_recorder(&run.findings);
    exit_code code = load_policy(&run.rules, &parsed->settings);
    if (code == EXIT_CLEAN)
        code = open_store(&run.outputs, parsed);
    if (code == EXIT_CLEAN)
        code = open_reporter(&run.reports, parsed);
    if (code == EXIT_CLEAN)
        code = process_all(&run);

    if (parsed->new_baseline)
        close_recorder(&run.findings);
    free_summary(&run.total);
    free_reporter(&run.reports);
    close_store(&run.outputs);
    free_path_set(&run.replaced);
    free_policy(&run.rules);
    return code;
}
