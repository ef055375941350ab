/* A dataset: one dictionary of strings, functions, mappings, locations, stacks and attributes,
 * with the profiles that use it. It is the same for every format, and can hold a broken profile.
 *
 * Everything is a table, and a table is a set of columns in an arena. There are two kinds:
 *
 * - A dictionary table is referred to by pl_ref. Its row 0 stands for "unset" and, unless the file
 *   put something there, is blank, so an unset reference can be followed like any other.
 * - A list table's rows belong to the rows of another table, each of which holds a pl_span.
 *
 * A format has only some of the columns: its dialect says which.
 *
 * Rules name the columns below. Code that treats all tables alike goes through model/table.h. */
#ifndef PL_MODEL_DATASET_H
#define PL_MODEL_DATASET_H

#include "base/arena.h"
#include "base/cpu.h"
#include "model/dialect.h"
#include "model/ref.h"

/* Consecutive rows of a list table. */
typedef struct pl_span {
    uint32_t start;
    uint32_t count;
} pl_span;

/* The envelope of OTLP: one root, and its profiles grouped by resource and then by scope. */
typedef struct pl_roots {
    uint32_t count;
    pl_span *resource_groups;
    pl_span *dictionary; /* of one row, or none */
} pl_roots;

typedef struct pl_resource_groups {
    uint32_t count;
    pl_span *resource; /* of one row, or none */
    pl_span *scope_groups;
    pl_str *schema_url;
} pl_resource_groups;

typedef struct pl_resources {
    uint32_t count;
    pl_span *pairs;
    uint64_t *dropped_pairs;
    pl_span *entities;
} pl_resources;

typedef struct pl_entities {
    uint32_t count;
    pl_str *bytes; /* an EntityRef, as on the wire */
} pl_entities;

typedef struct pl_scope_groups {
    uint32_t count;
    pl_span *scope; /* of one row, or none */
    pl_span *profiles;
    uint64_t *datasets; /* or, where each profile is a dataset, how many of the next are its */
    pl_str *schema_url;
} pl_scope_groups;

typedef struct pl_scopes {
    uint32_t count;
    pl_str *name;
    pl_str *version;
    pl_span *pairs;
    uint64_t *dropped_pairs;
} pl_scopes;

typedef struct pl_dictionaries {
    uint32_t count;
    bool *mark; /* never set: the row only says that the message is there */
} pl_dictionaries;

/* OTLP 1.3's wrapper around a profile. */
typedef struct pl_containers {
    uint32_t count;
    pl_ref *profile;
    bool *has_profile;
    int64_t *start;
    int64_t *end;
} pl_containers;

typedef struct pl_profiles {
    uint32_t count;
    pl_span *sample_types;
    pl_span *period_type; /* of one row, or none */
    pl_span *comments;
    pl_span *samples;
    pl_span *frames; /* what its stacks are slices of */
    pl_span *pairs;
    pl_span *labels;
    int64_t *time; /* nanoseconds since 1970 */
    int64_t *duration;
    int64_t *period;
    pl_ref *default_type;
    int64_t *default_position; /* the same, as a place among the sample types */
    pl_ref *drop_frames;
    pl_ref *keep_frames;
    pl_ref *doc_url;
    pl_str *id;
    uint64_t *dropped_labels;
    pl_str *payload_format;
    pl_str *payload;
} pl_profiles;

/* Attributes that are written where they are used: on a resource, a scope or an early profile. */
typedef struct pl_pairs {
    uint32_t count;
    pl_ref *key;
    pl_str *inline_key;
    pl_str *value; /* see model/any_value.h */
    pl_span *embedded;
} pl_pairs;

typedef struct pl_value_types {
    uint32_t count;
    pl_ref *name;
    pl_ref *unit;
    int64_t *temporality;
} pl_value_types;

/* Lists of strings: comments, and the string indices inside a value, in order. */
typedef struct pl_comments {
    uint32_t count;
    pl_ref *text;
} pl_comments;

/* The attributes of a sample, location or mapping; or, in the header, of a profile. */
typedef struct pl_labels {
    uint32_t count;
    pl_ref *attribute;
} pl_labels;

/* The unit of every attribute with a key, up to OTLP 1.7. */
typedef struct pl_key_units {
    uint32_t count;
    pl_ref *key;
    pl_ref *unit;
} pl_key_units;

typedef struct pl_samples {
    uint32_t count;
    pl_ref *stack;
    pl_span *values;
    pl_span *timestamps;
    pl_span *labels;
    pl_span *old_labels;
    pl_ref *link;
    pl_ref *stack_name;
} pl_samples;

