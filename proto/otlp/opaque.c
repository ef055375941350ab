#include "proto/otlp/opaque.h"

#include "model/any_value.h"

/* clang-format off */
#define OPAQUE(name, array) {name, PL_NO_TABLE, .field_count = PL_COUNT_OF(array), .fields = (array)}
#define SCALAR_VALUES                                                             \
    [PL_ANY_STRING] = {"string_value", PL_FIELD_TEXT, .scalar = PL_STRING},       \
    [PL_ANY_BOOL] = {"bool_value", PL_FIELD_FLAG, .scalar = PL_BOOL},             \
    [PL_ANY_INT] = {"int_value", PL_FIELD_NUMBER, .scalar = PL_INT64},            \
    [PL_ANY_DOUBLE] = {"double_value", PL_FIELD_FIXED, .scalar = PL_DOUBLE},      \
    [PL_ANY_BYTES] = {"bytes_value", PL_FIELD_TEXT, .scalar = PL_BYTES}
/* clang-format on */

static const pl_field array_fields[] = {
    [PL_ANY_ITEM] = {"values", PL_FIELD_TEXTS, .message = &pl_any_value},
};
static const pl_message array = OPAQUE("ArrayValue", array_fields);

static const pl_field pair_fields[] = {
    [PL_PAIR_FIELD_KEY] = {"key", PL_FIELD_TEXT, .scalar = PL_STRING},
    [PL_PAIR_FIELD_VALUE] = {"value", PL_FIELD_VALUE, .message = &pl_any_value},
};
static const pl_message pair = OPAQUE("KeyValue", pair_fields);

static const pl_field pairs_fields[] = {
    [PL_ANY_ITEM] = {"values", PL_FIELD_TEXTS, .message = &pair},
};
static const pl_message pairs = OPAQUE("KeyValueList", pairs_fields);

static const pl_field any_value_fields[] = {
    SCALAR_VALUES,
    [PL_ANY_ARRAY] = {"array_value", PL_FIELD_VALUE, .message = &array},
    [PL_ANY_PAIRS] = {"kvlist_value", PL_FIELD_VALUE, .message = &pairs},
};
const pl_message pl_any_value = OPAQUE("AnyValue", any_value_fields);

static const pl_field array_10_fields[] = {
    [PL_ANY_ITEM] = {"values", PL_FIELD_TEXTS, .message = &pl_any_value_10},
};
static const pl_message array_10 = OPAQUE("ArrayValue", array_10_fields);

static const pl_field pair_10_fields[] = {
    [PL_PAIR_FIELD_KEY] = {"key", PL_FIELD_TEXT, .scalar = PL_STRING},
    [PL_PAIR_FIELD_VALUE] = {"value", PL_FIELD_VALUE, .message = &pl_any_value_10},
    [PL_PAIR_FIELD_KEY_INDEX] = {"key_strindex", PL_FIELD_NUMBER, .scalar = PL_INT32},
};
static const pl_message pair_10 = OPAQUE("KeyValue", pair_10_fields);

static const pl_field pairs_10_fields[] = {
    [PL_ANY_ITEM] = {"values", PL_FIELD_TEXTS, .message = &pair_10},
};
static const pl_message pairs_10 = OPAQUE("KeyValueList", pairs_10_fields);

static const pl_field any_value_10_fields[] = {
    SCALAR_VALUES,
    [PL_ANY_ARRAY] = {"array_value", PL_FIELD_VALUE, .message = &array_10},
    [PL_ANY_PAIRS] = {"kvlist_value", PL_FIELD_VALUE, .message = &pairs_10},
    [PL_ANY_STRING_INDEX] = {"string_value_strindex", PL_FIELD_NUMBER, .scalar = PL_INT32},
};
const pl_message pl_any_value_10 = OPAQUE("AnyValue", any_value_10_fields);

static const pl_field entity_ref_fields[] = {
    [1] = {"schema_url", PL_FIELD_TEXT, .scalar = PL_STRING},
    [2] = {"type", PL_FIELD_TEXT, .scalar = PL_STRING},
    [3] = {"id_keys", PL_FIELD_TEXTS, .scalar = PL_STRING},
    [4] = {"description_keys", PL_FIELD_TEXTS, .scalar = PL_STRING},
};
const pl_message pl_entity_ref = OPAQUE("EntityRef", entity_ref_fields);
