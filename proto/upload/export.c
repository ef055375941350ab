/* OTLP's Export. Its message is the payload itself, and so is one item. */
#include "proto/foreign.h"
#include "proto/json/json.h"
#include "proto/json/walk.h"
#include "proto/otlp/otlp.h"
#include "proto/upload/request.h"
#include "wrap/lines.h"

static const pl_member resource_groups = {1, "resource_profiles", "resourceProfiles",
                                          .is_repeated = true};
static const pl_member dictionary = {2, "dictionary", .shape = PL_SHAPE_MESSAGE};
static const pl_member strings = {5, "string_table", "stringTable", PL_SHAPE_TEXT, true};
static const pl_member resource = {1, "resource", .shape = PL_SHAPE_MESSAGE};
static const pl_member attributes = {1, "attributes", .is_repeated = true};
static const pl_member key = {1, "key", .shape = PL_SHAPE_TEXT};
static const pl_member key_index = {3, "key_strindex", "keyStrindex", .shape = PL_SHAPE_NUMBER};
static const pl_member value = {2, "value", .shape = PL_SHAPE_MESSAGE};
static const pl_member text = {1, "string_value", "stringValue", .shape = PL_SHAPE_TEXT};
static const pl_member text_index = {8, "string_value_strindex", "stringValueStrindex",
                                     .shape = PL_SHAPE_NUMBER};

/* The payload has not been checked yet, so its faults are passed over: its rules report them. */
typedef struct search {
    pl_syntax syntax;
    pl_str root;
    pl_strs table; /* of strings, once one is needed */
    bool has_table;
} search;

static pl_str text_of(search *s, pl_str message, const pl_member *inline_text,
                      const pl_member *index)
{
    uint64_t number = pl_number_of(&s->syntax, message, index);
    if (number == 0)
        return pl_value_of(&s->syntax, message, inline_text);
    if (!s->has_table) {
        pl_value_cursor cursor =
            pl_find_values(&s->syntax, pl_value_of(&s->syntax, s->root, &dictionary), &strings);
        for (pl_str string; pl_next_value(&cursor, &string);) {
            string = s->syntax.is_json ? pl_json_string(string, s->syntax.arena) : string;
            PL_PUSH(s->syntax.arena, s->table) = string;
        }
        s->has_table = true;
    }
    return number < s->table.count ? s->table.items[number] : (pl_str){0};
}

static pl_str find_service(search *s)
{
    pl_value_cursor groups = pl_find_values(&s->syntax, s->root, &resource_groups);
    pl_str group;
    if (!pl_next_value(&groups, &group))
        return (pl_str){0};
    pl_value_cursor pairs =
        pl_find_values(&s->syntax, pl_value_of(&s->syntax, group, &resource), &attributes);
    for (pl_str pair; pl_next_value(&pairs, &pair);)
        if (pl_str_is(text_of(s, pair, &key, &key_index), PL_KEY_SERVICE))
            return text_of(s, pl_value_of(&s->syntax, pair, &value), &text, &text_index);
    return (pl_str){0};
}

const char *pl_service_of_export(const pl_request *request, pl_str message)
{
    pl_str rest = pl_skip_space(message);
    search s = {{request->is_json, request->scratch, NULL},
                .root = request->is_json ? pl_json_take_value(&rest) : message};
    const char *service = pl_printable_service(find_service(&s), request->arena);
    pl_arena_clear(request->scratch);
    return service;
}

bool pl_is_empty_export(pl_str message)
{
    message = pl_trim(message);
    return pl_str_starts_with(message, "{") && pl_str_is(pl_trim(pl_json_inside(message)), "}");
}

/* A protobuf that opens with a resource of 123 bytes starts as JSON does. */
static void check_type(pl_request *request)
{
    static const char *const exact[] = {"application/json", "application/x-protobuf",
                                        "application/protobuf", NULL};
    pl_str message = request->message;
    bool is_text = pl_looks_like_text(message);
    bool is_other = request->is_json ? !is_text && pl_is_otlp(message)
                                     : is_text && pl_starts_like_json(message) &&
                                           !pl_json_fault(message, request->arena);
    pl_request_fault fault =
        request->routing.is_grpc ? PL_REQUEST_MALFORMED : PL_REQUEST_WRONG_TYPE;
    if (is_other) {
        request->faults[fault] = request->is_json
                                     ? "the request is declared as JSON, and is protobuf"
                                     : "the request is declared as protobuf, and is JSON";
        request->is_json = !request->is_json;
    } else if (!request->routing.is_grpc && !pl_str_is_one_of(request->head.content_type, exact)) {
        request->faults[PL_REQUEST_ODD_TYPE] = "the content type has a parameter, or capitals";
    }
}

void pl_read_export(pl_request *request)
{
    pl_str message = request->message;
    if (message.size > 0)
        check_type(request);
    pl_str rest = pl_skip_space(message);
    search s = {{request->is_json, request->scratch, NULL},
                .root = request->is_json ? pl_json_take_value(&rest) : message};
    if (request->is_json && pl_str_starts_with(pl_skip_space(rest), "{"))
        request->faults[PL_REQUEST_MALFORMED] = "the request is several JSON texts";
    if (request->faults[PL_REQUEST_MALFORMED])
        return;

    pl_item *item = pl_add_item(request);
    item->upload.profile = message;
    item->is_opaque = message.size == 0 || (request->is_json && pl_is_empty_export(message));
    item->service = pl_printable_service(find_service(&s), request->arena);
    pl_arena_clear(request->scratch);
}
