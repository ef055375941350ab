#include "gate/http/http1/reader.h"

#include <stdlib.h>
#include <strings.h>

#include "cli/console.h"
#include "gate/bounds.h"

enum {
    BODY_STEP = 64 << 10,
    TARGET_STEP = 1024,
};

static int refuse(http1_reader *reader, unsigned status, const char *cause)
{
    if (!reader->refusal.cause)
        reader->refusal = (refusal){status, cause};
    return -1;
}

/* Holds what is not body to the size limit, and to lines that end in CRLF and are not folded. */
static int check_lines(http1_reader *reader, const char *end)
{
    for (const char *at = reader->unchecked; at < end; at++) {
        if ((*at == '\n') != (reader->last_byte == '\r'))
            return refuse(reader, 400, "a line does not end in CRLF");
        if (reader->last_byte == '\n' && (*at == ' ' || *at == '\t'))
            return refuse(reader, 400, "a field is folded over lines");
        if (++reader->overhead > MAX_HEAD_SIZE)
            return refuse(reader, 431, "the header fields are too large");
        reader->last_byte = *at;
    }
    return 0;
}

static int append(struct evbuffer *to, const char *bytes, size_t size)
{
    if (evbuffer_add(to, bytes, size) != 0)
        run_out_of_memory();
    return 0;
}

static pl_str text_of(const http1_reader *reader)
{
    return (pl_str){evbuffer_pullup(reader->text, -1), evbuffer_get_length(reader->text)};
}

static int on_begin(llhttp_t *parser)
{
    http1_reader *reader = parser->data;
    reader->has_begun = true;
    return 0;
}

static int on_text(llhttp_t *parser, const char *bytes, size_t size)
{
    http1_reader *reader = parser->data;
    return append(reader->text, bytes, size);
}

static int on_target(llhttp_t *parser)
{
    http1_reader *reader = parser->data;
    append(reader->text, "", 1);
    pl_str text = text_of(reader);
    reader->head.target = copy_text((const char *)text.data);
    return evbuffer_drain(reader->text, text.size);
}

static int on_name(llhttp_t *parser)
{
    http1_reader *reader = parser->data;
    reader->name_size = evbuffer_get_length(reader->text);
    return reader->name_size > 0 ? 0 : refuse(reader, 400, "a field has no name");
}

static int on_field(llhttp_t *parser)
{
    http1_reader *reader = parser->data;
    http_fields *fields = reader->has_head ? &reader->trailers : &reader->head.fields;
    pl_str text = text_of(reader);
    pl_str name = pl_str_head(text, reader->name_size);
    pl_str value = pl_str_skip(text, reader->name_size);
    while (value.size > 0 && strchr(" \t", value.data[value.size - 1]))
        value.size--;
    if (memchr(name.data, ' ', name.size))
        return refuse(reader, 400, "a field's name has a space");
    if (fields->count == MAX_FIELDS)
        return refuse(reader, 431, "there are too many header fields");
    add_field(fields, name, value);
    return evbuffer_drain(reader->text, text.size);
}

static int on_head(llhttp_t *parser)
{
    parser->upgrade = 0; /* none is ever granted, so what follows is still HTTP */
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *bytes, size_t size)
{
    http1_reader *reader = parser->data;
    if (check_lines(reader, bytes) != 0)
        return -1;
    reader->unchecked = bytes + size;
    reader->overhead = 0;
    reader->last_byte = '\0';
    return append(reader->body, bytes, size);
}

static int on_end(llhttp_t *parser)
{
    (void)parser;
    return HPE_PAUSED;
}

static const llhttp_settings_t callbacks = {
    .on_message_begin = on_begin,
    .on_url = on_text,
    .on_url_complete = on_target,
    .on_header_field = on_text,
    .on_header_field_complete = on_name,
    .on_header_value = on_text,
    .on_header_value_complete = on_field,
    .on_headers_complete = on_head,
    .on_body = on_body,
    .on_message_complete = on_end,
};

/* The fields and llhttp's own reading of them must agree. */
static int check_framing(http1_reader *reader)
{
    const http_fields *fields = &reader->head.fields;
    const llhttp_t *parser = &reader->parser;
    size_t lengths = count_fields(fields, "content-length");
    size_t codings = count_fields(fields, "transfer-encoding");
    if (lengths + codings > 1)
        return refuse(reader, 400, "the body is framed in more than one way");
    if (lengths != ((parser->flags & F_CONTENT_LENGTH) != 0) || parser->content_length > INT64_MAX)
        return refuse(reader, 400, "the length is not valid");
    if (codings > 0 && reader->is_http_1_0)
        return refuse(reader, 400, "HTTP/1.0 has no transfer codings");
    if (codings != ((parser->flags & F_CHUNKED) != 0))
        return refuse(reader, 400, "the last transfer coding is not chunked");
    if (codings > 0 && strcasecmp(find_field(fields, "transfer-encoding"), "chunked") != 0)
        return refuse(reader, 501, "no transfer coding but chunked is supported");
    return 0;
}

