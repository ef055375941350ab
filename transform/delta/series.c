#include "transform/delta/series.h"

enum {
    LONGEST_LIST_OF_TYPES = 320,
};

static bool is_incompatible(pl_delta *delta, const char *message, const char *advice)
{
    delta->seen.of[PL_SEEN_INCOMPATIBLE] =
        (pl_observation){.count = 1, .message = message, .advice = advice};
    return false;
}

static const char *describe_format(const pl_document *document, pl_arena *arena)
{
    return document->layout_name ? pl_format(arena, "OTLP %s", document->layout_name) : "a pprof";
}

static pl_value_kind kind_of(const pl_delta *delta, const pl_dataset *data, uint32_t type)
{
    if (pl_lists_type(delta->choices->gauges, data, type))
        return PL_GAUGE;
    if (pl_lists_type(delta->choices->counters, data, type))
        return PL_COUNTER;
    pl_value_kind usual = delta->usual_kind(pl_text(data, data->sample_types.name[type]));
    return usual == PL_KIND_UNKNOWN && pl_is_marked_cumulative(data, type) ? PL_COUNTER : usual;
}

static uint32_t identify_resource(pl_pairing *p, const pl_scope_site *site)
{
    const pl_dataset *data = site->envelope->data;
    pl_span pairs = {0};
    PL_EACH_ITEM (resource, data->resource_groups.resource[site->resource->group])
        pairs = data->resources.pairs[resource];
    return pl_identify_pairs(&p->identities, data, pairs);
}

static uint32_t identify_process(pl_pairing *p, const pl_scope_site *site, uint32_t resource)
{
    pl_buffer *key = &p->process_key;
    key->size = 0;
    pl_append(key, pl_key_of(&resource, sizeof resource));
    if (site)
        PL_EACH_ITEM (scope, site->envelope->data->scope_groups.scope[site->group])
            pl_append(key, site->envelope->data->scopes.name[scope]);
    return pl_number(&p->processes, pl_buffer_bytes(key));
}

static void add_series(pl_pairing *p, pl_snapshot *snapshot, const pl_profile_group *group,
                       uint32_t process)
{
    const pl_dataset *data = group->source->data;
    for (uint32_t i = 0; i < group->column_count; i++) {
        uint32_t type = pl_type_of(data, group->columns[i]);
        pl_series series = {
            .rows = &snapshot->datasets[data - snapshot->document->datasets],
            .profile = group->columns[i].profile,
            .position = group->columns[i].position,
            .type = type,
            .process = process,
            .scope = group->scope,
            .kind = kind_of(p->delta, data, type),
        };
        PL_EACH_ITEM (sample, data->profiles.samples[series.profile]) {
            pl_sum amount = pl_amount_in(&series, sample);
            pl_sum_add_sum(&series.total, amount);
            series.has_negatives |= pl_sum_is_negative(amount);
        }
        PL_PUSH(p->delta->arena, snapshot->series) = series;
    }
}

static pl_snapshot read_snapshot(pl_pairing *p, const pl_document *document, const char *name)
{
    pl_arena *arena = p->delta->arena;
    pl_snapshot snapshot = {
        .name = name,
        .document = document,
        .datasets = PL_NEW(arena, pl_identified, document->dataset_count),
        .groups = pl_group_profiles(document, arena),
    };
    for (size_t i = 0; i < document->dataset_count; i++)
        snapshot.datasets[i] = pl_identify(&p->identities, &document->datasets[i]);
    for (size_t i = 0; i < snapshot.groups.count; i++)
        snapshot.series.capacity += snapshot.groups.items[i]->column_count;
    snapshot.series.items = pl_alloc(arena, snapshot.series.capacity, sizeof(pl_series));
    pl_expect_keys(&p->processes, snapshot.groups.count);

    /* A resource or scope is numbered once, however many groups it has. */
    const pl_scope_site *last = NULL;
    uint32_t resource = 0;
    uint32_t process = 0;
    for (size_t i = 0; i < snapshot.groups.count; i++) {
        const pl_scope_site *site = snapshot.groups.items[i]->scope;
        if (site && (!last || site->resource != last->resource))
            resource = identify_resource(p, site);
        if (process == 0 || site != last)
            process = identify_process(p, site, resource);
        last = site;
        add_series(p, &snapshot, snapshot.groups.items[i], process);
    }
    return snapshot;
}

/* Such as "samples/count, cpu/nanoseconds". */
static const char *list_types(const pl_snapshot *snapshot, uint32_t process, pl_arena *arena)
{
    pl_buffer list = {.arena = arena};
    for (size_t i = 0; i < snapshot->series.count && list.size < LONGEST_LIST_OF_TYPES; i++)
        if (snapshot->series.items[i].process == process)
            pl_append_format(&list, "%s%s", list.size > 0 ? ", " : "",
                             pl_name_series(&snapshot->series.items[i], arena));
    return pl_buffer_text(&list);
}

static uint32_t number_of_string(const pl_series *series, pl_ref string)
{
    return series->rows->numbers[PL_STRINGS][pl_row_of(string)];
}

/* Gives each series its partner. Returns NULL, or a series that has a namesake in its own snapshot,
 * which is then `*crowded`. */
