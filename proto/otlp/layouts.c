/* The eight layouts. A message is described once for each form that it has had, and named after
 * the release that brought that form: sample_8 serves 1.8 and 1.9. */
#include "proto/decoder.h"
#include "proto/otlp/opaque.h"
#include "proto/otlp/otlp.h"

/* clang-format off */
#define NUMBER(name, type, cell)          {name, PL_FIELD_NUMBER, type, .column = (cell)}
#define FIXED(name, cell)                 {name, PL_FIELD_FIXED, PL_UINT64, .column = (cell)}
#define FLAG(name, cell)                  {name, PL_FIELD_FLAG, PL_BOOL, .column = (cell)}
#define TEXT(name, type, cell)            {name, PL_FIELD_TEXT, type, .column = (cell)}
#define REF(name, type, cell)             {name, PL_FIELD_REF, type, .column = (cell)}
#define OPTIONAL_REF(name, cell)          {name, PL_FIELD_OPTIONAL_REF, PL_INT32, .column = (cell)}
#define SLICE(name, half, type)           {name, half, type, .column = PL_STACK_SLICE}
#define NUMBERS(name, type, items, span)  {name, PL_FIELD_NUMBERS, type, items, .list = (span)}
#define REFS(name, type, items, span)     {name, PL_FIELD_REFS, type, items, .list = (span)}
#define STRINGS(name)                     {name, PL_FIELD_TEXTS, PL_STRING, .column = PL_STRING_TEXT}
#define TABLE(name, of)                   {name, PL_FIELD_MESSAGES, .message = &(of)}
#define MESSAGES(name, of, span)          {name, PL_FIELD_MESSAGES, .list = (span), .message = &(of)}
#define MESSAGE(name, of, span)           {name, PL_FIELD_MESSAGE, .list = (span), .message = &(of)}
#define PROFILES(of)                      MESSAGES("profiles", of, PL_SCOPE_GROUP_PROFILES)
#define VALUE(of, cell, span) \
    {"value", PL_FIELD_VALUE, .column = (cell), .list = (span), .message = &pl_##of}
#define DATASETS(of) \
    {"profiles", PL_FIELD_DATASETS, .column = PL_SCOPE_GROUP_DATASETS, .message = &(of)}
#define DICTIONARY(of) \
    {"dictionary", PL_FIELD_MESSAGE, .list = PL_ROOT_DICTIONARY, .is_once = true, .message = &(of)}
/* clang-format on */

/* ---- Common to all signals ---- */

static const pl_field pair_fields[] = {
    [1] = TEXT("key", PL_STRING, PL_PAIR_INLINE_KEY),
    [2] = VALUE(any_value, PL_PAIR_VALUE, PL_NO_COLUMN),
};
PL_MESSAGE(pair, "KeyValue", PL_PAIRS);

static const pl_field pair_10_fields[] = {
    [1] = TEXT("key", PL_STRING, PL_PAIR_INLINE_KEY),
    [2] = VALUE(any_value_10, PL_PAIR_VALUE, PL_PAIR_EMBEDDED),
    [3] = REF("key_strindex", PL_INT32, PL_PAIR_KEY),
};
PL_MESSAGE(pair_10, "KeyValue", PL_PAIRS);

static const pl_field resource_3_fields[] = {
    [1] = MESSAGES("attributes", pair, PL_RESOURCE_PAIRS),
    [2] = NUMBER("dropped_attributes_count", PL_UINT32, PL_RESOURCE_DROPPED),
};
PL_MESSAGE(resource_3, "Resource", PL_RESOURCES);

static const pl_field resource_6_fields[] = {
    [1] = MESSAGES("attributes", pair, PL_RESOURCE_PAIRS),
    [2] = NUMBER("dropped_attributes_count", PL_UINT32, PL_RESOURCE_DROPPED),
    [3] = {"entity_refs", PL_FIELD_TEXTS, .column = PL_ENTITY_BYTES, .list = PL_RESOURCE_ENTITIES,
           .message = &pl_entity_ref},
};
PL_MESSAGE(resource_6, "Resource", PL_RESOURCES);

static const pl_field resource_10_fields[] = {
    [1] = MESSAGES("attributes", pair_10, PL_RESOURCE_PAIRS),
    [2] = NUMBER("dropped_attributes_count", PL_UINT32, PL_RESOURCE_DROPPED),
    [3] = {"entity_refs", PL_FIELD_TEXTS, .column = PL_ENTITY_BYTES, .list = PL_RESOURCE_ENTITIES,
           .message = &pl_entity_ref},
};
PL_MESSAGE(resource_10, "Resource", PL_RESOURCES);

static const pl_field scope_3_fields[] = {
    [1] = TEXT("name", PL_STRING, PL_SCOPE_NAME),
    [2] = TEXT("version", PL_STRING, PL_SCOPE_VERSION),
    [3] = MESSAGES("attributes", pair, PL_SCOPE_PAIRS),
    [4] = NUMBER("dropped_attributes_count", PL_UINT32, PL_SCOPE_DROPPED),
};
PL_MESSAGE(scope_3, "InstrumentationScope", PL_SCOPES);

static const pl_field scope_10_fields[] = {
    [1] = TEXT("name", PL_STRING, PL_SCOPE_NAME),
    [2] = TEXT("version", PL_STRING, PL_SCOPE_VERSION),
    [3] = MESSAGES("attributes", pair_10, PL_SCOPE_PAIRS),
    [4] = NUMBER("dropped_attributes_count", PL_UINT32, PL_SCOPE_DROPPED),
};
PL_MESSAGE(scope_10, "InstrumentationScope", PL_SCOPES);

/* ---- Value types ---- */

static const pl_field sample_type_3_fields[] = {
    [1] = REF("type", PL_INT64, PL_SAMPLE_TYPE_NAME),
    [2] = REF("unit", PL_INT64, PL_SAMPLE_TYPE_UNIT),
    [3] = NUMBER("aggregation_temporality", PL_TEMPORALITY, PL_SAMPLE_TYPE_TEMPORALITY),
};
PL_MESSAGE(sample_type_3, "ValueType", PL_SAMPLE_TYPES);

static const pl_field period_type_3_fields[] = {
    [1] = REF("type", PL_INT64, PL_PERIOD_TYPE_NAME),
    [2] = REF("unit", PL_INT64, PL_PERIOD_TYPE_UNIT),
    [3] = NUMBER("aggregation_temporality", PL_TEMPORALITY, PL_PERIOD_TYPE_TEMPORALITY),
};
PL_MESSAGE(period_type_3, "ValueType", PL_PERIOD_TYPES);

static const pl_field sample_type_4_fields[] = {
    [1] = REF("type_strindex", PL_INT32, PL_SAMPLE_TYPE_NAME),
    [2] = REF("unit_strindex", PL_INT32, PL_SAMPLE_TYPE_UNIT),
    [3] = NUMBER("aggregation_temporality", PL_TEMPORALITY, PL_SAMPLE_TYPE_TEMPORALITY),
};
PL_MESSAGE(sample_type_4, "ValueType", PL_SAMPLE_TYPES);

static const pl_field period_type_4_fields[] = {
    [1] = REF("type_strindex", PL_INT32, PL_PERIOD_TYPE_NAME),
    [2] = REF("unit_strindex", PL_INT32, PL_PERIOD_TYPE_UNIT),
    [3] = NUMBER("aggregation_temporality", PL_TEMPORALITY, PL_PERIOD_TYPE_TEMPORALITY),
};
PL_MESSAGE(period_type_4, "ValueType", PL_PERIOD_TYPES);

static const pl_field sample_type_9_fields[] = {
    [1] = REF("type_strindex", PL_INT32, PL_SAMPLE_TYPE_NAME),
    [2] = REF("unit_strindex", PL_INT32, PL_SAMPLE_TYPE_UNIT),
};
PL_MESSAGE(sample_type_9, "ValueType", PL_SAMPLE_TYPES);

static const pl_field period_type_9_fields[] = {
    [1] = REF("type_strindex", PL_INT32, PL_PERIOD_TYPE_NAME),
    [2] = REF("unit_strindex", PL_INT32, PL_PERIOD_TYPE_UNIT),
};
PL_MESSAGE(period_type_9, "ValueType", PL_PERIOD_TYPES);

/* ---- Attributes and links ---- */

static const pl_field attribute_3_fields[] = {
    [1] = TEXT("key", PL_STRING, PL_ATTRIBUTE_INLINE_KEY),
    [2] = VALUE(any_value, PL_ATTRIBUTE_VALUE, PL_NO_COLUMN),
};
PL_MESSAGE(attribute_3, "KeyValue", PL_ATTRIBUTES);

static const pl_field attribute_8_fields[] = {
    [1] = REF("key_strindex", PL_INT32, PL_ATTRIBUTE_KEY),
    [2] = VALUE(any_value, PL_ATTRIBUTE_VALUE, PL_NO_COLUMN),
    [3] = REF("unit_strindex", PL_INT32, PL_ATTRIBUTE_UNIT),
};
PL_MESSAGE(attribute_8, "KeyValueAndUnit", PL_ATTRIBUTES);

static const pl_field attribute_10_fields[] = {
    [1] = REF("key_strindex", PL_INT32, PL_ATTRIBUTE_KEY),
    [2] = VALUE(any_value_10, PL_ATTRIBUTE_VALUE, PL_ATTRIBUTE_EMBEDDED),
    [3] = REF("unit_strindex", PL_INT32, PL_ATTRIBUTE_UNIT),
};
PL_MESSAGE(attribute_10, "KeyValueAndUnit", PL_ATTRIBUTES);

static const pl_field key_unit_3_fields[] = {
    [1] = REF("attribute_key", PL_INT64, PL_KEY_UNIT_KEY),
    [2] = REF("unit", PL_INT64, PL_KEY_UNIT_UNIT),
};
PL_MESSAGE(key_unit_3, "AttributeUnit", PL_KEY_UNITS);

static const pl_field key_unit_4_fields[] = {
    [1] = REF("attribute_key_strindex", PL_INT32, PL_KEY_UNIT_KEY),
    [2] = REF("unit_strindex", PL_INT32, PL_KEY_UNIT_UNIT),
};
PL_MESSAGE(key_unit_4, "AttributeUnit", PL_KEY_UNITS);

static const pl_field label_3_fields[] = {
    [1] = REF("key", PL_INT64, PL_OLD_LABEL_KEY),
    [2] = REF("str", PL_INT64, PL_OLD_LABEL_TEXT),
    [3] = NUMBER("num", PL_INT64, PL_OLD_LABEL_NUMBER),
    [4] = REF("num_unit", PL_INT64, PL_OLD_LABEL_UNIT),
};
PL_MESSAGE(label_3, "Label", PL_OLD_LABELS);

static const pl_field link_fields[] = {
    [1] = TEXT("trace_id", PL_ID, PL_LINK_TRACE_ID),
    [2] = TEXT("span_id", PL_ID, PL_LINK_SPAN_ID),
};
PL_MESSAGE(link, "Link", PL_LINKS);

/* ---- Functions, locations and mappings ---- */

static const pl_field function_3_fields[] = {
    [1] = NUMBER("id", PL_UINT64, PL_FUNCTION_ID),
    [2] = REF("name", PL_INT64, PL_FUNCTION_NAME),
    [3] = REF("system_name", PL_INT64, PL_FUNCTION_SYSTEM_NAME),
    [4] = REF("filename", PL_INT64, PL_FUNCTION_FILENAME),
    [5] = NUMBER("start_line", PL_INT64, PL_FUNCTION_START_LINE),
};
PL_MESSAGE(function_3, "Function", PL_FUNCTIONS);

static const pl_field function_4_fields[] = {
    [1] = REF("name_strindex", PL_INT32, PL_FUNCTION_NAME),
    [2] = REF("system_name_strindex", PL_INT32, PL_FUNCTION_SYSTEM_NAME),
    [3] = REF("filename_strindex", PL_INT32, PL_FUNCTION_FILENAME),
    [4] = NUMBER("start_line", PL_INT64, PL_FUNCTION_START_LINE),
};
PL_MESSAGE(function_4, "Function", PL_FUNCTIONS);

static const pl_field line_3_fields[] = {
    [1] = REF("function_index", PL_UINT64, PL_LINE_FUNCTION),
    [2] = NUMBER("line", PL_INT64, PL_LINE_NUMBER),
    [3] = NUMBER("column", PL_INT64, PL_LINE_COLUMN),
};
PL_MESSAGE(line_3, "Line", PL_LINES);

static const pl_field line_4_fields[] = {
    [1] = REF("function_index", PL_INT32, PL_LINE_FUNCTION),
    [2] = NUMBER("line", PL_INT64, PL_LINE_NUMBER),
    [3] = NUMBER("column", PL_INT64, PL_LINE_COLUMN),
};
PL_MESSAGE(line_4, "Line", PL_LINES);

static const pl_field location_3_fields[] = {
    [1] = NUMBER("id", PL_UINT64, PL_LOCATION_ID),
    [2] = REF("mapping_index", PL_UINT64, PL_LOCATION_MAPPING),
    [3] = NUMBER("address", PL_UINT64, PL_LOCATION_ADDRESS),
    [4] = MESSAGES("line", line_3, PL_LOCATION_LINES),
    [5] = FLAG("is_folded", PL_LOCATION_IS_FOLDED),
    [6] = REF("type_index", PL_UINT32, PL_LOCATION_FRAME_TYPE),
    [7] = REFS("attributes", PL_UINT64, PL_LABEL_ATTRIBUTE, PL_LOCATION_LABELS),
};
PL_MESSAGE(location_3, "Location", PL_LOCATIONS);

static const pl_field location_4_fields[] = {
    [1] = OPTIONAL_REF("mapping_index", PL_LOCATION_MAPPING),
    [2] = NUMBER("address", PL_UINT64, PL_LOCATION_ADDRESS),
    [3] = MESSAGES("line", line_4, PL_LOCATION_LINES),
    [4] = FLAG("is_folded", PL_LOCATION_IS_FOLDED),
    [5] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_LOCATION_LABELS),
};
PL_MESSAGE(location_4, "Location", PL_LOCATIONS);

