/* The job: rewrite the input, and validate both to see that its faults have survived. Each of those
 * is a run of its own, so the reports here are held outside any pl_pool_try(). */
#include "lib/anonymize/anonymize.h"

#include "lib/anonymize/rewriter.h"
#include "lib/options.h"
#include "lib/report.h"

enum {
    READ_SIZE = 64 << 10,
};

typedef struct task {
    proflint_report *report; /* the caller's, which validates the output */
    proflint_options options;
    proflint_report *original;  /* validates the input */
    proflint_report *converted; /* holds the pprof that an imported format becomes */
    proflint_report *workshop;  /* holds the output */
    pl_file_format source;      /* if it was converted */
    pl_str input;
    pl_str output;
    pl_rewriter rewriter;
} task;

static proflint_status try_in(proflint_report *report, void (*work)(void *), task *t)
{
    return pl_pool_try(&report->space.pool, work, t) == PL_COMPLETED ? PROFLINT_OK
                                                                     : PROFLINT_NO_MEMORY;
}

/* ---- Comparing findings ---- */

static uint64_t count_like(const pl_result *result, const proflint_finding *like)
{
    uint64_t count = 0;
    for (size_t i = 0; i < result->findings.count; i++) {
        const proflint_finding *finding = &result->findings.items[i]->shown;
        if (finding->severity == like->severity && strcmp(finding->rule, like->rule) == 0)
            count += finding->count;
    }
    return count;
}

/* The next of both results' findings, from *at, whose like they have unequally often. */
static bool next_difference(const task *t, size_t *at, pl_difference *difference)
{
    const pl_result *before = &t->original->result;
    const pl_result *after = &t->report->result;
    while (*at < before->findings.count + after->findings.count) {
        size_t i = (*at)++;
        const proflint_finding *finding =
            i < before->findings.count ? &before->findings.items[i]->shown
                                       : &after->findings.items[i - before->findings.count]->shown;
        *difference = (pl_difference){finding->rule, finding->severity, count_like(before, finding),
                                      count_like(after, finding)};
        if (difference->before != difference->after)
            return true;
    }
    return false;
}

static size_t count_differences(const task *t)
{
    size_t count = 0;
    pl_difference difference;
    for (size_t at = 0; next_difference(t, &at, &difference);)
        count++;
    return count;
}

static void list_differences(const task *t, pl_anonymity *outcome, pl_arena *arena)
{
    pl_difference next;
    for (size_t at = 0; next_difference(t, &at, &next);) {
        bool is_listed = false;
        for (size_t i = 0; i < outcome->differences.count; i++)
            is_listed |= outcome->differences.items[i].severity == next.severity &&
                         strcmp(outcome->differences.items[i].rule, next.rule) == 0;
        next.rule = pl_format(arena, "%s", next.rule);
        if (!is_listed)
            PL_PUSH(arena, outcome->differences) = next;
    }
}

/* ---- The steps ---- */

static proflint_status examine(task *t)
{
    proflint_status status =
        proflint_validate(t->original, &t->options, t->input.data, t->input.size);
    pl_file_format format = t->original->result.format;
    bool is_imported = format != PL_FORMAT_PPROF && format != PL_FORMAT_OTLP;
    if (status != PROFLINT_OK || format == PL_FORMAT_UNKNOWN ||
        (!is_imported && !t->original->result.is_editable))
        return status;

    /* Editable JSON converts to just what it stands for. */
    proflint_options converting = pl_default_options;
    converting.output_format = is_imported ? PL_FORMAT_PPROF : format;
    converting.is_output_json = !is_imported && t->original->result.is_json;
    converting.sample_type = t->options.sample_type;
    converting.limits = t->options.limits;
    converting.input_format = t->options.input_format;
    converting.trace = t->options.trace;
    status = proflint_convert(t->converted, &converting, t->input.data, t->input.size);
    if (status != PROFLINT_OK)
        return status;
    if (!t->converted->result.ok) {
        pl_give_up(&t->rewriter, "its format is anonymized as a pprof, and it does not convert to "
                                 "one; proflint convert says why");
        return PROFLINT_OK;
    }
    t->source = is_imported ? format : PL_FORMAT_UNKNOWN;
    t->input = t->converted->result.output;
    t->options.input_format = PL_FORMAT_UNKNOWN;
    return proflint_validate(t->original, &t->options, t->input.data, t->input.size);
}

static void rewrite(void *context)
{
    task *t = context;
    t->output = pl_rewrite_input(&t->rewriter, &t->workshop->space, t->options.layout, t->input);
}

