#include "transform/header.h"
#include "transform/omit.h"
#include "transform/samples.h"

typedef struct converter {
    pl_copier copier;
    pl_draft *out;
    const pl_dataset *envelope;
    pl_profile_groups groups;
    size_t next_group;
} converter;

/* ---- Profiles ---- */

/* What identifies a profile goes to one Profile, also when it becomes several. */
static void write_identity(converter *c, uint32_t profile, uint32_t copy)
{
    const pl_profiles *from = &c->copier.from->profiles;
    pl_profiles *to = &c->out->data->profiles;
    to->id[copy] = pl_keep_text(c->out, from->id[profile]);
    if (from->payload[profile].size == 0 && pl_follows(c->out->data, PL_PAIRED_PAYLOAD)) {
        pl_omit(c->out->omissions, "payload formats without a payload",
                from->payload_format[profile].size > 0);
        return;
    }
    to->payload[copy] = pl_keep_text(c->out, from->payload[profile]);
    to->payload_format[copy] = pl_keep_text(c->out, from->payload_format[profile]);
}

/* Adds `count` Profiles that have all of the source's but its types and samples. */
static pl_span add_profiles(converter *c, uint32_t profile, uint32_t count)
{
    pl_draft *out = c->out;
    pl_profiles *to = &out->data->profiles;
    pl_header header = pl_read_header(&c->copier, profile);
    pl_span copies = pl_extend_table(out->data, PL_PROFILES, count);
    write_identity(c, profile, copies.start);
    PL_EACH_ITEM (copy, copies) {
        pl_write_header(out, copy, &header);
        to->labels[copy] = pl_write_labels(out, PL_HEADER_LABEL_ATTRIBUTE);
        to->dropped_labels[copy] = c->copier.from->profiles.dropped_labels[profile];
        if (out->comments.count == 0)
            continue;
        to->comments[copy] = pl_extend_table(out->data, PL_COMMENTS, out->comments.count);
        for (size_t i = 0; i < out->comments.count; i++)
            out->data->comments.text[to->comments[copy].start + i] =
                pl_string_of(out, out->comments.items[i]);
    }
    return copies;
}

static pl_span copy_types(converter *c, const pl_value_column *columns, uint32_t count)
{
    uint32_t start = c->out->data->sample_types.count;
    for (uint32_t i = 0; i < count; i++)
        pl_copy_type(&c->copier, columns[i]);
    return pl_rows_since(c->out, PL_SAMPLE_TYPES, start);
}

/* Makes room for a profile's samples, once for each of `copies` Profiles. */
static void expect_samples(converter *c, const pl_profile_group *group, size_t copies)
{
    const pl_dataset *from = group->source->data;
    pl_span samples = from->profiles.samples[group->profiles.start];
    size_t labels = 0;
    PL_EACH_ITEM (sample, samples)
        labels += from->samples.labels[sample].count;
    pl_reserve_rows(c->out->data, PL_SAMPLES, samples.count * copies);
    pl_reserve_rows(c->out->data, PL_LABELS, labels * copies);
}

/* Writes a group as one Profile, or as one for each type if the target wants that. */
static void write_group(converter *c, const pl_profile_group *group)
{
    pl_profiles *to = &c->out->data->profiles;
    uint32_t count = group->column_count;
    bool is_split = count > 0 && pl_follows(c->out->data, PL_EVENT_VALUES);
    pl_span copies = add_profiles(c, group->profiles.start, is_split ? count : 1);
    expect_samples(c, group, copies.count);
    if (is_split) {
        PL_EACH_ITEM (copy, copies) {
            const pl_value_column *column = &group->columns[copy - copies.start];
            to->sample_types[copy] = copy_types(c, column, 1);
            to->samples[copy] = pl_write_events(&c->copier, *column, to->samples[copies.start]);
        }
    } else if (count > 0) {
        to->sample_types[copies.start] = copy_types(c, group->columns, count);
        to->samples[copies.start] = pl_write_rows(&c->copier, group->columns, count);
        to->default_position[copies.start] =
            pl_default_column(group, pl_default_type(group, false));
    }
}

/* Writes each profile of a group by itself. */
static void write_apart(converter *c, const pl_profile_group *group)
{
    PL_EACH_ITEM (profile, group->profiles) {
        pl_value_column column = {profile, 0};
        write_group(c, &(pl_profile_group){group->source, group->scope, {profile, 1}, 1, &column});
    }
}

