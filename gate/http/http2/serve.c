/* HTTP/2 towards a client: which requests are taken, how long it may take, and how it is let go. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/http2/session.h"

enum {
    FIRST_REQUEST_TIME = 500, /* that a new connection has before it is told to go away */
    ROUND_TRIP_TIME = 2000,   /* at most, for the ping that follows that notice */
};

/* A client is first told to start no more streams. Once a ping has made the round trip, all that it
 * had started are here, and a second GOAWAY names the last. */
typedef enum farewell_stage {
    FAREWELL_NONE,
    FAREWELL_ANNOUNCED,
    FAREWELL_PINGED,
    FAREWELL_FINAL,
} farewell_stage;

typedef struct served_session {
    session session;
    uint64_t opened_at;
    farewell_stage farewell;
    uint64_t farewell_due;
} served_session;

static void report(const session *self, const char *cause)
{
    self->setup.events->on_bad_request(self->setup.owner, cause);
}

static void refuse(lane *self, unsigned status, const char *cause)
{
    stream *base = &self->stream;
    base->methods->send_head(base, &(http_head){.status = status}, true);
    base->methods->release(base, RESET_CANCEL);
    report(self->session, cause);
}

static bool has_proper_target(const http_head *head)
{
    if (!head->target)
        return false;
    if (strcmp(head->target, "*") == 0)
        return strcmp(head->method, "OPTIONS") == 0;
    for (const char *at = head->target; *at; at++)
        if ((uint8_t)*at <= ' ' || *at == '\x7f')
            return false;
    return head->target[0] == '/';
}

/* HTTP/2 may split the field, and HTTP/1.1 may not. */
static void join_cookies(http_fields *fields)
{
    if (count_fields(fields, "cookie") < 2)
        return;
    char *joined = NULL;
    for (size_t i = 0; i < fields->count; i++) {
        if (strcmp(fields->items[i].name, "cookie") != 0)
            continue;
        if (joined)
            extend_text(&joined, "; ", fields->items[i].value);
        else
            joined = copy_text(fields->items[i].value);
    }
    set_field(fields, "cookie", joined);
    free(joined);
}

static void pass_request(lane *self, bool is_last)
{
    http_head *head = &self->head;
    const char *host = find_field(&head->fields, "host");
    if (!head->authority && host)
        head->authority = copy_text(host);
    bool awaits_continue = has_token(&head->fields, "expect", "100-continue");
    drop_connection_fields(&head->fields);
    join_cookies(&head->fields);
    self->answers_head = strcmp(head->method, "HEAD") == 0;

    const connection_setup *setup = &self->session->setup;
    setup->events->on_request(setup->owner, &self->stream, head, is_last);
    if (awaits_continue && self->received != ENDED && self->queued == BEFORE_HEAD &&
        !self->is_reset && !self->is_closed)
        send_continue(self);
}

static void tell_request(lane *self, bool is_last)
{
    if (self->is_oversized)
        refuse(self, 431, "the request's head is too large");
    else if (strcmp(self->head.method, "CONNECT") == 0)
        refuse(self, 501, "the gate opens no tunnels");
    else if (!has_proper_target(&self->head))
        refuse(self, 400, "the request's target is not a path");
    else
        pass_request(self, is_last);
}

/* No other frame can come before the rest of a head, so the whole connection ends. */
static uint64_t limit_head(session *self, uint64_t now)
{
    lane *each = NULL;
    TAILQ_FOREACH (each, &self->lanes, siblings) {
        if (each->received != BEFORE_HEAD || each->is_reset || self->cause)
            continue;
        uint64_t due = each->since + self->setup.limits->client_timeout;
        if (now < due)
            return due;
        end_session(self, NGHTTP2_ENHANCE_YOUR_CALM, "the request's head came too slowly");
        report(self, self->cause);
    }
    return NO_DEADLINE;
}

static uint64_t tend_farewell(served_session *self, uint64_t now)
{
    session *base = &self->session;
    int32_t last_id = nghttp2_session_get_last_proc_stream_id(base->engine);
    if (self->farewell == FAREWELL_NONE) {
        if (last_id == 0 && now < self->opened_at + FIRST_REQUEST_TIME)
            return self->opened_at + FIRST_REQUEST_TIME;
        check_memory(nghttp2_submit_shutdown_notice(base->engine));
        self->farewell = FAREWELL_ANNOUNCED;
    }
    /* Submitted together, the ping would overtake the notice. */
    if (self->farewell == FAREWELL_ANNOUNCED && base->has_sent_goaway) {
        check_memory(nghttp2_submit_ping(base->engine, 0, NULL));
        base->has_ping_returned = false;
        self->farewell = FAREWELL_PINGED;
        self->farewell_due = now + ROUND_TRIP_TIME;
    }
    if (self->farewell == FAREWELL_PINGED &&
        (base->has_ping_returned || now >= self->farewell_due)) {
        check_memory(nghttp2_submit_goaway(base->engine, 0, last_id, NGHTTP2_NO_ERROR, NULL, 0));
        self->farewell = FAREWELL_FINAL;
    }
    return self->farewell == FAREWELL_PINGED ? self->farewell_due : NO_DEADLINE;
}

static uint64_t tend_client(session *base, uint64_t now)
{
    served_session *self = (served_session *)base;
    const gate_limits *limits = base->setup.limits;
    uint64_t head_due = limit_head(base, now);
    uint64_t released_due = limit_released_lanes(base, limits->client_timeout, now);
    uint64_t deadline = PL_MIN(head_due, released_due);
    if (!base->is_greeted && !base->cause) {
        deadline = self->opened_at + limits->client_timeout;
        if (now >= deadline) {
            cut_session(base, "the client's preface came too slowly");
            report(base, base->cause);
        }
    } else if (base->lane_count == 0 && !base->is_draining) {
        deadline = base->busy_at + limits->idle_timeout;
        base->is_draining = now >= deadline;
    }
    uint64_t farewell_due = base->is_draining ? tend_farewell(self, now) : NO_DEADLINE;
    return PL_MIN(deadline, farewell_due);
}

connection *serve_http2(const connection_setup *setup)
{
    static const connection_methods methods = {
        .drain = drain_session,
        .is_idle = is_session_idle,
        .abort = abort_session,
    };
    static const session_role role = {
        .is_server = true,
        .methods = &methods,
        .setting = {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MAX_STREAMS},
        .tell_head = tell_request,
        .tend = tend_client,
    };
    served_session *self = (served_session *)new_session(setup, &role, sizeof *self);
    self->opened_at = steady_milliseconds();
    set_write_timeout(setup->link, setup->limits->client_timeout);
    return &self->session.connection;
}
