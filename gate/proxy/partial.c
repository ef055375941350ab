#include "gate/proxy/partial.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "base/wire.h"
#include "cli/console.h"
#include "gate/proxy/replies.h"
#include "wrap/codec.h"

enum {
    GRPC_FRAME_HEAD = 5,
    READING_BUDGET = 16 << 20,
};

/* Of the upstream's own partial success, if its reply is one. */
typedef struct reading {
    pl_pool pool;
    pl_arena arena;
    pl_arena scratch;
    pl_codecs codecs;
    cJSON *tree;
    pl_str reply;
    uint64_t rejected;
    const char *message; /* printable, or NULL */
} reading;

static const cJSON *member_of(const cJSON *object, const char *camel_case, const char *snake_case)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, camel_case);
    return member ? member : cJSON_GetObjectItemCaseSensitive(object, snake_case);
}

static pl_str read_json(reading *theirs)
{
    const cJSON *partial = member_of(theirs->tree, "partialSuccess", "partial_success");
    const cJSON *count = member_of(partial, "rejectedProfiles", "rejected_profiles");
    if (cJSON_IsString(count))
        theirs->rejected = strtoull(count->valuestring, NULL, 10);
    else if (cJSON_IsNumber(count))
        theirs->rejected = (uint64_t)count->valueint;
    const char *message = cJSON_GetStringValue(member_of(partial, "errorMessage", "error_message"));
    return pl_str_of(message ? message : "");
}

static pl_str read_protobuf(reading *theirs, pl_str response)
{
    pl_str partial = {0};
    for (pl_wire_field field; pl_take_field(&response, &field);)
        if (field.number == 1 && field.type == PL_WIRE_BYTES)
            partial = pl_field_bytes(&field);
    pl_str message = {0};
    for (pl_wire_field field; pl_take_field(&partial, &field);) {
        if (field.number == 1 && field.type == PL_WIRE_VARINT)
            theirs->rejected = field.value;
        else if (field.number == 2 && field.type == PL_WIRE_BYTES)
            message = pl_field_bytes(&field);
    }
    return message;
}

/* It goes by the bytes, since Pyroscope answers JSON with protobuf. */
static void read_reply(void *context)
{
    reading *theirs = context;
    pl_str reply = theirs->reply;
    const pl_wrapper *wrapper = pl_wrapper_of(reply);
    if (wrapper)
        reply = pl_unwrap(wrapper, &theirs->codecs, reply, LONGEST_SUCCESS, &theirs->arena,
                          &theirs->scratch)
                    .content;
    if (pl_str_starts_with(reply, "{"))
        theirs->tree = cJSON_ParseWithLength((const char *)reply.data, reply.size);
    pl_str message = theirs->tree ? read_json(theirs) : read_protobuf(theirs, reply);
    if (message.size > 0)
        theirs->message = pl_excerpt(&theirs->arena, message);
}

static void send_otlp_reply(stream *client, protocol spoken, const decision *made, pl_str success)
{
    reading theirs = {
        .pool = {.budget = READING_BUDGET},
        .arena = {&theirs.pool},
        .scratch = {&theirs.pool},
        .reply = spoken == PROTOCOL_GRPC ? pl_str_skip(success, GRPC_FRAME_HEAD) : success,
    };
    pl_pool_try(&theirs.pool, read_reply, &theirs);

    char *message = format_text("proflint: %s", made->reason);
    if (theirs.message)
        extend_text(&message, "; the backend says: ", theirs.message);
    uint64_t rejected = made->refused_count + (theirs.rejected <= INT32_MAX ? theirs.rejected : 0);
    send_partial_success(client, spoken, rejected, message);

    free(message);
    cJSON_Delete(theirs.tree);
    pl_codecs_release(&theirs.codecs);
    pl_arena_clear(&theirs.arena);
    pl_arena_clear(&theirs.scratch);
    pl_pool_release(&theirs.pool);
}

void send_partial_reply(stream *client, const request_kind *kind, const decision *made,
                        pl_str success)
{
    if (kind->route == PROFLINT_ROUTE_OTLP) {
        send_otlp_reply(client, kind->protocol, made, success);
        return;
    }
    /* Pyroscope itself stores the good profiles of a Push and fails the call. */
    char *message = format_text("proflint: the other profiles were stored, but %s", made->reason);
    send_error(client, kind, PROBLEM_INVALID, message);
    free(message);
}
