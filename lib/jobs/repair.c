/* Repair: each record is mended, and written in the form that it came in. */
#include "lib/parts.h"
#include "proto/importer.h"
#include "proto/otlp/otlp.h"
#include "proto/payload.h"
#include "repair/pass.h"
#include "wrap/envelope.h"

/* The innermost compression; NULL if there is none. */
static const pl_wrapper *own_wrapper(const pl_document *document)
{
    for (size_t i = document->layer_count; i-- > 0;)
        if (pl_wrapper_named(document->layers[i]))
            return pl_wrapper_named(document->layers[i]);
    return NULL;
}

const pl_wrapper *pl_usual_wrapper(const pl_document *document)
{
    if (document->format != PL_FORMAT_PPROF)
        return own_wrapper(document);
    return document->layer_count > 0 ? &pl_gzip : NULL;
}

/* Goes on with a mended document in the layout that the targets read. Returns false if the job is
 * refused, as do the next two. */
static bool change_layout(pl_job *job, pl_mending *m)
{
    pl_workspace *space = job->space;
    const pl_document *old = m->document;
    const pl_layout *layout = &pl_otlp_layouts[PL_OTLP_NEWEST];
    job->result->output_format = layout->format;
    job->result->output_layout = layout->name;
    job->result->omissions.arena = &space->result;

    pl_follow_conversion(job, old, &m->ledger);
    const char *problem = "the converted values do not add up, which is a bug in proflint";
    pl_dataset *data = pl_convert_to_otlp(old, pl_cached_dialect(&space->cache, layout),
                                          &job->result->omissions, &space->product, &problem);
    if (!data ||
        !pl_sum_equal(pl_sum_of_values(old->datasets, old->dataset_count, NULL, &space->scratch),
                      pl_sum_of_values(data, 1, NULL, &space->scratch))) {
        pl_refuse(job, "%s", problem);
        return false;
    }
    pl_json_style style =
        old->text.data ? pl_json_style_of(old->text, &space->record) : (pl_json_style){0};
    pl_str bytes = pl_serialise(data, 1, layout, old->text.data ? &style : NULL, old->payload.size,
                                &space->record);
    pl_arena_clear(&space->product);
    pl_arena_clear(&space->model);
    *m = (pl_mending){.document = pl_read_back(&space->reader, layout, bytes),
                      .is_output = true,
                      .output_offset = m->output_offset,
                      .is_rewritten = true};
    m->document->has_siblings = old->has_siblings;
    m->document->has_length = old->has_length;
    return pl_mend_product(job, m);
}

/* Whether two layouts can agree on every field. */
static bool are_akin(const pl_layout *a, const pl_layout *b)
{
    const pl_layout *older = PL_MIN(a, b);
    return a == b || older >= &pl_otlp_layouts[PL_OTLP_1_8] ||
           (older == &pl_otlp_layouts[PL_OTLP_1_4] && PL_MAX(a, b) == older + 1);
}

/* Fixes can remove all that told an earlier layout from a later one, which then wins. */
static bool is_mistaken_for_later(pl_job *job, const pl_document *output)
{
    if (!output->newer_layout || job->options->layout)
        return false;
    pl_workspace *space = job->space;
    pl_reader reader = space->reader;
    reader.model = &space->product;
    reader.likely_layout = job->record.number > 0 ? output->layout : NULL;
    pl_document taken = {.payload = pl_bytes_of(output)};
    pl_decode_payload(&reader, &taken, output->text.data ? PL_JSON_PAYLOAD : PL_OTLP_PAYLOAD);
    bool is_alike =
        taken.layout && are_akin(taken.layout, output->layout) &&
        pl_sum_equal(
            pl_sum_of_values(taken.datasets, taken.dataset_count, NULL, &space->scratch),
            pl_sum_of_values(output->datasets, output->dataset_count, NULL, &space->scratch));
    pl_arena_clear(&space->product);
    return !is_alike;
}

