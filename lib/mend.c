/* Mending goes in rounds: read, check and fix, write. The last round is the one that finds nothing
 * to fix, so it is at once the check of the output and the proof that a second repair would change
 * nothing. */
#include "lib/mend.h"

#include "lib/annotation.h"
#include "lib/choice.h"
#include "lib/labels.h"
#include "lib/upload/inspection.h"
#include "model/slices.h"
#include "proto/encode.h"
#include "proto/importer.h"

enum {
    MOST_ROUNDS = 8, /* two are usual, and three where one fix makes work for an earlier rule */
};

pl_str pl_serialise(pl_dataset *datasets, size_t count, const pl_layout *layout,
                    const pl_json_style *style, size_t size_hint, pl_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        pl_gather_frames(&datasets[i], arena);
    pl_str payload = pl_encode(datasets, layout, size_hint, arena);
    if (!style)
        return payload;
    pl_buffer text = {.arena = arena};
    pl_wire_to_json(&text, payload, layout, *style);
    return pl_buffer_bytes(&text);
}

static bool is_blocking(const pl_finding *finding)
{
    if (finding->is_fixed)
        return false;
    return finding->is_hidden ? finding->kind->traits & PL_REFUSED
                              : finding->shown.severity == PROFLINT_ERROR;
}

const char *pl_find_blockers(pl_arena *arena, pl_findings findings)
{
    pl_buffer reason = {.arena = arena};
    for (size_t i = 0; i < findings.count; i++) {
        proflint_finding *shown = &findings.items[i]->shown;
        if (!is_blocking(findings.items[i]))
            continue;
        findings.items[i]->is_hidden = false;
        shown->blocks = true;
        pl_append_format(&reason, "%s%s ", reason.size > 0 ? "; " : "", shown->rule);
        if (shown->needs)
            pl_append_format(&reason, "needs %s", shown->needs);
        else
            pl_append_text(&reason, "has no fix for this input");
    }
    return reason.size > 0 ? pl_buffer_text(&reason) : NULL;
}

static bool changes_payload(pl_findings findings)
{
    for (size_t i = 0; i < findings.count; i++)
        if (findings.items[i]->is_fixed &&
            !(findings.items[i]->kind->traits & (PL_REWRAPS | PL_DROPS_RECORD | PL_CHANGES_LAYOUT)))
            return true;
    return false;
}

/* Enters the findings whose evidence is about to go. */
static void enter_lingering(pl_job *job, const pl_document *input, pl_findings findings)
{
    for (size_t i = 0; i < findings.count; i++)
        if (!findings.items[i]->is_fixed && (findings.items[i]->kind->traits & PL_LINGERS))
            pl_keep_finding(job, &job->remaining, findings.items[i], input, job->record.offset);
}

/* Enters a round's findings. Only the input's have a place: later ones were found in bytes that
 * nobody will see. */
static void enter_findings(pl_job *job, pl_mending *m, pl_findings findings, bool has_changed)
{
    bool is_as_given = m->is_input && !m->is_rewritten;
    const pl_document *source = is_as_given ? m->document : NULL;
    uint64_t offset = job->record.offset;
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        if (is_as_given ? !finding->is_hidden : finding->shown.blocks)
            pl_keep_finding(job, &job->of_input, finding, source, offset);
        bool changes_layout = finding->kind->traits & PL_CHANGES_LAYOUT;
        if (!finding->is_fixed || (changes_layout && m->needs_new_layout))
            continue;
        m->needs_new_layout |= changes_layout;
        m->document->has_lost_data |= finding->shown.fix == PROFLINT_FIX_LOSSY;
        pl_keep_finding(job, &job->result->fixes, finding, source, offset);
        job->must_rewrap |= (finding->kind->traits & (PL_REWRAPS | PL_COMPRESSES)) == PL_REWRAPS;
        job->must_compress |= finding->kind->traits & PL_COMPRESSES;
        m->is_dropped |= finding->kind->traits & PL_DROPS_RECORD;
    }

    if (is_as_given && (has_changed || !m->is_output))
        enter_lingering(job, source, findings);
}

static void enter_remaining(pl_job *job, const pl_mending *m, pl_findings findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.items[i]->is_fixed || findings.items[i]->is_hidden)
            continue;
        pl_finding *kept =
            pl_keep_finding(job, &job->remaining, findings.items[i], m->document, m->output_offset);
        if (kept)
            kept->is_in_output = true;
    }
}

/* A document in its own form or, if that is never written, as a pprof. */
static pl_str write_out(pl_workspace *space, pl_document *document)
{
    if (document->import && !pl_is_read_only(document))
        return document->import->importer->write(document, &space->scratch);
    pl_json_style style = {0};
    if (document->text.data)
        style = pl_json_style_of(document->text, &space->record);
    return pl_serialise(document->datasets, document->dataset_count, document->layout,
                        document->text.data ? &style : NULL, document->payload.size,
                        &space->scratch);
}

/* Makes the scratch arena the payload's, which ends the document in hand. */
static void move_on(pl_workspace *space)
{
    pl_arena_clear(&space->model);
    pl_arena_clear(&space->payload);
    space->payload = space->scratch;
    space->scratch = (pl_arena){.pool = &space->pool};
}

static pl_document *read_again(pl_workspace *space, const pl_document *document, pl_str bytes)
{
    if (!document->import || pl_is_read_only(document))
        return pl_read_back(&space->reader, document->layout, bytes);
    pl_document *next = PL_NEW(&space->record, pl_document, 1);
    *next = pl_bare_piece(bytes).document;
    pl_import_document(&space->reader, document->import->importer, next, NULL);
    return next;
}

