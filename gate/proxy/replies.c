#include "gate/proxy/replies.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/wire.h"
#include "cli/console.h"

enum {
    GRPC_OK = 0,
    GRPC_INVALID_ARGUMENT = 3,
    GRPC_DEADLINE_EXCEEDED = 4,
    GRPC_RESOURCE_EXHAUSTED = 8,
    GRPC_UNIMPLEMENTED = 12,
    GRPC_UNAVAILABLE = 14,
    /* Clients limit trailers to 8 KiB, and escaping can triple a message. */
    LONGEST_GRPC_MESSAGE = 2048,
};

typedef struct error_codes {
    unsigned status;
    unsigned ingest_status;
    unsigned connect_status;
    unsigned grpc;
    const char *name;
} error_codes;

/* Alloy retries resource_exhausted, so outside OTLP an upload that is too large is invalid.
 * OTLP forbids a retry after 408. */
static const error_codes codes[] = {
    [PROBLEM_INVALID] = {400, 422, 400, GRPC_INVALID_ARGUMENT, "invalid_argument"},
    [PROBLEM_BAD_NAME] = {400, 400, 400, GRPC_INVALID_ARGUMENT, "invalid_argument"},
    [PROBLEM_BAD_TYPE] = {415, 415, 415, GRPC_INVALID_ARGUMENT, "invalid_argument"},
    [PROBLEM_NOT_FOUND] = {404, 404, 404, GRPC_UNIMPLEMENTED, "unimplemented"},
    [PROBLEM_TOO_LARGE] = {413, 413, 400, GRPC_INVALID_ARGUMENT, "invalid_argument"},
    [PROBLEM_UNAVAILABLE] = {503, 503, 503, GRPC_UNAVAILABLE, "unavailable"},
    [PROBLEM_SLOW_UPSTREAM] = {504, 504, 503, GRPC_UNAVAILABLE, "unavailable"},
    [PROBLEM_SLOW_CLIENT] = {504, 408, 504, GRPC_DEADLINE_EXCEEDED, "deadline_exceeded"},
};

static void put_field_head(struct evbuffer *out, unsigned number, pl_wire_type type, uint64_t value)
{
    uint8_t head[2 * PL_LONGEST_VARINT];
    uint8_t *end = pl_write_varint(pl_write_varint(head, number << 3 | type), value);
    evbuffer_add(out, head, (size_t)(end - head));
}

/* Status and ExportProfilesPartialSuccess are both a number and a text. */
static void put_number_and_text(struct evbuffer *out, uint64_t number, const char *text)
{
    put_field_head(out, 1, PL_WIRE_VARINT, number);
    put_field_head(out, 2, PL_WIRE_BYTES, strlen(text));
    evbuffer_add(out, text, strlen(text));
}

static void put_json_string(struct evbuffer *out, const char *text)
{
    cJSON *string = require(cJSON_CreateStringReference(text));
    char *quoted = require(cJSON_PrintUnformatted(string));
    evbuffer_add(out, quoted, strlen(quoted));
    cJSON_free(quoted);
    cJSON_Delete(string);
}

static void add_grpc_status(http_fields *fields, unsigned code, const char *message)
{
    char text[3 * LONGEST_GRPC_MESSAGE + 1];
    snprintf(text, sizeof text, "%u", code);
    set_field(fields, "grpc-status", text);
    if (!message)
        return;

    const uint8_t *bytes = (const uint8_t *)message;
    size_t size = strnlen(message, LONGEST_GRPC_MESSAGE);
    while (size > 0 && ((bytes[size] & 0xc0) == 0x80 || bytes[size - 1] == ' '))
        size--;
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        bool is_plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '%';
        length += (size_t)sprintf(text + length, is_plain ? "%c" : "%%%02X", bytes[i]);
    }
    text[length] = '\0';
    set_field(fields, "grpc-message", text);
}

/* Frees the body. A reply with trailers declares no length. */
static void send_whole(stream *client, unsigned status, const char *type, struct evbuffer *body,
                       const http_fields *trailers)
{
    http_head head = {
        .status = status,
        .length = trailers ? UNKNOWN_LENGTH : (int64_t)evbuffer_get_length(body),
    };
    set_field(&head.fields, "content-type", type);
    client->methods->send_head(client, &head, false);
    client->methods->send_body(client, body);
    client->methods->send_end(client, trailers);
    free_head(&head);
    evbuffer_free(body);
}

static void send_grpc_error(stream *client, protocol spoken, unsigned code, const char *message)
{
    http_head head = {.status = 200, .length = UNKNOWN_LENGTH};
    set_field(&head.fields, "content-type",
              spoken == PROTOCOL_GRPC ? "application/grpc" : "application/grpc-web+proto");
    add_grpc_status(&head.fields, code, message);
    client->methods->send_head(client, &head, true);
    free_head(&head);
}

