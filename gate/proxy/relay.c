/* The upstream's side of an exchange: sending the request, and passing the reply back. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/proxy/exchange.h"
#include "gate/proxy/partial.h"

enum {
    MAX_ATTEMPTS = 3,
    /* An upstream that takes few requests on each connection needs many for a burst. */
    MAX_CONNECTIONS_TRIED = 64,
};

static bool is_partial(const exchange *self)
{
    return self->record.decision && self->record.decision->outcome == OUTCOME_PARTIAL;
}

static void conclude_reply(exchange *self, const http_fields *last_fields)
{
    conclude(self, classify_reply(self->kind.protocol, self->record.status, last_fields),
             RESET_CANCEL);
}

/* A gRPC reply shows only at its end whether it is a success. */
static void end_withheld_reply(exchange *self, const http_fields *last_fields, bool are_trailers)
{
    stream *client = self->client;
    struct evbuffer *body = self->withheld.body;
    if (classify_reply(self->kind.protocol, self->record.status, last_fields) == ENDING_ACCEPTED) {
        pl_str success = {evbuffer_pullup(body, -1), evbuffer_get_length(body)};
        send_partial_reply(client, &self->kind, self->record.decision, success);
        return;
    }
    client->methods->send_head(client, &self->withheld.head, !are_trailers);
    if (are_trailers)
        client->methods->send_end(client, last_fields);
}

static void on_head(void *context, const http_head *head, bool is_last)
{
    exchange *self = context;
    note_progress(self);
    forget_copy(self);
    self->record.status = head->status;
    if (self->client && is_partial(self) && head->status / 100 == 2) {
        self->withheld.head = (http_head){.status = head->status, .length = UNKNOWN_LENGTH};
        copy_fields(&self->withheld.head.fields, &head->fields);
        self->withheld.body = require(evbuffer_new());
        if (is_last)
            end_withheld_reply(self, &head->fields, false);
    } else if (self->client) {
        self->client->methods->send_head(self->client, head, is_last);
        self->has_reply_begun = true;
    }
    if (is_last)
        conclude_reply(self, &head->fields);
    settle(self);
}

static void on_body(void *context, struct evbuffer *bytes)
{
    exchange *self = context;
    note_progress(self);
    struct evbuffer *withheld = self->withheld.body;
    if (withheld)
        evbuffer_remove_buffer(bytes, withheld, LONGEST_SUCCESS - evbuffer_get_length(withheld));
    else if (self->client)
        self->client->methods->send_body(self->client, bytes);
    settle(self);
}

static void release_upstream(exchange *self)
{
    self->upstream->methods->release(self->upstream, RESET_CANCEL);
    self->upstream = NULL;
}

static void on_end(void *context, const http_fields *trailers)
{
    static const http_fields none = {0};
    exchange *self = context;
    trailers = trailers ? trailers : &none;
    if (self->client && self->withheld.body) {
        end_withheld_reply(self, trailers, true);
        conclude_reply(self, trailers);
    } else {
        self->is_reply_whole = true;
        self->record.ending = classify_reply(self->kind.protocol, self->record.status, trailers);
        copy_fields(&self->reply_trailers, trailers);
        release_upstream(self);
    }
    settle(self);
}

static void on_sent(void *context)
{
    note_progress(context);
    settle(context);
}

static unsigned attempts_allowed(const exchange *self, const stream_fault *fault)
{
    bool has_time =
        steady_milliseconds() - self->first_attempt_at < self->proxy->limits->upstream_timeout;
    return fault->is_left_over && has_time ? MAX_CONNECTIONS_TRIED : MAX_ATTEMPTS;
}

/* An upload that the upstream may have stored is never sent again. */
static bool can_send_again(const exchange *self, const stream_fault *fault)
{
    if (self->attempts >= attempts_allowed(self, fault) || self->record.status != 0 ||
        (self->has_body && !self->held && !self->copy))
        return false;
    return fault->kind == FAULT_UNPROCESSED || strcmp(self->head.method, "GET") == 0 ||
           strcmp(self->head.method, "HEAD") == 0;
}

static void send_again(exchange *self)
{
    release_upstream(self);
    if (!self->held)
        self->unsent = require(evbuffer_new());
    if (self->copy && self->copy->size > 0)
        evbuffer_add(self->unsent, self->copy->data, self->copy->size);
    start_relay(self);
}

static void on_fault(void *context, const stream_fault *fault)
{
    exchange *self = context;
    if (can_send_again(self, fault)) {
        send_again(self);
    } else if (fault->kind == FAULT_RESET && !self->kind.is_upload && self->client &&
               self->client->version == HTTP_2) {
        conclude(self, ENDING_OTHER_REPLY, fault->code);
    } else {
        lose_upstream(self, PROBLEM_UNAVAILABLE, fault->cause);
    }
    settle(self);
}

/* A held body has a length, but trailers rule one out, and gRPC does without. */
static int64_t length_to_declare(const exchange *self)
{
    if (!self->held)
        return self->head.length;
    if (self->trailers.count > 0 ||
        (self->kind.protocol == PROTOCOL_GRPC && self->head.length == UNKNOWN_LENGTH))
        return UNKNOWN_LENGTH;
    return (int64_t)self->content.size;
}

static void send_head(exchange *self)
{
    const base_url *url = self->proxy->url;
    const char *target = self->head.target;
    http_head head = self->head;
    head.target = format_text("%s%s", *target == '/' ? url->prefix : "", target);
    head.authority = (char *)url->authority;
    head.length = length_to_declare(self);
    self->upstream->methods->send_head(self->upstream, &head, !self->has_body);
    free(head.target);
}

static void send_request(exchange *self)
{
    stream *to = self->upstream;
    struct evbuffer *body = self->unsent ? self->unsent : require(evbuffer_new());
    self->unsent = NULL;
    if (self->held)
        lend_blob(self->held, self->content, body);
    send_head(self);
    if (self->has_body)
        to->methods->send_body(to, body);
    if (self->has_body && self->is_request_whole)
        to->methods->send_end(to, &self->trailers);
    evbuffer_free(body);
}

static void on_stream(void *context, stream *opened, const char *cause)
{
    static const stream_events events = {on_head, on_body, on_end, on_sent, on_fault};
    exchange *self = context;
    self->stream_order = NULL;
    if (opened) {
        opened->events = &events;
        opened->owner = self;
        self->upstream = opened;
        note_progress(self);
        send_request(self);
    } else {
        lose_upstream(self, PROBLEM_UNAVAILABLE, cause);
    }
    settle(self);
}

void start_relay(exchange *self)
{
    if (self->attempts++ == 0)
        self->first_attempt_at = steady_milliseconds();
    self->stream_order =
        order_stream(self->proxy->upstream, self->kind.version_wish, on_stream, self);
}