static proflint_status attempt(task *t, bool drops_extras)
{
    t->rewriter.drops_extras = drops_extras;
    pl_workspace_reset(&t->workshop->space, t->options.limits);
    pl_outcome outcome = pl_pool_try(&t->workshop->space.pool, rewrite, t);
    if (outcome == PL_OVER_BUDGET)
        pl_give_up(&t->rewriter, "it is over a limit");
    else if (outcome != PL_COMPLETED)
        return PROFLINT_NO_MEMORY;
    return t->rewriter.refusal
               ? PROFLINT_OK
               : proflint_validate(t->report, &t->options, t->output.data, t->output.size);
}

/* Where a fault lies in a comment or payload, that is blanked instead of dropped. */
static proflint_status persevere(task *t)
{
    proflint_status status = attempt(t, true);
    const pl_redactions *done = &t->rewriter.done;
    if (status != PROFLINT_OK || t->rewriter.refusal)
        return status;
    size_t differences = count_differences(t);
    if (differences == 0 || !done->has_extras)
        return status;
    status = attempt(t, false);
    if (status != PROFLINT_OK || (!t->rewriter.refusal && count_differences(t) < differences))
        return status;
    return attempt(t, true);
}

static void conclude(void *context)
{
    const task *t = context;
    pl_result *result = &t->report->result;
    pl_arena *arena = &t->report->space.result;
    pl_anonymity *outcome = PL_NEW(arena, pl_anonymity, 1);
    if (t->rewriter.refusal) {
        *result = (pl_result){.format = t->original->result.format, .refusal = t->rewriter.refusal};
    } else {
        outcome->done = t->rewriter.done;
        outcome->has_dropped_extras = t->rewriter.drops_extras;
        outcome->source = t->source;
        list_differences(t, outcome, arena);
        size_t size = t->output.size;
        result->output = (pl_str){pl_alloc_copy(arena, t->output.data, size, size, 1), size};
        result->ok = result->changed = true;
    }
    result->job = PROFLINT_ANONYMIZE;
    result->anonymity = outcome;
}

static proflint_status run(task *t)
{
    proflint_status status = examine(t);
    pl_workspace_reset(&t->report->space, t->options.limits);
    if (status == PROFLINT_OK && !t->rewriter.refusal)
        status = persevere(t);
    return status == PROFLINT_OK ? try_in(t->report, conclude, t) : status;
}

proflint_status proflint_anonymize(proflint_report *report, const proflint_options *options,
                                   const void *data, size_t size)
{
    if (!report)
        return PROFLINT_BAD_ARGUMENT;
    task t = {
        report,
        options ? *options : pl_default_options,
        proflint_report_new(),
        proflint_report_new(),
        proflint_report_new(),
        .input = {data, size},
    };
    /* It would know the findings of only one of the two. */
    t.options.settings.baseline = NULL;
    proflint_status status = t.original && t.converted && t.workshop ? run(&t) : PROFLINT_NO_MEMORY;
    proflint_report_free(t.original);
    proflint_report_free(t.converted);
    proflint_report_free(t.workshop);
    if (status != PROFLINT_OK)
        report->result = (pl_result){0};
    return status;
}

/* ---- Streams ---- */

typedef struct intake {
    proflint_read_function *read;
    void *context;
    size_t limit;
    pl_buffer bytes;
} intake;

static void read_all(void *context)
{
    intake *in = context;
    for (ptrdiff_t count = 1; count > 0 && in->bytes.size <= in->limit;) {
        count = in->read(in->context, pl_buffer_reserve(&in->bytes, READ_SIZE), READ_SIZE);
        if (count < 0 || count > READ_SIZE)
            pl_pool_fail(in->bytes.arena->pool, PL_READ_FAILED);
        in->bytes.size += (size_t)count;
    }
}

proflint_status pl_anonymize_stream(proflint_report *report, const proflint_options *options,
                                    proflint_read_function *read, proflint_write_function *write,
                                    void *context)
{
    pl_limits limits = (options ? options : &pl_default_options)->limits;
    pl_pool pool = {.budget = pl_memory_budget(limits)};
    pl_arena arena = {.pool = &pool};
    intake in = {read, context, limits.size, {.arena = &arena}};
    pl_outcome outcome = pl_pool_try(&pool, read_all, &in);
    proflint_status status = outcome == PL_READ_FAILED ? PROFLINT_READ_FAILED : PROFLINT_NO_MEMORY;
    if (outcome == PL_COMPLETED)
        status = proflint_anonymize(report, options, in.bytes.data, in.bytes.size);
    pl_arena_clear(&arena);
    pl_pool_release(&pool);

    pl_result *result = &report->result;
    if (status == PROFLINT_OK && result->ok &&
        !write(context, NULL, result->output.data, result->output.size))
        status = PROFLINT_WRITE_FAILED;
    result->output = (pl_str){0};
    if (status != PROFLINT_OK)
        *result = (pl_result){0};
    return status;
}