static const pl_field location_8_fields[] = {
    [1] = REF("mapping_index", PL_INT32, PL_LOCATION_MAPPING),
    [2] = NUMBER("address", PL_UINT64, PL_LOCATION_ADDRESS),
    [3] = MESSAGES("line", line_4, PL_LOCATION_LINES),
    [4] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_LOCATION_LABELS),
};
PL_MESSAGE(location_8, "Location", PL_LOCATIONS);

static const pl_field location_9_fields[] = {
    [1] = REF("mapping_index", PL_INT32, PL_LOCATION_MAPPING),
    [2] = NUMBER("address", PL_UINT64, PL_LOCATION_ADDRESS),
    [3] = MESSAGES("lines", line_4, PL_LOCATION_LINES),
    [4] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_LOCATION_LABELS),
};
PL_MESSAGE(location_9, "Location", PL_LOCATIONS);

static const pl_field mapping_3_fields[] = {
    [1] = NUMBER("id", PL_UINT64, PL_MAPPING_ID),
    [2] = NUMBER("memory_start", PL_UINT64, PL_MAPPING_START),
    [3] = NUMBER("memory_limit", PL_UINT64, PL_MAPPING_LIMIT),
    [4] = NUMBER("file_offset", PL_UINT64, PL_MAPPING_OFFSET),
    [5] = REF("filename", PL_INT64, PL_MAPPING_FILENAME),
    [6] = REF("build_id", PL_INT64, PL_MAPPING_BUILD_ID),
    [7] = FLAG("has_functions", PL_MAPPING_HAS_FUNCTIONS),
    [8] = FLAG("has_filenames", PL_MAPPING_HAS_FILENAMES),
    [9] = FLAG("has_line_numbers", PL_MAPPING_HAS_LINE_NUMBERS),
    [10] = FLAG("has_inline_frames", PL_MAPPING_HAS_INLINE_FRAMES),
    [11] = NUMBER("build_id_kind", PL_BUILD_ID_KIND, PL_MAPPING_BUILD_ID_KIND),
    [12] = REFS("attributes", PL_UINT64, PL_LABEL_ATTRIBUTE, PL_MAPPING_LABELS),
};
PL_MESSAGE(mapping_3, "Mapping", PL_MAPPINGS);

