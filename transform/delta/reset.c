#include "transform/delta/reset.h"

#include "model/attribute.h"
#include "transform/delta/interval.h"

enum {
    MAIN_MAPPING = 1,
    NEARLY_ALL = 90,     /* percent */
    LARGEST_RESCALE = 1, /* percent by which an estimate may fall when it is scaled anew */
};

/* Empty if it has none. */
static pl_str build_id_of(const pl_dataset *data, uint32_t mapping)
{
    if (mapping >= data->mappings.count)
        return (pl_str){0};
    uint32_t label = pl_find_label(data, data->mappings.labels[mapping], PL_KEY_BUILD_ID);
    if (label == PL_NO_ROW)
        return pl_text(data, data->mappings.build_id[mapping]);
    uint32_t attribute = pl_row_of(data->labels.attribute[label]);
    return pl_resolve_any(data, pl_attribute_value(data, attribute)).content;
}

/* The order of mappings means little, so a build that the other has anywhere is not lacking. */
static bool lacks_main_build(const pl_dataset *data, const pl_dataset *other)
{
    pl_str build_id = build_id_of(other, MAIN_MAPPING);
    PL_EACH_ENTRY (mapping, data->mappings)
        if (pl_str_equal(build_id_of(data, mapping), build_id))
            return false;
    return build_id.size > 0;
}

static const char *find_new_build(const pl_pairing *p, const pl_series *series)
{
    const pl_dataset *before = series->partner->rows->data;
    const pl_dataset *after = series->rows->data;
    if (!lacks_main_build(after, before) || !lacks_main_build(before, after))
        return NULL;
    pl_arena *arena = p->delta->arena;
    return pl_format(arena, "the main binary's build id changed from %s to %s",
                     pl_excerpt(arena, build_id_of(before, MAIN_MAPPING)),
                     pl_excerpt(arena, build_id_of(after, MAIN_MAPPING)));
}

static const char *find_fall(const pl_series *series, pl_arena *arena)
{
    const pl_series *earlier = series->partner;
    pl_sum change = series->total;
    pl_sum_subtract_sum(&change, earlier->total);
    if (pl_sum_is_negative(change))
        return pl_format(arena, "the total of %s fell from %s to %s", pl_name_series(series, arena),
                         pl_sum_text(arena, earlier->total), pl_sum_text(arena, series->total));
    double share = pl_sum_percent(earlier->fallen, earlier->total);
    if (share < NEARLY_ALL || pl_sum_percent(earlier->fall, earlier->total) <= LARGEST_RESCALE)
        return NULL;
    return pl_format(arena, "the stacks with %.3g%% of BEFORE's %s fell or are gone", share,
                     pl_name_series(series, arena));
}

static const char *name_process(const pl_series *series, pl_arena *arena)
{
    if (!series->scope)
        return "the process";
    const pl_dataset *data = series->scope->envelope->data;
    uint32_t group = series->scope->resource->group;
    PL_EACH_ITEM (resource, data->resource_groups.resource[group]) {
        PL_EACH_ITEM (pair, data->resources.pairs[resource]) {
            pl_any value = pl_resolve_any(data, pl_pair_value(data, pair));
            if (pl_str_is(pl_pair_key(data, pair), "service.name") && value.kind == PL_ANY_STRING)
                return pl_format(arena, "the process of resource %u (service.name \"%s\")", group,
                                 pl_excerpt(arena, value.content));
        }
    }
    return pl_format(arena, "the process of resource %u", group);
}

bool pl_check_for_reset(pl_pairing *p, const pl_series *series)
{
    pl_delta *delta = p->delta;
    if (series->kind == PL_GAUGE || p->is_reset[series->process])
        return false;
    const char *sign = find_fall(series, delta->arena);
    /* Where processes share the table of mappings, none of those is the main one. */
    if (!p->are_builds_compared && p->processes.keys.count == 1) {
        const char *new_build = find_new_build(p, series);
        sign = new_build ? new_build : sign;
        p->are_builds_compared = true;
    }
    if (!sign)
        return false;

    p->is_reset[series->process] = true;
    pl_observation *first =
        pl_observe(&delta->seen, delta->choices->takes_reset ? PL_SEEN_RESET_TAKEN : PL_SEEN_RESET);
    if (first)
        first->message = pl_format(
            delta->arena, "%s, so %s restarted%s", sign, name_process(series, delta->arena),
            pl_interval_of(series).gap == 0 ? ", or the inputs are swapped" : "");
    return true;
}
