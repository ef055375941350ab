/* The bytes of an HTTP/2 connection, its steps and its end. */
#include "gate/http/http2/session.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"

enum {
    CONNECTION_WINDOW = 1 << 30, /* the streams' own windows are what bounds memory */
    MAX_WAITING_FRAMES = 512,    /* a peer that asks for more and takes none is not read */
    LINGER_TIME = 1000,
    FRAME_TYPE_OFFSET = 3,
};

void check_memory(int result)
{
    if (result == NGHTTP2_ERR_NOMEM)
        run_out_of_memory();
}

void wake_session(session *self)
{
    event_active(self->step, 0, 0);
}

void end_session(session *self, uint32_t code, const char *cause)
{
    if (!self->cause)
        self->cause = cause;
    check_memory(nghttp2_session_terminate_session(self->engine, code));
}

void cut_session(session *self, const char *cause)
{
    if (!self->cause && !self->is_finished)
        self->cause = cause;
    self->is_cut = true;
    wake_session(self);
}

static void receive(session *self)
{
    struct evbuffer *input = link_input(self->setup.link);
    if (!self->role->is_server && !self->is_greeted && !self->heard_at) {
        const uint8_t *start = evbuffer_pullup(input, FRAME_TYPE_OFFSET + 1);
        if (!start)
            return;
        if (start[FRAME_TYPE_OFFSET] != NGHTTP2_SETTINGS)
            cut_session(self, SPEAKS_NO_HTTP_2);
    }
    self->heard_at = steady_milliseconds();
    while (!self->is_cut && !self->is_finished && evbuffer_get_length(input) > 0) {
        size_t size = PL_MAX(evbuffer_get_contiguous_space(input), 1);
        const uint8_t *bytes = require(evbuffer_pullup(input, (ev_ssize_t)size));
        ssize_t result = nghttp2_session_mem_recv(self->engine, bytes, size);
        evbuffer_drain(input, size);
        if (result < 0) {
            self->malformed++;
            cut_session(self, nghttp2_strerror((int)result));
        }
    }
    evbuffer_drain(input, evbuffer_get_length(input));
}

static void transmit(session *self)
{
    struct evbuffer *output = link_output(self->setup.link);
    while (evbuffer_get_length(output) < OUTPUT_LIMIT) {
        const uint8_t *bytes = NULL;
        ssize_t size = nghttp2_session_mem_send(self->engine, &bytes);
        if (size < 0)
            cut_session(self, nghttp2_strerror((int)size));
        if (size <= 0)
            break;
        if (evbuffer_add(output, bytes, (size_t)size) != 0)
            run_out_of_memory();
    }

    bool is_clogged = evbuffer_get_length(output) >= OUTPUT_LIMIT &&
                      nghttp2_session_get_outbound_queue_size(self->engine) > MAX_WAITING_FRAMES;
    if (is_clogged != self->is_input_paused)
        pause_link(self->setup.link, is_clogged);
    self->is_input_paused = is_clogged;

    if (!nghttp2_session_want_read(self->engine) && !nghttp2_session_want_write(self->engine)) {
        self->is_finished = true;
        wake_session(self);
    }
}

static void tell_owners(session *self)
{
    const connection_setup *setup = &self->setup;
    for (; self->malformed > 0; self->malformed--)
        if (self->role->is_server)
            setup->events->on_bad_request(setup->owner, "the client broke the rules of HTTP/2");

    lane *next = NULL;
    for (lane *each = TAILQ_FIRST(&self->lanes); each; each = next) {
        next = TAILQ_NEXT(each, siblings);
        tell_owner(each);
    }
}

static void close_lanes(session *self)
{
    lane *each = NULL;
    TAILQ_FOREACH (each, &self->lanes, siblings)
        close_lane(each, NGHTTP2_INTERNAL_ERROR,
                   self->cause ? self->cause : "the connection was closed");
    tell_owners(self);
}

static void free_session(session *self)
{
    close_link(self->setup.link);
    self->setup.events->on_closed(self->setup.owner, self->cause);
    nghttp2_session_del(self->engine);
    event_free(self->step);
    event_free(self->timer);
    free(self);
}

