#include "proto/json/scalar.h"

#include "base/base64.h"
#include "proto/json/number.h"
#include "proto/json/text.h"

enum {
    /* The base64 of 8 and of 16 bytes, without padding. */
    BARE_SPAN_ID = 11,
    BARE_TRACE_ID = 22,
};

typedef struct type_info {
    const char *description;
    uint64_t greatest; /* of an integer */
    bool is_signed;
    const char *names[3]; /* of an enum's values, from 0 */
} type_info;

static const type_info types[] = {
    [PL_INT64] = {"a signed 64-bit integer", INT64_MAX, .is_signed = true},
    [PL_UINT64] = {"an unsigned 64-bit integer", .greatest = UINT64_MAX},
    [PL_INT32] = {"a signed 32-bit integer", INT32_MAX, .is_signed = true},
    [PL_UINT32] = {"an unsigned 32-bit integer", .greatest = UINT32_MAX},
    [PL_BOOL] = {.description = "true or false"},
    [PL_DOUBLE] = {.description = "a number that fits a double"},
    [PL_TEMPORALITY] = {"the number of an AggregationTemporality",
                        INT32_MAX,
                        true,
                        {"AGGREGATION_TEMPORALITY_UNSPECIFIED", "AGGREGATION_TEMPORALITY_DELTA",
                         "AGGREGATION_TEMPORALITY_CUMULATIVE"}},
    [PL_BUILD_ID_KIND] = {"the number of a BuildIdKind",
                          INT32_MAX,
                          true,
                          {"BUILD_ID_LINKER", "BUILD_ID_BINARY_HASH"}},
    [PL_STRING] = {.description = "a string"},
    [PL_BYTES] = {.description = "bytes in base64"},
    [PL_ID] = {.description = "bytes in hex"},
};

const char *pl_json_describe(pl_scalar type)
{
    return types[type].description;
}

static pl_json_reading proper_if(bool condition)
{
    return condition ? PL_JSON_PROPER : PL_JSON_UNFIT;
}

static pl_json_reading read_integer(const type_info *type, pl_str text, uint64_t *number)
{
    pl_json_integer integer;
    if (PL_LIKELY(pl_json_read_integer(text, &integer))) {
        *number = integer.is_negative ? 0 - integer.magnitude : integer.magnitude;
        if (integer.is_negative)
            return proper_if(type->is_signed && integer.magnitude - 1 <= type->greatest);
        return proper_if(integer.magnitude <= type->greatest);
    }
    for (size_t i = 0; i < PL_COUNT_OF(type->names) && type->names[i]; i++) {
        if (pl_str_is(text, type->names[i])) {
            *number = i;
            return PL_JSON_ENUM_NAME;
        }
    }
    return PL_JSON_UNFIT;
}

static pl_json_reading read_double(pl_str text, uint64_t *bits)
{
    double value;
    if (!pl_json_read_double(text, &value))
        return PL_JSON_UNFIT;
    memcpy(bits, &value, sizeof value);
    return PL_JSON_PROPER;
}

/* Hex digits are base64 digits too, and the base64 of small ids is mostly A. So digits alone are
 * hex, except at the lengths of an id in base64, where its last digit has bits to spare that are 0.
 */
static pl_json_reading read_id(pl_str text, pl_buffer *out)
{
    bool is_bare_base64 =
        text.size == BARE_SPAN_ID || (text.size == BARE_TRACE_ID && pl_str_ends_with(text, "A"));
    if (!is_bare_base64 && pl_decode_hex(out, text))
        return PL_JSON_PROPER;
    if (!is_bare_base64 && pl_str_is_hex(text))
        return PL_JSON_UNFIT;
    return pl_decode_base64(out, text) ? PL_JSON_BASE64_ID : PL_JSON_UNFIT;
}

static pl_json_reading read_bytes(pl_scalar type, pl_str text, pl_buffer *scratch, pl_str *bytes)
{
    if (type == PL_STRING) {
        *bytes = text;
        return PL_JSON_PROPER;
    }
    scratch->size = 0;
    pl_json_reading reading =
        type == PL_ID ? read_id(text, scratch) : proper_if(pl_decode_base64(scratch, text));
    *bytes = pl_buffer_bytes(scratch);
    return reading;
}

pl_json_reading pl_json_read_scalar(pl_scalar type, const pl_json_token *token, pl_buffer *scratch,
                                    pl_json_scalar *value)
{
    *value = (pl_json_scalar){0};
    if (type == PL_BOOL) {
        value->number = token->kind == PL_JSON_TRUE;
        return proper_if(token->kind == PL_JSON_TRUE || token->kind == PL_JSON_FALSE);
    }
    if (token->kind != PL_JSON_STRING && (token->kind != PL_JSON_NUMBER || type >= PL_STRING))
        return PL_JSON_UNFIT;
    if (type >= PL_STRING)
        return read_bytes(type, token->content, scratch, &value->bytes);
    if (type == PL_DOUBLE)
        return read_double(token->content, &value->number);
    return read_integer(&types[type], token->content, &value->number);
}

/* A 32-bit field is the low half of its varint, as for any protobuf reader. */
static void append_integer(pl_buffer *out, const type_info *type, uint64_t number)
{
    bool is_wide = type->greatest > UINT32_MAX;
    uint64_t mask = is_wide ? UINT64_MAX : UINT32_MAX;
    bool is_negative = (number & mask) > type->greatest;
    if (is_wide)
        pl_append_text(out, "\"");
    pl_json_append_integer(
        out, (pl_json_integer){(is_negative ? 0 - number : number) & mask, is_negative});
    if (is_wide)
        pl_append_text(out, "\"");
}

void pl_json_append_scalar(pl_buffer *out, pl_scalar type, pl_json_scalar value)
{
    if (type == PL_STRING) {
        pl_json_quote(out, value.bytes);
    } else if (type == PL_BYTES || type == PL_ID) {
        pl_append_text(out, "\"");
        (type == PL_ID ? pl_append_hex : pl_append_base64)(out, value.bytes);
        pl_append_text(out, "\"");
    } else if (type == PL_BOOL) {
        pl_append_text(out, value.number ? "true" : "false");
    } else if (type == PL_DOUBLE) {
        double number;
        memcpy(&number, &value.number, sizeof number);
        pl_json_append_double(out, number);
    } else {
        append_integer(out, &types[type], value.number);
    }
}