static const pl_field mapping_4_fields[] = {
    [1] = NUMBER("memory_start", PL_UINT64, PL_MAPPING_START),
    [2] = NUMBER("memory_limit", PL_UINT64, PL_MAPPING_LIMIT),
    [3] = NUMBER("file_offset", PL_UINT64, PL_MAPPING_OFFSET),
    [4] = REF("filename_strindex", PL_INT32, PL_MAPPING_FILENAME),
    [5] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_MAPPING_LABELS),
    [6] = FLAG("has_functions", PL_MAPPING_HAS_FUNCTIONS),
    [7] = FLAG("has_filenames", PL_MAPPING_HAS_FILENAMES),
    [8] = FLAG("has_line_numbers", PL_MAPPING_HAS_LINE_NUMBERS),
    [9] = FLAG("has_inline_frames", PL_MAPPING_HAS_INLINE_FRAMES),
};
PL_MESSAGE(mapping_4, "Mapping", PL_MAPPINGS);

static const pl_field mapping_8_fields[] = {
    [1] = NUMBER("memory_start", PL_UINT64, PL_MAPPING_START),
    [2] = NUMBER("memory_limit", PL_UINT64, PL_MAPPING_LIMIT),
    [3] = NUMBER("file_offset", PL_UINT64, PL_MAPPING_OFFSET),
    [4] = REF("filename_strindex", PL_INT32, PL_MAPPING_FILENAME),
    [5] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_MAPPING_LABELS),
};
PL_MESSAGE(mapping_8, "Mapping", PL_MAPPINGS);

