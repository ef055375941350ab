#include "proto/pprof/pprof.h"

#include "proto/decoder.h"

static const pl_field sample_type_fields[] = {
    [1] = {"type", PL_FIELD_REF, .column = PL_SAMPLE_TYPE_NAME},
    [2] = {"unit", PL_FIELD_REF, .column = PL_SAMPLE_TYPE_UNIT},
};
PL_MESSAGE(sample_type, "ValueType", PL_SAMPLE_TYPES);

static const pl_field period_type_fields[] = {
    [1] = {"type", PL_FIELD_REF, .column = PL_PERIOD_TYPE_NAME},
    [2] = {"unit", PL_FIELD_REF, .column = PL_PERIOD_TYPE_UNIT},
};
PL_MESSAGE(period_type, "ValueType", PL_PERIOD_TYPES);

static const pl_field label_fields[] = {
    [1] = {"key", PL_FIELD_REF, .column = PL_ATTRIBUTE_KEY},
    [2] = {"str", PL_FIELD_REF, .column = PL_ATTRIBUTE_TEXT},
    [3] = {"num", PL_FIELD_NUMBER, .column = PL_ATTRIBUTE_NUMBER},
    [4] = {"num_unit", PL_FIELD_REF, .column = PL_ATTRIBUTE_UNIT},
};
PL_FREQUENT_MESSAGE(label, "Label", PL_LABELS, PL_LABEL_ATTRIBUTE);

static const pl_field sample_fields[] = {
    [1] = {"location_id", PL_FIELD_REFS, .column = PL_FRAME_LOCATION, .list = PL_STACK_FRAMES},
    [2] = {"value", PL_FIELD_NUMBERS, .column = PL_VALUE, .list = PL_SAMPLE_VALUES},
    [3] = {"label", PL_FIELD_MESSAGES, .message = &label, .list = PL_SAMPLE_LABELS},
};
PL_FREQUENT_MESSAGE(sample, "Sample", PL_SAMPLES, PL_SAMPLE_STACK);

static const pl_field mapping_fields[] = {
    [1] = {"id", PL_FIELD_NUMBER, .column = PL_MAPPING_ID},
    [2] = {"memory_start", PL_FIELD_NUMBER, .column = PL_MAPPING_START},
    [3] = {"memory_limit", PL_FIELD_NUMBER, .column = PL_MAPPING_LIMIT},
    [4] = {"file_offset", PL_FIELD_NUMBER, .column = PL_MAPPING_OFFSET},
    [5] = {"filename", PL_FIELD_REF, .column = PL_MAPPING_FILENAME},
    [6] = {"build_id", PL_FIELD_REF, .column = PL_MAPPING_BUILD_ID},
    [7] = {"has_functions", PL_FIELD_FLAG, .column = PL_MAPPING_HAS_FUNCTIONS},
    [8] = {"has_filenames", PL_FIELD_FLAG, .column = PL_MAPPING_HAS_FILENAMES},
    [9] = {"has_line_numbers", PL_FIELD_FLAG, .column = PL_MAPPING_HAS_LINE_NUMBERS},
    [10] = {"has_inline_frames", PL_FIELD_FLAG, .column = PL_MAPPING_HAS_INLINE_FRAMES},
};
PL_MESSAGE(mapping, "Mapping", PL_MAPPINGS);

static const pl_field line_fields[] = {
    [1] = {"function_id", PL_FIELD_REF, .column = PL_LINE_FUNCTION},
    [2] = {"line", PL_FIELD_NUMBER, .column = PL_LINE_NUMBER},
    [3] = {"column", PL_FIELD_NUMBER, .column = PL_LINE_COLUMN},
};
PL_FREQUENT_MESSAGE(line, "Line", PL_LINES);

static const pl_field location_fields[] = {
    [1] = {"id", PL_FIELD_NUMBER, .column = PL_LOCATION_ID},
    [2] = {"mapping_id", PL_FIELD_REF, .column = PL_LOCATION_MAPPING},
    [3] = {"address", PL_FIELD_NUMBER, .column = PL_LOCATION_ADDRESS},
    [4] = {"line", PL_FIELD_MESSAGES, .message = &line, .list = PL_LOCATION_LINES},
    [5] = {"is_folded", PL_FIELD_FLAG, .column = PL_LOCATION_IS_FOLDED},
};
PL_FREQUENT_MESSAGE(location, "Location", PL_LOCATIONS);

static const pl_field function_fields[] = {
    [1] = {"id", PL_FIELD_NUMBER, .column = PL_FUNCTION_ID},
    [2] = {"name", PL_FIELD_REF, .column = PL_FUNCTION_NAME},
    [3] = {"system_name", PL_FIELD_REF, .column = PL_FUNCTION_SYSTEM_NAME},
    [4] = {"filename", PL_FIELD_REF, .column = PL_FUNCTION_FILENAME},
    [5] = {"start_line", PL_FIELD_NUMBER, .column = PL_FUNCTION_START_LINE},
};
PL_FREQUENT_MESSAGE(function, "Function", PL_FUNCTIONS);

static const pl_field profile_fields[] = {
    [1] = {"sample_type", PL_FIELD_MESSAGES, .message = &sample_type,
           .list = PL_PROFILE_SAMPLE_TYPES},
    [2] = {"sample", PL_FIELD_MESSAGES, .message = &sample, .list = PL_PROFILE_SAMPLES},
    [3] = {"mapping", PL_FIELD_MESSAGES, .message = &mapping},
    [4] = {"location", PL_FIELD_MESSAGES, .message = &location},
    [5] = {"function", PL_FIELD_MESSAGES, .message = &function},
    [6] = {"string_table", PL_FIELD_TEXTS, .column = PL_STRING_TEXT},
    [7] = {"drop_frames", PL_FIELD_REF, .column = PL_PROFILE_DROP_FRAMES},
    [8] = {"keep_frames", PL_FIELD_REF, .column = PL_PROFILE_KEEP_FRAMES},
    [9] = {"time_nanos", PL_FIELD_NUMBER, .column = PL_PROFILE_TIME, .is_once = true},
    [10] = {"duration_nanos", PL_FIELD_NUMBER, .column = PL_PROFILE_DURATION},
    [11] = {"period_type", PL_FIELD_MESSAGE, .message = &period_type,
            .list = PL_PROFILE_PERIOD_TYPE},
    [12] = {"period", PL_FIELD_NUMBER, .column = PL_PROFILE_PERIOD},
    [13] = {"comment", PL_FIELD_REFS, .column = PL_COMMENT_TEXT, .list = PL_PROFILE_COMMENTS},
    [14] = {"default_sample_type", PL_FIELD_REF, .column = PL_PROFILE_DEFAULT_TYPE},
    [15] = {"doc_url", PL_FIELD_REF, .column = PL_PROFILE_DOC_URL},
};
PL_MESSAGE(profile, "Profile", PL_PROFILES);

static const pl_convention conventions[PL_TABLE_COUNT] = {
    [PL_ATTRIBUTES] = PL_INLINED, [PL_STACKS] = PL_INLINED,  [PL_LOCATIONS] = PL_BY_ID,
    [PL_MAPPINGS] = PL_BY_ID,     [PL_FUNCTIONS] = PL_BY_ID, [PL_STRINGS] = PL_BY_INDEX,
};

const pl_layout pl_pprof_layout = {NULL, &profile, PL_FORMAT_PPROF, PL_READ_BY_PPROF, conventions};
