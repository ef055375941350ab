/* One request and its reply, on either side of the gate and in either version of HTTP.
 *
 * Each direction carries a head, a body in any number of pieces, and an end. Both may flow at once.
 * Events come only from the loop, never from inside a call, and any of them may release the stream.
 * A stream outlives its connection: after a fault it takes every call, and does nothing. */
#ifndef GATE_HTTP_STREAM_H
#define GATE_HTTP_STREAM_H

#include <event2/buffer.h>

#include "gate/bounds.h"
#include "gate/http/message.h"

typedef enum fault_kind {
    FAULT_BROKEN,      /* the connection was lost, or the peer broke the protocol */
    FAULT_RESET,       /* the peer gave up this stream, with `code` */
    FAULT_UNPROCESSED, /* the upstream has certainly not acted on the request */
} fault_kind;

typedef struct stream_fault {
    fault_kind kind;
    uint32_t code; /* HTTP/2's */
    const char *cause;
    bool is_left_over; /* unprocessed only because its connection took no more requests */
} stream_fault;

typedef struct stream_events {
    /* From the upstream only. With `is_last` the reply ends here, and there is no on_end. */
    void (*on_head)(void *owner, const http_head *head, bool is_last);
    /* What the owner does not move out of `bytes` is discarded. */
    void (*on_body)(void *owner, struct evbuffer *bytes);
    void (*on_end)(void *owner, const http_fields *trailers);
    /* Queued bytes have gone out. */
    void (*on_sent)(void *owner);
    /* The last event. It can follow the end of what was received. */
    void (*on_fault)(void *owner, const stream_fault *fault);
} stream_events;

typedef struct stream stream;

typedef struct stream_methods {
    /* With `is_last` there is no body and no end, whatever length the head declares. */
    void (*send_head)(stream *self, const http_head *head, bool is_last);
    /* Empties `bytes`, however much is queued. */
    void (*send_body)(stream *self, struct evbuffer *bytes);
    /* `trailers` may be NULL. HTTP/1.1 can send them only if no length was declared. */
    void (*send_end)(stream *self, const http_fields *trailers);
    /* The bytes of body that wait to go out. */
    size_t (*queued)(const stream *self);
    /* Once paused, it delivers at most STREAM_WINDOW more bytes. */
    void (*pause)(stream *self, bool is_paused);
    /* The owner's last call; no event follows. A complete reply to a client is still delivered,
     * even if the request is not complete, and so is a complete request that the upstream has
     * already accepted. Any other unfinished message is cut off, so that the peer cannot take it
     * for whole: in HTTP/2 with `reset_code`. */
    void (*release)(stream *self, uint32_t reset_code);
} stream_methods;

/* The first member of each version's own struct. */
struct stream {
    const stream_methods *methods;
    http_version version;
    const stream_events *events; /* the owner sets these two as soon as it has the stream */
    void *owner;
};

/* HTTP/2's error codes, as far as owners use them. */
enum {
    RESET_INTERNAL_ERROR = 2,
    RESET_CANCEL = 8,
};

#endif