/* ---- Stacks and samples ---- */

static const pl_field stack_fields[] = {
    [1] = REFS("location_indices", PL_INT32, PL_FRAME_LOCATION, PL_STACK_FRAMES),
};
PL_MESSAGE(stack, "Stack", PL_STACKS);

static const pl_field sample_3_fields[] = {
    [1] = REFS("location_index", PL_UINT64, PL_FRAME_LOCATION, PL_STACK_FRAMES),
    [2] = NUMBERS("value", PL_INT64, PL_VALUE, PL_SAMPLE_VALUES),
    [3] = MESSAGES("label", label_3, PL_SAMPLE_OLD_LABELS),
    [7] = SLICE("locations_start_index", PL_FIELD_SLICE_START, PL_UINT64),
    [8] = SLICE("locations_length", PL_FIELD_SLICE_LENGTH, PL_UINT64),
    [9] = REF("stacktrace_id_index", PL_UINT32, PL_SAMPLE_STACK_NAME),
    [10] = REFS("attributes", PL_UINT64, PL_LABEL_ATTRIBUTE, PL_SAMPLE_LABELS),
    [12] = REF("link", PL_UINT64, PL_SAMPLE_LINK),
    [13] = NUMBERS("timestamps_unix_nano", PL_UINT64, PL_TIMESTAMP, PL_SAMPLE_TIMESTAMPS),
};
PL_MESSAGE(sample_3, "Sample", PL_SAMPLES, PL_SAMPLE_STACK);

