/* The description of a dataset's tables and columns. It is in a header so that code which names a
 * column compiles to a plain member access. */
#ifndef PL_MODEL_SCHEMA_H
#define PL_MODEL_SCHEMA_H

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
    uint16_t offset; /* of the column's pointer in pl_dataset */
    uint16_t width;
    pl_table table;
    pl_cell_type type;
    pl_table target; /* of a reference or span; otherwise PL_NO_TABLE */
} pl_column_info;

typedef struct pl_table_info {
    const char *noun; /* one row, for messages */
    pl_column first;
    pl_column last;
    pl_column id;
    uint16_t count_offset; /* of the table in pl_dataset, which starts with its count */
    bool is_dictionary;
} pl_table_info;

#define COLUMN(table, member, cell, type, target)                       \
    {                                                                   \
        offsetof(pl_dataset, member), sizeof(cell), table, type, target \
    }
#define NUMBER(table, member) COLUMN(table, member, uint64_t, PL_CELL_NUMBER, PL_NO_TABLE)
#define ID(table, member) COLUMN(table, member, uint64_t, PL_CELL_ID, PL_NO_TABLE)
#define FLAG(table, member) COLUMN(table, member, bool, PL_CELL_FLAG, PL_NO_TABLE)
#define TEXT(table, member) COLUMN(table, member, pl_str, PL_CELL_TEXT, PL_NO_TABLE)
#define REF(table, member, target) COLUMN(table, member, pl_ref, PL_CELL_REF, target)
#define SPAN(table, member, target) COLUMN(table, member, pl_span, PL_CELL_SPAN, target)
#define STRING(table, member) REF(table, member, PL_STRINGS)

static const pl_column_info pl_columns[PL_COLUMN_COUNT] = {
    [PL_NO_COLUMN] = {.table = PL_NO_TABLE, .target = PL_NO_TABLE},
    [PL_PROFILE_SAMPLE_TYPES] = SPAN(PL_PROFILES, profiles.sample_types, PL_SAMPLE_TYPES),
    [PL_PROFILE_PERIOD_TYPE] = SPAN(PL_PROFILES, profiles.period_type, PL_PERIOD_TYPES),
    [PL_PROFILE_COMMENTS] = SPAN(PL_PROFILES, profiles.comments, PL_COMMENTS),
    [PL_PROFILE_SAMPLES] = SPAN(PL_PROFILES, profiles.samples, PL_SAMPLES),
    [PL_PROFILE_TIME] = NUMBER(PL_PROFILES, profiles.time),
    [PL_PROFILE_DURATION] = NUMBER(PL_PROFILES, profiles.duration),
    [PL_PROFILE_PERIOD] = NUMBER(PL_PROFILES, profiles.period),
    [PL_PROFILE_DEFAULT_TYPE] = STRING(PL_PROFILES, profiles.default_type),
    [PL_PROFILE_DROP_FRAMES] = STRING(PL_PROFILES, profiles.drop_frames),
    [PL_PROFILE_KEEP_FRAMES] = STRING(PL_PROFILES, profiles.keep_frames),
    [PL_PROFILE_DOC_URL] = STRING(PL_PROFILES, profiles.doc_url),
    [PL_SAMPLE_TYPE_NAME] = STRING(PL_SAMPLE_TYPES, sample_types.name),
    [PL_SAMPLE_TYPE_UNIT] = STRING(PL_SAMPLE_TYPES, sample_types.unit),
    [PL_PERIOD_TYPE_NAME] = STRING(PL_PERIOD_TYPES, period_types.name),
    [PL_PERIOD_TYPE_UNIT] = STRING(PL_PERIOD_TYPES, period_types.unit),
    [PL_COMMENT_TEXT] = STRING(PL_COMMENTS, comments.text),
    [PL_SAMPLE_STACK] = REF(PL_SAMPLES, samples.stack, PL_STACKS),
    [PL_SAMPLE_VALUES] = SPAN(PL_SAMPLES, samples.values, PL_VALUES),
    [PL_SAMPLE_LABELS] = SPAN(PL_SAMPLES, samples.labels, PL_LABELS),
    [PL_VALUE] = NUMBER(PL_VALUES, values.value),
    [PL_LABEL_ATTRIBUTE] = REF(PL_LABELS, labels.attribute, PL_ATTRIBUTES),
    [PL_ATTRIBUTE_KEY] = STRING(PL_ATTRIBUTES, attributes.key),
    [PL_ATTRIBUTE_TEXT] = STRING(PL_ATTRIBUTES, attributes.text),
    [PL_ATTRIBUTE_NUMBER] = NUMBER(PL_ATTRIBUTES, attributes.number),
    [PL_ATTRIBUTE_UNIT] = STRING(PL_ATTRIBUTES, attributes.unit),
    [PL_STACK_FRAMES] = SPAN(PL_STACKS, stacks.frames, PL_FRAMES),
    [PL_FRAME_LOCATION] = REF(PL_FRAMES, frames.location, PL_LOCATIONS),
    [PL_LOCATION_ID] = ID(PL_LOCATIONS, locations.id),
    [PL_LOCATION_MAPPING] = REF(PL_LOCATIONS, locations.mapping, PL_MAPPINGS),
    [PL_LOCATION_ADDRESS] = NUMBER(PL_LOCATIONS, locations.address),
    [PL_LOCATION_LINES] = SPAN(PL_LOCATIONS, locations.lines, PL_LINES),
    [PL_LOCATION_IS_FOLDED] = FLAG(PL_LOCATIONS, locations.is_folded),
    [PL_LINE_FUNCTION] = REF(PL_LINES, lines.function, PL_FUNCTIONS),
    [PL_LINE_NUMBER] = NUMBER(PL_LINES, lines.line),
    [PL_LINE_COLUMN] = NUMBER(PL_LINES, lines.column),
    [PL_MAPPING_ID] = ID(PL_MAPPINGS, mappings.id),
    [PL_MAPPING_START] = NUMBER(PL_MAPPINGS, mappings.start),
    [PL_MAPPING_LIMIT] = NUMBER(PL_MAPPINGS, mappings.limit),
    [PL_MAPPING_OFFSET] = NUMBER(PL_MAPPINGS, mappings.offset),
    [PL_MAPPING_FILENAME] = STRING(PL_MAPPINGS, mappings.filename),
    [PL_MAPPING_BUILD_ID] = STRING(PL_MAPPINGS, mappings.build_id),
    [PL_MAPPING_HAS_FUNCTIONS] = FLAG(PL_MAPPINGS, mappings.has_functions),
    [PL_MAPPING_HAS_FILENAMES] = FLAG(PL_MAPPINGS, mappings.has_filenames),
    [PL_MAPPING_HAS_LINE_NUMBERS] = FLAG(PL_MAPPINGS, mappings.has_line_numbers),
    [PL_MAPPING_HAS_INLINE_FRAMES] = FLAG(PL_MAPPINGS, mappings.has_inline_frames),
    [PL_FUNCTION_ID] = ID(PL_FUNCTIONS, functions.id),
    [PL_FUNCTION_NAME] = STRING(PL_FUNCTIONS, functions.name),
    [PL_FUNCTION_SYSTEM_NAME] = STRING(PL_FUNCTIONS, functions.system_name),
    [PL_FUNCTION_FILENAME] = STRING(PL_FUNCTIONS, functions.filename),
    [PL_FUNCTION_START_LINE] = NUMBER(PL_FUNCTIONS, functions.start_line),
    [PL_STRING_TEXT] = TEXT(PL_STRINGS, strings.text),
};

