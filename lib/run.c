/* The entry points of a run, where a failed allocation or stream ends up. */
#include "lib/anonymize/anonymize.h"
#include "lib/job.h"
#include "lib/jobs/diff.h"
#include "lib/jobs/show.h"
#include "lib/report.h"
#include "lib/upload/inspection.h"
#include "lib/upload/saved.h"
#include "report/view/view.h"
#include "rules/catalogue.h"

typedef struct run {
    proflint_report *report;
    const proflint_options *options;
    proflint_job kind;
    pl_str input;  /* unless there is a function to read it */
    pl_str before; /* of a delta, whose input is AFTER; or A, where the input is B */
    proflint_read_function *read;
    proflint_write_function *write;
    void *context;
    size_t size_hint;
    pl_inspection *inspection; /* of an item of an upload, which is then the input */
    const uint64_t *applied;   /* in place of an input: the expectations that have had one */
    bool is_over_budget;       /* an earlier attempt was */
    bool mends_warnings;       /* whatever the options say */
} run;

static size_t pull(pl_source *source, uint8_t *out, size_t room)
{
    const run *asked = source->context;
    ptrdiff_t count = asked->read(asked->context, out, room);
    if (count < 0 || (size_t)count > room)
        pl_pool_fail(source->arena->pool, PL_READ_FAILED);
    if (count == 0)
        pl_end_source(source, PL_STREAM_WHOLE);
    return (size_t)count;
}

static bool is_mending(const proflint_options *options, proflint_job kind)
{
    return pl_is_rewriting(kind) || (kind == PROFLINT_SHOW && options->view->draw);
}

/* What the options mean for one kind of job. */
static pl_settings settings_for(const proflint_options *options, proflint_job kind)
{
    pl_settings settings = options->settings;
    settings.is_converting = kind == PROFLINT_CONVERT;
    settings.leaves_warnings &= kind == PROFLINT_REPAIR;
    settings.traces_profiles &= kind == PROFLINT_VALIDATE || kind == PROFLINT_REPAIR;
    if (is_mending(options, kind)) {
        settings.baseline = NULL;
        settings.keeps_subjects = false;
    } else {
        settings.notes |= options->fail_on == PROFLINT_NOTE;
    }
    if (kind == PROFLINT_SHOW && settings.max_findings == 0)
        settings.max_findings = options->view->usual_max_findings;
    if (kind == PROFLINT_SHOW && options->view->draw) { /* no target will see what it mends */
        settings.audience.named = 0;
        settings.audience.wants_all = false;
    }
    return settings;
}

static void dispatch(pl_job *job, run *asked)
{
    pl_workspace *space = job->space;
    pl_result *result = job->result;
    pl_source source = asked->read
                           ? (pl_source){.pull = pull, .context = asked, .arena = &space->input}
                           : pl_memory_source(asked->input);
    if (asked->is_over_budget)
        job->stand_in = pl_damaged_document(
            &space->reader, PL_DAMAGE_OVER_LIMIT,
            pl_format(&space->record,
                      "the profile needs more than the limit of %zu bytes of memory",
                      space->pool.budget));
    if (asked->inspection) {
        pl_inspect_item(job);
        return;
    }
    if (asked->kind == PROFLINT_DIFF) {
        pl_compare_inputs(job, asked->before, asked->input);
        return;
    }
    if (asked->kind == PROFLINT_CONVERT && asked->options->is_output_editable) {
        pl_convert_to_editable(job, &source, asked->size_hint);
        return;
    }
    if (!job->stand_in && asked->kind == PROFLINT_DELTA) {
        pl_make_delta(job, asked->before, asked->input);
        return;
    }
    if (!job->stand_in) {
        pl_open_input(job, &source, asked->size_hint, NULL);
        if (!is_mending(asked->options, asked->kind))
            pl_check_saved_requests(job, &source);
    }

    static void (*const jobs[])(pl_job *) = {
        [PROFLINT_VALIDATE] = pl_validate, [PROFLINT_REPAIR] = pl_repair,
        [PROFLINT_CONVERT] = pl_convert,   [PROFLINT_SHOW] = pl_show,
        [PROFLINT_DELTA] = pl_repair, /* only to refuse the stand-in */
    };
    if (asked->kind == PROFLINT_CONVERT && asked->options->is_output_chrome)
        pl_convert_to_chrome(job);
    else
        jobs[asked->kind](job);
    if (asked->kind == PROFLINT_REPAIR && result->ok && !result->changed)
        result->output = asked->input;
}

static void work(void *context)
{
    run *asked = context;
    pl_workspace *space = &asked->report->space;
    pl_result *result = &asked->report->result;
    pl_settings settings = settings_for(asked->options, asked->kind);
    settings.leaves_warnings &= !asked->mends_warnings;
    settings.may_split = asked->kind == PROFLINT_SHOW ? asked->options->view->draw != NULL
                                                      : asked->options->is_split && asked->write;
    settings.upload = asked->inspection ? &asked->inspection->draft.upload : NULL;
    *result = (pl_result){
        .job = asked->kind,
        .lists_places = asked->options->settings.max_findings > 0,
        .has_baseline = settings.baseline != NULL,
        .has_subjects = settings.keeps_subjects,
        .subjects = {.arena = &space->result},
    };
    pl_job job = {
        .space = space,
        .options = asked->options,
        .plan = pl_recall_plan(&space->plans, pl_all_rules, &settings,
                               is_mending(asked->options, asked->kind)),
        .result = result,
        .inspection = asked->inspection,
        .write = asked->write,
        .context = asked->context,
        .totals = {.arena = &space->result},
        .dropped = {.arena = &space->result},
    };

    if (asked->applied) {
        pl_validate_applied(&job, *asked->applied);
        return;
    }

    pl_settings for_sources = settings;
    for_sources.audience.named = 0;
    for_sources.audience.wants_all = false;
    job.plan_for_sources =
        pl_possible_targets(&settings.audience) != 0 && pl_is_rewriting(asked->kind)
            ? pl_make_plan(pl_all_rules, &for_sources, true, &space->result)
            : job.plan;
    dispatch(&job, asked);
}

