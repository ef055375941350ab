#include "base/utf8.h"
#include "transform/any.h"
#include "transform/header.h"
#include "transform/omit.h"
#include "transform/samples.h"

#define DROPPED_COUNTS "dropped attribute counts"
#define SCHEMA_URLS "schema URLs"

struct pl_pprof_builder {
    pl_draft *out;
    pl_copier copier;
    pl_str value; /* NULL data if a group is taken whole */
    const pl_resource_site *resource;
    pl_tags resource_tags;

    size_t profile_count;
    pl_header header; /* its duration is the longest of any profile */
    uint64_t end;     /* the latest of the profiles that have a time */
    pl_word default_type;
    pl_word executable;
};

pl_pprof_builder *pl_start_pprof(const pl_dialect *pprof, const char *value,
                                 pl_omissions *omissions, pl_arena *arena)
{
    pl_pprof_builder *builder = PL_NEW(arena, pl_pprof_builder, 1);
    builder->out = builder->copier.out = pl_new_draft(pprof, value != NULL, omissions, arena);
    if (value)
        builder->value = pl_str_of(pl_format(arena, "%s", value));
    return builder;
}

/* ---- The envelope ---- */

static void report_source(pl_omissions *omissions, pl_dataset_site *source)
{
    if (!source->is_reported)
        pl_omit_unknown_fields(omissions, source->data);
    source->is_reported = true;
}

static void mark_bare_keys(pl_draft *out, const pl_dataset *data, uint32_t pair)
{
    out->list.count = 0;
    pl_list_pairs(out, data, (pl_span){pair, 1});
    pl_any keys = pl_tag_value(out, out->list.items[0]);
    for (pl_str item; keys.kind == PL_ANY_ARRAY && pl_take_item(&keys.content, &item);) {
        pl_word key = pl_word_of(out, pl_parse_any(item).content);
        pl_state_of(out, key)->is_bare_key = true;
    }
}

static void enter_scope(pl_draft *out, pl_scope_site *site)
{
    pl_omissions *omissions = out->omissions;
    if (site->is_reported)
        return;
    site->is_reported = true;
    const pl_dataset *data = site->envelope->data;
    pl_omit(omissions, SCHEMA_URLS, data->scope_groups.schema_url[site->group].size > 0);
    PL_EACH_ITEM (scope, data->scope_groups.scope[site->group]) {
        static const char *const held[] = {PL_KEY_TYPE_ORDER, PL_KEY_DEFAULT_TYPE, NULL};
        pl_omit(omissions, "scope names and versions",
                data->scopes.name[scope].size > 0 || data->scopes.version[scope].size > 0);
        pl_omit(omissions, DROPPED_COUNTS, data->scopes.dropped_pairs[scope] > 0);
        PL_EACH_ITEM (pair, data->scopes.pairs[scope]) {
            pl_str key = pl_pair_key(data, pair);
            if (pl_str_is(key, PL_KEY_BARE_LABELS))
                mark_bare_keys(out, data, pair);
            else
                pl_omit(omissions, "scope attributes", !pl_str_is_one_of(key, held));
        }
    }
}

static void report_resource(const pl_pprof_builder *builder, const pl_dataset *data,
                            pl_resource_site *site)
{
    if (site->is_reported)
        return;
    site->is_reported = true;
    pl_omissions *omissions = builder->out->omissions;
    pl_omit(omissions, SCHEMA_URLS, data->resource_groups.schema_url[site->group].size > 0);
    PL_EACH_ITEM (resource, data->resource_groups.resource[site->group]) {
        if (!builder->value.data)
            pl_omit(omissions, "resource attributes", data->resources.pairs[resource].count);
        pl_omit(omissions, "entity references", data->resources.entities[resource].count);
        pl_omit(omissions, DROPPED_COUNTS, data->resources.dropped_pairs[resource] > 0);
    }
}

/* A site or source is the builder's last only if each names the other. An address alone could be
 * that of one which is gone. */
static void enter_resource(pl_pprof_builder *builder, const pl_dataset *data,
                           pl_resource_site *site)
{
    if (builder->resource == site && site->reader == builder)
        return;
    builder->resource = site;
    site->reader = builder;

    pl_draft *out = builder->out;
    report_resource(builder, data, site);
    if (builder->executable == 0)
        builder->executable = pl_word_of(out, site->executable);
    if (!builder->value.data)
        return;
    out->list.count = builder->resource_tags.count = 0;
    PL_EACH_ITEM (resource, data->resource_groups.resource[site->group])
        pl_list_pairs(out, data, data->resources.pairs[resource]);
    for (size_t i = 0; i < out->list.count; i++)
        PL_PUSH(out->arena, builder->resource_tags) = out->list.items[i];
}