/* ---- Joining the Profiles of one pprof ---- */

static bool same_period_type(const pl_dataset *data, pl_span a, pl_span b)
{
    const pl_value_types *types = &data->period_types;
    return a.count == b.count &&
           (a.count == 0 || (types->name[a.start] == types->name[b.start] &&
                             types->unit[a.start] == types->unit[b.start] &&
                             types->temporality[a.start] == types->temporality[b.start]));
}

/* Whether the header of `other` has nothing that the header of `first` lacks. */
static bool adds_nothing(pl_dataset_site *source, uint32_t first, uint32_t other)
{
    const pl_dataset *data = source->data;
    const pl_profiles *all = &data->profiles;
    pl_span comments = all->comments[other];
    return all->time[other] == all->time[first] && all->duration[other] == all->duration[first] &&
           all->period[other] == all->period[first] &&
           all->dropped_labels[other] == all->dropped_labels[first] && all->id[other].size == 0 &&
           all->payload[other].size == 0 && all->payload_format[other].size == 0 &&
           same_period_type(data, all->period_type[first], all->period_type[other]) &&
           pl_same_labels(source, PL_HEADER_LABEL_ATTRIBUTE, all->labels[first],
                          all->labels[other]) &&
           comments.count == all->comments[first].count &&
           memcmp(data->comments.text + comments.start,
                  data->comments.text + all->comments[first].start,
                  comments.count * sizeof(pl_ref)) == 0;
}

/* Whether a group's several Profiles can be written as one, with nothing lost. */
static bool can_join(const converter *c, const pl_profile_group *group)
{
    if (group->profiles.count < 2 || pl_follows(c->out->data, PL_EVENT_VALUES))
        return false;
    const pl_dataset *data = group->source->data;
    uint32_t first = group->profiles.start;
    PL_EACH_ITEM (profile, group->profiles) {
        if (profile != first && !adds_nothing(group->source, first, profile))
            return false;
        uint32_t twin = data->profiles.samples[first].start;
        PL_EACH_ITEM (sample, data->profiles.samples[profile])
            if (data->samples.values[sample].count != 1 ||
                data->samples.timestamps[sample].count > 0 ||
                data->samples.link[sample] != data->samples.link[twin++])
                return false;
    }
    return true;
}

/* ---- Scopes ---- */

static void unlist(pl_draft *out, const char *key)
{
    size_t kept = 0;
    for (size_t i = 0; i < out->list.count; i++)
        if (!pl_str_is(pl_word_text(out, out->list.items[i]->key), key))
            out->list.items[kept++] = out->list.items[i];
    out->list.count = kept;
}

/* Lists what a scope must say about the one group that it holds. */
static void list_pprof_tags(pl_draft *out, const pl_profile_group *group)
{
    bool is_split = pl_follows(out->data, PL_EVENT_VALUES);
    unlist(out, PL_KEY_TYPE_ORDER);
    unlist(out, PL_KEY_DEFAULT_TYPE);
    if (is_split) {
        pl_word key = pl_word_of(out, pl_str_of(PL_KEY_TYPE_ORDER));
        pl_buffer *bytes = pl_fresh_bytes(out);
        size_t start = pl_open_length(bytes, PL_ANY_ARRAY);
        for (uint32_t column = 0; column < group->column_count; column++) {
            size_t item = pl_open_length(bytes, PL_ANY_ITEM);
            pl_put_head(bytes, PL_ANY_INT, PL_WIRE_VARINT, column);
            pl_close_length(bytes, item);
        }
        pl_close_length(bytes, start);
        pl_list_tag(out, pl_value_tag(out, key, pl_buffer_bytes(bytes), 0));
    }
    pl_word name = pl_word_of(out, pl_default_type(group, false));
    if (name != 0)
        pl_list_tag(out,
                    pl_string_tag(out, pl_word_of(out, pl_str_of(PL_KEY_DEFAULT_TYPE)), name, 0));
}

/* Lists PL_KEY_BARE_LABELS, if the source has such labels. A key with both forms keeps its values.
 */
