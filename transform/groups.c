#include "transform/groups.h"

#include "base/sort.h"
#include "base/utf8.h"
#include "model/attribute.h"
#include "transform/any.h"

/* ---- Alignment ---- */

/* Duplicates in a table mean nothing, so rows that differ are compared by content. */
static bool same_row(pl_dataset_site *source, pl_table table, pl_ref a, pl_ref b)
{
    if (a == b)
        return true;
    const uint32_t *classes = source->equality.classes[table];
    if (!classes)
        classes = pl_first_equal(&source->equality, table);
    return classes[a] == classes[b];
}

static bool same_stack(pl_dataset_site *source, pl_ref a, pl_ref b)
{
    const pl_span *frames = source->data->stacks.frames;
    return frames[a].count == frames[b].count &&
           (frames[a].count == 0 || same_row(source, PL_STACKS, a, b));
}

static const uint32_t *sorted_classes(pl_dataset_site *source, const pl_ref *attributes,
                                      uint32_t count)
{
    const uint32_t *classes = pl_first_equal(&source->equality, PL_ATTRIBUTES);
    uint32_t *sorted = pl_alloc(source->equality.arena, count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = classes[attributes[i]];
    pl_sort_32(sorted, count);
    return sorted;
}

bool pl_same_labels(pl_dataset_site *source, pl_column column, pl_span a, pl_span b)
{
    if (a.count != b.count || a.count == 0)
        return a.count == b.count;
    const pl_ref *attributes = pl_refs(source->data, column);
    size_t size = a.count * sizeof *attributes;
    return memcmp(attributes + a.start, attributes + b.start, size) == 0 ||
           memcmp(sorted_classes(source, attributes + a.start, a.count),
                  sorted_classes(source, attributes + b.start, b.count), size) == 0;
}

static bool samples_align(pl_dataset_site *source, pl_span first, pl_span other)
{
    const pl_samples *samples = &source->data->samples;
    if (first.count != other.count)
        return false;
    for (uint32_t a = first.start, b = other.start; a < first.start + first.count; a++, b++)
        if (!same_stack(source, samples->stack[a], samples->stack[b]) ||
            !pl_same_labels(source, PL_LABEL_ATTRIBUTE, samples->labels[a], samples->labels[b]))
            return false;
    return true;
}

/* The columns of the one pprof that `profiles` are by `order`; NULL if they are not. */
static const pl_value_column *join(pl_dataset_site *source, pl_span profiles, pl_any order,
                                   pl_arena *arena)
{
    if (order.kind != PL_ANY_ARRAY || profiles.count < 2)
        return NULL;
    const pl_dataset *data = source->data;
    pl_value_column *columns = PL_NEW(arena, pl_value_column, profiles.count);
    bool *is_taken = PL_NEW(arena, bool, profiles.count);
    pl_str item;
    PL_EACH_ITEM (profile, profiles) {
        pl_any place = pl_take_item(&order.content, &item) ? pl_parse_any(item) : (pl_any){0};
        if (place.kind != PL_ANY_INT || place.number >= profiles.count || is_taken[place.number] ||
            data->profiles.sample_types[profile].count != 1 ||
            !samples_align(source, data->profiles.samples[profiles.start],
                           data->profiles.samples[profile]))
            return NULL;
        is_taken[place.number] = true;
        columns[place.number].profile = profile;
    }
    return pl_take_item(&order.content, &item) ? NULL : columns;
}

/* ---- The walk ---- */

typedef struct walk {
    const pl_document *document;
    pl_arena *arena;
    pl_dataset_site *envelope;
    size_t next_dataset;
    pl_profile_groups groups;
} walk;

static pl_dataset_site *new_source(const pl_dataset *data, pl_arena *arena)
{
    pl_dataset_site *source = PL_NEW(arena, pl_dataset_site, 1);
    source->data = data;
    source->unit_keys.arena = arena;
    source->equality = (pl_equality){.data = data, .arena = arena};
    bool *is_known = PL_NEW(arena, bool, data->key_units.count ? data->strings.count : 0);
    PL_EACH_ROW (row, data->key_units) {
        pl_ref key = data->key_units.key[row];
        if (!is_known[key] &&
            pl_number(&source->unit_keys, pl_text(data, key)) > source->units.count)
            PL_PUSH(arena, source->units) = data->key_units.unit[row];
        is_known[key] = true;
    }
    return source;
}

static void add_group(walk *w, pl_profile_group group)
{
    group.source->group_count++;
    const pl_profile_group *kept = pl_alloc_copy(w->arena, &group, 1, 1, sizeof group);
    PL_PUSH(w->arena, w->groups) = kept;
}

static void add_each(walk *w, pl_dataset_site *source, pl_scope_site *scope, pl_span profiles)
{
    PL_EACH_ITEM (profile, profiles) {
        uint32_t count = source->data->profiles.sample_types[profile].count;
        pl_value_column *columns = PL_NEW(w->arena, pl_value_column, count);
        for (uint32_t position = 0; position < count; position++)
            columns[position] = (pl_value_column){profile, position};
        add_group(w, (pl_profile_group){source, scope, {profile, 1}, count, columns});
    }
}

/* The value for `key` in the `pairs` of the one row, or none, that `owner` holds. */
static pl_any find_pair(const pl_dataset *data, pl_span owner, const pl_span *pairs,
                        const char *key)
{
    PL_EACH_ITEM (row, owner)
        PL_EACH_ITEM (pair, pairs[row])
            if (pl_str_is(pl_pair_key(data, pair), key))
                return pl_resolve_any(data, pl_pair_value(data, pair));
    return (pl_any){0};
}

static pl_str find_text(const pl_dataset *data, pl_span owner, const pl_span *pairs,
                        const char *key)
{
    return pl_any_string(find_pair(data, owner, pairs, key));
}

static void add_scope(walk *w, pl_resource_site *resource, uint32_t group)
{
    const pl_dataset *data = w->envelope->data;
    pl_span scope = data->scope_groups.scope[group];
    pl_scope_site *site = PL_NEW(w->arena, pl_scope_site, 1);
    *site = (pl_scope_site){.envelope = w->envelope,
                            .resource = resource,
                            .group = group,
                            .default_type =
                                find_text(data, scope, data->scopes.pairs, PL_KEY_DEFAULT_TYPE)};

    pl_span profiles = data->scope_groups.profiles[group];
    pl_any order = find_pair(data, scope, data->scopes.pairs, PL_KEY_TYPE_ORDER);
    const pl_value_column *columns = join(w->envelope, profiles, order, w->arena);
    if (columns)
        add_group(w, (pl_profile_group){w->envelope, site, profiles, profiles.count, columns});
    else
        add_each(w, w->envelope, site, profiles);

    for (uint64_t i = 0;
         i < data->scope_groups.datasets[group] && w->next_dataset < w->document->dataset_count;
         i++) {
        const pl_dataset *own = &w->document->datasets[w->next_dataset++];
        add_each(w, new_source(own, w->arena), site, (pl_span){0, own->profiles.count});
    }
}

static void add_resource(walk *w, uint32_t group)
{
    const pl_dataset *data = w->envelope->data;
    pl_span resource = data->resource_groups.resource[group];
    pl_resource_site *site = PL_NEW(w->arena, pl_resource_site, 1);
    site->group = group;
    site->executable = find_text(data, resource, data->resources.pairs, "process.executable.path");
    if (site->executable.size == 0)
        site->executable =
            find_text(data, resource, data->resources.pairs, "process.executable.name");
    PL_EACH_ITEM (scope_group, data->resource_groups.scope_groups[group])
        add_scope(w, site, scope_group);
}

pl_profile_groups pl_group_profiles(const pl_document *source, pl_arena *arena)
{
    if (source->dataset_count == 0)
        return (pl_profile_groups){0};
    const pl_dataset *data = &source->datasets[0];
    walk w = {
        .document = source, .arena = arena, .envelope = new_source(data, arena), .next_dataset = 1};
    if (!pl_has(data, PL_ROOT_RESOURCE_GROUPS))
        add_each(&w, w.envelope, NULL, (pl_span){0, data->profiles.count});
    PL_EACH_ROW (group, data->resource_groups)
        add_resource(&w, group);
    return w.groups;
}

/* ---- Types ---- */

static pl_str name_of(const pl_profile_group *group, uint32_t column)
{
    const pl_dataset *data = group->source->data;
    return pl_text(data, data->sample_types.name[pl_type_of(data, group->columns[column])]);
}

uint32_t pl_default_column(const pl_profile_group *group, pl_str name)
{
    for (uint32_t column = 0; name.size > 0 && column < group->column_count; column++)
        if (pl_str_equal(name_of(group, column), name))
            return column;
    return PL_MAX(group->column_count, 1) - 1;
}

pl_str pl_default_type(const pl_profile_group *group, bool is_last_implied)
{
    const pl_dataset *data = group->source->data;
    uint32_t profile = group->profiles.start;
    pl_str name = pl_text(data, data->profiles.default_type[profile]);
    if (name.size == 0 && group->scope)
        name = group->scope->default_type;

    uint64_t position = (uint64_t)data->profiles.default_position[profile];
    uint32_t count = data->profiles.sample_types[profile].count;
    if (!pl_has(data, PL_PROFILE_DEFAULT_POSITION) || count < 2 || position >= count)
        return name;
    bool agrees = position == pl_default_column(group, name) && (name.size > 0 || is_last_implied);
    return agrees ? name : name_of(group, (uint32_t)position);
}

const char *pl_describe_group(const pl_profile_group *group, pl_arena *arena)
{
    const pl_dataset *data = group->source->data;
    pl_buffer text = {.arena = arena};
    for (uint32_t column = 0; column < group->column_count; column++) {
        pl_ref unit = data->sample_types.unit[pl_type_of(data, group->columns[column])];
        pl_append_format(&text, "%s%s/%s", column > 0 ? ", " : "",
                         pl_excerpt(arena, name_of(group, column)),
                         pl_excerpt(arena, pl_text(data, unit)));
    }
    return pl_buffer_text(&text);
}