#define LIST(member, noun, first, last)                                      \
    {                                                                        \
        noun, first, last, PL_NO_COLUMN, offsetof(pl_dataset, member), false \
    }
#define DICTIONARY(member, noun, first, last, id)                 \
    {                                                             \
        noun, first, last, id, offsetof(pl_dataset, member), true \
    }

static const pl_table_info pl_tables[PL_TABLE_COUNT] = {
    [PL_PROFILES] = LIST(profiles, "profile", PL_PROFILE_SAMPLE_TYPES, PL_PROFILE_DOC_URL),
    [PL_SAMPLE_TYPES] = LIST(sample_types, "sample type", PL_SAMPLE_TYPE_NAME, PL_SAMPLE_TYPE_UNIT),
    [PL_PERIOD_TYPES] = LIST(period_types, "period type", PL_PERIOD_TYPE_NAME, PL_PERIOD_TYPE_UNIT),
    [PL_COMMENTS] = LIST(comments, "comment", PL_COMMENT_TEXT, PL_COMMENT_TEXT),
    [PL_SAMPLES] = LIST(samples, "sample", PL_SAMPLE_STACK, PL_SAMPLE_LABELS),
    [PL_VALUES] = LIST(values, "value", PL_VALUE, PL_VALUE),
    [PL_LABELS] = LIST(labels, "label", PL_LABEL_ATTRIBUTE, PL_LABEL_ATTRIBUTE),
    [PL_ATTRIBUTES] =
        DICTIONARY(attributes, "label", PL_ATTRIBUTE_KEY, PL_ATTRIBUTE_UNIT, PL_NO_COLUMN),
    [PL_STACKS] = DICTIONARY(stacks, "stack", PL_STACK_FRAMES, PL_STACK_FRAMES, PL_NO_COLUMN),
    [PL_FRAMES] = LIST(frames, "frame", PL_FRAME_LOCATION, PL_FRAME_LOCATION),
    [PL_LOCATIONS] =
        DICTIONARY(locations, "location", PL_LOCATION_ID, PL_LOCATION_IS_FOLDED, PL_LOCATION_ID),
    [PL_LINES] = LIST(lines, "line", PL_LINE_FUNCTION, PL_LINE_COLUMN),
    [PL_MAPPINGS] =
        DICTIONARY(mappings, "mapping", PL_MAPPING_ID, PL_MAPPING_HAS_INLINE_FRAMES, PL_MAPPING_ID),
    [PL_FUNCTIONS] =
        DICTIONARY(functions, "function", PL_FUNCTION_ID, PL_FUNCTION_START_LINE, PL_FUNCTION_ID),
    [PL_STRINGS] = DICTIONARY(strings, "string", PL_STRING_TEXT, PL_STRING_TEXT, PL_NO_COLUMN),
};

#undef COLUMN
#undef NUMBER
#undef ID
#undef FLAG
#undef TEXT
#undef REF
#undef SPAN
#undef STRING
#undef LIST
#undef DICTIONARY

#endif