static const pl_field sample_4_fields[] = {
    [1] = SLICE("locations_start_index", PL_FIELD_SLICE_START, PL_INT32),
    [2] = SLICE("locations_length", PL_FIELD_SLICE_LENGTH, PL_INT32),
    [3] = NUMBERS("value", PL_INT64, PL_VALUE, PL_SAMPLE_VALUES),
    [4] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_SAMPLE_LABELS),
    [5] = OPTIONAL_REF("link_index", PL_SAMPLE_LINK),
    [6] = NUMBERS("timestamps_unix_nano", PL_UINT64, PL_TIMESTAMP, PL_SAMPLE_TIMESTAMPS),
};
PL_MESSAGE(sample_4, "Sample", PL_SAMPLES, PL_SAMPLE_STACK);

static const pl_field sample_8_fields[] = {
    [1] = REF("stack_index", PL_INT32, PL_SAMPLE_STACK),
    [2] = NUMBERS("values", PL_INT64, PL_VALUE, PL_SAMPLE_VALUES),
    [3] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_SAMPLE_LABELS),
    [4] = REF("link_index", PL_INT32, PL_SAMPLE_LINK),
    [5] = {"timestamps_unix_nano", PL_FIELD_FIXEDS, PL_UINT64, PL_TIMESTAMP,
           .list = PL_SAMPLE_TIMESTAMPS},
};
PL_MESSAGE(sample_8, "Sample", PL_SAMPLES);

static const pl_field sample_10_fields[] = {
    [1] = REF("stack_index", PL_INT32, PL_SAMPLE_STACK),
    [2] = REFS("attribute_indices", PL_INT32, PL_LABEL_ATTRIBUTE, PL_SAMPLE_LABELS),
    [3] = REF("link_index", PL_INT32, PL_SAMPLE_LINK),
    [4] = NUMBERS("values", PL_INT64, PL_VALUE, PL_SAMPLE_VALUES),
    [5] = {"timestamps_unix_nano", PL_FIELD_FIXEDS, PL_UINT64, PL_TIMESTAMP,
           .list = PL_SAMPLE_TIMESTAMPS},
};
PL_MESSAGE(sample_10, "Sample", PL_SAMPLES);

/* ---- Profiles ---- */

