/* Saved HTTP messages. A parser for the network would refuse most of them: `curl -i` writes
 * "HTTP/2 200", keeps the headers of redirects without their bodies, and decodes a body while its
 * headers still say chunked or gzip. So the headers are only hints, and the bytes decide. */
#include <inttypes.h>

#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    STATUS_DIGITS = 3,
    LONGEST_STATUS_LINE = 64,
    LONGEST_LOOK = 1024,
    LONGEST_NUMBER = 18,
};

static bool starts_request(pl_str text)
{
    static const char *const methods[] = {"POST ", "PUT ", "PATCH ", "GET ", "CONNECT "};
    pl_str line;
    for (size_t i = 0; i < PL_COUNT_OF(methods); i++)
        if (pl_str_starts_with(text, methods[i]))
            return pl_take_line(&text, &line) && pl_str_contains(line, " HTTP/");
    return false;
}

static bool starts_reply(pl_str text)
{
    return pl_str_starts_with(text, "HTTP/") && text.size > 5 && pl_is_digit(text.data[5]);
}

static bool starts_message(pl_str text)
{
    text = pl_skip_space(text);
    return starts_reply(text) || starts_request(text);
}

/* UINT64_MAX if `text` starts with no number. */
static uint64_t number_at(pl_str text)
{
    uint64_t number = 0;
    size_t digits = 0;
    for (; digits < PL_MIN(text.size, LONGEST_NUMBER) && pl_is_digit(text.data[digits]); digits++)
        number = 10 * number + (uint64_t)(text.data[digits] - '0');
    return digits > 0 ? number : UINT64_MAX;
}

/* A request's target and headers are never quoted, since they may hold credentials. */
static const char *describe(pl_str message, pl_arena *arena)
{
    if (!starts_reply(message))
        return "the body of the HTTP request";
    while (message.size > 0 && message.data[0] > ' ')
        message = pl_str_skip(message, 1);
    uint64_t status = number_at(pl_str_head(pl_skip_space(message), STATUS_DIGITS));
    return status == UINT64_MAX
               ? "the body of the HTTP reply"
               : pl_format(arena, "the body of the HTTP %" PRIu64 " reply", status);
}

/* Where the next reply starts in a body of no known length, or the size of that. A status line
 * could be a string of the profile, so headers must follow it. */
static size_t find_reply(pl_str bytes)
{
    for (pl_str rest = bytes; rest.size > 0; rest = pl_str_skip(rest, 1)) {
        pl_str head = pl_str_head(rest, LONGEST_LOOK);
        pl_str line;
        if (rest.data[0] == 'H' && starts_reply(rest) && pl_take_line(&head, &line) &&
            line.size < LONGEST_STATUS_LINE && head.data[-2] == '\r' &&
            pl_take_line(&head, &line) && pl_str_contains(line, ": ") && head.data[-2] == '\r')
            return bytes.size - rest.size;
    }
    return bytes.size;
}

/* Takes the body off `rest`. Its length counts if it leads to another message, or to the end. */
static void take_body(pl_parcel *body, pl_str *rest, uint64_t length, pl_arena *arena)
{
    pl_str after = pl_str_skip(*rest, (size_t)PL_MIN(length, rest->size));
    bool is_told =
        length <= rest->size && (pl_skip_space(after).size == 0 || starts_message(after));
    size_t size = is_told ? (size_t)length : starts_message(*rest) ? 0 : find_reply(*rest);
    if (length != UINT64_MAX && length > size && (size > 0 || rest->size == 0) &&
        body->encoding.size == 0)
        body->cut = pl_format(arena, "%s has only %zu of its %" PRIu64 " bytes", body->origin, size,
                              length);
    body->bytes = pl_str_head(*rest, size);
    *rest = pl_str_skip(*rest, size);
}

static pl_parcel take_message(pl_str *rest, pl_arena *arena)
{
    *rest = pl_skip_space(*rest);
    pl_parcel body = {.origin = describe(*rest, arena), .is_sent = true};
    pl_str headers;
    if (!pl_take_headers(rest, &headers)) {
        body.cut = "the HTTP message ends within its headers";
        *rest = (pl_str){0};
        return body;
    }

    body.head = pl_saved_head(headers);
    body.encoding = pl_header_value(headers, "content-encoding");
    if (pl_starts_in_any_case(body.encoding, "identity"))
        body.encoding = (pl_str){0};
    body.is_chunked = pl_header_value(headers, "transfer-encoding").size > 0;
    size_t chunked_size = body.is_chunked ? pl_chunked_size(*rest) : 0;
    uint64_t length = !body.is_chunked   ? number_at(pl_header_value(headers, "content-length"))
                      : chunked_size > 0 ? chunked_size
                                         : UINT64_MAX;
    take_body(&body, rest, length, arena);
    return body;
}

static pl_parcels open_messages(const pl_parcel *outer, pl_arena *arena)
{
    pl_parcels bodies = {0};
    for (pl_str rest = outer->bytes; starts_message(rest);) {
        pl_parcel body = take_message(&rest, arena);
        /* Of the messages that have no body, only a last one is worth naming. */
        if (body.bytes.size > 0 || body.cut || (bodies.count == 0 && !starts_message(rest)))
            PL_PUSH(arena, bodies) = body;
    }
    return bodies;
}

const pl_envelope pl_http = {"http", false, open_messages};
