/* A comparison: each record is checked, which sees through root causes, and is added as it then is.
 * Nothing else is mended, since a repair could not be audited by what had been repaired alike. */
#include "lib/jobs/diff.h"

#include "lib/options/refusal.h"
#include "lib/render.h"
#include "lib/report.h"
#include "report/diff/comparison.h"
#include "rules/catalogue.h"

enum {
    USUAL_ITEMS = 10,
};

typedef struct comparing {
    pl_job *job;
    pl_comparison *comparison;
    pl_str bytes[PL_DIFF_SIDES];
    pl_plan plan;
    pl_diff *diff;
    const pl_layout *layout; /* of an OTLP input that has been seen, to settle a tie in the other */
    pl_source source;
} comparing;

proflint_status proflint_options_set_tolerance(proflint_options *options, double percent)
{
    if (!(percent >= 0 && percent <= 100))
        return pl_refuse_option(options, "the tolerance is a percentage from 0 to 100");
    options->tolerance = percent;
    return PROFLINT_OK;
}

/* The rules that decide how the tables are read. No choice of rules or targets has a say. */
static pl_plan make_plan(const pl_job *job)
{
    const pl_settings *given = job->plan.settings;
    pl_settings *settings = PL_NEW(&job->space->result, pl_settings, 1);
    settings->audience.catalogue = given->audience.catalogue;
    settings->kind = given->kind;
    settings->reference = given->reference;
    settings->count_from = given->count_from;
    pl_plan plan = pl_make_plan(pl_all_rules, settings, false, &job->space->result);
    while (plan.count > 0 && plan.steps[plan.count - 1].stance.rule->stage > PL_STAGE_VALUES)
        plan.count--;
    return plan;
}

static pl_treatment treatment_of(const pl_finding *finding, const pl_document *document)
{
    /* A row of a legacy profile that cannot be read is skipped, as is a field with a bad number. */
    bool is_skipped = strcmp(finding->shown.rule, "input/bad-wire") == 0 ||
                      strcmp(finding->shown.rule, "trace/refused") == 0 ||
                      (document->format == PL_FORMAT_LEGACY &&
                       strcmp(finding->shown.rule, "legacy/bad-row") == 0);
    if (finding->leaves_unchecked || (is_skipped && finding->kind->severity == PROFLINT_ERROR))
        return PL_LEFT_UNREAD;
    return finding->kind->traits & (PL_ROOT_CAUSE | PL_REWRAPS) ? PL_SEEN_THROUGH : PL_TAKEN_AS_IS;
}

static void note_fault(pl_compared_input *input, const pl_finding *finding, pl_treatment treatment,
                       pl_arena *arena)
{
    const proflint_finding *shown = &finding->shown;
    if (treatment == PL_TAKEN_AS_IS && shown->severity != PROFLINT_ERROR &&
        !(finding->kind->traits & PL_LINGERS))
        return;
    for (size_t i = 0; i < input->faults.count; i++) {
        pl_input_fault *like = &input->faults.items[i];
        if (like->rule == shown->rule && like->treatment == treatment) {
            like->count += shown->count;
            return;
        }
    }
    PL_PUSH(arena, input->faults) = (pl_input_fault){
        shown->rule, pl_format(arena, "%s", shown->message), shown->count, treatment};
}

/* Opens an input, and moves on to its first document, if it has one. */
static bool open_input(comparing *c, pl_diff_side side)
{
    pl_job *job = c->job;
    pl_result *result = job->result;
    result->format = PL_FORMAT_UNKNOWN;
    result->layout = NULL;
    result->record_count = result->profile_count = result->sample_count = 0;
    pl_arena_clear(&job->space->input);
    c->source = pl_memory_source(c->bytes[side]);
    pl_open_input(job, &c->source, 0, c->layout);
    while (pl_advance(job)) {
        if (!job->record.document)
            continue;
        if (job->record.document->format == PL_FORMAT_OTLP && !c->layout)
            c->layout = job->record.document->layout;
        return true;
    }
    return false;
}

static void add_record(comparing *c, pl_diff_side side)
{
    pl_workspace *space = c->job->space;
    pl_document *document = c->job->record.document;
    pl_findings findings = pl_run_pass(document, &c->plan, NULL, &space->record, &space->scratch);
    for (size_t i = 0; i < findings.count; i++)
        if (!findings.items[i]->is_hidden)
            note_fault(&c->comparison->inputs[side], findings.items[i],
                       treatment_of(findings.items[i], document), &space->result);
    if (!c->job->record.is_about_input)
        pl_add_to_diff(c->diff, side, document, &space->scratch);
    pl_arena_clear(&space->scratch);
}

