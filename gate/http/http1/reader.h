/* Reads one HTTP/1.1 message after another from a buffer. llhttp does the parsing; what it lets
 * through although two peers could read it in two ways is refused here. */
#ifndef GATE_HTTP_HTTP1_READER_H
#define GATE_HTTP_HTTP1_READER_H

#include <event2/buffer.h>
#include <llhttp.h>

#include "gate/http/message.h"

typedef enum read_result {
    READ_MORE,    /* the input is used up, or `body` has enough for now */
    READ_HEAD,    /* `head` is whole; with FRAMING_NONE so is the message */
    READ_END,     /* `trailers` is whole, and `body` has the last bytes */
    READ_REFUSED, /* see `refusal`; nothing more can be read */
} read_result;

typedef enum framing {
    FRAMING_NONE,
    FRAMING_LENGTH,
    FRAMING_CHUNKS,
    FRAMING_CLOSE,
} framing;

typedef struct refusal {
    unsigned status;
    const char *cause; /* a constant */
} refusal;

typedef struct http1_reader {
    /* For the caller to take. The head is as it was sent, with all its fields, and may be 1xx. */
    http_head head;
    struct evbuffer *body;
    http_fields trailers;

    bool answers_head; /* set by the caller: the request was HEAD */
    bool has_begun;
    bool is_http_1_0; /* these three hold from READ_HEAD on */
    bool keeps_alive;
    framing framing;
    refusal refusal;

    llhttp_t parser;
    struct evbuffer *text; /* the target, or the field, that is being read */
    size_t name_size;
    bool has_head;
    const char *unchecked; /* the first byte, in what is being parsed, not yet accounted for */
    size_t overhead;       /* bytes since the last head or byte of body */
    char last_byte;        /* of those */
} http1_reader;

/* `type` is HTTP_REQUEST or HTTP_RESPONSE. The reader must not move afterwards. */
void start_reader(http1_reader *reader, llhttp_type_t type);

/* Drains what it reads, and never reads past the end of a head or a message. */
read_result read_message(http1_reader *reader, struct evbuffer *input);

/* Forgets the message, to read the next. */
void restart_reader(http1_reader *reader);

void free_reader(http1_reader *reader);

static inline bool is_bodiless_status(unsigned status)
{
    return status < 200 || status == 204 || status == 304;
}

#endif