/* The document that the next round starts from: this one, written and read again. */
static pl_document *rewrite(pl_job *job, pl_document *document)
{
    if (job->inspection)
        pl_follow_rows(&job->inspection->lineage, document, &job->space->result);
    pl_str bytes = write_out(job->space, document);
    move_on(job->space);
    pl_document *next = read_again(job->space, document, bytes);
    next->is_layout_guessed = document->is_layout_guessed;
    next->has_siblings = document->has_siblings;
    next->has_lost_data = document->has_lost_data;
    next->has_length = document->has_length;
    if (document->format == PL_FORMAT_PPROF && (document->layer_count > 0 || job->must_compress))
        next->layers[next->layer_count++] = pl_gzip.name;
    return next;
}

static pl_document *as_pprof(pl_workspace *space, const pl_document *document)
{
    pl_str bytes =
        document->import->importer->write_pprof(&space->reader, document, &space->scratch);
    move_on(space);
    return pl_read_back(&space->reader, document->layout, bytes);
}

static const char *stage_of(const pl_job *job, const pl_mending *m)
{
    if (m->is_input)
        return m->is_rewritten ? "after the other fixes, " : "";
    if (job->result->job == PROFLINT_DELTA && m->is_output)
        return "in the result, ";
    return job->result->job == PROFLINT_CONVERT || job->result->output_layout ? "once converted, "
                                                                              : "once merged, ";
}

/* Enters what a round found. Returns false, having refused the job, if an error remains. */
static bool take_round(pl_job *job, pl_mending *m, const pl_plan *plan, pl_findings findings,
                       bool is_judged, bool has_changed)
{
    const char *reason = pl_find_blockers(&job->space->record, findings);
    if (is_judged || reason)
        pl_judge(&job->input_verdicts, &plan->settings->audience, m->document, findings, false,
                 &job->space->result);
    enter_findings(job, m, findings, has_changed);
    if (reason)
        pl_refuse(job, "%s%s", stage_of(job, m), reason);
    return !reason;
}

static bool give_up(pl_job *job)
{
    pl_refuse(job, "the fixes do not settle or do not add up, which is a bug in proflint");
    return false;
}

/* Mends just enough to know the columns and labels, and removes those that are not wanted, so that
 * no rule judges a sample by what is to go. */
static bool remove_unwanted(pl_job *job, pl_mending *m, const pl_plan *plan)
{
    pl_workspace *space = job->space;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        pl_plan early = pl_plan_before_choice(plan, m->document);
        pl_findings findings = pl_run_traced_pass(job, m->document, &early, &m->ledger);
        bool is_settled = !changes_payload(findings) && !pl_find_blockers(&space->record, findings);
        bool loses_types = is_settled && pl_chooses_types(job) && pl_survey_types(job, m->document);
        bool loses_labels = is_settled && pl_has_unwanted_labels(job, m->document);
        if (is_settled && !loses_types && !loses_labels)
            return true;
        if (!take_round(job, m, plan, findings, false, true))
            return false;
        if (loses_types && !m->is_dropped)
            pl_apply_choice(job, m);
        if (loses_labels && !m->is_dropped)
            pl_remove_unwanted_labels(job, m->document);
        if (!m->is_dropped) {
            m->document = rewrite(job, m->document);
            m->is_rewritten = true;
        }
        if (is_settled || m->is_dropped)
            return true;
    }
    return give_up(job);
}

/* What is left to do once the rules have nothing to fix. A fix or a conversion may have made a
 * label that is not wanted. Returns whether the document has changed. */
static bool add_last_touches(pl_job *job, const pl_mending *m, pl_findings findings)
{
    if (pl_has_unwanted_labels(job, m->document)) {
        pl_remove_unwanted_labels(job, m->document);
        return true;
    }
    if (!m->is_output || m->needs_new_layout || !pl_annotate(job, m->document))
        return false;
    if (m->is_input && !m->is_rewritten)
        enter_lingering(job, m->document, findings);
    return true;
}

bool pl_mend(pl_job *job, pl_mending *m)
{
    pl_workspace *space = job->space;
    const pl_plan *plan = m->is_output ? &job->plan : &job->plan_for_sources;
    m->ledger = pl_open_ledger(m->document, &space->record);
    pl_start_annotation(job, m->is_input);
    bool has_wishes = pl_chooses_types(job) || job->options->dropped_label_count > 0;
    if (m->is_input && has_wishes && !remove_unwanted(job, m, plan))
        return false;

    for (int round = 0; round < MOST_ROUNDS && !m->is_dropped; round++) {
        pl_findings findings = pl_run_traced_pass(job, m->document, plan, &m->ledger);
        bool has_changed = changes_payload(findings) || pl_is_read_only(m->document);
        if (!take_round(job, m, plan, findings, round == 0, has_changed))
            return false;
        if (m->is_dropped)
            break;
        if (has_changed || add_last_touches(job, m, findings)) {
            m->document = rewrite(job, m->document);
            m->is_rewritten = true;
            continue;
        }

        if (m->is_rewritten && !pl_is_balanced(&m->ledger, m->document, &space->scratch))
            break;
        if (m->document->import && !m->is_output && !m->keeps_form)
            m->document = as_pprof(space, m->document);
        if (m->is_output && !m->needs_new_layout) {
            enter_remaining(job, m, findings);
            pl_judge(&job->output_verdicts, &plan->settings->audience, m->document, findings, true,
                     &space->result);
        }
        return true;
    }
    return m->is_dropped || give_up(job);
}

bool pl_mend_product(pl_job *job, pl_mending *m)
{
    pl_lines_of_totals lines = pl_find_totals(&job->totals, m->document, &job->space->record);
    if (!pl_mend(job, m))
        return false;
    pl_add_changes(&job->totals, lines, &m->ledger);
    return true;
}