typedef struct pl_values {
    uint32_t count;
    int64_t *value;
} pl_values;

/* pprof's labels, which OTLP 1.3 has beside attributes. */
typedef struct pl_old_labels {
    uint32_t count;
    pl_ref *key;
    pl_ref *text;
    int64_t *number;
    pl_ref *unit;
} pl_old_labels;

typedef struct pl_links {
    uint32_t count;
    pl_str *trace_id;
    pl_str *span_id;
} pl_links;

typedef struct pl_stacks {
    uint32_t count;
    pl_span *frames; /* leaf first; those of several stacks may overlap */
    uint64_t *slice; /* as the file has it: the start in the profile's frames << 32 | the length */
    /* In a call tree a stack is a node, with one frame: */
    uint64_t *parent; /* the row of the node that called it, which is lower; 0 at the top */
    uint64_t *line;   /* the one line of its location that it stands for, from 0 */
} pl_stacks;

typedef struct pl_frames {
    uint32_t count;
    pl_ref *location;
} pl_frames;

typedef struct pl_locations {
    uint32_t count;
    uint64_t *id;
    pl_ref *mapping;
    uint64_t *address;
    pl_span *lines; /* innermost first */
    pl_span *labels;
    pl_ref *frame_type;
    bool *is_folded;
} pl_locations;

typedef struct pl_lines {
    uint32_t count;
    pl_ref *function;
    int64_t *line;
    int64_t *column;
} pl_lines;

typedef struct pl_mappings {
    uint32_t count;
    uint64_t *id;
    uint64_t *start;
    uint64_t *limit;
    uint64_t *offset;
    pl_ref *filename;
    pl_ref *build_id;
    int64_t *build_id_kind;
    pl_span *labels;
    bool *has_functions;
    bool *has_filenames;
    bool *has_line_numbers;
    bool *has_inline_frames;
} pl_mappings;

typedef struct pl_functions {
    uint32_t count;
    uint64_t *id;
    pl_ref *name;
    pl_ref *system_name;
    pl_ref *filename;
    int64_t *start_line;
} pl_functions;

/* A pprof label has `text` or `number`; an OTLP attribute has `value`. See model/attribute.h. */
typedef struct pl_attributes {
    uint32_t count;
    pl_ref *key;
    pl_str *inline_key;
    pl_ref *text;
    int64_t *number;
    pl_str *value; /* see model/any_value.h */
    pl_span *embedded;
    pl_ref *unit;
} pl_attributes;

typedef struct pl_strings {
    uint32_t count;
    pl_str *text; /* points into the input */
} pl_strings;

/* What every table has besides its own columns. */
typedef struct pl_table_state {
    uint32_t capacity;
    bool ids_are_rows;    /* as read, the ids ran 1, 2, 3... */
    bool refs_were_sound; /* as read, no reference to it was unset or broken */
    bool renumber;        /* write rows as ids, whatever the id column holds */
    bool is_missing;      /* the file lacks even row 0 */
    uint32_t *origin;     /* the row that each was when read; NULL while none has moved */
    pl_str *unknown;      /* each row's unknown fields, as wire bytes; NULL while there are none */
} pl_table_state;

typedef struct pl_row {
    pl_table table;
    uint32_t row;
} pl_row;

typedef struct pl_dataset {
    pl_arena *arena;
    const pl_dialect *dialect;
    pl_code_path path;
    pl_roots roots;
    pl_resource_groups resource_groups;
    pl_resources resources;
    pl_entities entities;
    pl_scope_groups scope_groups;
    pl_scopes scopes;
    pl_dictionaries dictionaries;
    pl_containers containers;
    pl_profiles profiles;
    pl_pairs pairs;
    pl_value_types sample_types;
    pl_value_types period_types;
    pl_comments comments;
    pl_labels header_labels;
    pl_key_units key_units;
    pl_samples samples;
    pl_values values;
    pl_values timestamps;
    pl_old_labels old_labels;
    pl_links links;
    pl_stacks stacks;
    pl_frames frames;
    pl_locations locations;
    pl_lines lines;
    pl_mappings mappings;
    pl_functions functions;
    pl_labels labels;
    pl_attributes attributes;
    pl_comments embedded;
    pl_strings strings;
    pl_table_state state[PL_TABLE_COUNT];
    pl_wide_numbers wide;
    PL_VECTOR(pl_row) spoilt; /* as read: rows with a bad field, which the rest can do without */
    pl_str zeros;             /* what the columns that the dialect lacks point to */
    bool has_slices;          /* stacks are written as slices of their profile's frames */
} pl_dataset;