static bool mend_record(pl_job *job, pl_mending *m)
{
    if (!pl_mend(job, m))
        return false;
    if (!pl_has_content(m))
        return true;
    pl_add_totals(&job->totals, &m->ledger, m->document, NULL);
    pl_note_overspending(job, &m->ledger);
    if (m->needs_new_layout)
        return change_layout(job, m);
    if (!m->is_rewritten || !is_mistaken_for_later(job, m->document))
        return true;
    pl_refuse(job, "too little is left to tell its layout by; name that with --layout");
    return false;
}

static const pl_wrapper *choose_wrapper(pl_job *job, const pl_document *document,
                                        const pl_wrapper *usual)
{
    return pl_choose_wrapper(job, document, job->must_compress ? &pl_gzip : usual);
}

/* Whether the input is a Parca response whose outermost wrapping is its gRPC frame. */
static bool is_framed_response(const pl_job *job, const pl_document *output)
{
    const pl_document *input = job->record.document;
    return output->format == PL_FORMAT_PARCA && input->layer_count > 0 &&
           strcmp(input->layers[0], pl_grpc.name) == 0;
}

/* A scrap of a profile may have been known only by its fault. */
static bool is_recognisable(const pl_job *job, const pl_document *output)
{
    return job->options->input_format == output->format ||
           pl_format_of_payload(&job->space->reader, pl_bytes_of(output)) == output->format;
}

static void deliver(pl_job *job, const char *name, const pl_document *document,
                    const pl_wrapper *wrapper)
{
    pl_workspace *space = job->space;
    pl_str bytes = pl_bytes_of(document);
    if (!is_recognisable(job, document))
        pl_refuse(job, "too little is left to tell its format by; name that with --input-format");
    pl_arena_clear(&space->model);
    if (wrapper)
        bytes = wrapper->wrap(&space->codecs, name ? &space->record : &space->result, bytes);
    if (is_framed_response(job, document))
        bytes = pl_grpc_frame(bytes, wrapper != NULL, name ? &space->record : &space->result);
    if (!job->result->refusal)
        pl_deliver(job, name, bytes);
}

void pl_write_product(pl_job *job, pl_document *product, const pl_wrapper *usual)
{
    pl_mending m = {.document = product, .is_output = true};
    job->result->changed = true;
    if (pl_mend_product(job, &m) && (!m.needs_new_layout || change_layout(job, &m)))
        deliver(job, NULL, m.document, choose_wrapper(job, m.document, usual));
}

/* The step's cases that are a target's quarrel with how an input is written. */
static unsigned cases_about_form(pl_step step)
{
    const pl_rule *rule = step.stance.rule;
    /* A target's rule that is selected runs without its target too. */
    if (rule->stage != PL_STAGE_INPUT || (rule->target && step.stance.choice == PL_SELECTED))
        return 0;
    unsigned cases = 0;
    for (size_t i = 0; i < pl_case_count(rule); i++) {
        unsigned traits = rule->cases[i].traits;
        if ((traits & (PL_REWRAPS | PL_COMPRESSES)) == PL_REWRAPS &&
            (rule->target || (traits & PL_ABOUT_TARGETS)))
            cases |= 1U << i;
    }
    return cases & step.wanted_cases;
}

/* A source is mended for no target, so what becoming a pprof does for them is entered apart. */
static void enter_fixes_of_form(pl_job *job, pl_document *source)
{
    pl_workspace *space = job->space;
    pl_step *steps = PL_NEW(&space->record, pl_step, job->plan.count);
    pl_plan plan = {job->plan.settings, true, steps, 0};
    for (size_t i = 0; i < job->plan.count; i++) {
        pl_step step = {job->plan.steps[i].stance, cases_about_form(job->plan.steps[i])};
        if (step.wanted_cases)
            steps[plan.count++] = step;
    }
    pl_ledger ledger = pl_open_ledger(source, &space->record);
    pl_findings findings = pl_run_pass(source, &plan, &ledger, &space->record, &space->scratch);
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i]->is_fixed)
            pl_keep_finding(job, &job->result->fixes, findings.items[i], source,
                            job->record.offset);
}

static void repair_as_pprof(pl_job *job)
{
    pl_mending m = {.document = job->record.document, .is_input = true};
    job->result->output_format = PL_FORMAT_PPROF;
    if (pl_possible_targets(&job->plan.settings->audience) != 0)
        enter_fixes_of_form(job, m.document);
    if (!mend_record(job, &m))
        return;
    if (job->options->compression != PROFLINT_COMPRESS_NONE)
        m.document->layers[m.document->layer_count++] = pl_gzip.name;
    pl_write_product(job, m.document, &pl_gzip);
}

