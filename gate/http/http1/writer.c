#include "gate/http/http1/writer.h"

#include <inttypes.h>

#include "cli/console.h"

static void put(http1_writer *writer, const char *text)
{
    if (evbuffer_add(writer->output, text, strlen(text)) != 0)
        run_out_of_memory();
}

static void put_field(http1_writer *writer, const char *name, const char *value)
{
    put(writer, name);
    put(writer, ": ");
    put(writer, value);
    put(writer, "\r\n");
}

static void put_fields(http1_writer *writer, const http_fields *fields, const char *left_out)
{
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(fields->items[i].name, left_out) != 0)
            put_field(writer, fields->items[i].name, fields->items[i].value);
}

/* HTTP/2 may split them, but HTTP/1.1 allows one such field. */
static void put_cookies(http1_writer *writer, const http_fields *fields)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->count; i++) {
        if (strcmp(fields->items[i].name, "cookie") == 0) {
            put(writer, count++ == 0 ? "cookie: " : "; ");
            put(writer, fields->items[i].value);
        }
    }
    if (count > 0)
        put(writer, "\r\n");
}

static void end_head(http1_writer *writer, framing chosen, int64_t length, bool is_last)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, length);
    if (length != UNKNOWN_LENGTH)
        put_field(writer, "content-length", number);
    else if (chosen == FRAMING_CHUNKS)
        put_field(writer, "transfer-encoding", "chunked");
    put(writer, "\r\n");
    writer->framing = chosen;
    writer->remaining = chosen == FRAMING_LENGTH ? (uint64_t)length : 0;
    writer->has_begun = true;
    writer->is_whole = is_last;
}

void write_request_head(http1_writer *writer, const http_head *head, bool is_last)
{
    put(writer, head->method);
    put(writer, " ");
    put(writer, head->target);
    put(writer, " HTTP/1.1\r\n");
    put_field(writer, "host", head->authority ? head->authority : "");
    put_fields(writer, &head->fields, "cookie");
    put_cookies(writer, &head->fields);
    if (find_field(&head->fields, "te"))
        put_field(writer, "connection", "te");

    static const char *const methods_with_body[] = {"POST", "PUT", "PATCH", NULL};
    bool has_length = head->length != UNKNOWN_LENGTH;
    if (!is_last)
        end_head(writer, has_length ? FRAMING_LENGTH : FRAMING_CHUNKS, head->length, false);
    else if (has_length || pl_str_is_one_of(pl_str_of(head->method), methods_with_body))
        end_head(writer, FRAMING_NONE, 0, true);
    else
        end_head(writer, FRAMING_NONE, UNKNOWN_LENGTH, true);
}

static const char *phrase_of(unsigned status)
{
    static const struct {
        unsigned status;
        const char *phrase;
    } phrases[] = {
        {200, "OK"},
        {201, "Created"},
        {202, "Accepted"},
        {204, "No Content"},
        {206, "Partial Content"},
        {301, "Moved Permanently"},
        {302, "Found"},
        {303, "See Other"},
        {304, "Not Modified"},
        {307, "Temporary Redirect"},
        {308, "Permanent Redirect"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {408, "Request Timeout"},
        {409, "Conflict"},
        {413, "Content Too Large"},
        {415, "Unsupported Media Type"},
        {417, "Expectation Failed"},
        {422, "Unprocessable Content"},
        {429, "Too Many Requests"},
        {431, "Request Header Fields Too Large"},
        {500, "Internal Server Error"},
        {501, "Not Implemented"},
        {502, "Bad Gateway"},
        {503, "Service Unavailable"},
        {504, "Gateway Timeout"},
        {505, "HTTP Version Not Supported"},
    };
    for (size_t i = 0; i < PL_COUNT_OF(phrases); i++)
        if (phrases[i].status == status)
            return phrases[i].phrase;
    return "";
}

bool write_reply_head(http1_writer *writer, const http_head *head, bool is_last, reply_terms terms)
{
    int64_t length = head->status == 204 ? UNKNOWN_LENGTH : head->length;
    framing chosen = FRAMING_NONE;
    if (!terms.answers_head && !is_bodiless_status(head->status)) {
        length = is_last ? 0 : length;
        chosen = length != UNKNOWN_LENGTH ? FRAMING_LENGTH
                 : terms.is_http_1_0      ? FRAMING_CLOSE
                                          : FRAMING_CHUNKS;
    }

    bool keeps_alive = terms.keeps_alive && chosen != FRAMING_CLOSE;
    evbuffer_add_printf(writer->output, "HTTP/1.1 %u %s\r\n", head->status,
                        phrase_of(head->status));
    put_fields(writer, &head->fields, "te");
    if (!keeps_alive || terms.is_http_1_0)
        put_field(writer, "connection", keeps_alive ? "keep-alive" : "close");
    end_head(writer, chosen, length, is_last);
    return keeps_alive;
}

static bool write_counted(http1_writer *writer, struct evbuffer *bytes, size_t size)
{
    if (size > writer->remaining)
        return false;
    writer->remaining -= size;
    evbuffer_add_buffer(writer->remaining > 0 ? writer->output : writer->last_piece, bytes);
    return true;
}

bool write_body(http1_writer *writer, struct evbuffer *bytes)
{
    size_t size = evbuffer_get_length(bytes);
    if (size == 0 || writer->framing == FRAMING_NONE)
        return true;
    if (writer->framing == FRAMING_LENGTH)
        return write_counted(writer, bytes, size);
    if (writer->framing == FRAMING_CHUNKS)
        evbuffer_add_printf(writer->output, "%zx\r\n", size);
    evbuffer_add_buffer(writer->output, bytes);
    if (writer->framing == FRAMING_CHUNKS)
        put(writer, "\r\n");
    return true;
}

bool write_end(http1_writer *writer, const http_fields *trailers)
{
    if (writer->remaining > 0)
        return false;
    evbuffer_add_buffer(writer->output, writer->last_piece);
    if (writer->framing == FRAMING_CHUNKS) {
        put(writer, "0\r\n");
        if (trailers)
            put_fields(writer, trailers, "te");
        put(writer, "\r\n");
    }
    writer->is_whole = true;
    return true;
}
