#include "lib/jobs/portrait.h"

#include "base/utf8.h"
#include "lib/parts.h"
#include "report/view/amount.h"
#include "report/view/calls/builder.h"
#include "report/view/view.h"

enum {
    LONGEST_LIST_OF_TYPES = 320,
};

typedef struct sitting {
    pl_job *job;
    const pl_view *view;
    pl_tree_builder *builder;
    pl_census census;
} sitting;

static void add_document(sitting *s, const pl_document *document, const pl_originals *originals)
{
    pl_workspace *space = s->job->space;
    pl_add_to_tree(s->builder, document, originals, &space->scratch);
    pl_add_to_census(&s->census, document, &space->result);
}

static void add_record(sitting *s)
{
    pl_job *job = s->job;
    pl_mending m = {.document = job->record.document, .is_input = true, .keeps_form = true};
    const pl_originals *originals =
        s->view->marks_repairs ? pl_note_originals(m.document, &job->space->record) : NULL;
    bool is_mended = pl_mend(job, &m);
    if (m.is_dropped || m.document->dataset_count == 0)
        return;
    if (is_mended)
        pl_add_totals(&job->totals, &m.ledger, m.document, NULL);
    if (!job->result->refusal || s->view->takes_faults)
        add_document(s, m.document, job->result->fixes.count > 0 ? originals : NULL);
}

static void add_input(sitting *s)
{
    pl_job *job = s->job;
    const pl_document *merged = job->records.parts.are_alike ? pl_merge_parts(job, NULL) : NULL;
    if (merged)
        add_document(s, merged, NULL);
    while (pl_advance(job))
        if (job->record.document)
            add_record(s);
}

static const char *list_types(const pl_call_tree *tree, pl_arena *arena)
{
    pl_buffer list = {.arena = arena};
    size_t i = 0;
    for (; i < tree->types.count && list.size < LONGEST_LIST_OF_TYPES; i++)
        pl_append_format(&list, "%s%s/%s", i > 0 ? ", " : "",
                         pl_excerpt(arena, tree->types.items[i].name),
                         pl_excerpt(arena, tree->types.items[i].unit));
    pl_append_text(&list, i < tree->types.count ? ", ..." : "");
    return pl_buffer_text(&list);
}

static void check_value(const sitting *s)
{
    const pl_call_tree *tree = &s->builder->tree;
    if (s->job->options->value && !s->builder->is_found)
        pl_refuse(s->job, "--value names no sample type of the input, which has %s",
                  tree->types.count > 0 ? list_types(tree, &s->job->space->result) : "none");
}

/* A cut file has lost what no ledger can count, so the fixes are named besides the totals. */
static void remark_on_losses(pl_result *result, pl_arena *arena)
{
    pl_buffer rules = {.arena = arena};
    for (size_t i = 0; i < result->fixes.count; i++) {
        const proflint_finding *fix = &result->fixes.items[i]->shown;
        if (fix->fix == PROFLINT_FIX_LOSSY && !strstr(pl_buffer_text(&rules), fix->rule))
            pl_append_format(&rules, "%s%s", rules.size > 0 ? ", " : "", fix->rule);
    }
    if (rules.size > 0)
        PL_PUSH(arena, result->remarks) = pl_format(
            arena, "this is not the whole profile: data was dropped or changed to mend %s",
            pl_buffer_text(&rules));
    for (size_t i = 0; i < result->totals.count; i++) {
        const proflint_total *total = &result->totals.items[i];
        if (total->lost_percent > 0)
            PL_PUSH(arena, result->remarks) =
                pl_format(arena, "%.3g%% of %s/%s was lost or changed", total->lost_percent,
                          total->type, total->unit);
    }
}

static void remark_on_filters(pl_result *result, const pl_frame_filters *filters, pl_arena *arena)
{
    if (filters->has_unusable)
        PL_PUSH(arena, result->remarks) = "drop_frames was not applied: it or keep_frames is "
                                          "invalid, too large or one of too many";
    if (filters->has_given_up)
        PL_PUSH(arena, result->remarks) =
            "drop_frames was applied only in part: it or keep_frames takes too long to match";
}

/* An empty view would pass for an empty profile. The summary and the flame graph list all types. */
static void remark_on_empty_type(const sitting *s, pl_arena *arena)
{
    const pl_call_tree *tree = &s->builder->tree;
    const pl_call_type *types = tree->types.items;
    if (s->job->options->value || s->view->takes_faults || s->view->keeping == PL_KEEP_ALL_TYPES)
        return;
    for (size_t i = tree->types.count; i-- > 0 && pl_is_zero(types[s->builder->type].magnitude);) {
        if (pl_is_zero(types[i].magnitude))
            continue;
        PL_PUSH(arena, s->job->result->remarks) = pl_format(
            arena, "the default type, %s, has no values; --value chooses another, such as %s",
            pl_excerpt(arena, types[s->builder->type].name), pl_excerpt(arena, types[i].name));
        return;
    }
}

/* All findings are placed in the input. Unless that is beyond mending, the fixed ones go apart. */
static void conclude(sitting *s)
{
    pl_job *job = s->job;
    pl_result *result = job->result;
    pl_arena *arena = &job->space->result;
    pl_findings listed = {0};
    for (size_t i = 0; i < job->of_input.count; i++)
        if (result->refusal || !job->of_input.items[i]->is_fixed)
            PL_PUSH(arena, listed) = job->of_input.items[i];
    result->ok = !result->refusal;
    if (!result->ok)
        result->fixes.count = result->totals.count = 0;
    pl_list_findings(job, listed, &job->input_verdicts);
    remark_on_losses(result, arena);
    remark_on_filters(result, &s->builder->filters, arena);
    if (result->ok)
        remark_on_empty_type(s, arena);
}

void pl_draw_portrait(pl_job *job, pl_page *page)
{
    pl_arena *arena = &job->space->result;
    const pl_view *view = job->options->view;
    sitting s = {
        job, view, pl_start_tree(view->merging, view->keeping, job->options->value, arena), {0}};
    add_input(&s);
    pl_weigh_losses(job);
    bool is_faulty = job->result->refusal != NULL;
    check_value(&s);
    conclude(&s);
    if (job->result->ok || (is_faulty && view->takes_faults && job->result->profile_count > 0))
        view->draw(page, &(pl_portrait){job->result, &s.builder->tree, s.builder->type, &s.census,
                                        job->options->is_exact, arena});
}
