/* Adds up the samples of a document by stack, labels and type. */
#include "transform/diff/source.h"

enum {
    STEPS_FOR_A_BYTE = 64,
};

static pl_diff_source *open_source(pl_diff *diff, pl_diff_side side, const pl_dataset *data,
                                   pl_arena *scratch)
{
    pl_diff_source *s = PL_NEW(scratch, pl_diff_source, 1);
    *s = (pl_diff_source){diff,
                          side,
                          data,
                          scratch,
                          .slices = pl_map_new(scratch, 0),
                          .key_units = pl_map_new(scratch, 0),
                          .bytes = {{.arena = scratch}, {.arena = scratch}}};
    PL_EACH_ROW (row, data->key_units) {
        uint32_t key = pl_diff_read_word(s, data->key_units.key[row]);
        pl_map_add(&s->key_units, key, pl_diff_read_word(s, data->key_units.unit[row]) + 1);
    }
    return s;
}

/* The work on one profile. */
typedef struct reading {
    pl_diff_source *source;
    uint32_t type_count;
    pl_diff_numbers types; /* by position; values past the profile's types add to them */
    pl_map repeats;        /* by name and unit: a place in `counts`, plus 1 */
    pl_diff_numbers counts;
} reading;

static void add_type(reading *r, uint32_t name, uint32_t unit)
{
    pl_diff *diff = r->source->diff;
    pl_arena *scratch = r->source->scratch;
    uint32_t place =
        pl_map_add(&r->repeats, pl_diff_both(name, unit), (uint32_t)r->counts.count + 1);
    if (place > r->counts.count)
        PL_PUSH(scratch, r->counts) = 0;
    pl_diff_type type = {name, unit, r->counts.items[place - 1]++};
    uint32_t number = pl_number(&diff->types, pl_key_of(&type, sizeof type));
    if (number == diff->columns.count)
        PL_PUSH(diff->arena, diff->columns) = (pl_diff_column){0};
    diff->columns.items[number].is_in[r->source->side] = true;
    PL_PUSH(scratch, r->types) = number;
}

static void add_value(reading *r, uint32_t row, size_t position, int64_t value)
{
    pl_diff *diff = r->source->diff;
    while (position >= r->types.count)
        add_type(r, pl_diff_marker(diff, "<no type>", (pl_str){0}), 0);
    uint32_t type = r->types.items[position];
    pl_diff_column *column = &diff->columns.items[type];
    pl_sum_add(&column->sum[r->source->side], value);
    pl_sum_add_magnitude(&column->magnitude, value);
    pl_sum_add(&pl_diff_cell_of(diff, row, type)->sum[r->source->side], value);
}

static uint32_t read_row(pl_diff_source *s, uint32_t sample, uint32_t resource)
{
    uint32_t stack = pl_diff_read_stack(s, s->data->samples.stack[sample]);
    pl_diff_list_sample_labels(s, sample);
    for (size_t i = 0; i < s->listed.count && !pl_has(s->data, PL_ATTRIBUTE_VALUE); i++)
        pl_map_add(&s->diff->label_keys, s->listed.items[i].key, 1);
    uint32_t labels = pl_diff_close_set(s);
    return pl_diff_row_of(s->diff, stack, resource ? pl_diff_unite(s, labels, resource) : labels);
}

static void add_profile(pl_diff_source *s, uint32_t profile, uint32_t resource)
{
    const pl_dataset *data = s->data;
    pl_span types = data->profiles.sample_types[profile];
    reading r = {s, types.count, .repeats = pl_map_new(s->scratch, 0)};
    pl_diff_read_header(s, profile);
    PL_EACH_ITEM (type, types) {
        uint32_t name = pl_diff_read_word(s, data->sample_types.name[type]);
        add_type(&r, name, pl_diff_read_word(s, data->sample_types.unit[type]));
    }

    uint64_t timestamps = 0;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_entries entries = pl_entries_of(data, sample, r.type_count);
        uint32_t row = 0;
        for (uint32_t i = 0; i < entries.count; i++) {
            if (pl_entry(&entries, i) == 0)
                continue;
            row = row ? row : read_row(s, sample, resource);
            add_value(&r, row, i * entries.stride, pl_entry(&entries, i));
        }
        timestamps += data->samples.timestamps[sample].count;
    }
    pl_omit(s->diff->uncompared, "timestamps", timestamps);
}

/* The labels that a resource gives its samples. A conversion to pprof either makes labels of all
 * its attributes or omits them, and the other input's keys show which it was. */
static uint32_t read_resource(pl_diff_source *s, uint32_t group)
{
    pl_diff *diff = s->diff;
    PL_EACH_ITEM (resource, s->data->resource_groups.resource[group])
        pl_diff_list_pairs(s, s->data->resources.pairs[resource],
                           diff->is_all_otlp ? "resource:" : NULL);
    for (size_t i = 0; i < s->listed.count && !diff->is_all_otlp; i++) {
        if (pl_map_get(&diff->label_keys, s->listed.items[i].key))
            continue;
        pl_omit(diff->uncompared, "resource attributes", s->listed.count);
        s->listed.count = 0;
    }
    return pl_diff_close_set(s);
}

/* For the profiles of the first dataset, and for all other datasets, their resource's labels. */
typedef struct envelope {
    uint32_t *of_profiles;
    uint32_t *of_datasets;
} envelope;

static envelope read_envelope(pl_diff_source *s, size_t dataset_count)
{
    const pl_dataset *data = s->data;
    envelope resources = {PL_NEW(s->scratch, uint32_t, data->profiles.count),
                          PL_NEW(s->scratch, uint32_t, dataset_count)};
    size_t next = 1;
    PL_EACH_ROW (group, data->resource_groups) {
        uint32_t labels = read_resource(s, group);
        PL_EACH_ITEM (scope, data->resource_groups.scope_groups[group]) {
            PL_EACH_ITEM (profile, data->scope_groups.profiles[scope])
                resources.of_profiles[profile] = labels;
            for (uint64_t i = 0; i < data->scope_groups.datasets[scope] && next < dataset_count;
                 i++)
                resources.of_datasets[next++] = labels;
        }
    }
    PL_EACH_ROW (scope, data->scopes)
        pl_diff_read_scope(s, scope);
    return resources;
}

void pl_add_to_diff(pl_diff *diff, pl_diff_side side, const pl_document *document,
                    pl_arena *scratch)
{
    envelope resources = {0};
    diff->has_otlp |= document->format == PL_FORMAT_OTLP;
    diff->credit += (uint64_t)document->payload.size * STEPS_FOR_A_BYTE;
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        diff->credit += (uint64_t)data->frames.count + data->strings.count;
        pl_diff_source *source = open_source(diff, side, data, scratch);
        if (i == 0)
            resources = read_envelope(source, document->dataset_count);
        PL_EACH_ROW (profile, data->profiles)
            add_profile(source, profile,
                        i == 0 ? resources.of_profiles[profile] : resources.of_datasets[i]);
    }
}
