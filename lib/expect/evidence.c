#include "lib/expect/evidence.h"

pl_evidence *pl_start_evidence(const pl_expectations *expectations, pl_wanted_series series,
                               pl_arena *arena)
{
    pl_evidence *evidence = PL_NEW(arena, pl_evidence, 1);
    pl_section_evidence *all = PL_NEW(arena, pl_section_evidence, expectations->sections.count);
    *evidence = (pl_evidence){expectations, series, arena, all, NULL};
    pl_tree_builder *common = NULL;
    for (size_t i = 0; i < expectations->sections.count; i++) {
        const pl_expect_section *section = &expectations->sections.items[i];
        bool is_common = section->labels.count == 0;
        all[i].calls = is_common && common
                           ? common
                           : pl_start_tree(PL_MERGE_BY_NAME, PL_KEEP_ALL_TYPES, NULL, arena);
        common = is_common ? all[i].calls : common;
        all[i].labels = PL_NEW(arena, pl_label_tally, section->list.count);
        for (size_t k = 0; k < section->list.count; k++)
            all[i].labels[k].keys.arena = all[i].labels[k].values.arena = arena;
    }
    return evidence;
}

/* A document that shares all with `document`, but where only `sites` have types and samples. */
static pl_document narrow(const pl_document *document, pl_profile_sites sites, pl_arena *arena)
{
    pl_document part = *document;
    part.datasets = pl_alloc(arena, document->dataset_count, sizeof *part.datasets);
    part.dataset_count = 0;
    pl_profiles *profiles = NULL;
    for (size_t i = 0; i < sites.count; i++) {
        const pl_dataset *data = sites.items[i].data;
        uint32_t row = sites.items[i].row;
        if (!profiles || data != sites.items[i - 1].data) {
            part.datasets[part.dataset_count] = *data;
            profiles = &part.datasets[part.dataset_count++].profiles;
            profiles->sample_types = PL_NEW(arena, pl_span, profiles->count);
            profiles->samples = PL_NEW(arena, pl_span, profiles->count);
        }
        profiles->sample_types[row] = data->profiles.sample_types[row];
        profiles->samples[row] = data->profiles.samples[row];
    }
    return part;
}

/* The default only ever moves to a type that no earlier record had, so its weights start anew. */
static void add_labels(const pl_evidence *evidence, size_t number, pl_profile_sites sites,
                       pl_arena *scratch)
{
    const pl_expect_section *section = &evidence->expectations->sections.items[number];
    pl_section_evidence *found = &evidence->sections[number];
    const pl_call_tree *tree = &found->calls->tree;
    const pl_call_type *usual =
        tree->types.count > 0 ? &tree->types.items[found->calls->type] : NULL;
    for (size_t i = 0; i < section->list.count; i++) {
        const pl_expectation *wanted = &section->list.items[i];
        if (wanted->kind != PL_EXPECT_LABEL)
            continue;
        pl_label_query query = {wanted->label, wanted->type, usual, evidence->series};
        if (wanted->type.size == 0 && found->labelled_type != found->calls->type)
            found->labels[i].weight = (pl_fraction){0};
        pl_tally_label(&found->labels[i], &query, sites, scratch);
        pl_arena_clear(scratch);
    }
    found->labelled_type = found->calls->type;
}

void pl_add_evidence(pl_evidence *evidence, const pl_document *document, pl_arena *room,
                     pl_arena *scratch)
{
    bool is_in_common = false;
    for (size_t i = 0; document->dataset_count > 0 && i < evidence->expectations->sections.count;
         i++) {
        const pl_expect_section *section = &evidence->expectations->sections.items[i];
        pl_section_evidence *found = &evidence->sections[i];
        pl_profile_sites sites = pl_list_profiles(document, room);
        for (size_t k = 0; k < section->labels.count; k++) {
            pl_keep_labelled(&sites, section->labels.items[k], evidence->series, scratch);
            pl_arena_clear(scratch);
        }
        found->has_profile |= sites.count > 0;
        if (section->labels.count > 0) {
            pl_document part = narrow(document, sites, room);
            pl_add_to_tree(found->calls, &part, NULL, scratch);
        } else if (!is_in_common) {
            pl_add_to_tree(found->calls, document, NULL, scratch);
            is_in_common = true;
        }
        add_labels(evidence, i, sites, scratch);
        pl_arena_clear(room);
    }
}
