/* An HTTP/2 stream as its owner sees it: its events, its window and its end. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/http2/session.h"

enum {
    /* Milliseconds from an early reply to the reset that declines the rest of the request. curl
     * throws the reply away if it reads both at once. */
    DECLINE_DELAY = 250,
};

static void free_lane(lane *self)
{
    free_head(&self->head);
    free_fields(&self->trailers);
    free_fields(&self->outgoing_trailers);
    evbuffer_free(self->incoming);
    evbuffer_free(self->outgoing);
    free(self);
}

void reset_lane(lane *self, uint32_t code)
{
    if (self->is_reset || self->is_closed)
        return;
    self->is_reset = true;
    discard_outgoing(self);
    if (self->id == 0)
        self->is_closed = true;
    else
        check_memory(nghttp2_submit_rst_stream(self->session->engine, 0, self->id, code));
    wake_session(self->session);
}

void close_lane(lane *self, uint32_t code, const char *cause)
{
    if (self->is_closed)
        return;
    self->is_closed = true;
    discard_outgoing(self);

    /* An upstream that has replied in full may decline the rest of the request. */
    bool is_call = !self->session->role->is_server;
    bool is_complete =
        self->received == ENDED && (self->sent == ENDED || (is_call && code == NGHTTP2_NO_ERROR));
    if (is_complete || self->is_reset || self->fault.cause)
        return;
    self->fault.code = code;
    self->fault.cause = cause;
    if (is_call && self->received == BEFORE_HEAD &&
        (code == NGHTTP2_REFUSED_STREAM || self->sent == BEFORE_HEAD)) {
        self->fault.is_left_over = self->fault.kind != FAULT_RESET;
        self->fault.kind = FAULT_UNPROCESSED;
    }
}

static void give_window_back(lane *self)
{
    if (self->is_paused || self->is_closed || self->unacknowledged == 0)
        return;
    check_memory(
        nghttp2_session_consume_stream(self->session->engine, self->id, self->unacknowledged));
    self->unacknowledged = 0;
}

static void tell_message(lane *self)
{
    stream *base = &self->stream;
    size_t size = evbuffer_get_length(self->incoming);
    if (self->told == BEFORE_HEAD && !self->is_released) {
        bool is_last = self->is_head_last;
        self->told = is_last ? ENDED : IN_BODY;
        self->session->role->tell_head(self, is_last);
        free_head(&self->head);
    }
    if (size > 0 && !self->is_released)
        base->events->on_body(base->owner, self->incoming);
    evbuffer_drain(self->incoming, size);
    self->unacknowledged += size;
    give_window_back(self);
    if (self->received == ENDED && self->told != ENDED && !self->is_released) {
        self->told = ENDED;
        base->events->on_end(base->owner, &self->trailers);
    }
}

static void tell_fault(lane *self)
{
    stream_fault fault = self->fault;
    self->fault.cause = NULL;
    self->has_sent_more = false;
    reset_lane(self, fault.code);
    if (self->stream.events && !self->is_released)
        self->stream.events->on_fault(self->stream.owner, &fault);
}

static void detach(lane *self)
{
    session *parent = self->session;
    bool has_owner = !parent->role->is_server || self->told != BEFORE_HEAD;
    TAILQ_REMOVE(&parent->lanes, self, siblings);
    parent->lane_count--;
    self->session = NULL;
    if (self->is_released || !has_owner)
        free_lane(self);
}

void tell_owner(lane *self)
{
    if (self->received != BEFORE_HEAD)
        tell_message(self);
    if (self->has_sent_more && !self->is_released && !self->is_reset && !self->fault.cause) {
        self->has_sent_more = false;
        self->stream.events->on_sent(self->stream.owner);
    }
    if (self->fault.cause)
        tell_fault(self);
    if (self->is_closed)
        detach(self);
}

static size_t count_queued(const stream *base)
{
    return evbuffer_get_length(((const lane *)base)->outgoing);
}

static void pause_lane(stream *base, bool is_paused)
{
    lane *self = (lane *)base;
    self->is_paused = is_paused;
    if (!is_paused && !self->is_closed)
        wake_session(self->session);
}

static void release_lane(stream *base, uint32_t reset_code)
{
    lane *self = (lane *)base;
    if (!self->session) {
        free_lane(self);
        return;
    }
    self->is_released = true;
    self->since = steady_milliseconds();
    /* A request goes out in full if its client has been told that it succeeded. */
    bool is_owed = self->session->role->is_server || (self->is_accepted && self->told == ENDED);
    /* Some peers take a reset without an error for a proper end. */
    if (!is_owed || self->queued != ENDED)
        reset_lane(self, reset_code == NGHTTP2_NO_ERROR ? NGHTTP2_INTERNAL_ERROR : reset_code);
    wake_session(self->session);
}

uint64_t limit_released_lanes(session *parent, uint64_t timeout, uint64_t now)
{
    uint64_t deadline = NO_DEADLINE;
    lane *each = NULL;
    TAILQ_FOREACH (each, &parent->lanes, siblings) {
        if (!each->is_released || each->is_reset)
            continue;
        bool is_out = each->sent == ENDED;
        uint64_t due = each->since + (is_out ? DECLINE_DELAY : timeout);
        if (now < due)
            deadline = PL_MIN(deadline, due);
        else
            reset_lane(each, is_out ? NGHTTP2_NO_ERROR : NGHTTP2_CANCEL);
    }
    return deadline;
}

lane *new_lane(session *parent)
{
    static const stream_methods methods = {
        .send_head = send_lane_head,
        .send_body = send_lane_body,
        .send_end = send_lane_end,
        .queued = count_queued,
        .pause = pause_lane,
        .release = release_lane,
    };
    lane *self = require(calloc(1, sizeof *self));
    self->stream = (stream){.methods = &methods, .version = HTTP_2};
    self->session = parent;
    self->incoming = require(evbuffer_new());
    self->outgoing = require(evbuffer_new());
    self->since = steady_milliseconds();
    TAILQ_INSERT_TAIL(&parent->lanes, self, siblings);
    parent->lane_count++;
    return self;
}
