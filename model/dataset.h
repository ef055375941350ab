/* A dataset: one dictionary of strings, functions, mappings, locations, stacks and attributes,
 * with the profiles that use it. It is the same for every format, and can hold a broken profile.
 *
 * Everything is a table, and a table is a set of columns in an arena. There are two kinds:
 *
 * - A dictionary table is referred to by pl_ref. Its row 0 stands for "unset" and, unless the file
 *   put something there, is blank, so an unset reference can be followed like any other.
 * - A list table's rows belong to the rows of another table, each of which holds a pl_span.
 *
 * Rules name the columns below. Code that treats all tables alike goes through model/table.h. */
#ifndef PL_MODEL_DATASET_H
#define PL_MODEL_DATASET_H

#include "base/arena.h"
#include "model/ref.h"

/* In an order where a table refers only to later ones. */
typedef enum pl_table {
    PL_PROFILES,
    PL_SAMPLE_TYPES,
    PL_PERIOD_TYPES,
    PL_COMMENTS,
    PL_SAMPLES,
    PL_VALUES,
    PL_LABELS,
    PL_ATTRIBUTES,
    PL_STACKS,
    PL_FRAMES,
    PL_LOCATIONS,
    PL_LINES,
    PL_MAPPINGS,
    PL_FUNCTIONS,
    PL_STRINGS,
    PL_TABLE_COUNT,
    PL_NO_TABLE = PL_TABLE_COUNT,
} pl_table;

typedef uint32_t pl_table_set;
#define PL_TABLE_BIT(table) ((pl_table_set)1 << (table))
#define PL_ALL_TABLES (PL_TABLE_BIT(PL_TABLE_COUNT) - 1)

/* Consecutive rows of a list table. */
typedef struct pl_span {
    uint32_t start;
    uint32_t count;
} pl_span;

typedef struct pl_profiles {
    uint32_t count;
    pl_span *sample_types;
    pl_span *period_type; /* of one row, or none */
    pl_span *comments;
    pl_span *samples;
    int64_t *time; /* nanoseconds since 1970 */
    int64_t *duration;
    int64_t *period;
    pl_ref *default_type;
    pl_ref *drop_frames;
    pl_ref *keep_frames;
    pl_ref *doc_url;
} pl_profiles;

typedef struct pl_value_types {
    uint32_t count;
    pl_ref *name;
    pl_ref *unit;
} pl_value_types;

typedef struct pl_comments {
    uint32_t count;
    pl_ref *text;
} pl_comments;

typedef struct pl_samples {
    uint32_t count;
    pl_ref *stack;
    pl_span *values;
    pl_span *labels;
} pl_samples;

typedef struct pl_values {
    uint32_t count;
    int64_t *value;
} pl_values;

typedef struct pl_labels {
    uint32_t count;
    pl_ref *attribute;
} pl_labels;

typedef struct pl_attributes {
    uint32_t count;
    pl_ref *key;
    pl_ref *text;
    int64_t *number;
    pl_ref *unit;
} pl_attributes;

typedef struct pl_stacks {
    uint32_t count;
    pl_span *frames; /* leaf first */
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

typedef struct pl_strings {
    uint32_t count;
    pl_str *text; /* points into the input */
} pl_strings;

/* How the file refers to a table's rows. Rules test this, never the format. */
typedef enum pl_convention {
    PL_LISTED,   /* a list table */
    PL_INLINED,  /* it does not: each row is written inside its one user */
    PL_BY_ID,    /* by an id that each row carries; 0 is unset */
    PL_BY_INDEX, /* by position from 0, and the file itself holds the blank row 0 */
} pl_convention;

/* What every table has besides its own columns. */
typedef struct pl_table_state {
    pl_convention convention;
    uint32_t capacity;
    bool ids_are_rows;    /* as read, the ids ran 1, 2, 3... */
    bool refs_were_sound; /* as read, no reference to it was unset or broken */
    bool renumber;        /* write rows as ids, whatever the id column holds */
    bool is_missing;      /* the file lacks even row 0 */
    uint32_t *origin;     /* the row that each was when read; NULL while none has moved */
    pl_str *unknown;      /* each row's unknown fields, as wire bytes; NULL while there are none */
} pl_table_state;

typedef struct pl_dataset {
    pl_arena *arena;
    pl_profiles profiles;
    pl_value_types sample_types;
    pl_value_types period_types;
    pl_comments comments;
    pl_samples samples;
    pl_values values;
    pl_labels labels;
    pl_attributes attributes;
    pl_stacks stacks;
    pl_frames frames;
    pl_locations locations;
    pl_lines lines;
    pl_mappings mappings;
    pl_functions functions;
    pl_strings strings;
    pl_table_state state[PL_TABLE_COUNT];
    pl_wide_numbers wide;
} pl_dataset;

/* Loops over all rows of a table, over the real rows of a dictionary table, and over a span. */
#define PL_EACH_ROW(row, table) for (uint32_t row = 0; (row) < (table).count; (row)++)
#define PL_EACH_ENTRY(row, table) for (uint32_t row = 1; (row) < (table).count; (row)++)
#define PL_EACH_ITEM(row, span) \
    for (uint32_t row = (span).start; (row) < (span).start + (span).count; (row)++)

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