static void repair_whole(pl_job *job)
{
    pl_advance(job);
    if (pl_is_read_only(job->record.document)) {
        repair_as_pprof(job);
        return;
    }
    pl_mending m = {.document = job->record.document, .is_input = true, .is_output = true};
    const pl_wrapper *usual = pl_usual_wrapper(m.document);
    if (!mend_record(job, &m))
        return;

    const pl_wrapper *wrapper = choose_wrapper(job, m.document, usual);
    job->result->changed =
        m.is_rewritten || wrapper != usual || job->must_rewrap || job->records.is_editable;
    if (job->result->changed)
        deliver(job, NULL, m.document, wrapper);
}

static void repair_by_merging(pl_job *job)
{
    const pl_wrapper *compression = own_wrapper(&job->records.parts.list.items[0].document);
    pl_document *merged = pl_merge_parts(job, NULL);
    if (merged)
        pl_write_product(job, merged,
                         merged->format == PL_FORMAT_PPROF ? pl_usual_wrapper(merged)
                                                           : compression);
}

static void repair_by_splitting(pl_job *job)
{
    job->result->changed = true;
    while (pl_advance(job)) {
        pl_mending m = {.document = job->record.document, .is_input = true, .is_output = true};
        const pl_wrapper *usual = pl_usual_wrapper(m.document);
        if (!mend_record(job, &m) || !pl_has_content(&m))
            continue;
        const pl_dataset *last = &m.document->datasets[m.document->dataset_count - 1];
        deliver(job, pl_name_part((uint64_t)job->record.number + 1, last, &job->space->record),
                m.document, choose_wrapper(job, m.document, usual));
    }
}

static void repair_record(pl_job *job)
{
    const pl_record *record = &job->record;
    pl_output *output = &job->output;
    const pl_wrapper *own = record->document ? own_wrapper(record->document) : NULL;
    size_t lead = job->records.framing == PL_LENGTH_PREFIXED ? PL_PREFIX_SIZE : record->before.size;
    pl_mending m = {.document = record->document,
                    .is_input = true,
                    .is_output = true,
                    .output_offset = own ? 0 : output->position + lead};

    job->must_rewrap = false;
    if (record->document && !mend_record(job, &m))
        return;
    job->result->changed |= m.is_rewritten || m.is_dropped || job->must_rewrap;
    if (m.is_dropped || record->is_about_input)
        return;
    if (!m.is_rewritten && !job->must_rewrap) {
        pl_write(output, record->whole);
    } else if (job->records.framing == PL_LENGTH_PREFIXED) {
        pl_write_prefixed(output, pl_bytes_of(m.document),
                          pl_readable_wrapper(job, m.document, own));
    } else {
        pl_write(output, record->before);
        pl_write(output, pl_bytes_of(m.document));
        pl_write(output, record->after);
    }
}

static void repair_records(pl_job *job)
{
    const pl_wrapper *own = own_wrapper(&job->records.outer);
    pl_document like_output = {.format = PL_FORMAT_OTLP};
    if (job->records.framing == PL_JSON_TEXTS)
        like_output.text = pl_str_of("");
    pl_start_output(job, pl_choose_wrapper(job, &like_output, own));
    job->result->changed = job->output.wrapper != own || job->records.is_editable;
    while (pl_advance(job))
        repair_record(job);
    if (job->result->refusal || !job->result->changed || job->output.position > 0)
        return;
    pl_refuse(job, "no record is left");
    for (size_t i = 0; i < job->of_input.count; i++)
        job->of_input.items[i]->shown.blocks =
            job->of_input.items[i]->kind->traits & PL_DROPS_RECORD;
}

void pl_repair(pl_job *job)
{
    if (job->records.framing == PL_UNFRAMED)
        repair_whole(job);
    else if (job->records.framing != PL_PARTS)
        repair_records(job);
    else if (job->records.parts.are_alike)
        repair_by_merging(job);
    else
        repair_by_splitting(job);
    pl_finish(job);
}
