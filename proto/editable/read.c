/* Recognising editable JSON, and reading what is around its profiles. */
#include "base/base64.h"
#include "base/utf8.h"
#include "proto/editable/editable.h"
#include "proto/editable/message.h"
#include "proto/json/json.h"
#include "proto/json/parse.h"
#include "proto/json/text.h"
#include "proto/json/walk.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"
#include "wrap/mangling.h"

/* A file that has just one record has that one's first keys among its own. */
enum {
    SCHEMA,
    PACK_FROM,
    PROFILE,
    WRAPPING,
    LENGTH_PREFIX
};
enum {
    FORMAT = WRAPPING + 1,
    VERSION,
    RECORDS,
    ORIGINAL
};

static const char *const record_keys[] = {"schema",   "pack_from",     "profile",
                                          "wrapping", "length_prefix", NULL};
static const char *const file_keys[] = {"schema",  "pack_from", "profile",  "wrapping", "format",
                                        "version", "records",   "original", NULL};

static pl_str in_utf8(pl_str text, pl_arena *arena)
{
    pl_str decoded = pl_decode_utf16(text, arena);
    return decoded.data ? decoded : text;
}

static bool starts_like_utf16(pl_str head)
{
    return head.size >= 2 && (head.data[0] >= 0xfe || !head.data[0] != !head.data[1]);
}

bool pl_is_editable(pl_str head, pl_arena *scratch)
{
    enum {
        DECODED_SIZE = 4096,
    };
    if (starts_like_utf16(head))
        head = in_utf8(pl_str_head(head, DECODED_SIZE), scratch);
    if (!pl_starts_like_json(head))
        return false;
    pl_str rest = pl_str_skip(head, pl_json_start(head) + 1);
    for (pl_str key; (key = pl_json_take_value(&rest)).size > 0;) {
        /* OTLP/JSON is not searched to its end. */
        if (pl_str_starts_with(key, "\"resource") || pl_str_is(key, "\"dictionary\""))
            return false;
        if (pl_str_is(pl_json_take_value(&rest), "\"" PL_EDITABLE_MARKER "\""))
            return true;
    }
    return false;
}

static pl_wrapping read_wrapping(pl_cursor *cursor, pl_str value)
{
    pl_wrapping wrapping = {0};
    pl_str rest = value.size > 0 ? pl_want_array(cursor, value, "wrapping") : value;
    for (pl_str item; pl_next_item(cursor, &rest, &item);) {
        pl_str name = pl_want_string(cursor, item, "wrapping");
        const pl_wrapper *wrapper = pl_wrapper_named(pl_excerpt(cursor->arena, name));
        if (!wrapper || !wrapper->wrap)
            pl_fail_to_be(cursor, item, "wrapping", "gzip, zstd, lz4 or zlib");
        else if (wrapping.count == PL_MOST_LAYERS)
            pl_fail_at(cursor, item, "there are more than %d layers", PL_MOST_LAYERS);
        else
            PL_PUSH(cursor->arena, wrapping) = wrapper;
    }
    return wrapping;
}

static const pl_layout *read_schema(pl_cursor *cursor, pl_str value)
{
    static const char otlp[] = "otlp-";
    pl_str name = value.size > 0 ? pl_want_string(cursor, value, "schema") : pl_str_of("pprof");
    const pl_layout *layout = pl_str_is(name, "pprof") ? &pl_pprof_layout : NULL;
    if (pl_str_starts_with(name, otlp))
        layout = pl_otlp_layout_named(pl_excerpt(cursor->arena, pl_str_skip(name, strlen(otlp))));
    if (!layout)
        pl_fail_to_be(cursor, value, "schema", "pprof, or otlp-1.3 to otlp-1.10");
    return layout;
}

static pl_editable_record read_profile(pl_cursor *cursor, pl_str object, const pl_str *values)
{
    pl_editable_record record = {.layout = read_schema(cursor, values[SCHEMA])};
    pl_packing packing = values[PACK_FROM].size > 0
                             ? pl_want_at_most(cursor, values[PACK_FROM], "pack_from", UINT32_MAX)
                             : 1;
    if (values[PROFILE].size == 0)
        pl_fail_at(cursor, object, "this object lacks \"profile\"");
    pl_buffer payload = {.arena = cursor->arena};
    if (record.layout && !cursor->problem)
        pl_read_editable_message(cursor, &payload, record.layout->root, values[PROFILE], packing);
    record.payload = pl_buffer_bytes(&payload);
    return record;
}