static const pl_series *find_partners(pl_pairing *p, bool uses_headers, const pl_snapshot **crowded)
{
    pl_numbering keys = {.arena = p->delta->arena};
    pl_expect_keys(&keys, p->before.series.count);
    const pl_snapshot *snapshots[] = {&p->before, &p->after};
    for (size_t side = 0; side < PL_COUNT_OF(snapshots); side++)
        for (size_t i = 0; i < snapshots[side]->series.count; i++)
            snapshots[side]->series.items[i].partner = NULL;

    for (size_t side = 0; side < PL_COUNT_OF(snapshots); side++) {
        *crowded = snapshots[side];
        for (size_t i = 0; i < snapshots[side]->series.count; i++) {
            pl_series *series = &snapshots[side]->series.items[i];
            const pl_value_types *types = &series->rows->data->sample_types;
            uint32_t key[] = {
                series->process,
                number_of_string(series, types->name[series->type]),
                number_of_string(series, types->unit[series->type]),
                uses_headers ? pl_identify_header(&p->identities, series->rows, series->profile)
                             : 0,
            };
            size_t known = keys.keys.count;
            uint32_t number = pl_number(&keys, pl_key_of(key, sizeof key));
            if (number > known)
                continue;
            pl_series *earlier = side > 0 && number <= p->before.series.count
                                     ? p->before.series.items + number - 1
                                     : NULL;
            if (!earlier || earlier->partner)
                return series;
            series->partner = earlier;
            earlier->partner = series;
        }
    }
    return NULL;
}

/* A series without a partner whose process is in the other snapshot too; NULL if there is none. */
static const pl_series *find_stray(const pl_pairing *p, const pl_snapshot *own,
                                   const pl_snapshot *other)
{
    bool *is_in_other = PL_NEW(p->delta->arena, bool, p->processes.keys.count + 1);
    for (size_t i = 0; i < other->series.count; i++)
        is_in_other[other->series.items[i].process] = true;
    for (size_t i = 0; i < own->series.count; i++)
        if (!own->series.items[i].partner && is_in_other[own->series.items[i].process])
            return &own->series.items[i];
    return NULL;
}

/* A row of PL_PERIOD_TYPES; PL_NO_ROW if it has none. */
static uint32_t period_type_of(const pl_series *series)
{
    const pl_dataset *data = series->rows->data;
    PL_EACH_ITEM (row, data->profiles.period_type[series->profile])
        if (!pl_is_blank(data, data->period_types.name[row]))
            return row;
    return PL_NO_ROW;
}

/* One that has none agrees with any. */
static bool have_same_period_type(const pl_series *a, const pl_series *b)
{
    const pl_value_types *of_a = &a->rows->data->period_types;
    const pl_value_types *of_b = &b->rows->data->period_types;
    uint32_t in_a = period_type_of(a);
    uint32_t in_b = period_type_of(b);
    return in_a == PL_NO_ROW || in_b == PL_NO_ROW ||
           (number_of_string(a, of_a->name[in_a]) == number_of_string(b, of_b->name[in_b]) &&
            number_of_string(a, of_a->unit[in_a]) == number_of_string(b, of_b->unit[in_b]));
}

static const char *describe_period(const pl_series *series, pl_arena *arena)
{
    const pl_dataset *data = series->rows->data;
    return pl_describe_type(data, &data->period_types, period_type_of(series), arena);
}

static bool check_partners(pl_pairing *p)
{
    pl_arena *arena = p->delta->arena;
    const pl_series *stray = find_stray(p, &p->after, &p->before);
    stray = stray ? stray : find_stray(p, &p->before, &p->after);
    if (stray)
        return is_incompatible(p->delta,
                               pl_format(arena, "BEFORE has %s, but AFTER has %s",
                                         list_types(&p->before, stray->process, arena),
                                         list_types(&p->after, stray->process, arena)),
                               NULL);

    bool has_pair = false;
    for (size_t i = 0; i < p->after.series.count; i++) {
        pl_series *series = &p->after.series.items[i];
        if (!series->partner)
            continue;
        has_pair = true;
        if (have_same_period_type(series, series->partner))
            continue;
        const char *earlier = describe_period(series->partner, arena);
        const char *later = describe_period(series, arena);
        if (strcmp(earlier, later) != 0)
            return is_incompatible(p->delta,
                                   pl_format(arena,
                                             "the period is of %s in BEFORE, but of %s in AFTER",
                                             earlier, later),
                                   NULL);
    }
    if (p->before.series.count == 0 || p->after.series.count == 0)
        return is_incompatible(p->delta,
                               p->after.series.count > 0 ? "BEFORE has no sample type"
                                                         : "AFTER has no sample type",
                               NULL);
    return has_pair ||
           is_incompatible(p->delta, "BEFORE and AFTER have no resource and scope in common", NULL);
}

bool pl_pair_series(pl_pairing *p, pl_delta *delta)
{
    pl_arena *arena = delta->arena;
    if (delta->before->layout != delta->after->layout)
        return is_incompatible(delta,
                               pl_format(arena, "BEFORE is %s, but AFTER is %s",
                                         describe_format(delta->before, arena),
                                         describe_format(delta->after, arena)),
                               "give them one format and layout with proflint convert");

    *p = (pl_pairing){delta, .identities.arena = arena, .processes.arena = arena,
                      .process_key.arena = arena};
    p->after = read_snapshot(p, delta->after, "AFTER");
    p->before = read_snapshot(p, delta->before, "BEFORE");

    /* A profile's own attributes may change with each snapshot, so they count only if they must. */
    const pl_snapshot *crowded = NULL;
    const pl_series *namesake = find_partners(p, false, &crowded);
    namesake = namesake ? find_partners(p, true, &crowded) : NULL;
    if (namesake)
        return is_incompatible(delta,
                               pl_format(arena, "%s has several profiles of %s for one resource",
                                         crowded->name, pl_name_series(namesake, arena)),
                               "give one snapshot in each input");
    return check_partners(p);
}
