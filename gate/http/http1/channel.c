#include "gate/http/http1/channel.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"

typedef struct http1_stream {
    stream stream;
    channel *channel; /* NULL after a fault */
} http1_stream;

static void take_turn_soon(channel *self)
{
    event_active(self->turn, 0, 0);
}

static channel *channel_of(const stream *carrier)
{
    return ((const http1_stream *)carrier)->channel;
}

static bool is_amid_body(const channel *self)
{
    return self && self->writer.has_begun && !self->writer.is_whole && !self->is_misframed;
}

static void note_misframing(channel *self)
{
    self->is_misframed = true;
    fail_channel(self, "a body disagrees with its declared length");
    take_turn_soon(self);
}

static void send_head(stream *carrier, const http_head *head, bool is_last)
{
    channel *self = channel_of(carrier);
    if (self && !self->writer.has_begun)
        self->role->send_head(self, head, is_last);
}

static void send_body(stream *carrier, struct evbuffer *bytes)
{
    channel *self = channel_of(carrier);
    if (is_amid_body(self) && !write_body(&self->writer, bytes))
        note_misframing(self);
    evbuffer_drain(bytes, evbuffer_get_length(bytes));
}

static void send_end(stream *carrier, const http_fields *trailers)
{
    channel *self = channel_of(carrier);
    if (is_amid_body(self) && !write_end(&self->writer, trailers))
        note_misframing(self);
}

static size_t count_queued(const stream *carrier)
{
    const channel *self = channel_of(carrier);
    return self ? unwritten_size(self) : 0;
}

static void pause_stream(stream *carrier, bool is_paused)
{
    channel *self = channel_of(carrier);
    if (!self)
        return;
    self->is_paused = is_paused;
    take_turn_soon(self);
}

static void release(stream *carrier, uint32_t reset_code)
{
    (void)reset_code;
    channel *self = channel_of(carrier);
    free(carrier);
    if (!self)
        return;
    self->stream = NULL;
    self->role->finish(self);
    take_turn_soon(self);
}

stream *attach_stream(channel *self)
{
    static const stream_methods methods = {send_head,    send_body,    send_end,
                                           count_queued, pause_stream, release};
    http1_stream *carrier = require(malloc(sizeof *carrier));
    *carrier = (http1_stream){{.methods = &methods, .version = HTTP_1}, self};
    self->stream = &carrier->stream;
    return self->stream;
}

void fault_stream(channel *self, fault_kind kind, const char *cause)
{
    stream *lost = self->stream;
    if (!lost)
        return;
    self->stream = NULL;
    ((http1_stream *)lost)->channel = NULL;
    if (lost->events && lost->events->on_fault)
        lost->events->on_fault(lost->owner, &(stream_fault){.kind = kind, .cause = cause});
}

void deliver_end(channel *self)
{
    http_fields trailers = self->reader.trailers;
    self->reader.trailers = (http_fields){0};
    if (trailers.count > 0)
        drop_connection_fields(&trailers);
    self->is_received = true;
    const stream *to = self->stream;
    if (to && to->events->on_end)
        to->events->on_end(to->owner, &trailers);
    free_fields(&trailers);
}

bool deliver_body(channel *self)
{
    struct evbuffer *body = self->reader.body;
    while (self->stream && !self->is_paused && !self->is_received && unread_size(self) > 0) {
        read_result result = read_message(&self->reader, link_input(self->setup.link));
        if (result == READ_REFUSED)
            return false;
        const stream *to = self->stream;
        if (evbuffer_get_length(body) > 0 && to->events->on_body)
            to->events->on_body(to->owner, body);
        evbuffer_drain(body, evbuffer_get_length(body));
        if (result == READ_END && self->stream)
            deliver_end(self);
    }
    return true;
}

void restart_channel(channel *self)
{
    restart_reader(&self->reader);
    self->writer =
        (http1_writer){.output = self->writer.output, .last_piece = self->writer.last_piece};
    self->is_paused = self->is_received = false;
}

bool fail_channel(channel *self, const char *cause)
{
    if (!self->cause) {
        snprintf(self->cause_text, sizeof self->cause_text, "%s", cause);
        self->cause = self->cause_text;
    }
    return false;
}

static void end_channel(channel *self)
{
    if (self->stream) {
        fail_channel(self, "the connection was closed");
        fault_stream(self, self->role->kind_of_loss(self), self->cause);
    }
    bool looks_whole = self->writer.framing == FRAMING_CLOSE;
    if (looks_whole && (!self->writer.is_whole || unwritten_size(self) > 0))
        reset_link(self->setup.link);
    else
        close_link(self->setup.link);
    self->setup.events->on_closed(self->setup.owner, self->cause);
    event_free(self->turn);
    event_free(self->timer);
    evbuffer_free(self->writer.last_piece);
    free_reader(&self->reader);
    free(self);
}

/* Input that a turn leaves is not wanted yet. Until there is some, reading shows a hang-up. */
static void take_turn(void *context)
{
    channel *self = context;
    if (self->is_aborted || !self->role->advance(self))
        end_channel(self);
    else
        pause_link(self->setup.link, unread_size(self) > 0);
}

static void on_written(void *context)
{
    channel *self = context;
    const stream *to = self->stream;
    if (to && to->events->on_sent)
        to->events->on_sent(to->owner);
    take_turn(self);
}

static void on_eof(void *context)
{
    channel *self = context;
    self->has_eof = true;
    take_turn(self);
}

static void on_broken(void *context, const char *cause)
{
    channel *self = context;
    self->is_broken = true;
    fail_channel(self, cause);
    take_turn(self);
}

static void on_turn(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    take_turn(context);
}

/* What has come meanwhile is read first, since the delay may have been the gate's own. */
static void on_deadline(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    channel *self = context;
    self->is_late = true;
    is_link_quiet(self->setup.link);
    take_turn(self);
}

void set_deadline(channel *self, uint64_t milliseconds)
{
    self->is_late = false;
    set_timer(self->timer, milliseconds);
}

void clear_deadline(channel *self)
{
    self->is_late = false;
    event_del(self->timer);
}

void drain_channel(connection *self)
{
    ((channel *)self)->is_draining = true;
    take_turn_soon((channel *)self);
}

void abort_channel(connection *self)
{
    ((channel *)self)->is_aborted = true;
    take_turn_soon((channel *)self);
}

void *new_channel(size_t size, const channel_role *role, const connection_setup *setup)
{
    static const link_events events = {
        .on_input = take_turn,
        .on_written = on_written,
        .on_eof = on_eof,
        .on_broken = on_broken,
    };
    channel *self = require(calloc(1, size));
    self->connection.methods = &role->methods;
    self->role = role;
    self->setup = *setup;
    self->writer.output = link_output(setup->link);
    self->writer.last_piece = require(evbuffer_new());
    self->turn = require(event_new(setup->loop, -1, 0, on_turn, self));
    self->timer = require(evtimer_new(setup->loop, on_deadline, self));
    start_reader(&self->reader, role->reads);
    own_link(setup->link, &events, self);
    take_turn_soon(self);
    return self;
}