static const pl_field profile_3_fields[] = {
    [1] = MESSAGES("sample_type", sample_type_3, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("sample", sample_3, PL_PROFILE_SAMPLES),
    [3] = TABLE("mapping", mapping_3),
    [4] = TABLE("location", location_3),
    [5] = TABLE("function", function_3),
    [6] = STRINGS("string_table"),
    [7] = REF("drop_frames", PL_INT64, PL_PROFILE_DROP_FRAMES),
    [8] = REF("keep_frames", PL_INT64, PL_PROFILE_KEEP_FRAMES),
    [9] = NUMBER("time_nanos", PL_INT64, PL_PROFILE_TIME),
    [10] = NUMBER("duration_nanos", PL_INT64, PL_PROFILE_DURATION),
    [11] = MESSAGE("period_type", period_type_3, PL_PROFILE_PERIOD_TYPE),
    [12] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [13] = REFS("comment", PL_INT64, PL_COMMENT_TEXT, PL_PROFILE_COMMENTS),
    [14] = REF("default_sample_type", PL_INT64, PL_PROFILE_DEFAULT_TYPE),
    [15] = REFS("location_indices", PL_INT64, PL_FRAME_LOCATION, PL_PROFILE_FRAMES),
    [16] = TABLE("attribute_table", attribute_3),
    [17] = TABLE("attribute_units", key_unit_3),
    [18] = TABLE("link_table", link),
};
PL_MESSAGE(profile_3, "Profile", PL_PROFILES, .is_part = true);

static const pl_field container_3_fields[] = {
    [1] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [2] = FIXED("start_time_unix_nano", PL_CONTAINER_START),
    [3] = FIXED("end_time_unix_nano", PL_CONTAINER_END),
    [4] = MESSAGES("attributes", pair, PL_PROFILE_PAIRS),
    [5] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [6] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [7] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [8] = {"profile", PL_FIELD_PART, .column = PL_CONTAINER_HAS_PROFILE, .message = &profile_3},
};
PL_MESSAGE(container_3, "ProfileContainer", PL_CONTAINERS, PL_CONTAINER_PROFILE);

static const pl_field profile_4_fields[] = {
    [1] = MESSAGES("sample_type", sample_type_4, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("sample", sample_4, PL_PROFILE_SAMPLES),
    [3] = TABLE("mapping_table", mapping_4),
    [4] = TABLE("location_table", location_4),
    [5] = REFS("location_indices", PL_INT32, PL_FRAME_LOCATION, PL_PROFILE_FRAMES),
    [6] = TABLE("function_table", function_4),
    [7] = TABLE("attribute_table", attribute_3),
    [8] = TABLE("attribute_units", key_unit_4),
    [9] = TABLE("link_table", link),
    [10] = STRINGS("string_table"),
    [11] = NUMBER("time_nanos", PL_INT64, PL_PROFILE_TIME),
    [12] = NUMBER("duration_nanos", PL_INT64, PL_PROFILE_DURATION),
    [13] = MESSAGE("period_type", period_type_4, PL_PROFILE_PERIOD_TYPE),
    [14] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [15] = REFS("comment_strindices", PL_INT32, PL_COMMENT_TEXT, PL_PROFILE_COMMENTS),
    [16] = REF("default_sample_type_strindex", PL_INT32, PL_PROFILE_DEFAULT_TYPE),
    [17] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [18] = MESSAGES("attributes", pair, PL_PROFILE_PAIRS),
    [19] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [20] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [21] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
};
PL_MESSAGE(profile_4, "Profile", PL_PROFILES);

static const pl_field profile_5_fields[] = {
    [1] = MESSAGES("sample_type", sample_type_4, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("sample", sample_4, PL_PROFILE_SAMPLES),
    [3] = TABLE("mapping_table", mapping_4),
    [4] = TABLE("location_table", location_4),
    [5] = REFS("location_indices", PL_INT32, PL_FRAME_LOCATION, PL_PROFILE_FRAMES),
    [6] = TABLE("function_table", function_4),
    [7] = TABLE("attribute_table", attribute_3),
    [8] = TABLE("attribute_units", key_unit_4),
    [9] = TABLE("link_table", link),
    [10] = STRINGS("string_table"),
    [11] = NUMBER("time_nanos", PL_INT64, PL_PROFILE_TIME),
    [12] = NUMBER("duration_nanos", PL_INT64, PL_PROFILE_DURATION),
    [13] = MESSAGE("period_type", period_type_4, PL_PROFILE_PERIOD_TYPE),
    [14] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [15] = REFS("comment_strindices", PL_INT32, PL_COMMENT_TEXT, PL_PROFILE_COMMENTS),
    [16] = REF("default_sample_type_strindex", PL_INT32, PL_PROFILE_DEFAULT_TYPE),
    [17] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [19] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [20] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [21] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [22] = REFS("attribute_indices", PL_INT32, PL_HEADER_LABEL_ATTRIBUTE, PL_PROFILE_LABELS),
};
PL_MESSAGE(profile_5, "Profile", PL_PROFILES);

static const pl_field profile_6_fields[] = {
    [1] = MESSAGES("sample_type", sample_type_4, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("sample", sample_4, PL_PROFILE_SAMPLES),
    [3] = REFS("location_indices", PL_INT32, PL_FRAME_LOCATION, PL_PROFILE_FRAMES),
    [4] = NUMBER("time_nanos", PL_INT64, PL_PROFILE_TIME),
    [5] = NUMBER("duration_nanos", PL_INT64, PL_PROFILE_DURATION),
    [6] = MESSAGE("period_type", period_type_4, PL_PROFILE_PERIOD_TYPE),
    [7] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [8] = REFS("comment_strindices", PL_INT32, PL_COMMENT_TEXT, PL_PROFILE_COMMENTS),
    [9] = NUMBER("default_sample_type_index", PL_INT32, PL_PROFILE_DEFAULT_POSITION),
    [10] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [11] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [12] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [13] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [14] = REFS("attribute_indices", PL_INT32, PL_HEADER_LABEL_ATTRIBUTE, PL_PROFILE_LABELS),
};
PL_MESSAGE(profile_6, "Profile", PL_PROFILES);

static const pl_field profile_8_fields[] = {
    [1] = MESSAGE("sample_type", sample_type_4, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("sample", sample_8, PL_PROFILE_SAMPLES),
    [3] = FIXED("time_unix_nano", PL_PROFILE_TIME),
    [4] = NUMBER("duration_nano", PL_UINT64, PL_PROFILE_DURATION),
    [5] = MESSAGE("period_type", period_type_4, PL_PROFILE_PERIOD_TYPE),
    [6] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [7] = REFS("comment_strindices", PL_INT32, PL_COMMENT_TEXT, PL_PROFILE_COMMENTS),
    [8] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [9] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [10] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [11] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [12] = REFS("attribute_indices", PL_INT32, PL_HEADER_LABEL_ATTRIBUTE, PL_PROFILE_LABELS),
};
PL_MESSAGE(profile_8, "Profile", PL_PROFILES);

static const pl_field profile_9_fields[] = {
    [1] = MESSAGE("sample_type", sample_type_9, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("samples", sample_8, PL_PROFILE_SAMPLES),
    [3] = FIXED("time_unix_nano", PL_PROFILE_TIME),
    [4] = NUMBER("duration_nano", PL_UINT64, PL_PROFILE_DURATION),
    [5] = MESSAGE("period_type", period_type_9, PL_PROFILE_PERIOD_TYPE),
    [6] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [7] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [8] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [9] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [10] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [11] = REFS("attribute_indices", PL_INT32, PL_HEADER_LABEL_ATTRIBUTE, PL_PROFILE_LABELS),
};
PL_MESSAGE(profile_9, "Profile", PL_PROFILES);

static const pl_field profile_10_fields[] = {
    [1] = MESSAGE("sample_type", sample_type_9, PL_PROFILE_SAMPLE_TYPES),
    [2] = MESSAGES("samples", sample_10, PL_PROFILE_SAMPLES),
    [3] = FIXED("time_unix_nano", PL_PROFILE_TIME),
    [4] = NUMBER("duration_nano", PL_UINT64, PL_PROFILE_DURATION),
    [5] = MESSAGE("period_type", period_type_9, PL_PROFILE_PERIOD_TYPE),
    [6] = NUMBER("period", PL_INT64, PL_PROFILE_PERIOD),
    [7] = TEXT("profile_id", PL_ID, PL_PROFILE_ID),
    [8] = NUMBER("dropped_attributes_count", PL_UINT32, PL_PROFILE_DROPPED),
    [9] = TEXT("original_payload_format", PL_STRING, PL_PROFILE_PAYLOAD_FORMAT),
    [10] = TEXT("original_payload", PL_BYTES, PL_PROFILE_PAYLOAD),
    [11] = REFS("attribute_indices", PL_INT32, PL_HEADER_LABEL_ATTRIBUTE, PL_PROFILE_LABELS),
};
PL_MESSAGE(profile_10, "Profile", PL_PROFILES);

/* ---- Dictionaries ---- */

static const pl_field dictionary_7_fields[] = {
    [1] = TABLE("mapping_table", mapping_4),
    [2] = TABLE("location_table", location_4),
    [3] = TABLE("function_table", function_4),
    [4] = TABLE("link_table", link),
    [5] = STRINGS("string_table"),
    [6] = TABLE("attribute_table", attribute_3),
    [7] = TABLE("attribute_units", key_unit_4),
};
PL_MESSAGE(dictionary_7, "ProfilesDictionary", PL_DICTIONARIES);

static const pl_field dictionary_8_fields[] = {
    [1] = TABLE("mapping_table", mapping_8),
    [2] = TABLE("location_table", location_8),
    [3] = TABLE("function_table", function_4),
    [4] = TABLE("link_table", link),
    [5] = STRINGS("string_table"),
    [6] = TABLE("attribute_table", attribute_8),
    [7] = TABLE("stack_table", stack),
};
PL_MESSAGE(dictionary_8, "ProfilesDictionary", PL_DICTIONARIES);

static const pl_field dictionary_9_fields[] = {
    [1] = TABLE("mapping_table", mapping_8),
    [2] = TABLE("location_table", location_9),
    [3] = TABLE("function_table", function_4),
    [4] = TABLE("link_table", link),
    [5] = STRINGS("string_table"),
    [6] = TABLE("attribute_table", attribute_8),
    [7] = TABLE("stack_table", stack),
};
PL_MESSAGE(dictionary_9, "ProfilesDictionary", PL_DICTIONARIES);

static const pl_field dictionary_10_fields[] = {
    [1] = TABLE("mapping_table", mapping_8),
    [2] = TABLE("location_table", location_9),
    [3] = TABLE("function_table", function_4),
    [4] = TABLE("link_table", link),
    [5] = STRINGS("string_table"),
    [6] = TABLE("attribute_table", attribute_10),
    [7] = TABLE("stack_table", stack),
};
PL_MESSAGE(dictionary_10, "ProfilesDictionary", PL_DICTIONARIES);

/* ---- Envelopes ---- */

/* ScopeProfiles and ResourceProfiles, as resource_group_`release`. */
#define GROUPS(release, resource, scope, HOLDS, profile)                                         \
    static const pl_field scope_group_##release##_fields[] = {                                   \
        [1] = MESSAGE("scope", scope, PL_SCOPE_GROUP_SCOPE),                                     \
        [2] = HOLDS(profile),                                                                    \
        [3] = TEXT("schema_url", PL_STRING, PL_SCOPE_GROUP_SCHEMA_URL),                          \
    };                                                                                           \
    PL_MESSAGE(scope_group_##release, "ScopeProfiles", PL_SCOPE_GROUPS);                         \
    static const pl_field resource_group_##release##_fields[] = {                                \
        [1] = MESSAGE("resource", resource, PL_RESOURCE_GROUP_RESOURCE),                         \
        [2] = MESSAGES("scope_profiles", scope_group_##release, PL_RESOURCE_GROUP_SCOPE_GROUPS), \
        [3] = TEXT("schema_url", PL_STRING, PL_RESOURCE_GROUP_SCHEMA_URL),                       \
    };                                                                                           \
    PL_MESSAGE(resource_group_##release, "ResourceProfiles", PL_RESOURCE_GROUPS)

GROUPS(3, resource_3, scope_3, DATASETS, container_3);
GROUPS(4, resource_3, scope_3, DATASETS, profile_4);
GROUPS(5, resource_3, scope_3, DATASETS, profile_5);
GROUPS(6, resource_6, scope_3, PROFILES, profile_6);
GROUPS(8, resource_6, scope_3, PROFILES, profile_8);
GROUPS(9, resource_6, scope_3, PROFILES, profile_9);
GROUPS(10, resource_10, scope_10, PROFILES, profile_10);

static const pl_field root_3_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_3, PL_ROOT_RESOURCE_GROUPS),
};
PL_MESSAGE(root_3, "ProfilesData", PL_ROOTS);

static const pl_field root_4_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_4, PL_ROOT_RESOURCE_GROUPS),
};
PL_MESSAGE(root_4, "ProfilesData", PL_ROOTS);

static const pl_field root_5_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_5, PL_ROOT_RESOURCE_GROUPS),
};
PL_MESSAGE(root_5, "ProfilesData", PL_ROOTS);

static const pl_field root_6_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_6, PL_ROOT_RESOURCE_GROUPS),
    [2] = TABLE("mapping_table", mapping_4),
    [3] = TABLE("location_table", location_4),
    [4] = TABLE("function_table", function_4),
    [5] = TABLE("link_table", link),
    [6] = STRINGS("string_table"),
    [7] = TABLE("attribute_table", attribute_3),
    [8] = TABLE("attribute_units", key_unit_4),
};
PL_MESSAGE(root_6, "ProfilesData", PL_ROOTS);

