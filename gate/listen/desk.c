#include "gate/listen/desk.h"

#include <stdlib.h>

#include "gate/clock.h"
#include "gate/listen/purpose.h"

enum {
    GRPC_FRAME_HEAD = 5,
    MOST_STRAYS_TOLD = 10,
    LONGEST_QUOTE = 200,
};

/* One request, until it is answered. */
typedef struct visit {
    desk *desk;
    stream *client;
    http_head head;
    request_kind kind;
    purpose purpose;
    blob *body; /* stays empty unless it is an upload */
    struct event *timer;
} visit;

static void end_visit(visit *self)
{
    self->client->methods->release(self->client, RESET_CANCEL);
    self->desk->requests--;
    event_free(self->timer);
    drop_blob(self->body);
    free_head(&self->head);
    free(self);
}

/* The query is left out, since it may hold a secret. */
static int quoted_length(const visit *self)
{
    return (int)PL_MIN(strcspn(self->head.target, "?"), LONGEST_QUOTE);
}

static void tell_of_loss(const visit *self, const char *cause)
{
    if (is_for_upload(self->purpose))
        complain("an upload to %.*s was lost, and does not count: %s", quoted_length(self),
                 self->head.target, cause);
}

static void turn_away(visit *self, problem what, const char *cause)
{
    tell_of_loss(self, cause);
    send_error(self->client, &self->kind, what, cause);
    end_visit(self);
}

static void refuse_size(visit *self)
{
    char *cause = format_text("input/limit: the upload is over --max-body, which is %zu bytes",
                              self->desk->limits->max_body);
    fail_upload(self->desk->examiner, cause);
    send_error(self->client, &self->kind, PROBLEM_TOO_LARGE, cause);
    free(cause);
    end_visit(self);
}

static void refuse_type(const visit *self, const char *type)
{
    char *cause = format_text("no backend takes the content type \"%.*s\" at %.*s", LONGEST_QUOTE,
                              type, quoted_length(self), self->head.target);
    fail_upload(self->desk->examiner, cause);
    free(cause);
    send_error(self->client, &self->kind, PROBLEM_BAD_TYPE, "the content type is not supported");
}

/* An agent with a wrong path would otherwise fail in silence. */
static void refuse_stray(const visit *self)
{
    if (self->desk->strays++ < MOST_STRAYS_TOLD)
        complain("%.*s %.*s is no upload of profiles, and was answered with \"not found\"",
                 LONGEST_QUOTE, self->head.method, quoted_length(self), self->head.target);
    send_error(self->client, &self->kind, PROBLEM_NOT_FOUND, "this backend takes only uploads");
}

static void answer_visit(visit *self)
{
    upload sent = describe_upload(&self->head, self->kind.protocol);
    sent.body = blob_bytes(self->body);
    answer given = {0};
    if (self->purpose == FOR_CHECKING)
        given = examine_upload(self->desk->examiner, &sent);
    else if (self->purpose == FOR_STORING || self->purpose == FOR_STREAMING)
        pass_over_upload(self->desk->examiner, &sent, name_unchecked(&self->head, &self->kind));

    if (strcmp(self->head.method, "HEAD") == 0) {
        http_head reply = {.status = self->purpose == FOR_HEALTH ? 200 : 404};
        self->client->methods->send_head(self->client, &reply, true);
    } else if (self->purpose == FOR_REFUSING) {
        refuse_type(self, sent.content_type);
    } else if (self->purpose == FOR_NOTHING) {
        refuse_stray(self);
    } else if (self->purpose == FOR_HEALTH) {
        send_health(self->client, self->kind.protocol);
    } else if (given.is_refusal) {
        send_error(self->client, &self->kind, given.what, given.reason);
    } else {
        send_success(self->client, self->kind.protocol, sent.content_type);
    }
    end_visit(self);
}

static bool has_whole_message(const blob *body)
{
    if (body->size < GRPC_FRAME_HEAD)
        return false;
    size_t size = 0;
    for (size_t i = 1; i < GRPC_FRAME_HEAD; i++)
        size = size << 8 | body->data[i];
    return body->size - GRPC_FRAME_HEAD >= size;
}

static void on_body(void *context, struct evbuffer *bytes)
{
    visit *self = context;
    const gate_limits *limits = self->desk->limits;
    set_timer(self->timer, limits->client_timeout);
    if (!is_for_upload(self->purpose))
        return;
    size_t most =
        self->head.length == UNKNOWN_LENGTH ? limits->max_body : (size_t)self->head.length;
    if (evbuffer_get_length(bytes) > limits->max_body - self->body->size)
        refuse_size(self);
    else if (!extend_blob(self->body, bytes, most))
        turn_away(self, PROBLEM_UNAVAILABLE, "too many bytes of uploads are in flight");
    else if (self->purpose == FOR_STREAMING && has_whole_message(self->body))
        answer_visit(self);
}

static void on_end(void *context, const http_fields *trailers)
{
    (void)trailers;
    answer_visit(context);
}

static void on_sent(void *context)
{
    (void)context;
}

static void on_fault(void *context, const stream_fault *fault)
{
    (void)fault;
    tell_of_loss(context, "it was cut off before its end");
    end_visit(context);
}

static void on_silence(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    turn_away(context, PROBLEM_SLOW_CLIENT, "no more of the request came within --client-timeout");
}

void receive_request(void *context, stream *request, http_head *head, bool is_last,
                     const char *peer)
{
    static const stream_events events = {
        .on_body = on_body,
        .on_end = on_end,
        .on_sent = on_sent,
        .on_fault = on_fault,
    };
    (void)peer;
    desk *owner = context;
    visit *self = require(malloc(sizeof *self));
    *self = (visit){
        .desk = owner,
        .client = request,
        .head = *head,
        .kind = classify_request(head, request->version),
        .body = new_blob(&owner->held),
        .timer = require(evtimer_new(owner->loop, on_silence, self)),
    };
    *head = (http_head){0};
    self->purpose = purpose_of(&self->head, &self->kind);
    request->events = &events;
    request->owner = self;

    int64_t length = self->head.length;
    if (++owner->requests > owner->limits->max_requests)
        turn_away(self, PROBLEM_UNAVAILABLE, "too many requests are in flight");
    else if (is_for_upload(self->purpose) && length > 0 &&
             (uint64_t)length > owner->limits->max_body)
        refuse_size(self);
    else if (is_last || (self->purpose == FOR_NOTHING && self->kind.may_pause))
        answer_visit(self);
    else
        set_timer(self->timer, owner->limits->client_timeout);
}