static void add_input(comparing *c, pl_diff_side side, bool has_record)
{
    for (; has_record; has_record = pl_advance(c->job))
        if (c->job->record.document)
            add_record(c, side);
    const pl_result *result = c->job->result;
    pl_compared_input *input = &c->comparison->inputs[side];
    input->format = result->format;
    input->layout = result->format == PL_FORMAT_OTLP ? result->layout : NULL;
    input->profile_count = result->profile_count;
    input->sample_count = result->sample_count;
}

/* Of an input that has just been opened. Several profiles end to end begin with a note on all. */
static bool is_otlp(const pl_job *job)
{
    return (job->records.framing == PL_PARTS ? job->records.parts.note.format
                                             : job->result->format) == PL_FORMAT_OTLP;
}

/* How OTLP is read depends on the other input, so that is read first unless it is OTLP too. */
static void add_inputs(comparing *c)
{
    pl_job *job = c->job;
    pl_diff_side first = PL_DIFF_A;
    bool has_record = open_input(c, first);
    if (is_otlp(job)) {
        first = PL_DIFF_B;
        has_record = open_input(c, first);
    }
    c->diff = pl_start_diff(is_otlp(job), &c->comparison->uncompared, &job->space->held);
    add_input(c, first, has_record);
    add_input(c, !first, open_input(c, !first));
}

static bool is_read_whole(const pl_compared_input *input)
{
    for (size_t i = 0; i < input->faults.count; i++)
        if (input->faults.items[i].treatment == PL_LEFT_UNREAD)
            return false;
    return input->format != PL_FORMAT_UNKNOWN;
}

/* Refuses the job for an input that was not read whole. Returns whether any of it was. */
static bool judge_input(comparing *c, pl_diff_side side, bool tells_of_parts)
{
    const pl_compared_input *input = &c->comparison->inputs[side];
    bool is_nothing =
        input->format == PL_FORMAT_UNKNOWN || (!is_read_whole(input) && input->sample_count == 0);
    if (is_nothing)
        pl_refuse(c->job, "%c is no profile that can be read", 'A' + side);
    else if (tells_of_parts && !is_read_whole(input))
        pl_refuse(c->job, "a part of %c cannot be read", 'A' + side);
    return !is_nothing;
}

void pl_compare_inputs(pl_job *job, pl_str a, pl_str b)
{
    pl_arena *arena = &job->space->result;
    pl_comparison *comparison = PL_NEW(arena, pl_comparison, 1);
    comparison->tolerance = job->options->tolerance;
    comparison->uncompared.arena = arena;
    job->result->comparison = comparison;
    if (job->stand_in) {
        pl_refuse(job, "they need more memory or work than the limits allow; see --max-size");
        return;
    }

    comparing c = {job, comparison, {a, b}, .plan = make_plan(job)};
    add_inputs(&c);
    if (!judge_input(&c, PL_DIFF_A, false) || !judge_input(&c, PL_DIFF_B, true))
        return;
    judge_input(&c, PL_DIFF_A, true);
    size_t most = job->options->settings.max_findings;
    comparison->outcome =
        pl_finish_diff(c.diff, comparison->tolerance, most ? most : USUAL_ITEMS, arena);
    comparison->is_made = true;
    job->result->ok = !comparison->outcome.differs && !job->result->refusal;
    pl_arena_clear(&job->space->held);
}

static void render(pl_buffer *out, const pl_render_request *wanted)
{
    const char *names[PL_DIFF_SIDES] = {wanted->input, wanted->output};
    if (wanted->style == PROFLINT_STYLE_JSON)
        pl_render_diff_json(out, wanted->result, names);
    else
        pl_render_diff_text(out, wanted->result, names, wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_diff(const proflint_report *report, proflint_style style, const char *a,
                           const char *b)
{
    if (!report || !report->result.comparison || !a || !b || (unsigned)style > PROFLINT_STYLE_JSON)
        return NULL;
    return pl_render(
        render, (pl_render_request){style, .result = &report->result, .input = a, .output = b});
}