static const pl_field root_7_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_6, PL_ROOT_RESOURCE_GROUPS),
    [2] = DICTIONARY(dictionary_7),
};
PL_MESSAGE(root_7, "ProfilesData", PL_ROOTS);

static const pl_field root_8_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_8, PL_ROOT_RESOURCE_GROUPS),
    [2] = DICTIONARY(dictionary_8),
};
PL_MESSAGE(root_8, "ProfilesData", PL_ROOTS);

static const pl_field root_9_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_9, PL_ROOT_RESOURCE_GROUPS),
    [2] = DICTIONARY(dictionary_9),
};
PL_MESSAGE(root_9, "ProfilesData", PL_ROOTS);

static const pl_field root_10_fields[] = {
    [1] = MESSAGES("resource_profiles", resource_group_10, PL_ROOT_RESOURCE_GROUPS),
    [2] = DICTIONARY(dictionary_10),
};
PL_MESSAGE(root_10, "ProfilesData", PL_ROOTS);

static const pl_convention by_position[PL_TABLE_COUNT] = {
    [PL_LINKS] = PL_BY_POSITION,     [PL_STACKS] = PL_INLINED,
    [PL_LOCATIONS] = PL_BY_POSITION, [PL_MAPPINGS] = PL_BY_POSITION,
    [PL_FUNCTIONS] = PL_BY_POSITION, [PL_ATTRIBUTES] = PL_BY_POSITION,
    [PL_STRINGS] = PL_BY_INDEX,
};