static void enter_group(pl_pprof_builder *builder, const pl_profile_group *group)
{
    pl_dataset_site *source = group->source;
    pl_omissions *omissions = builder->out->omissions;
    report_source(omissions, source);
    if (group->scope) {
        report_source(omissions, group->scope->envelope);
        enter_resource(builder, group->scope->envelope->data, group->scope->resource);
        enter_scope(builder->out, group->scope);
    }
    if (builder->copier.source == source && source->reader == builder)
        return;
    source->reader = builder;
    pl_copy_from(&builder->copier, source);
    if (source->group_count == 1)
        pl_copy_tables(&builder->copier);
}

/* ---- Headers ---- */

static void merge_times(pl_pprof_builder *builder, const pl_header *next)
{
    pl_header *header = &builder->header;
    if (builder->profile_count == 0 || next->duration > header->duration)
        header->duration = next->duration;
    if (next->time == 0)
        return;
    if (header->time == 0 || (uint64_t)next->time < (uint64_t)header->time)
        header->time = next->time;
    builder->end = PL_MAX(builder->end, (uint64_t)next->time + (uint64_t)PL_MAX(next->duration, 0));
}

/* The first period that is stated holds. */
static void merge_period(pl_pprof_builder *builder, const pl_header *next)
{
    pl_header *header = &builder->header;
    if (header->period == 0 && header->period_name == 0 && header->period_unit == 0) {
        header->period = next->period;
        header->has_period_type = next->has_period_type;
        header->period_name = next->period_name;
        header->period_unit = next->period_unit;
    } else if (next->period != 0 || next->period_name != 0 || next->period_unit != 0) {
        pl_omit(builder->out->omissions, "differing periods",
                next->period != header->period || next->period_name != header->period_name ||
                    next->period_unit != header->period_unit);
    }
}

static void merge_text(pl_draft *out, pl_word *text, pl_word next, const char *what)
{
    if (*text == 0)
        *text = next;
    pl_omit(out->omissions, what, next != 0 && next != *text);
}

/* The first profile's are kept as they are; later ones add what is new. */
static void merge_comments(pl_pprof_builder *builder)
{
    pl_draft *out = builder->out;
    for (size_t i = 0; i < out->comments.count; i++) {
        pl_word_state *state = pl_state_of(out, out->comments.items[i]);
        if (state->is_comment && builder->profile_count > 0)
            continue;
        state->is_comment = true;
        uint32_t row = pl_add_row(out, PL_COMMENTS);
        out->data->comments.text[row] = pl_string_of(out, out->comments.items[i]);
    }
}

static void merge_header(pl_pprof_builder *builder, uint32_t profile)
{
    pl_draft *out = builder->out;
    pl_header next = pl_read_header(&builder->copier, profile);
    merge_times(builder, &next);
    merge_period(builder, &next);
    merge_comments(builder);
    merge_text(out, &builder->header.drop_frames, next.drop_frames, "differing frame filters");
    merge_text(out, &builder->header.keep_frames, next.keep_frames, "differing frame filters");
    merge_text(out, &builder->header.doc_url, next.doc_url, "differing documentation URLs");
    builder->profile_count++;

    const pl_profiles *from = &builder->copier.from->profiles;
    pl_omit(out->omissions, "profile attributes", out->list.count);
    pl_omit(out->omissions, "profile ids", !pl_str_is_zeros(from->id[profile]));
    pl_omit(out->omissions, "original payloads",
            from->payload[profile].size > 0 || from->payload_format[profile].size > 0);
    pl_omit(out->omissions, DROPPED_COUNTS, from->dropped_labels[profile] > 0);
}

/* ---- Columns ---- */

static const char *add_samples(pl_pprof_builder *builder, const pl_value_column *columns,
                               uint32_t count)
{
    if (pl_write_totals(&builder->copier, columns, count, &builder->resource_tags))
        return NULL;
    return "a sample's values add up to more than a pprof can hold";
}

static const char *add_whole(pl_pprof_builder *builder, const pl_profile_group *group)
{
    if (builder->profile_count > 0)
        return "the input holds several profiles that are not the columns of one";
    if (group->column_count == 0)
        return "a profile has no sample type";
    enter_group(builder, group);
    PL_EACH_ITEM (profile, group->profiles)
        merge_header(builder, profile);
    for (uint32_t i = 0; i < group->column_count; i++)
        pl_copy_type(&builder->copier, group->columns[i]);

    /* A scope's default may be the type of another of its profiles. */
    pl_str name = pl_default_type(group, true);
    const pl_dataset *data = builder->out->data;
    pl_str shown = pl_text(data, data->sample_types.name[pl_default_column(group, name)]);
    if (group->source->group_count == 1 || pl_str_equal(name, shown))
        builder->default_type = pl_word_of(builder->out, name);
    return add_samples(builder, group->columns, group->column_count);
}