static void list_bare_keys(pl_copier *copier)
{
    pl_draft *out = copier->out;
    const pl_attributes *labels = &copier->from->attributes;
    out->pass++;
    PL_EACH_ENTRY (row, *labels) {
        if (labels->text[row] == PL_UNSET || !pl_is_blank(copier->from, labels->text[row]))
            continue;
        pl_word key = pl_copy_word(copier, labels->key[row]);
        pl_state_of(out, key)->pass = out->pass;
    }

    pl_buffer keys = {.arena = out->arena};
    PL_EACH_ENTRY (row, *labels) {
        if (labels->text[row] != PL_UNSET || labels->number[row] != 0 ||
            labels->unit[row] != PL_UNSET)
            continue;
        pl_word key = pl_copy_word(copier, labels->key[row]);
        if (pl_state_of(out, key)->pass == out->pass)
            continue;
        pl_state_of(out, key)->pass = out->pass;
        size_t item = pl_open_length(&keys, PL_ANY_ITEM);
        pl_put_bytes(&keys, PL_ANY_STRING, pl_word_text(out, key));
        pl_close_length(&keys, item);
    }
    if (keys.size == 0)
        return;
    pl_word name = pl_word_of(out, pl_str_of(PL_KEY_BARE_LABELS));
    pl_put_bytes(pl_fresh_bytes(out), PL_ANY_ARRAY, pl_buffer_bytes(&keys));
    pl_list_tag(out, pl_value_tag(out, name, pl_buffer_bytes(&out->bytes), 0));
}

/* Starts a copy of a scope group, or with PL_NO_ROW a blank one. If it is to hold `owner` alone, it
 * gets the attributes for that. */
static void open_scope(converter *c, uint32_t group, const pl_profile_group *owner)
{
    pl_draft *out = c->out;
    const pl_dataset *from = c->envelope;
    pl_dataset *to = out->data;
    uint32_t copy = pl_add_row(out, PL_SCOPE_GROUPS);
    to->scope_groups.profiles[copy].start = to->profiles.count;
    pl_span scopes = {0};
    if (group != PL_NO_ROW) {
        scopes = from->scope_groups.scope[group];
        to->scope_groups.schema_url[copy] =
            pl_word_text(out, pl_word_of(out, from->scope_groups.schema_url[group]));
    }

    out->list.count = 0;
    PL_EACH_ITEM (scope, scopes)
        pl_list_pairs(out, from, from->scopes.pairs[scope]);
    if (owner)
        list_pprof_tags(out, owner);
    if (owner && !pl_has(c->copier.from, PL_ATTRIBUTE_VALUE))
        list_bare_keys(&c->copier);
    if (scopes.count == 0 && out->list.count == 0)
        return;

    uint32_t row = pl_add_row(out, PL_SCOPES);
    to->scope_groups.scope[copy] = (pl_span){row, 1};
    to->scopes.pairs[row] = pl_write_pairs(out);
    PL_EACH_ITEM (scope, scopes) {
        to->scopes.name[row] = pl_word_text(out, pl_word_of(out, from->scopes.name[scope]));
        to->scopes.version[row] = pl_word_text(out, pl_word_of(out, from->scopes.version[scope]));
        to->scopes.dropped_pairs[row] = from->scopes.dropped_pairs[scope];
    }
}

/* The next group, if it belongs to this scope group. */
static const pl_profile_group *take_group(converter *c, uint32_t scope_group)
{
    if (c->next_group == c->groups.count)
        return NULL;
    const pl_profile_group *group = c->groups.items[c->next_group];
    if (group->scope && group->scope->group != scope_group)
        return NULL;
    c->next_group++;
    if (!c->copier.from || c->copier.source != group->source) {
        pl_copy_from(&c->copier, group->source);
        pl_copy_tables(&c->copier);
    }
    return group;
}

/* A scope's attributes speak of all its profiles, so a group that needs any gets its own. */
static void write_scope(converter *c, uint32_t scope_group)
{
    pl_dataset *to = c->out->data;
    uint32_t start = to->scope_groups.count;
    bool is_shared = false;
    for (const pl_profile_group *group; (group = take_group(c, scope_group));) {
        bool is_joined = can_join(c, group);
        bool is_apart = group->profiles.count > 1 && !is_joined;
        bool is_split = !is_apart && group->column_count > 1 && pl_follows(to, PL_EVENT_VALUES);
        bool is_owner = !group->scope || is_joined || is_split;
        if (is_owner || !is_shared)
            open_scope(c, scope_group, is_owner ? group : NULL);
        is_shared = !is_owner;

        if (is_apart)
            write_apart(c, group);
        else
            write_group(c, group);
        pl_span *profiles = &to->scope_groups.profiles[to->scope_groups.count - 1];
        *profiles = pl_rows_since(c->out, PL_PROFILES, profiles->start);
    }
    if (to->scope_groups.count == start)
        open_scope(c, scope_group, NULL);
}