static const pl_convention by_index[PL_TABLE_COUNT] = {
    [PL_LINKS] = PL_BY_INDEX,    [PL_STACKS] = PL_BY_INDEX,    [PL_LOCATIONS] = PL_BY_INDEX,
    [PL_MAPPINGS] = PL_BY_INDEX, [PL_FUNCTIONS] = PL_BY_INDEX, [PL_ATTRIBUTES] = PL_BY_INDEX,
    [PL_STRINGS] = PL_BY_INDEX,
};

#define LATER_CUSTOMS (PL_EVENT_VALUES | PL_UNIQUE_KEYS | PL_PAIRED_PAYLOAD)

const pl_layout pl_otlp_layouts[PL_OTLP_LAYOUT_COUNT] = {
    {"1.3", &root_3, PL_FORMAT_OTLP, PL_NO_PRESENCE, by_position},
    {"1.4", &root_4, PL_FORMAT_OTLP, 0, by_position},
    {"1.5", &root_5, PL_FORMAT_OTLP, 0, by_position},
    {"1.6", &root_6, PL_FORMAT_OTLP, 0, by_position},
    {"1.7", &root_7, PL_FORMAT_OTLP, 0, by_position},
    {"1.8", &root_8, PL_FORMAT_OTLP, PL_EVENT_VALUES | PL_PLAIN_VALUES, by_index},
    {"1.9", &root_9, PL_FORMAT_OTLP, LATER_CUSTOMS, by_index},
    {"1.10", &root_10, PL_FORMAT_OTLP, LATER_CUSTOMS, by_index},
};