/* Loops over all rows of a table, over the real rows of a dictionary table, and over a span. */
#define PL_EACH_ROW(row, table) for (uint32_t row = 0; (row) < (table).count; (row)++)
#define PL_EACH_ENTRY(row, table) for (uint32_t row = 1; (row) < (table).count; (row)++)
#define PL_EACH_ITEM(row, span) \
    for (uint32_t row = (span).start; (row) < (span).start + (span).count; (row)++)

static inline bool pl_has(const pl_dataset *data, pl_column column)
{
    return data->dialect->has[column];
}

static inline bool pl_follows(const pl_dataset *data, pl_custom custom)
{
    return data->dialect->customs & custom;
}

static inline pl_convention pl_convention_of(const pl_dataset *data, pl_table table)
{
    return data->dialect->conventions[table];
}

/* The string that `ref` leads to; empty if it is broken. */
static inline pl_str pl_text(const pl_dataset *data, pl_ref ref)
{
    return pl_is_broken(ref) ? (pl_str){0} : data->strings.text[ref];
}

/* Whether `ref` leads to an empty string. A broken one does not: that is another fault. */
static inline bool pl_is_blank(const pl_dataset *data, pl_ref ref)
{
    return !pl_is_broken(ref) && data->strings.text[ref].size == 0;
}

static inline uint32_t pl_count_blank_strings(const pl_dataset *data)
{
    uint32_t blanks = 0;
    PL_EACH_ROW (row, data->strings)
        blanks += pl_is_blank(data, row);
    return blanks;
}

static inline pl_span pl_sample_frames(const pl_dataset *data, uint32_t sample)
{
    return data->stacks.frames[pl_row_of(data->samples.stack[sample])];
}

/* A sample's value for one sample type; 0 if it is short of that value. */
static inline int64_t pl_sample_value(const pl_dataset *data, uint32_t sample, uint32_t type)
{
    pl_span values = data->samples.values[sample];
    return type < values.count ? data->values.value[values.start + type] : 0;
}

/* Whether a sample's values are all observations of its profile's one type. Some producers wrote
 * that, a value for each timestamp, before the format allowed it. */
static inline bool pl_is_series(const pl_dataset *data, uint32_t sample, uint32_t type_count)
{
    uint32_t values = data->samples.values[sample].count;
    return pl_follows(data, PL_EVENT_VALUES) ||
           (type_count == 1 && values > 1 && values == data->samples.timestamps[sample].count);
}

/* What a sample adds to its profile's totals: entry i goes to sample type i * stride. */
typedef struct pl_entries {
    const int64_t *values; /* NULL where each entry is 1, for a timestamp */
    uint32_t count;
    size_t stride;
} pl_entries;

static inline pl_entries pl_entries_of(const pl_dataset *data, uint32_t sample, uint32_t type_count)
{
    pl_span values = data->samples.values[sample];
    if (values.count == 0 && pl_follows(data, PL_EVENT_VALUES))
        return (pl_entries){NULL, data->samples.timestamps[sample].count, 0};
    return (pl_entries){data->values.value + values.start, values.count,
                        !pl_is_series(data, sample, type_count)};
}

static inline int64_t pl_entry(const pl_entries *entries, uint32_t index)
{
    return entries->values ? entries->values[index] : 1;
}

/* Whether a sample has as many values as its dialect asks for. */
static inline bool pl_has_its_values(const pl_dataset *data, uint32_t sample, uint32_t type_count)
{
    uint32_t values = data->samples.values[sample].count;
    if (!pl_follows(data, PL_EVENT_VALUES))
        return values == type_count;
    uint32_t timestamps = data->samples.timestamps[sample].count;
    return values == 0 || timestamps == 0 ? values + timestamps > 0 : values == timestamps;
}

/* The innermost function of a location; PL_UNSET if it has none. */
static inline pl_ref pl_leaf_function(const pl_dataset *data, pl_ref location)
{
    pl_span lines = data->locations.lines[pl_row_of(location)];
    return lines.count > 0 ? pl_row_of(data->lines.function[lines.start]) : PL_UNSET;
}

/* Whether a mapping covers any address. Many producers write 0..0 as a placeholder. */
static inline bool pl_has_range(const pl_dataset *data, uint32_t mapping)
{
    return data->mappings.start[mapping] < data->mappings.limit[mapping];
}

static inline bool pl_holds(const pl_dataset *data, uint32_t mapping, uint64_t address)
{
    return address >= data->mappings.start[mapping] && address < data->mappings.limit[mapping];
}

#endif
