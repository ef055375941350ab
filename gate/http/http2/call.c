/* HTTP/2 towards the upstream: when there is room for a stream, and whether the peer still lives.
 */
#include "gate/http/http2/session.h"

enum {
    MAX_CALLS = 256,           /* at once, whatever the peer allows: each step visits them all */
    IDLE_PROBE_PERIOD = 10000, /* of silence, on a connection with no stream */
};

const char SPEAKS_NO_HTTP_2[] = "it does not speak HTTP/2, which this request needs";
const char SPEAKS_ONLY_HTTP_2[] = "it speaks only HTTP/2";

typedef struct calling_session {
    session session;
    uint64_t probed_at; /* 0 unless an answer is awaited */
    uint64_t heard_before_probe;
    bool is_suspect;
    bool owes_room; /* the owner waits for on_room */
} calling_session;

static bool has_room(const calling_session *self)
{
    const session *base = &self->session;
    if (!base->is_greeted || base->is_draining || base->is_cut || base->is_finished ||
        self->is_suspect || !nghttp2_session_check_request_allowed(base->engine))
        return false;
    uint32_t allowed =
        nghttp2_session_get_remote_settings(base->engine, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS);
    return base->lane_count < PL_MIN(allowed, MAX_CALLS);
}

static stream *open_stream(connection *base)
{
    calling_session *self = (calling_session *)base;
    self->owes_room = !has_room(self);
    return self->owes_room ? NULL : &new_lane(&self->session)->stream;
}

static void tell_reply(lane *self, bool is_last)
{
    self->is_accepted = self->head.status / 100 == 2;
    drop_connection_fields(&self->head.fields);
    self->stream.events->on_head(self->stream.owner, &self->head, is_last);
}

/* A silent peer is asked for a sign of life. The question is an empty SETTINGS frame, since gRPC
 * servers hang up on those who ping often. With no answer the connection gets no more streams, but
 * those that it has keep their time: the peer may only be stalled. */
static uint64_t watch_peer(calling_session *self, uint64_t now)
{
    session *base = &self->session;
    const gate_limits *limits = base->setup.limits;
    bool is_busy = base->lane_count > 0;
    if (base->heard_at != self->heard_before_probe) {
        self->probed_at = 0;
        self->is_suspect = false;
    }
    if (!self->probed_at) {
        uint64_t due = base->heard_at + (is_busy ? limits->connect_timeout : IDLE_PROBE_PERIOD);
        if (now <= due)
            return due + 1;
        check_memory(nghttp2_submit_settings(base->engine, 0, NULL, 0));
        self->probed_at = now;
        self->heard_before_probe = base->heard_at;
    }
    uint64_t due = self->probed_at + limits->connect_timeout;
    if (now < due)
        return due;
    self->is_suspect = true;
    due += is_busy ? limits->upstream_timeout : 0;
    if (now >= due)
        cut_session(base, "it has gone silent");
    return due;
}

static uint64_t tend_upstream(session *base, uint64_t now)
{
    calling_session *self = (calling_session *)base;
    if (base->is_draining && base->lane_count == 0) {
        end_session(base, NGHTTP2_NO_ERROR, NULL);
        return NO_DEADLINE;
    }
    uint64_t deadline = base->is_greeted ? watch_peer(self, now) : NO_DEADLINE;
    uint64_t released_due = limit_released_lanes(base, base->setup.limits->upstream_timeout, now);
    if (self->owes_room && has_room(self)) {
        self->owes_room = false;
        base->setup.events->on_room(base->setup.owner);
    }
    return PL_MIN(deadline, released_due);
}

connection *call_http2(const connection_setup *setup)
{
    static const connection_methods methods = {
        .open_stream = open_stream,
        .drain = drain_session,
        .is_idle = is_session_idle,
        .abort = abort_session,
    };
    static const session_role role = {
        .methods = &methods,
        .setting = {NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
        .tell_head = tell_reply,
        .tend = tend_upstream,
    };
    calling_session *self = (calling_session *)new_session(setup, &role, sizeof *self);
    self->owes_room = true;
    set_write_timeout(setup->link,
                      setup->limits->connect_timeout + setup->limits->upstream_timeout);
    return &self->session.connection;
}