bool pl_is_chosen_type(pl_str value, pl_str name, pl_str unit)
{
    if (value.size != name.size + 1 + unit.size)
        return pl_str_equal(value, name);
    return pl_str_equal(pl_str_head(value, name.size), name) && value.data[name.size] == '/' &&
           pl_str_equal((pl_str){value.data + name.size + 1, unit.size}, unit);
}

static const char *add_column(pl_pprof_builder *builder, const pl_profile_group *group,
                              pl_value_column column)
{
    pl_draft *out = builder->out;
    const pl_dataset *from = group->source->data;
    uint32_t type = pl_type_of(from, column);
    enter_group(builder, group);
    if (builder->profile_count == 0) {
        pl_copy_type(&builder->copier, column);
    } else {
        pl_word unit = pl_copy_word(&builder->copier, from->sample_types.unit[type]);
        pl_ref known = out->data->sample_types.unit[0];
        if (pl_string_of(out, unit) != known)
            return pl_format(out->arena,
                             "the type comes in both \"%s\" and \"%s\"; choose one as NAME/UNIT",
                             pl_excerpt(out->arena, pl_text(out->data, known)),
                             pl_excerpt(out->arena, pl_word_text(out, unit)));
        pl_omit(out->omissions, PL_OMITTED_TEMPORALITY, from->sample_types.temporality[type] != 0);
    }
    merge_header(builder, column.profile);
    return add_samples(builder, &column, 1);
}

const char *pl_add_to_pprof(pl_pprof_builder *builder, const pl_profile_group *group)
{
    /* What the builder knows of a dictionary must outlast one group, so it has its own space. */
    if (!builder->value.data)
        return add_whole(builder, group);

    const pl_dataset *from = group->source->data;
    const char *refusal = NULL;
    for (uint32_t i = 0; i < group->column_count && !refusal; i++) {
        uint32_t type = pl_type_of(from, group->columns[i]);
        if (pl_is_chosen_type(builder->value, pl_text(from, from->sample_types.name[type]),
                              pl_text(from, from->sample_types.unit[type])))
            refusal = add_column(builder, group, group->columns[i]);
        else
            pl_omit(builder->out->omissions, "columns of other types", 1);
    }
    return refusal;
}

/* ---- Finishing ---- */

/* Either may be a bare name. */
static bool is_same_file(pl_str a, pl_str b)
{
    pl_str longer = a.size > b.size ? a : b;
    pl_str shorter = a.size > b.size ? b : a;
    size_t rest = longer.size - shorter.size;
    return shorter.size > 0 && pl_str_equal((pl_str){longer.data + rest, shorter.size}, shorter) &&
           (rest == 0 || longer.data[rest - 1] == '/');
}

static void hoist_main_binary(pl_draft *out, pl_str executable)
{
    pl_dataset *data = out->data;
    uint32_t row = 1;
    while (row < data->mappings.count &&
           !is_same_file(pl_text(data, data->mappings.filename[row]), executable))
        row++;
    if (row == 1 || row == data->mappings.count)
        return;

    uint32_t spare = pl_add_row(out, PL_MAPPINGS);
    pl_move_rows(data, PL_MAPPINGS, spare, row, 1);
    pl_move_rows(data, PL_MAPPINGS, 2, 1, row - 1);
    pl_move_rows(data, PL_MAPPINGS, 1, spare, 1);
    pl_clear_row(data, PL_MAPPINGS, spare);
    data->mappings.count = spare;
    PL_EACH_ENTRY (location, data->locations) {
        pl_ref *mapping = &data->locations.mapping[location];
        if (*mapping != PL_UNSET && *mapping <= row)
            *mapping = *mapping == row ? 1 : *mapping + 1;
    }
}

pl_dataset *pl_finish_pprof(pl_pprof_builder *builder)
{
    if (builder->profile_count == 0)
        return NULL;
    pl_draft *out = builder->out;
    pl_header header = builder->header;
    if (builder->end > (uint64_t)header.time) {
        uint64_t span = PL_MIN(builder->end - (uint64_t)header.time, (uint64_t)INT64_MAX);
        header.duration = PL_MAX(header.duration, (int64_t)span);
    }

    pl_profiles *to = &out->data->profiles;
    uint32_t profile = pl_add_row(out, PL_PROFILES);
    pl_write_header(out, profile, &header);
    to->sample_types[profile] = pl_rows_since(out, PL_SAMPLE_TYPES, 0);
    to->samples[profile] = pl_rows_since(out, PL_SAMPLES, 0);
    to->comments[profile] = pl_rows_since(out, PL_COMMENTS, 0);
    to->default_type[profile] = pl_string_of(out, builder->default_type);
    hoist_main_binary(out, pl_word_text(out, builder->executable));
    return out->data;
}
