/* Writes one HTTP/1.1 message to a buffer. */
#ifndef GATE_HTTP_HTTP1_WRITER_H
#define GATE_HTTP_HTTP1_WRITER_H

#include "gate/http/http1/reader.h"

/* All zeros but for the buffers is a message that has not begun. */
typedef struct http1_writer {
    struct evbuffer *output;
    /* Of a body with a length. It waits for the end, so that a message cut off is always short. */
    struct evbuffer *last_piece;
    framing framing;
    uint64_t remaining; /* of that length */
    bool has_begun;
    bool is_whole;
} http1_writer;

void write_request_head(http1_writer *writer, const http_head *head, bool is_last);

/* What a reply must suit. */
typedef struct reply_terms {
    bool answers_head;
    bool is_http_1_0;
    bool keeps_alive;
} reply_terms;

/* Returns whether the connection can be kept, as the head then says. */
bool write_reply_head(http1_writer *writer, const http_head *head, bool is_last, reply_terms terms);

/* Both return false, and write nothing, if the body disagrees with its declared length. */
bool write_body(http1_writer *writer, struct evbuffer *bytes);
bool write_end(http1_writer *writer, const http_fields *trailers);

#endif