static pl_outcome attempt(run *asked)
{
    pl_workspace_reset(&asked->report->space, asked->options->limits);
    return pl_pool_try(&asked->report->space.pool, work, asked);
}

static bool has_left_a_fix(const pl_finding *finding)
{
    return finding->shown.needs && strcmp(finding->shown.needs, "--mend-warnings") == 0;
}

static bool has_cost_too_much(const pl_finding *finding)
{
    return finding->shown.blocks && finding->is_fixed;
}

static bool is_refused_with(const pl_result *result, bool (*test)(const pl_finding *))
{
    for (size_t i = 0; result->refusal && i < result->findings.count; i++)
        if (test(result->findings.items[i]))
            return true;
    return false;
}

/* An error may follow from a warning, as a profile's age does from the unit of its time. So a
 * repair that leaves warnings, and fails, is tried with them too. */
static pl_outcome persevere(run *asked)
{
    const pl_result *result = &asked->report->result;
    pl_outcome outcome = attempt(asked);
    if (outcome != PL_COMPLETED || asked->read || !is_refused_with(result, has_left_a_fix))
        return outcome;
    asked->mends_warnings = true;
    outcome = attempt(asked);
    asked->mends_warnings = false;
    return outcome == PL_COMPLETED && is_refused_with(result, has_cost_too_much) ? attempt(asked)
                                                                                 : outcome;
}

static proflint_status start(run asked, bool has_sound_arguments)
{
    static const proflint_status statuses[] = {
        [PL_COMPLETED] = PROFLINT_OK,
        [PL_OUT_OF_MEMORY] = PROFLINT_NO_MEMORY,
        [PL_OVER_BUDGET] = PROFLINT_NO_MEMORY,
        [PL_READ_FAILED] = PROFLINT_READ_FAILED,
        [PL_WRITE_FAILED] = PROFLINT_WRITE_FAILED,
    };
    if (!asked.report)
        return PROFLINT_BAD_ARGUMENT;
    if (!asked.options)
        asked.options = &pl_default_options;

    proflint_status status = PROFLINT_BAD_ARGUMENT;
    if (has_sound_arguments) {
        pl_outcome outcome = persevere(&asked);
        asked.is_over_budget = outcome == PL_OVER_BUDGET;
        status = statuses[asked.is_over_budget ? attempt(&asked) : outcome];
    }
    if (status != PROFLINT_OK)
        asked.report->result = (pl_result){0};
    return status;
}

static proflint_status run_on_buffer(proflint_report *report, const proflint_options *options,
                                     proflint_job kind, const void *data, size_t size)
{
    return start((run){report, options, kind, .input = {data, size}}, data || size == 0);
}

proflint_status proflint_validate(proflint_report *report, const proflint_options *options,
                                  const void *data, size_t size)
{
    return run_on_buffer(report, options, PROFLINT_VALIDATE, data, size);
}

proflint_status proflint_validate_applied(proflint_report *report, const proflint_options *options,
                                          uint64_t applied)
{
    return start((run){report, options, PROFLINT_VALIDATE, .applied = &applied}, true);
}

proflint_status proflint_repair(proflint_report *report, const proflint_options *options,
                                const void *data, size_t size)
{
    return run_on_buffer(report, options, PROFLINT_REPAIR, data, size);
}

proflint_status proflint_convert(proflint_report *report, const proflint_options *options,
                                 const void *data, size_t size)
{
    return run_on_buffer(report, options, PROFLINT_CONVERT, data, size);
}

proflint_status proflint_delta(proflint_report *report, const proflint_options *options,
                               const void *before, size_t before_size, const void *after,
                               size_t after_size)
{
    return start((run){report, options, PROFLINT_DELTA, .input = {after, after_size},
                       .before = {before, before_size}},
                 (before || before_size == 0) && (after || after_size == 0));
}

proflint_status proflint_diff(proflint_report *report, const proflint_options *options,
                              const void *a, size_t a_size, const void *b, size_t b_size)
{
    return start((run){report, options, PROFLINT_DIFF, .input = {b, b_size}, .before = {a, a_size}},
                 (a || a_size == 0) && (b || b_size == 0));
}

proflint_status pl_run_inspection(proflint_report *report, proflint_job kind,
                                  pl_inspection *inspection)
{
    return start(
        (run){report, inspection ? &inspection->options : NULL, kind, .inspection = inspection},
        inspection);
}

proflint_status proflint_run_stream(proflint_report *report, const proflint_options *options,
                                    proflint_job job, proflint_read_function *read,
                                    proflint_write_function *write, void *context, size_t size_hint)
{
    if (job == PROFLINT_ANONYMIZE && report && read && write)
        return pl_anonymize_stream(report, options, read, write, context);
    return start((run){report, options, job, .read = read, .write = write, .context = context,
                       .size_hint = PL_MIN(size_hint, SIZE_MAX / 2)},
                 read && (unsigned)job <= PROFLINT_SHOW && (write || job == PROFLINT_VALIDATE));
}
