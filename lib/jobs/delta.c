/* Delta: both inputs are mended, AFTER is turned into the difference, and that is checked and
 * written like the output of a repair. */
#include "transform/delta/delta.h"

#include "lib/choice.h"
#include "lib/observe.h"
#include "lib/parts.h"
#include "rules/value_kinds.h"

/* One input, mended, and what was found in it. */
typedef struct snapshot {
    pl_document *document; /* NULL if the job is refused */
    bool is_as_read;
    const pl_wrapper *wrapper;
    pl_findings findings;
    pl_findings fixes;
    pl_findings remaining;
} snapshot;

/* Keeps the document in hand while the next is read. */
static void hold(pl_workspace *space, pl_document *document)
{
    pl_arena *arenas[] = {&space->input, &space->record, &space->payload, &space->model};
    for (size_t i = 0; i < PL_COUNT_OF(arenas); i++)
        pl_arena_absorb(&space->held, arenas[i]);
    for (size_t i = 0; document && i < document->dataset_count; i++)
        document->datasets[i].arena = &space->held;
}

static void mend_input(pl_job *job, snapshot *input)
{
    if (job->records.framing != PL_UNFRAMED) {
        if (job->records.framing != PL_PARTS)
            input->wrapper = pl_usual_wrapper(&job->records.outer);
        input->document = pl_merge_parts(job, NULL);
        return;
    }
    pl_advance(job);
    pl_mending m = {.document = job->record.document, .is_input = true};
    input->wrapper = pl_usual_wrapper(m.document);
    if (!pl_mend(job, &m) || !pl_has_content(&m))
        return;
    pl_add_totals(&job->totals, &m.ledger, m.document, NULL);
    input->document = m.document;
    input->is_as_read = !m.is_rewritten;
}

/* `like` is the other input, if that has been read. */
static snapshot load(pl_job *job, pl_str bytes, const char *name, const pl_document *like)
{
    pl_result *result = job->result;
    const char *earlier_refusal = result->refusal;
    result->refusal = NULL;
    pl_source *source = PL_NEW(&job->space->held, pl_source, 1);
    *source = pl_memory_source(bytes);
    pl_open_input(job, source, 0, like && like->format == PL_FORMAT_OTLP ? like->layout : NULL);

    snapshot input = {0};
    mend_input(job, &input);
    pl_weigh_losses(job);
    const pl_delta_choices *kinds = &job->options->delta;
    if (input.document && kinds->counters.count + kinds->gauges.count > 0)
        pl_survey_types(job, input.document);
    if (!input.document && job->survey.is_matched && !job->survey.keeps_some)
        pl_conclude_choice(job);
    if (!input.document)
        pl_refuse(job, "there is no profile");
    if (input.document && !input.wrapper && input.document->format == PL_FORMAT_PPROF)
        input.wrapper = pl_usual_wrapper(input.document);
    hold(job->space, input.document);

    result->refusal = result->refusal
                          ? pl_format(&job->space->result, "in %s, %s", name, result->refusal)
                          : earlier_refusal;
    input.findings = job->of_input;
    input.fixes = result->fixes;
    input.remaining = job->remaining;
    job->of_input = job->remaining = result->fixes = (pl_findings){0};
    job->totals = job->dropped = (pl_totals){.arena = &job->space->result};
    result->totals.count = 0;
    return input;
}

static void mark_as_before(pl_findings findings, const char *rule)
{
    for (size_t i = 0; i < findings.count; i++)
        if (!rule || strcmp(findings.items[i]->shown.rule, rule) == 0)
            findings.items[i]->shown.is_in_before = true;
}

/* The position of a rule's first finding, or else the count. */
static size_t find_rule(pl_findings findings, const char *rule)
{
    size_t i = 0;
    while (i < findings.count && strcmp(findings.items[i]->shown.rule, rule) != 0)
        i++;
    return i;
}

