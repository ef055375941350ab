#include "gate/proxy/exchange.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"

enum {
    SLOWEST_UPLOAD = 8, /* bytes a millisecond, on average, once the client's time has passed */
    LAST_OF_REPLY = 4 << 10, /* what a client's stream may still hold once it is let go */
};

static bool awaits_client(const exchange *self)
{
    return !self->is_request_whole && !self->is_client_paused && !self->has_reply_begun &&
           !self->kind.may_pause;
}

/* In a call that streams, a client may take its time to read, until the call has ended. */
static bool awaits_reader(const exchange *self)
{
    return self->is_reply_whole || (self->is_upstream_paused && !self->kind.may_pause);
}

static void on_timeout(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    exchange *self = context;
    if (awaits_client(self))
        give_up(self, ENDING_ABANDONED, PROBLEM_SLOW_CLIENT, "the request came too slowly");
    else if (self->is_reply_whole || self->is_upstream_paused)
        conclude(self, ENDING_ABANDONED, RESET_CANCEL);
    else
        lose_upstream(self, PROBLEM_SLOW_UPSTREAM, "it took too long");
    settle(self);
}

exchange *new_exchange(proxy *owner, const char *peer)
{
    exchange *self = require(calloc(1, sizeof *self));
    self->proxy = owner;
    self->timer = require(evtimer_new(owner->loop, on_timeout, self));
    self->began = self->last_progress = steady_milliseconds();
    snprintf(self->peer, sizeof self->peer, "%s", peer);
    self->record.peer = self->peer;
    owner->requests++;
    return self;
}

static void free_exchange(exchange *self)
{
    self->proxy->requests--;
    event_free(self->timer);
    free_head(&self->head);
    free_fields(&self->trailers);
    free_fields(&self->reply_trailers);
    drop_blob(self->held);
    drop_blob(self->copy);
    drop_blob(self->storage);
    free_head(&self->withheld.head);
    if (self->withheld.body)
        evbuffer_free(self->withheld.body);
    free(self);
}

void note_progress(exchange *self)
{
    self->last_progress = steady_milliseconds();
}

void conclude(exchange *self, ending how, uint32_t reset_code)
{
    if (self->client)
        self->client->methods->release(self->client, reset_code);
    if (self->upstream)
        self->upstream->methods->release(self->upstream, RESET_CANCEL);
    if (self->stream_order)
        cancel_order(self->stream_order);
    if (self->unsent)
        evbuffer_free(self->unsent);
    self->client = self->upstream = NULL;
    self->stream_order = NULL;
    self->unsent = NULL;
    self->record.ending = how;
    self->is_over = true;
}

void give_up(exchange *self, ending how, problem what, const char *message)
{
    char *signed_message = format_text("proflint: %s", message);
    if (self->client && !self->has_reply_begun)
        send_error(self->client, &self->kind, what, signed_message);
    else if (self->client && self->kind.protocol == PROTOCOL_GRPC)
        end_with_error(self->client, what, signed_message);
    free(signed_message);
    conclude(self, how, RESET_INTERNAL_ERROR);
}

void lose_upstream(exchange *self, problem what, const char *cause)
{
    snprintf(self->cause, sizeof self->cause, "%s", cause);
    self->record.cause = self->cause;
    give_up(self, ENDING_NO_REPLY, what,
            what == PROBLEM_SLOW_UPSTREAM ? "the backend did not answer in time"
                                          : "the backend is unavailable");
}

static size_t queued_on(const stream *side)
{
    return side ? side->methods->queued(side) : 0;
}

static void set_paused(stream *side, bool *is_paused, bool should_pause)
{
    should_pause = should_pause && side;
    if (side && *is_paused != should_pause)
        side->methods->pause(side, should_pause);
    *is_paused = should_pause;
}

/* Each side is read only as fast as the other is written. While the budget is spent, nothing more
 * is read until all has gone out. */
static void regulate_flow(exchange *self)
{
    size_t outbound = self->held     ? 0
                      : self->unsent ? evbuffer_get_length(self->unsent)
                                     : queued_on(self->upstream);
    size_t inbound = queued_on(self->client);

    /* More than that was once held, and is still charged to its blob. */
    size_t charge = PL_MIN(outbound, (size_t)2 * STREAM_WINDOW) + inbound;
    budget *buffered = self->proxy->buffered;
    buffered->used = buffered->used - self->charge + charge;
    self->charge = charge;

    size_t allowance = buffered->used < buffered->limit ? STREAM_WINDOW : 0;
    set_paused(self->client, &self->is_client_paused,
               !self->is_request_whole && outbound > allowance);
    set_paused(self->upstream, &self->is_upstream_paused, inbound > allowance);
}

/* 0 while the checker or the pool has the exchange, since they keep their own time. */
static uint64_t deadline_of(const exchange *self)
{
    const gate_limits *limits = self->proxy->limits;
    if (awaits_client(self)) {
        uint64_t earned = self->began + self->record.size / SLOWEST_UPLOAD;
        bool must_keep_pace = self->held != NULL;
        return limits->client_timeout +
               (must_keep_pace ? PL_MIN(self->last_progress, earned) : self->last_progress);
    }
    if (awaits_reader(self))
        return self->last_progress + limits->client_timeout;
    if (!self->upstream)
        return 0;
    return self->last_progress +
           (self->kind.is_upload ? limits->upstream_timeout : limits->stream_timeout);
}

/* What a stream holds once it is let go counts against no limit, so that must be little. */
static void end_reply_if_taken(exchange *self)
{
    if (!self->is_reply_whole || self->is_over || queued_on(self->client) > LAST_OF_REPLY)
        return;
    if (self->client)
        self->client->methods->send_end(self->client, &self->reply_trailers);
    conclude(self, self->record.ending, RESET_CANCEL);
}

void settle(exchange *self)
{
    end_reply_if_taken(self);
    regulate_flow(self);
    if (self->is_over && !self->check_order) {
        record_request(self->proxy->watch, &self->record);
        free_exchange(self);
        return;
    }
    uint64_t deadline = self->is_over ? 0 : deadline_of(self);
    uint64_t now = steady_milliseconds();
    if (deadline == 0)
        event_del(self->timer);
    else
        set_timer(self->timer, deadline > now ? deadline - now : 0);
}
