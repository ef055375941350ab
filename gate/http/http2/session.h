/* An HTTP/2 connection on nghttp2. session.c moves its bytes, frames.c notes what they say,
 * lane.c carries each stream, and serve.c and call.c add what only one side does.
 *
 * nghttp2's callbacks and the owners' calls only change the state and wake the session. Its next
 * step then tells the owners, from outside nghttp2, and it alone frees what is attached to it. */
#ifndef GATE_HTTP_HTTP2_SESSION_H
#define GATE_HTTP_HTTP2_SESSION_H

#include <nghttp2/nghttp2.h>
#include <sys/queue.h>

#include "gate/http/connection.h"

#define NO_DEADLINE UINT64_MAX

enum {
    OUTPUT_LIMIT = 64 << 10, /* no frame is added to a link that has this much to write */
};

typedef struct session session;

/* How far one direction of a stream has come. */
typedef enum message_stage {
    BEFORE_HEAD,
    IN_BODY,
    ENDED,
} message_stage;

/* A stream. Its owner may hold it after its session has let go. */
typedef struct lane {
    stream stream;
    session *session; /* NULL once detached, by when it is closed */
    TAILQ_ENTRY(lane) siblings;
    int32_t id; /* 0 before a request is submitted */

    message_stage received; /* from the peer */
    message_stage told;     /* to the owner */
    http_head head;
    struct evbuffer *incoming;
    http_fields trailers;
    size_t block_size;     /* of the head or the trailers that are coming in */
    size_t unacknowledged; /* bytes told, whose share of the window is not given back yet */
    bool is_head_last;
    bool is_accepted; /* the upstream's status is a success */
    bool is_oversized;
    bool is_paused;

    message_stage queued; /* by the owner */
    message_stage sent;   /* to the link */
    struct evbuffer *outgoing;
    http_fields outgoing_trailers;
    bool answers_head; /* the method, to which a reply has no body */
    bool has_sent_more;

    stream_fault fault; /* still to be told, if it has a cause */
    uint64_t since;     /* when it began, was released or ended, plus what sent bytes earn */
    bool is_reset;      /* by this side */
    bool is_closed;     /* nghttp2 knows it no more */
    bool is_released;
} lane;

typedef struct session_role {
    bool is_server;
    const connection_methods *methods;
    nghttp2_settings_entry setting; /* beside those of both sides */
    /* Hands on a head that has come in whole. */
    void (*tell_head)(lane *self, bool is_last);
    /* Does what is due, in each step. Returns when more will be, or NO_DEADLINE. */
    uint64_t (*tend)(session *self, uint64_t now);
} session_role;

/* The first member of each role's own struct. */
struct session {
    connection connection;
    const session_role *role;
    connection_setup setup;
    nghttp2_session *engine;
    TAILQ_HEAD(, lane) lanes;
    size_t lane_count;
    struct event *step;
    struct event *timer;
    uint64_t timer_due;

    uint64_t heard_at;
    uint64_t busy_at;      /* when it last had a stream */
    uint64_t linger_until; /* 0 until the last frame is written */
    size_t malformed;      /* messages that nghttp2 has refused, still to be told */
    const char *cause;     /* of an end that is not orderly */
    bool is_greeted;       /* by the peer's settings */
    bool has_sent_goaway;
    bool has_ping_returned;
    bool is_draining;
    bool is_input_paused;
    bool is_finished; /* no frame will be read or made any more */
    bool is_cut;      /* the link is of no more use */
};

/* session.c */

/* `size` is that of the role's struct, whose other members start as zeros. */
session *new_session(const connection_setup *setup, const session_role *role, size_t size);

/* Has the session take a step before the loop sleeps. */
void wake_session(session *self);

/* Sends GOAWAY and closes, whatever is in flight. `cause` is a constant, or NULL. */
void end_session(session *self, uint32_t code, const char *cause);

/* Closes without a word. */
void cut_session(session *self, const char *cause);

void drain_session(connection *base);
bool is_session_idle(const connection *base);
void abort_session(connection *base);

/* frames.c */

void set_frame_callbacks(nghttp2_session_callbacks *callbacks);

/* lane.c */

lane *new_lane(session *parent);

/* Gives the owner its events. Then a closed lane is detached, and freed if it is released. */
void tell_owner(lane *self);

void reset_lane(lane *self, uint32_t code);

/* Notes that the stream is no more. Unless it was complete, the owner will get a fault. */
void close_lane(lane *self, uint32_t code, const char *cause);

/* Resets each released lane whose peer is too slow to take the rest, or has had it all and still
 * sends. Returns when the next is due. */
uint64_t limit_released_lanes(session *parent, uint64_t timeout, uint64_t now);

/* sending.c */

void send_lane_head(stream *base, const http_head *head, bool is_last);
void send_lane_body(stream *base, struct evbuffer *bytes);
void send_lane_end(stream *base, const http_fields *trailers);
void send_continue(lane *self);

/* Drops what waits to go out. */
void discard_outgoing(lane *self);

int write_data_frame(nghttp2_session *engine, nghttp2_frame *frame, const uint8_t *frame_head,
                     size_t size, nghttp2_data_source *source, void *context);

/* nghttp2 fails such calls only for want of memory, or on a stream that needs them no more. */
void check_memory(int result);

#endif