/* ---- Resources ---- */

enum {
    LAST_ENTITY_FIELD = 4,
};

static pl_str known_part(pl_draft *out, pl_str entity)
{
    pl_buffer known = {.arena = out->arena};
    pl_wire_field field;
    for (const uint8_t *start = entity.data; pl_take_field(&entity, &field); start = entity.data) {
        if (field.number <= LAST_ENTITY_FIELD)
            pl_append(&known, pl_str_between(start, entity.data));
        else
            pl_omit(out->omissions, PL_OMITTED_UNKNOWN, 1);
    }
    return pl_buffer_bytes(&known);
}

static pl_span copy_resource(converter *c, uint32_t resource)
{
    pl_draft *out = c->out;
    const pl_dataset *from = c->envelope;
    pl_dataset *to = out->data;
    uint32_t copy = pl_add_row(out, PL_RESOURCES);
    out->list.count = 0;
    pl_list_pairs(out, from, from->resources.pairs[resource]);
    to->resources.pairs[copy] = pl_write_pairs(out);
    to->resources.dropped_pairs[copy] = from->resources.dropped_pairs[resource];

    pl_span entities = from->resources.entities[resource];
    pl_span copies = pl_extend_table(out->data, PL_ENTITIES, entities.count);
    for (uint32_t i = 0; i < entities.count; i++)
        to->entities.bytes[copies.start + i] =
            known_part(out, from->entities.bytes[entities.start + i]);
    to->resources.entities[copy] = copies;
    return (pl_span){copy, 1};
}

/* With PL_NO_ROW, a blank one around profiles that have no envelope. */
static void write_resource(converter *c, uint32_t group)
{
    const pl_resource_groups *from = &c->envelope->resource_groups;
    pl_resource_groups *to = &c->out->data->resource_groups;
    uint32_t copy = pl_add_row(c->out, PL_RESOURCE_GROUPS);
    uint32_t start = c->out->data->scope_groups.count;
    if (group == PL_NO_ROW) {
        write_scope(c, PL_NO_ROW);
    } else {
        to->schema_url[copy] = pl_keep_text(c->out, from->schema_url[group]);
        PL_EACH_ITEM (resource, from->resource[group])
            to->resource[copy] = copy_resource(c, resource);
        PL_EACH_ITEM (scope_group, from->scope_groups[group])
            write_scope(c, scope_group);
    }
    to->scope_groups[copy] = pl_rows_since(c->out, PL_SCOPE_GROUPS, start);
}

static bool has_untyped_samples(pl_profile_groups groups)
{
    for (size_t i = 0; i < groups.count; i++) {
        const pl_profile_group *group = groups.items[i];
        if (group->column_count == 0 &&
            group->source->data->profiles.samples[group->profiles.start].count > 0)
            return true;
    }
    return false;
}

pl_dataset *pl_convert_to_otlp(const pl_document *source, const pl_dialect *target,
                               pl_omissions *omissions, pl_arena *arena, const char **refusal)
{
    pl_draft *out = pl_new_draft(target, source->dataset_count > 2, omissions, arena);
    converter c = {.copier = {.out = out},
                   .out = out,
                   .envelope = source->datasets,
                   .groups = pl_group_profiles(source, arena)};
    if (has_untyped_samples(c.groups)) {
        *refusal = "a profile has samples, but no sample type";
        return NULL;
    }
    for (size_t i = 0; i < source->dataset_count; i++)
        pl_omit_unknown_fields(omissions, &source->datasets[i]);

    if (source->dataset_count > 0 && !pl_has(c.envelope, PL_ROOT_RESOURCE_GROUPS))
        write_resource(&c, PL_NO_ROW);
    else if (source->dataset_count > 0)
        PL_EACH_ROW (group, c.envelope->resource_groups)
            write_resource(&c, group);

    pl_dataset *data = out->data;
    uint32_t root = pl_add_row(out, PL_ROOTS);
    data->roots.resource_groups[root] = pl_rows_since(out, PL_RESOURCE_GROUPS, 0);
    data->roots.dictionary[root] = pl_extend_table(out->data, PL_DICTIONARIES, 1);
    data->has_slices = pl_has(data, PL_STACK_SLICE);
    return data;
}
