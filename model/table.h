/* A description of a dataset's tables and columns, and the operations that it makes generic. */
#ifndef PL_MODEL_TABLE_H
#define PL_MODEL_TABLE_H

#include "model/dataset.h"

/* Grouped by table, in the order of pl_table. */
typedef enum pl_column {
    PL_NO_COLUMN,
    PL_PROFILE_SAMPLE_TYPES,
    PL_PROFILE_PERIOD_TYPE,
    PL_PROFILE_COMMENTS,
    PL_PROFILE_SAMPLES,
    PL_PROFILE_TIME,
    PL_PROFILE_DURATION,
    PL_PROFILE_PERIOD,
    PL_PROFILE_DEFAULT_TYPE,
    PL_PROFILE_DROP_FRAMES,
    PL_PROFILE_KEEP_FRAMES,
    PL_PROFILE_DOC_URL,
    PL_SAMPLE_TYPE_NAME,
    PL_SAMPLE_TYPE_UNIT,
    PL_PERIOD_TYPE_NAME,
    PL_PERIOD_TYPE_UNIT,
    PL_COMMENT_TEXT,
    PL_SAMPLE_STACK,
    PL_SAMPLE_VALUES,
    PL_SAMPLE_LABELS,
    PL_VALUE,
    PL_LABEL_ATTRIBUTE,
    PL_ATTRIBUTE_KEY,
    PL_ATTRIBUTE_TEXT,
    PL_ATTRIBUTE_NUMBER,
    PL_ATTRIBUTE_UNIT,
    PL_STACK_FRAMES,
    PL_FRAME_LOCATION,
    PL_LOCATION_ID,
    PL_LOCATION_MAPPING,
    PL_LOCATION_ADDRESS,
    PL_LOCATION_LINES,
    PL_LOCATION_IS_FOLDED,
    PL_LINE_FUNCTION,
    PL_LINE_NUMBER,
    PL_LINE_COLUMN,
    PL_MAPPING_ID,
    PL_MAPPING_START,
    PL_MAPPING_LIMIT,
    PL_MAPPING_OFFSET,
    PL_MAPPING_FILENAME,
    PL_MAPPING_BUILD_ID,
    PL_MAPPING_HAS_FUNCTIONS,
    PL_MAPPING_HAS_FILENAMES,
    PL_MAPPING_HAS_LINE_NUMBERS,
    PL_MAPPING_HAS_INLINE_FRAMES,
    PL_FUNCTION_ID,
    PL_FUNCTION_NAME,
    PL_FUNCTION_SYSTEM_NAME,
    PL_FUNCTION_FILENAME,
    PL_FUNCTION_START_LINE,
    PL_STRING_TEXT,
    PL_COLUMN_COUNT,
} pl_column;

typedef enum pl_cell_type {
    PL_CELL_NUMBER, /* 64 bits, signed or not */
    PL_CELL_ID,     /* a number that names its row and is no part of its content */
    PL_CELL_FLAG,
    PL_CELL_TEXT,
    PL_CELL_REF,
    PL_CELL_SPAN,
} pl_cell_type;

typedef struct pl_column_info {
    size_t offset; /* of the column's pointer in pl_dataset */
    size_t width;
    pl_table table;
    pl_cell_type type;
    pl_table target; /* of a reference or span; otherwise PL_NO_TABLE */
} pl_column_info;

typedef struct pl_table_info {
    size_t count_offset;
    const char *noun; /* one row, for messages */
    pl_column first;
    pl_column last;
    pl_column id;
    bool is_dictionary;
} pl_table_info;

extern const pl_column_info pl_columns[PL_COLUMN_COUNT];
extern const pl_table_info pl_tables[PL_TABLE_COUNT];

/* Loops over a table's columns, and over the columns of references or spans that lead to it. */
#define PL_EACH_COLUMN(column, table) \
    for (pl_column column = pl_tables[table].first; (column) <= pl_tables[table].last; (column)++)
#define PL_EACH_REFERRER(column, table)                                      \
    for (pl_column column = pl_next_referrer(PL_NO_COLUMN, table); (column); \
         (column) = pl_next_referrer(column, table))

pl_column pl_next_referrer(pl_column after, pl_table table);

static inline uint32_t pl_row_count(const pl_dataset *data, pl_table table)
{
    return *(const uint32_t *)((const char *)data + pl_tables[table].count_offset);
}

static inline uint32_t *pl_row_counter(pl_dataset *data, pl_table table)
{
    return (uint32_t *)((char *)data + pl_tables[table].count_offset);
}

static inline uint32_t pl_cell_count(const pl_dataset *data, pl_column column)
{
    return pl_row_count(data, pl_columns[column].table);
}

/* A column's array, to be read as the type that pl_columns gives. */
static inline void *pl_cells(const pl_dataset *data, pl_column column)
{
    void *cells;
    memcpy(&cells, (const char *)data + pl_columns[column].offset, sizeof cells);
    return cells;
}

static inline pl_ref *pl_refs(const pl_dataset *data, pl_column column)
{
    assert(pl_columns[column].type == PL_CELL_REF);
    return pl_cells(data, column);
}

static inline pl_span *pl_spans(const pl_dataset *data, pl_column column)
{
    assert(pl_columns[column].type == PL_CELL_SPAN);
    return pl_cells(data, column);
}

static inline uint64_t *pl_ids(const pl_dataset *data, pl_table table)
{
    assert(pl_tables[table].id != PL_NO_COLUMN);
    return pl_cells(data, pl_tables[table].id);
}

static inline pl_str pl_unknown_fields(const pl_dataset *data, pl_table table, uint32_t row)
{
    return data->state[table].unknown ? data->state[table].unknown[row] : (pl_str){0};
}

/* Whether a table holds entries of the file's own that may be removed as waste. Strings may not
 * while any field is unknown, since it could be an index to one. */
bool pl_can_shed_rows(const pl_dataset *data, pl_table table);

#define PL_NO_ROW UINT32_MAX

/* The row that `row` was when read, or PL_NO_ROW if a fix made it. */
static inline uint32_t pl_origin(const pl_dataset *data, pl_table table, uint32_t row)
{
    return data->state[table].origin ? data->state[table].origin[row] : row;
}

/* The first row of `column` that leads to `row` of its target, or PL_NO_ROW. It scans. */
uint32_t pl_first_user(const pl_dataset *data, pl_column column, uint32_t row);

/* Makes room for `extra` more rows, which may move the columns. The new room is zeroed, so that a
 * reader can count a row and fill in only the cells that the file has, except in tables of one
 * plain value a row: those are the large ones, and memory that is never touched costs nothing. */
void pl_reserve_rows(pl_dataset *data, pl_table table, size_t extra);

void pl_clear_row(pl_dataset *data, pl_table table, uint32_t row);

/* Adds a blank row with no origin. It may move the columns. */
uint32_t pl_append_row(pl_dataset *data, pl_table table);

/* Copies `count` rows within a table, origins and unknown fields included. They may overlap. */
void pl_move_rows(pl_dataset *data, pl_table table, uint32_t to, uint32_t from, uint32_t count);

void pl_set_unknown_fields(pl_dataset *data, pl_table table, uint32_t row, pl_str bytes);

#endif