/* A timer that comes early only costs a step, so it is seldom moved. */
static void wake_by(session *self, uint64_t deadline, uint64_t now)
{
    if (deadline >= self->timer_due)
        return;
    self->timer_due = deadline;
    set_timer(self->timer, deadline > now ? deadline - now : 0);
}

/* Closing on a client that still sends would reset the connection, and could take the last replies
 * with it. So the client has a moment to close first. */
static void wind_down(session *self, uint64_t now)
{
    close_lanes(self);
    if (!self->linger_until && evbuffer_get_length(link_output(self->setup.link)) == 0) {
        end_link_output(self->setup.link);
        self->linger_until = now + (self->role->is_server ? LINGER_TIME : 0);
    }
    if (self->is_cut || (self->linger_until && now >= self->linger_until))
        free_session(self);
    else if (self->linger_until)
        wake_by(self, self->linger_until, now);
}

static void take_step(session *self)
{
    uint64_t now = steady_milliseconds();
    if (self->is_cut || self->is_finished) {
        wind_down(self, now);
        return;
    }
    if (self->lane_count > 0)
        self->busy_at = now;
    event_del(self->step);
    tell_owners(self);
    wake_by(self, self->role->tend(self, now), now);
    if (!self->is_cut)
        transmit(self);
}

static void on_step(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    session *self = context;
    if (what & EV_TIMEOUT)
        self->timer_due = NO_DEADLINE;
    take_step(self);
}

static void on_input(void *context)
{
    receive(context);
    take_step(context);
}

static void on_written(void *context)
{
    session *self = context;
    if (self->is_finished || nghttp2_session_want_write(self->engine))
        take_step(self);
}

static void on_broken(void *context, const char *cause)
{
    session *self = context;
    bool is_orderly = self->is_greeted && self->lane_count == 0;
    cut_session(self, is_orderly ? NULL : cause);
    take_step(self);
}

static void on_eof(void *context)
{
    on_broken(context, "the peer closed the connection");
}

static void start_engine(session *self)
{
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    check_memory(nghttp2_session_callbacks_new(&callbacks));
    check_memory(nghttp2_option_new(&options));
    set_frame_callbacks(callbacks);
    nghttp2_option_set_no_auto_window_update(options, 1);
    nghttp2_option_set_no_closed_streams(options, 1);
    nghttp2_option_set_max_send_header_block_length(options, (size_t)2 * MAX_HEAD_SIZE);
    /* Go's peers pass such space, as after a pasted token. It is trimmed, as in HTTP/1.1. */
    nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(options, 1);
    check_memory(self->role->is_server
                     ? nghttp2_session_server_new2(&self->engine, callbacks, self, options)
                     : nghttp2_session_client_new2(&self->engine, callbacks, self, options));
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);

    const nghttp2_settings_entry settings[] = {
        self->role->setting,
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, STREAM_WINDOW},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, MAX_HEAD_SIZE},
    };
    check_memory(nghttp2_submit_settings(self->engine, 0, settings, PL_COUNT_OF(settings)));
    check_memory(nghttp2_session_set_local_window_size(self->engine, 0, 0, CONNECTION_WINDOW));
}

session *new_session(const connection_setup *setup, const session_role *role, size_t size)
{
    static const link_events events = {
        .on_input = on_input,
        .on_written = on_written,
        .on_eof = on_eof,
        .on_broken = on_broken,
    };
    session *self = require(calloc(1, size));
    self->connection.methods = role->methods;
    self->role = role;
    self->setup = *setup;
    TAILQ_INIT(&self->lanes);
    self->step = require(event_new(setup->loop, -1, 0, on_step, self));
    self->timer = require(evtimer_new(setup->loop, on_step, self));
    self->timer_due = NO_DEADLINE;
    self->busy_at = steady_milliseconds();
    start_engine(self);
    own_link(setup->link, &events, self);
    wake_session(self);
    return self;
}

void drain_session(connection *base)
{
    session *self = (session *)base;
    self->is_draining = true;
    wake_session(self);
}

bool is_session_idle(const connection *base)
{
    const session *self = (const session *)base;
    return self->lane_count == 0 && evbuffer_get_length(link_output(self->setup.link)) == 0;
}

void abort_session(connection *base)
{
    cut_session((session *)base, "the gate closed the connection");
}
