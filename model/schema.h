/* The description of a dataset's tables and columns. It is in a header so that code which names a
 * column compiles to a plain member access. */
#ifndef PL_MODEL_SCHEMA_H
#define PL_MODEL_SCHEMA_H

#include "model/dataset.h"

typedef enum pl_cell_type {
    PL_CELL_NUMBER, /* 64 bits, signed or not */
    PL_CELL_ID,     /* a number that says where its row is, and is no part of its content */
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
    [PL_ROOT_RESOURCE_GROUPS] = SPAN(PL_ROOTS, roots.resource_groups, PL_RESOURCE_GROUPS),
    [PL_ROOT_DICTIONARY] = SPAN(PL_ROOTS, roots.dictionary, PL_DICTIONARIES),
    [PL_RESOURCE_GROUP_RESOURCE] = SPAN(PL_RESOURCE_GROUPS, resource_groups.resource, PL_RESOURCES),
    [PL_RESOURCE_GROUP_SCOPE_GROUPS] =
        SPAN(PL_RESOURCE_GROUPS, resource_groups.scope_groups, PL_SCOPE_GROUPS),
    [PL_RESOURCE_GROUP_SCHEMA_URL] = TEXT(PL_RESOURCE_GROUPS, resource_groups.schema_url),
    [PL_RESOURCE_PAIRS] = SPAN(PL_RESOURCES, resources.pairs, PL_PAIRS),
    [PL_RESOURCE_DROPPED] = NUMBER(PL_RESOURCES, resources.dropped_pairs),
    [PL_RESOURCE_ENTITIES] = SPAN(PL_RESOURCES, resources.entities, PL_ENTITIES),
    [PL_ENTITY_BYTES] = TEXT(PL_ENTITIES, entities.bytes),
    [PL_SCOPE_GROUP_SCOPE] = SPAN(PL_SCOPE_GROUPS, scope_groups.scope, PL_SCOPES),
    [PL_SCOPE_GROUP_PROFILES] = SPAN(PL_SCOPE_GROUPS, scope_groups.profiles, PL_PROFILES),
    [PL_SCOPE_GROUP_DATASETS] = NUMBER(PL_SCOPE_GROUPS, scope_groups.datasets),
    [PL_SCOPE_GROUP_SCHEMA_URL] = TEXT(PL_SCOPE_GROUPS, scope_groups.schema_url),
    [PL_SCOPE_NAME] = TEXT(PL_SCOPES, scopes.name),
    [PL_SCOPE_VERSION] = TEXT(PL_SCOPES, scopes.version),
    [PL_SCOPE_PAIRS] = SPAN(PL_SCOPES, scopes.pairs, PL_PAIRS),
    [PL_SCOPE_DROPPED] = NUMBER(PL_SCOPES, scopes.dropped_pairs),
    [PL_DICTIONARY_MARK] = FLAG(PL_DICTIONARIES, dictionaries.mark),
    [PL_CONTAINER_PROFILE] = REF(PL_CONTAINERS, containers.profile, PL_PROFILES),
    [PL_CONTAINER_HAS_PROFILE] = FLAG(PL_CONTAINERS, containers.has_profile),
    [PL_CONTAINER_START] = NUMBER(PL_CONTAINERS, containers.start),
    [PL_CONTAINER_END] = NUMBER(PL_CONTAINERS, containers.end),
    [PL_PROFILE_SAMPLE_TYPES] = SPAN(PL_PROFILES, profiles.sample_types, PL_SAMPLE_TYPES),
    [PL_PROFILE_PERIOD_TYPE] = SPAN(PL_PROFILES, profiles.period_type, PL_PERIOD_TYPES),
    [PL_PROFILE_COMMENTS] = SPAN(PL_PROFILES, profiles.comments, PL_COMMENTS),
    [PL_PROFILE_SAMPLES] = SPAN(PL_PROFILES, profiles.samples, PL_SAMPLES),
    [PL_PROFILE_FRAMES] = SPAN(PL_PROFILES, profiles.frames, PL_FRAMES),
    [PL_PROFILE_PAIRS] = SPAN(PL_PROFILES, profiles.pairs, PL_PAIRS),
    [PL_PROFILE_LABELS] = SPAN(PL_PROFILES, profiles.labels, PL_HEADER_LABELS),
    [PL_PROFILE_TIME] = NUMBER(PL_PROFILES, profiles.time),
    [PL_PROFILE_DURATION] = NUMBER(PL_PROFILES, profiles.duration),
    [PL_PROFILE_PERIOD] = NUMBER(PL_PROFILES, profiles.period),
    [PL_PROFILE_DEFAULT_TYPE] = STRING(PL_PROFILES, profiles.default_type),
    [PL_PROFILE_DEFAULT_POSITION] = NUMBER(PL_PROFILES, profiles.default_position),
    [PL_PROFILE_DROP_FRAMES] = STRING(PL_PROFILES, profiles.drop_frames),
    [PL_PROFILE_KEEP_FRAMES] = STRING(PL_PROFILES, profiles.keep_frames),
    [PL_PROFILE_DOC_URL] = STRING(PL_PROFILES, profiles.doc_url),
    [PL_PROFILE_ID] = TEXT(PL_PROFILES, profiles.id),
    [PL_PROFILE_DROPPED] = NUMBER(PL_PROFILES, profiles.dropped_labels),
    [PL_PROFILE_PAYLOAD_FORMAT] = TEXT(PL_PROFILES, profiles.payload_format),
    [PL_PROFILE_PAYLOAD] = TEXT(PL_PROFILES, profiles.payload),
    [PL_PAIR_KEY] = STRING(PL_PAIRS, pairs.key),
    [PL_PAIR_INLINE_KEY] = TEXT(PL_PAIRS, pairs.inline_key),
    [PL_PAIR_VALUE] = TEXT(PL_PAIRS, pairs.value),
    [PL_PAIR_EMBEDDED] = SPAN(PL_PAIRS, pairs.embedded, PL_EMBEDDED),
    [PL_SAMPLE_TYPE_NAME] = STRING(PL_SAMPLE_TYPES, sample_types.name),
    [PL_SAMPLE_TYPE_UNIT] = STRING(PL_SAMPLE_TYPES, sample_types.unit),
    [PL_SAMPLE_TYPE_TEMPORALITY] = NUMBER(PL_SAMPLE_TYPES, sample_types.temporality),
    [PL_PERIOD_TYPE_NAME] = STRING(PL_PERIOD_TYPES, period_types.name),
    [PL_PERIOD_TYPE_UNIT] = STRING(PL_PERIOD_TYPES, period_types.unit),
    [PL_PERIOD_TYPE_TEMPORALITY] = NUMBER(PL_PERIOD_TYPES, period_types.temporality),
    [PL_COMMENT_TEXT] = STRING(PL_COMMENTS, comments.text),
    [PL_HEADER_LABEL_ATTRIBUTE] = REF(PL_HEADER_LABELS, header_labels.attribute, PL_ATTRIBUTES),
    [PL_KEY_UNIT_KEY] = STRING(PL_KEY_UNITS, key_units.key),
    [PL_KEY_UNIT_UNIT] = STRING(PL_KEY_UNITS, key_units.unit),
    [PL_SAMPLE_STACK] = REF(PL_SAMPLES, samples.stack, PL_STACKS),
    [PL_SAMPLE_VALUES] = SPAN(PL_SAMPLES, samples.values, PL_VALUES),
    [PL_SAMPLE_TIMESTAMPS] = SPAN(PL_SAMPLES, samples.timestamps, PL_TIMESTAMPS),
    [PL_SAMPLE_LABELS] = SPAN(PL_SAMPLES, samples.labels, PL_LABELS),
    [PL_SAMPLE_OLD_LABELS] = SPAN(PL_SAMPLES, samples.old_labels, PL_OLD_LABELS),
    [PL_SAMPLE_LINK] = REF(PL_SAMPLES, samples.link, PL_LINKS),
    [PL_SAMPLE_STACK_NAME] = STRING(PL_SAMPLES, samples.stack_name),
    [PL_VALUE] = NUMBER(PL_VALUES, values.value),
    [PL_TIMESTAMP] = NUMBER(PL_TIMESTAMPS, timestamps.value),
    [PL_OLD_LABEL_KEY] = STRING(PL_OLD_LABELS, old_labels.key),
    [PL_OLD_LABEL_TEXT] = STRING(PL_OLD_LABELS, old_labels.text),
    [PL_OLD_LABEL_NUMBER] = NUMBER(PL_OLD_LABELS, old_labels.number),
    [PL_OLD_LABEL_UNIT] = STRING(PL_OLD_LABELS, old_labels.unit),
    [PL_LINK_TRACE_ID] = TEXT(PL_LINKS, links.trace_id),
    [PL_LINK_SPAN_ID] = TEXT(PL_LINKS, links.span_id),
    [PL_STACK_FRAMES] = SPAN(PL_STACKS, stacks.frames, PL_FRAMES),
    [PL_STACK_SLICE] = ID(PL_STACKS, stacks.slice),
    [PL_STACK_PARENT] = NUMBER(PL_STACKS, stacks.parent),
    [PL_STACK_LINE] = NUMBER(PL_STACKS, stacks.line),
    [PL_FRAME_LOCATION] = REF(PL_FRAMES, frames.location, PL_LOCATIONS),
    [PL_LOCATION_ID] = ID(PL_LOCATIONS, locations.id),
    [PL_LOCATION_MAPPING] = REF(PL_LOCATIONS, locations.mapping, PL_MAPPINGS),
    [PL_LOCATION_ADDRESS] = NUMBER(PL_LOCATIONS, locations.address),
    [PL_LOCATION_LINES] = SPAN(PL_LOCATIONS, locations.lines, PL_LINES),
    [PL_LOCATION_LABELS] = SPAN(PL_LOCATIONS, locations.labels, PL_LABELS),
    [PL_LOCATION_FRAME_TYPE] = STRING(PL_LOCATIONS, locations.frame_type),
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
    [PL_MAPPING_BUILD_ID_KIND] = NUMBER(PL_MAPPINGS, mappings.build_id_kind),
    [PL_MAPPING_LABELS] = SPAN(PL_MAPPINGS, mappings.labels, PL_LABELS),
    [PL_MAPPING_HAS_FUNCTIONS] = FLAG(PL_MAPPINGS, mappings.has_functions),
    [PL_MAPPING_HAS_FILENAMES] = FLAG(PL_MAPPINGS, mappings.has_filenames),
    [PL_MAPPING_HAS_LINE_NUMBERS] = FLAG(PL_MAPPINGS, mappings.has_line_numbers),
    [PL_MAPPING_HAS_INLINE_FRAMES] = FLAG(PL_MAPPINGS, mappings.has_inline_frames),
    [PL_FUNCTION_ID] = ID(PL_FUNCTIONS, functions.id),
    [PL_FUNCTION_NAME] = STRING(PL_FUNCTIONS, functions.name),
    [PL_FUNCTION_SYSTEM_NAME] = STRING(PL_FUNCTIONS, functions.system_name),
    [PL_FUNCTION_FILENAME] = STRING(PL_FUNCTIONS, functions.filename),
    [PL_FUNCTION_START_LINE] = NUMBER(PL_FUNCTIONS, functions.start_line),
    [PL_LABEL_ATTRIBUTE] = REF(PL_LABELS, labels.attribute, PL_ATTRIBUTES),
    [PL_ATTRIBUTE_KEY] = STRING(PL_ATTRIBUTES, attributes.key),
    [PL_ATTRIBUTE_INLINE_KEY] = TEXT(PL_ATTRIBUTES, attributes.inline_key),
    [PL_ATTRIBUTE_TEXT] = STRING(PL_ATTRIBUTES, attributes.text),
    [PL_ATTRIBUTE_NUMBER] = NUMBER(PL_ATTRIBUTES, attributes.number),
    [PL_ATTRIBUTE_VALUE] = TEXT(PL_ATTRIBUTES, attributes.value),
    [PL_ATTRIBUTE_EMBEDDED] = SPAN(PL_ATTRIBUTES, attributes.embedded, PL_EMBEDDED),
    [PL_ATTRIBUTE_UNIT] = STRING(PL_ATTRIBUTES, attributes.unit),
    [PL_EMBEDDED_TEXT] = STRING(PL_EMBEDDED, embedded.text),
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
    [PL_ROOTS] = LIST(roots, "message", PL_ROOT_RESOURCE_GROUPS, PL_ROOT_DICTIONARY),
    [PL_RESOURCE_GROUPS] =
        LIST(resource_groups, "resource", PL_RESOURCE_GROUP_RESOURCE, PL_RESOURCE_GROUP_SCHEMA_URL),
    [PL_RESOURCES] = LIST(resources, "resource", PL_RESOURCE_PAIRS, PL_RESOURCE_ENTITIES),
    [PL_ENTITIES] = LIST(entities, "entity reference", PL_ENTITY_BYTES, PL_ENTITY_BYTES),
    [PL_SCOPE_GROUPS] =
        LIST(scope_groups, "scope", PL_SCOPE_GROUP_SCOPE, PL_SCOPE_GROUP_SCHEMA_URL),
    [PL_SCOPES] = LIST(scopes, "scope", PL_SCOPE_NAME, PL_SCOPE_DROPPED),
    [PL_DICTIONARIES] = LIST(dictionaries, "dictionary", PL_DICTIONARY_MARK, PL_DICTIONARY_MARK),
    [PL_CONTAINERS] = LIST(containers, "container", PL_CONTAINER_PROFILE, PL_CONTAINER_END),
    [PL_PROFILES] = LIST(profiles, "profile", PL_PROFILE_SAMPLE_TYPES, PL_PROFILE_PAYLOAD),
    [PL_PAIRS] = LIST(pairs, "attribute", PL_PAIR_KEY, PL_PAIR_EMBEDDED),
    [PL_SAMPLE_TYPES] =
        LIST(sample_types, "sample type", PL_SAMPLE_TYPE_NAME, PL_SAMPLE_TYPE_TEMPORALITY),
    [PL_PERIOD_TYPES] =
        LIST(period_types, "period type", PL_PERIOD_TYPE_NAME, PL_PERIOD_TYPE_TEMPORALITY),
    [PL_COMMENTS] = LIST(comments, "comment", PL_COMMENT_TEXT, PL_COMMENT_TEXT),
    [PL_HEADER_LABELS] =
        LIST(header_labels, "attribute", PL_HEADER_LABEL_ATTRIBUTE, PL_HEADER_LABEL_ATTRIBUTE),
    [PL_KEY_UNITS] = LIST(key_units, "attribute unit", PL_KEY_UNIT_KEY, PL_KEY_UNIT_UNIT),
    [PL_SAMPLES] = LIST(samples, "sample", PL_SAMPLE_STACK, PL_SAMPLE_STACK_NAME),
    [PL_VALUES] = LIST(values, "value", PL_VALUE, PL_VALUE),
    [PL_TIMESTAMPS] = LIST(timestamps, "timestamp", PL_TIMESTAMP, PL_TIMESTAMP),
    [PL_OLD_LABELS] = LIST(old_labels, "label", PL_OLD_LABEL_KEY, PL_OLD_LABEL_UNIT),
    [PL_LINKS] = DICTIONARY(links, "link", PL_LINK_TRACE_ID, PL_LINK_SPAN_ID, PL_NO_COLUMN),
    [PL_STACKS] = DICTIONARY(stacks, "stack", PL_STACK_FRAMES, PL_STACK_LINE, PL_NO_COLUMN),
    [PL_FRAMES] = LIST(frames, "frame", PL_FRAME_LOCATION, PL_FRAME_LOCATION),
    [PL_LOCATIONS] =
        DICTIONARY(locations, "location", PL_LOCATION_ID, PL_LOCATION_IS_FOLDED, PL_LOCATION_ID),
    [PL_LINES] = LIST(lines, "line", PL_LINE_FUNCTION, PL_LINE_COLUMN),
    [PL_MAPPINGS] =
        DICTIONARY(mappings, "mapping", PL_MAPPING_ID, PL_MAPPING_HAS_INLINE_FRAMES, PL_MAPPING_ID),
    [PL_FUNCTIONS] =
        DICTIONARY(functions, "function", PL_FUNCTION_ID, PL_FUNCTION_START_LINE, PL_FUNCTION_ID),
    [PL_LABELS] = LIST(labels, "label", PL_LABEL_ATTRIBUTE, PL_LABEL_ATTRIBUTE),
    [PL_ATTRIBUTES] =
        DICTIONARY(attributes, "attribute", PL_ATTRIBUTE_KEY, PL_ATTRIBUTE_UNIT, PL_NO_COLUMN),
    [PL_EMBEDDED] = LIST(embedded, "string", PL_EMBEDDED_TEXT, PL_EMBEDDED_TEXT),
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