static void read_records(pl_cursor *cursor, pl_editable *editable, const pl_str *of_file)
{
    for (size_t key = SCHEMA; key <= PROFILE; key++)
        if (of_file[key].size > 0)
            pl_fail_at(cursor, of_file[key], "beside \"records\", \"%s\" belongs in each of them",
                       file_keys[key]);
    pl_str rest = pl_want_array(cursor, of_file[RECORDS], "records");
    for (pl_str object; pl_next_item(cursor, &rest, &object);) {
        pl_str values[PL_COUNT_OF(record_keys)];
        pl_want_members(cursor, object, "a record", record_keys, values);
        pl_editable_record record = read_profile(cursor, object, values);
        record.wrapping = read_wrapping(cursor, values[WRAPPING]);
        record.has_length = values[LENGTH_PREFIX].size > 0 &&
                            pl_want_flag(cursor, values[LENGTH_PREFIX], "length_prefix");
        PL_PUSH(cursor->arena, editable->records) = record;
    }
}

static void read_original(pl_cursor *cursor, pl_editable *editable, pl_str object)
{
    static const char *const keys[] = {"checksum", "base64", NULL};
    pl_str values[PL_COUNT_OF(keys)];
    pl_want_members(cursor, object, "original", keys, values);
    if (values[0].size == 0 || values[1].size == 0)
        pl_fail_at(cursor, object, "\"original\" needs \"checksum\" and \"base64\"");
    if (cursor->problem ||
        pl_want_integer(cursor, values[0], keys[0]) != pl_editable_checksum(editable))
        return;
    pl_buffer bytes = {.arena = cursor->arena};
    pl_str rest = pl_want_array(cursor, values[1], keys[1]);
    for (pl_str line; pl_next_item(cursor, &rest, &line);)
        if (!pl_decode_base64(&bytes, pl_want_string(cursor, line, keys[1])))
            pl_fail_to_be(cursor, line, keys[1], "bytes in base64");
    editable->original = pl_buffer_bytes(&bytes);
}

static bool go_on(void *context, const pl_json_token *token)
{
    (void)context;
    (void)token;
    return true;
}

static void check_syntax(pl_cursor *cursor)
{
    pl_str text = cursor->text;
    size_t valid = pl_utf8_valid_prefix(text);
    pl_json_result result = pl_json_parse(pl_json_new_parser(cursor->arena), text, go_on, NULL);
    pl_str at = pl_str_skip(text, result.offset);
    if (result.status == PL_JSON_MALFORMED)
        pl_fail_at(cursor, at, "expected %s", result.expected);
    else if (result.status == PL_JSON_TOO_DEEP)
        pl_fail_at(cursor, at, "the text nests too deeply");
    else if (result.status != PL_JSON_SOUND)
        pl_fail_at(cursor, at, "the text ends before its object does");
    else if (valid < text.size)
        pl_fail_at(cursor, pl_str_skip(text, valid), "the text is not UTF-8; save it as that");
}

/* It comes before all else, since another version may have other keys. */
static void check_version(pl_cursor *cursor, pl_str object)
{
    pl_str rest = pl_want_object(cursor, object, "the file");
    for (pl_str key, value;
         pl_next_item(cursor, &rest, &key) && pl_next_item(cursor, &rest, &value);) {
        if (!pl_str_is(key, "\"version\""))
            continue;
        if (pl_want_integer(cursor, value, "version") != PL_EDITABLE_VERSION)
            pl_fail_at(cursor, value, "the file has version %s, and this proflint reads only %d",
                       pl_excerpt(cursor->arena, value), PL_EDITABLE_VERSION);
        return;
    }
}

const char *pl_read_editable(pl_editable *editable, pl_str text, pl_arena *arena)
{
    pl_cursor cursor = {starts_like_utf16(text) ? in_utf8(text, arena) : text, arena, NULL};
    *editable = (pl_editable){0};
    check_syntax(&cursor);
    if (cursor.problem)
        return cursor.problem;

    pl_str object = pl_str_skip(cursor.text, pl_json_start(cursor.text));
    pl_str values[PL_COUNT_OF(file_keys)];
    check_version(&cursor, object);
    pl_want_members(&cursor, object, "the file", file_keys, values);
    if (values[VERSION].size == 0)
        pl_fail_at(&cursor, object, "the file lacks \"version\": %d", PL_EDITABLE_VERSION);
    editable->wrapping = read_wrapping(&cursor, values[WRAPPING]);
    if (values[RECORDS].size > 0)
        read_records(&cursor, editable, values);
    else
        PL_PUSH(arena, editable->records) = read_profile(&cursor, object, values);
    if (values[ORIGINAL].size > 0)
        read_original(&cursor, editable, values[ORIGINAL]);
    return cursor.problem;
}
