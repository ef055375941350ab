#include "transform/drop_types.h"

#include "model/attribute.h"
#include "repair/compact.h"
#include "transform/any.h"

typedef struct dropping {
    const pl_type_choice *choice;
    pl_dataset *data;
    pl_edit_log log;
    pl_arena *scratch;
} dropping;

static void drop(dropping *d, pl_table table, uint32_t row)
{
    PL_PUSH(d->scratch, d->log.removals) = (pl_removal){table, row, PL_UNSET};
}

bool pl_loses_all_types(const pl_type_choice *choice, const pl_dataset *data, uint32_t profile)
{
    PL_EACH_ITEM (type, data->profiles.sample_types[profile])
        if (!pl_is_unwanted(choice, data, type))
            return false;
    return data->profiles.sample_types[profile].count > 0;
}

/* Whether some type of these profiles has the name, and none that stays does. */
static bool loses_name(const dropping *d, pl_span profiles, pl_str name)
{
    bool is_there = false;
    PL_EACH_ITEM (profile, profiles) {
        PL_EACH_ITEM (type, d->data->profiles.sample_types[profile]) {
            if (!pl_str_equal(pl_text(d->data, d->data->sample_types.name[type]), name))
                continue;
            if (!pl_is_unwanted(d->choice, d->data, type))
                return false;
            is_there = true;
        }
    }
    return is_there;
}

/* A position cannot be unset, so one whose type goes passes to the last, as viewers would have it.
 */
static void move_default(dropping *d, uint32_t profile, const bool *goes)
{
    pl_profiles *profiles = &d->data->profiles;
    if (profiles->default_type[profile] != PL_UNSET &&
        loses_name(d, (pl_span){profile, 1}, pl_text(d->data, profiles->default_type[profile])))
        profiles->default_type[profile] = PL_UNSET;

    uint64_t position = (uint64_t)profiles->default_position[profile];
    uint32_t count = profiles->sample_types[profile].count;
    if (!pl_has(d->data, PL_PROFILE_DEFAULT_POSITION) || position >= count)
        return;
    int64_t kept = 0;
    for (uint32_t i = 0; i < (goes[position] ? count : position + 1); i++)
        kept += !goes[i];
    profiles->default_position[profile] = kept - 1;
}

static void drop_columns(dropping *d, uint32_t profile)
{
    const pl_dataset *data = d->data;
    pl_span types = data->profiles.sample_types[profile];
    bool *goes = PL_NEW(d->scratch, bool, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        goes[i] = pl_is_unwanted(d->choice, data, types.start + i);
        if (goes[i])
            drop(d, PL_SAMPLE_TYPES, types.start + i);
    }
    if (!memchr(goes, true, types.count))
        return;
    move_default(d, profile, goes);
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_span values = data->samples.values[sample];
        for (uint32_t i = 0; i < PL_MIN(values.count, types.count); i++)
            if (goes[i])
                drop(d, PL_VALUES, values.start + i);
    }
}

/* A scope's PL_KEY_TYPE_ORDER for the profiles that stay; empty if it was no order of them. */
static pl_str reorder(const dropping *d, pl_span profiles, pl_any order)
{
    uint32_t *places = PL_NEW(d->scratch, uint32_t, profiles.count);
    uint32_t *ranks = PL_NEW(d->scratch, uint32_t, (size_t)profiles.count + 1);
    pl_str item;
    for (uint32_t i = 0; i < profiles.count; i++) {
        pl_any place = order.kind == PL_ANY_ARRAY && pl_take_item(&order.content, &item)
                           ? pl_parse_any(item)
                           : (pl_any){0};
        if (place.kind != PL_ANY_INT || place.number >= profiles.count)
            return (pl_str){0};
        places[i] = (uint32_t)place.number;
        ranks[places[i] + 1] = !pl_loses_all_types(d->choice, d->data, profiles.start + i);
    }
    for (uint32_t place = 0; place < profiles.count; place++)
        ranks[place + 1] += ranks[place];

    pl_buffer bytes = {.arena = d->data->arena};
    size_t array = pl_open_length(&bytes, PL_ANY_ARRAY);
    for (uint32_t i = 0; i < profiles.count; i++) {
        if (pl_loses_all_types(d->choice, d->data, profiles.start + i))
            continue;
        size_t start = pl_open_length(&bytes, PL_ANY_ITEM);
        pl_put_head(&bytes, PL_ANY_INT, PL_WIRE_VARINT, ranks[places[i]]);
        pl_close_length(&bytes, start);
    }
    pl_close_length(&bytes, array);
    return pl_buffer_bytes(&bytes);
}