/* Types go from both inputs by one choice, so only the input that lost more of them reports it. */
static void report_choice_once(pl_findings *of_before, pl_findings *of_after)
{
    size_t earlier = find_rule(*of_before, "delta/dropped-type");
    size_t later = find_rule(*of_after, "delta/dropped-type");
    if (earlier == of_before->count || later == of_after->count)
        return;
    bool keeps_before =
        of_before->items[earlier]->shown.count > of_after->items[later]->shown.count;
    pl_findings *findings = keeps_before ? of_after : of_before;
    findings->count--;
    for (size_t i = keeps_before ? later : earlier; i < findings->count; i++)
        findings->items[i] = findings->items[i + 1];
}

/* The inputs' findings join the others last, so that none is folded into another file's. */
static pl_findings join(pl_job *job, pl_findings of_before, pl_findings of_after, pl_findings rest)
{
    mark_as_before(of_before, NULL);
    for (size_t i = 0; i < of_after.count; i++)
        PL_PUSH(&job->space->result, of_before) = of_after.items[i];
    for (size_t i = 0; i < rest.count; i++)
        PL_PUSH(&job->space->result, of_before) = rest.items[i];
    return of_before;
}

static void write_result(pl_job *job, const pl_delta *delta, const pl_wrapper *wrapper)
{
    pl_workspace *space = job->space;
    const pl_document *after = delta->after;
    pl_sum expected = {0};
    for (size_t i = 0; i < delta->columns.count; i++) {
        pl_add_change(&job->totals, &delta->columns.items[i]);
        pl_sum_add_sum(&expected, delta->columns.items[i].result);
    }

    pl_json_style style =
        after->text.data ? pl_json_style_of(after->text, &space->record) : (pl_json_style){0};
    const pl_layout *layout = after->layout;
    bool is_layout_guessed = after->is_layout_guessed;
    pl_str bytes =
        pl_serialise(after->datasets, after->dataset_count, layout,
                     after->text.data ? &style : NULL, after->payload.size, &space->record);
    pl_arena_clear(&space->held);

    pl_document *product = pl_read_back(&space->reader, layout, bytes);
    product->is_layout_guessed = is_layout_guessed;
    if (layout->format == PL_FORMAT_PPROF && pl_choose_wrapper(job, product, wrapper))
        product->layers[product->layer_count++] = pl_gzip.name;
    if (pl_sum_equal(expected, pl_sum_of_values(product->datasets, product->dataset_count, NULL,
                                                &space->scratch)))
        pl_write_product(job, product, wrapper);
    else
        pl_refuse(job, "the differences do not add up, which is a bug in proflint");
}

static void subtract(pl_job *job, const snapshot *before, const snapshot *after)
{
    pl_delta delta = {
        .before = before->document,
        .after = after->document,
        .choices = &job->options->delta,
        .usual_kind = pl_kind_of_values,
        .omissions = &job->result->omissions,
        .arena = &job->space->held,
    };
    pl_subtract(&delta);
    pl_enter_observations(job, before->document, before->is_as_read, &delta.seen);
    mark_as_before(job->of_input, "delta/vanished-stack");
    mark_as_before(job->remaining, "delta/vanished-stack");
    if (!job->result->refusal)
        write_result(job, &delta, after->wrapper);
}

void pl_make_delta(pl_job *job, pl_str before_bytes, pl_str after_bytes)
{
    pl_result *result = job->result;
    result->omissions.arena = &job->space->result;

    /* AFTER is first, since the result describes it, and its layout settles a tie in BEFORE. */
    snapshot after = load(job, after_bytes, "AFTER", NULL);
    pl_result of_after = *result;
    snapshot before = load(job, before_bytes, "BEFORE", after.document);
    result->is_before_packed = before.wrapper != NULL;
    result->is_packed = of_after.is_packed;
    result->record_count = of_after.record_count;
    result->profile_count = of_after.profile_count;
    result->sample_count = of_after.sample_count;

    job->record = (pl_record){.number = -1};
    job->input_verdicts = (pl_verdicts){0};
    if (!result->refusal)
        subtract(job, &before, &after);
    job->of_input = join(job, before.findings, after.findings, job->of_input);
    job->remaining = join(job, before.remaining, after.remaining, job->remaining);
    report_choice_once(&before.fixes, &after.fixes);
    result->fixes = join(job, before.fixes, after.fixes, result->fixes);
    pl_finish(job);
}