static framing framing_of(const http1_reader *reader)
{
    bool is_reply = reader->parser.type == HTTP_RESPONSE;
    if (is_reply && (reader->answers_head || is_bodiless_status(reader->head.status)))
        return FRAMING_NONE;
    if (reader->parser.flags & F_CHUNKED)
        return FRAMING_CHUNKS;
    if (reader->head.length > 0)
        return FRAMING_LENGTH;
    return is_reply && reader->head.length == UNKNOWN_LENGTH ? FRAMING_CLOSE : FRAMING_NONE;
}

static read_result finish_head(http1_reader *reader)
{
    const llhttp_t *parser = &reader->parser;
    http_head *head = &reader->head;
    reader->is_http_1_0 = parser->http_minor == 0;
    if (parser->http_major != 1)
        refuse(reader, 505, "the version of HTTP is neither 1.0 nor 1.1");
    if (reader->refusal.cause || check_framing(reader) != 0)
        return READ_REFUSED;

    if (parser->type == HTTP_REQUEST)
        head->method = copy_text(llhttp_method_name(parser->method));
    head->status = parser->status_code;
    head->length =
        parser->flags & F_CONTENT_LENGTH ? (int64_t)parser->content_length : UNKNOWN_LENGTH;
    reader->framing = framing_of(reader);
    reader->keeps_alive =
        reader->framing != FRAMING_CLOSE && !has_token(&head->fields, "connection", "close") &&
        (!reader->is_http_1_0 || has_token(&head->fields, "connection", "keep-alive"));
    reader->has_head = true;
    reader->overhead = 0;
    return READ_HEAD;
}

/* `used` gets the number of bytes that belong to this step. */
static read_result parse(http1_reader *reader, const char *bytes, size_t size, size_t *used)
{
    llhttp_t *parser = &reader->parser;
    reader->unchecked = bytes;
    llhttp_errno_t error = llhttp_execute(parser, bytes, size);
    *used = error == HPE_PAUSED ? (size_t)(llhttp_get_error_pos(parser) - bytes) : size;
    if (error == HPE_OK || error == HPE_PAUSED)
        check_lines(reader, bytes + *used);
    else
        refuse(reader, 400, llhttp_get_error_reason(parser));
    if (reader->refusal.cause)
        return READ_REFUSED;
    if (error == HPE_OK)
        return READ_MORE;
    llhttp_resume(parser);
    return reader->has_head ? READ_END : finish_head(reader);
}

/* Backends take raw UTF-8 in a target, and curl sends it, but llhttp refuses it. Such bytes are
 * given to it percent-encoded, which means the same. */
static read_result parse_target(http1_reader *reader, const char *bytes, size_t size, size_t *used)
{
    size_t plain = 0;
    while (plain < PL_MIN(size, TARGET_STEP) && (unsigned char)bytes[plain] < 0x80)
        plain++;
    if (plain > 0)
        return parse(reader, bytes, plain, used);
    char escape[4];
    snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*bytes);
    read_result result = parse(reader, escape, strlen(escape), used);
    *used = 1;
    return result;
}

read_result read_message(http1_reader *reader, struct evbuffer *input)
{
    read_result result = READ_MORE;
    while (result == READ_MORE && evbuffer_get_length(input) > 0 &&
           evbuffer_get_length(reader->body) < BODY_STEP) {
        size_t size = PL_MIN(PL_MAX(evbuffer_get_contiguous_space(input), 1), BODY_STEP);
        const char *bytes = (const char *)evbuffer_pullup(input, (ev_ssize_t)size);
        bool awaits_target = reader->parser.type == HTTP_REQUEST && !reader->head.target;
        size_t used = 0;
        result = awaits_target && !reader->has_head ? parse_target(reader, bytes, size, &used)
                                                    : parse(reader, bytes, size, &used);
        evbuffer_drain(input, used);
    }
    return result;
}

void start_reader(http1_reader *reader, llhttp_type_t type)
{
    *reader = (http1_reader){.body = require(evbuffer_new()), .text = require(evbuffer_new())};
    llhttp_init(&reader->parser, type, &callbacks);
    reader->parser.data = reader;
}

void restart_reader(http1_reader *reader)
{
    free_head(&reader->head);
    free_fields(&reader->trailers);
    *reader = (http1_reader){.body = reader->body, .text = reader->text, .parser = reader->parser};
    llhttp_reset(&reader->parser);
}

void free_reader(http1_reader *reader)
{
    free_head(&reader->head);
    free_fields(&reader->trailers);
    evbuffer_free(reader->body);
    evbuffer_free(reader->text);
}