void send_error(stream *client, const request_kind *kind, problem what, const char *message)
{
    error_codes code = codes[what];
    if (what == PROBLEM_TOO_LARGE && kind->route == PROFLINT_ROUTE_OTLP)
        code.grpc = GRPC_RESOURCE_EXHAUSTED;
    if (kind->protocol == PROTOCOL_GRPC || kind->protocol == PROTOCOL_GRPC_WEB) {
        send_grpc_error(client, kind->protocol, code.grpc, message);
        return;
    }

    struct evbuffer *body = require(evbuffer_new());
    if (kind->protocol == PROTOCOL_PLAIN) {
        evbuffer_add_printf(body, "%s\n", message);
        unsigned status = what == PROBLEM_SLOW_CLIENT ? 408 : code.status;
        send_whole(client, status, "text/plain; charset=utf-8", body, NULL);
    } else if (kind->protocol == PROTOCOL_STATUS_PROTO) {
        put_number_and_text(body, code.grpc, message);
        send_whole(client, code.status, "application/x-protobuf", body, NULL);
    } else {
        if (kind->protocol == PROTOCOL_STATUS_JSON)
            evbuffer_add_printf(body, "{\"code\":%u,\"message\":", code.grpc);
        else
            evbuffer_add_printf(body, "{\"code\":\"%s\",\"message\":", code.name);
        put_json_string(body, message);
        evbuffer_add_printf(body, "}");
        unsigned status = kind->protocol == PROTOCOL_INGEST    ? code.ingest_status
                          : kind->protocol == PROTOCOL_CONNECT ? code.connect_status
                                                               : code.status;
        send_whole(client, status, "application/json", body, NULL);
    }
}

static void send_grpc_message(stream *client, struct evbuffer *message)
{
    size_t size = evbuffer_get_length(message);
    uint8_t frame[] = {0, (uint8_t)(size >> 24), (uint8_t)(size >> 16), (uint8_t)(size >> 8),
                       (uint8_t)size};
    evbuffer_prepend(message, frame, sizeof frame);
    http_fields trailers = {0};
    add_grpc_status(&trailers, GRPC_OK, NULL);
    send_whole(client, 200, "application/grpc", message, &trailers);
    free_fields(&trailers);
}

/* Its trailers are a frame of the body, and in the text form all is in base64. */
static void send_grpc_web_success(stream *client, const char *request_type, struct evbuffer *body)
{
    static const char frames[] = "\0\0\0\0\0\x80\0\0\0\x10grpc-status: 0\r\n";
    static const char text_type[] = "application/grpc-web-text";
    bool is_text = strncasecmp(request_type, text_type, sizeof text_type - 1) == 0;
    if (is_text)
        evbuffer_add_printf(body, "AAAAAACAAAAAEGdycGMtc3RhdHVzOiAwDQo=");
    else
        evbuffer_add(body, frames, sizeof frames - 1);
    send_whole(client, 200, is_text ? text_type : "application/grpc-web+proto", body, NULL);
}

void send_success(stream *client, protocol spoken, const char *request_type)
{
    static const char json[] = "application/json";
    struct evbuffer *body = require(evbuffer_new());
    if (spoken == PROTOCOL_GRPC) {
        send_grpc_message(client, body);
    } else if (spoken == PROTOCOL_GRPC_WEB) {
        send_grpc_web_success(client, request_type, body);
    } else if (spoken == PROTOCOL_INGEST) {
        send_whole(client, 200, NULL, body, NULL);
    } else if (spoken == PROTOCOL_STATUS_JSON ||
               strncasecmp(request_type, json, sizeof json - 1) == 0) {
        evbuffer_add_printf(body, "{}");
        send_whole(client, 200, json, body, NULL);
    } else {
        send_whole(client, 200,
                   spoken == PROTOCOL_CONNECT ? "application/proto" : "application/x-protobuf",
                   body, NULL);
    }
}

void send_health(stream *client, protocol spoken)
{
    enum {
        SERVING = 1
    };
    struct evbuffer *body = require(evbuffer_new());
    if (spoken == PROTOCOL_GRPC) {
        put_field_head(body, 1, PL_WIRE_VARINT, SERVING);
        send_grpc_message(client, body);
    } else {
        evbuffer_add_printf(body, "ready\n");
        send_whole(client, 200, "text/plain; charset=utf-8", body, NULL);
    }
}

void send_partial_success(stream *client, protocol spoken, uint64_t rejected, const char *message)
{
    struct evbuffer *body = require(evbuffer_new());
    if (spoken == PROTOCOL_STATUS_JSON) {
        evbuffer_add_printf(
            body, "{\"partialSuccess\":{\"rejectedProfiles\":\"%" PRIu64 "\",\"errorMessage\":",
            rejected);
        put_json_string(body, message);
        evbuffer_add_printf(body, "}}");
        send_whole(client, 200, "application/json", body, NULL);
        return;
    }

    struct evbuffer *partial = require(evbuffer_new());
    put_number_and_text(partial, rejected, message);
    put_field_head(body, 1, PL_WIRE_BYTES, evbuffer_get_length(partial));
    evbuffer_add_buffer(body, partial);
    evbuffer_free(partial);
    if (spoken == PROTOCOL_GRPC)
        send_grpc_message(client, body);
    else
        send_whole(client, 200, "application/x-protobuf", body, NULL);
}

void end_with_error(stream *client, problem what, const char *message)
{
    http_fields trailers = {0};
    add_grpc_status(&trailers, codes[what].grpc, message);
    client->methods->send_end(client, &trailers);
    free_fields(&trailers);
}