static void update_scope(dropping *d, uint32_t scope, pl_span profiles, bool loses_profiles)
{
    pl_dataset *data = d->data;
    PL_EACH_ITEM (pair, data->scopes.pairs[scope]) {
        pl_any value = pl_resolve_any(data, pl_pair_value(data, pair));
        pl_str key = pl_pair_key(data, pair);
        if (pl_str_is(key, PL_KEY_DEFAULT_TYPE) && value.kind == PL_ANY_STRING &&
            loses_name(d, profiles, value.content))
            drop(d, PL_PAIRS, pair);
        if (!pl_str_is(key, PL_KEY_TYPE_ORDER) || !loses_profiles)
            continue;
        data->pairs.value[pair] = reorder(d, profiles, value);
        if (data->pairs.value[pair].size == 0)
            drop(d, PL_PAIRS, pair);
    }
}

/* `own` is the first dataset of this scope's, and moves past them. Returns whether it stays. */
static bool drop_from_scope(dropping *d, uint32_t group, const pl_dataset **own,
                            const pl_dataset *end)
{
    pl_scope_groups *groups = &d->data->scope_groups;
    pl_span profiles = groups->profiles[group];
    uint64_t had = profiles.count + groups->datasets[group];
    uint64_t lost = 0;
    for (uint64_t left = groups->datasets[group]; left > 0 && *own < end; left--, ++*own)
        lost += (*own)->profiles.count > 0 && pl_loses_all_types(d->choice, *own, 0);
    if (lost > 0)
        groups->datasets[group] -= lost;

    PL_EACH_ITEM (profile, profiles)
        lost += pl_loses_all_types(d->choice, d->data, profile);
    PL_EACH_ITEM (scope, groups->scope[group])
        update_scope(d, scope, profiles, lost > 0);
    return lost == 0 || lost < had;
}

static void drop_from_envelope(dropping *d, const pl_document *document)
{
    const pl_dataset *own = document->datasets + 1;
    PL_EACH_ROW (resource, d->data->resource_groups) {
        pl_span scopes = d->data->resource_groups.scope_groups[resource];
        bool stays = scopes.count == 0;
        PL_EACH_ITEM (group, scopes) {
            if (drop_from_scope(d, group, &own, document->datasets + document->dataset_count))
                stays = true;
            else
                drop(d, PL_SCOPE_GROUPS, group);
        }
        if (!stays)
            drop(d, PL_RESOURCE_GROUPS, resource);
    }
}

void pl_drop_types(pl_document *document, const pl_type_choice *choice, pl_arena *scratch)
{
    size_t kept = 0;
    for (size_t i = 0; i < document->dataset_count; i++) {
        dropping d = {choice, &document->datasets[i], .scratch = scratch};
        if (i == 0)
            drop_from_envelope(&d, document);
        else if (d.data->profiles.count > 0 && pl_loses_all_types(choice, d.data, 0))
            continue;
        PL_EACH_ROW (profile, d.data->profiles) {
            if (pl_loses_all_types(choice, d.data, profile))
                drop(&d, PL_PROFILES, profile);
            else
                drop_columns(&d, profile);
        }
        pl_compact(d.data, &d.log, scratch);
        document->datasets[kept++] = *d.data;
    }
    document->dataset_count = kept;
}
