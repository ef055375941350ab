/* The client's side of an exchange: holding an upload, having it checked, and acting on that. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/proxy/exchange.h"

enum {
    LONGEST_COPY = 1 << 20,
};

static const char *tenant_of(const exchange *self)
{
    return field_or_nothing(&self->head.fields, "x-scope-orgid");
}

static bool waits_for_check(const exchange *self)
{
    return !self->admission.only_observes || self->admission.fails_closed;
}

/* What has been held so far goes first. */
static void start_streaming(exchange *self)
{
    self->unsent = require(evbuffer_new());
    if (self->held)
        lend_blob(self->held, blob_bytes(self->held), self->unsent);
    drop_blob(self->held);
    self->held = NULL;
    start_relay(self);
}

static void go_unchecked(exchange *self, lapse why)
{
    self->record.lapse = why;
    if (self->admission.fails_closed && why == LAPSE_TOO_LARGE) {
        char *message =
            self->is_request_whole
                ? copy_text("input/limit: once unpacked, the upload is over the gate's limits")
                : format_text("input/limit: the upload is over the gate's limit of %zu bytes",
                              self->admission.max_body);
        give_up(self, ENDING_NOT_FORWARDED, PROBLEM_TOO_LARGE, message);
        free(message);
    } else if (self->admission.fails_closed) {
        give_up(self, ENDING_NOT_FORWARDED, PROBLEM_UNAVAILABLE,
                "the upload could not be checked just now");
    } else if (self->is_request_whole) {
        start_relay(self);
    } else {
        start_streaming(self);
    }
}

static void set_field_if_changed(http_fields *fields, const char *name, const char *value)
{
    if (strcmp(field_or_nothing(fields, name), value) != 0)
        set_field(fields, name, *value ? value : NULL);
}

static void adopt_rewriting(exchange *self, const decision *made)
{
    http_fields *fields = &self->head.fields;
    free(self->head.target);
    self->head.target = copy_text(made->rewritten.target);
    set_field_if_changed(fields, "content-type", made->rewritten.content_type);
    set_field_if_changed(fields, encoding_field(self->kind.protocol), made->rewritten.encoding);

    static const char *const checksums[] = {"content-md5", "digest", "content-digest",
                                            "repr-digest"};
    for (size_t i = 0; i < PL_COUNT_OF(checksums); i++) {
        set_field(fields, checksums[i], NULL);
        set_field(&self->trailers, checksums[i], NULL);
    }

    drop_blob(self->held);
    self->held = hold_blob(self->storage);
    self->content = made->rewritten.body;
    self->has_body = true;
}

static void act_on(exchange *self, const decision *made)
{
    if (made->outcome == OUTCOME_REFUSED) {
        give_up(self, ENDING_NOT_FORWARDED, PROBLEM_INVALID, made->reason);
        return;
    }
    if (is_rewritten(made->outcome))
        adopt_rewriting(self, made);
    start_relay(self);
}

static void on_decision(void *context, const decision *made, blob *storage, lapse why)
{
    exchange *self = context;
    self->check_order = NULL;
    self->storage = made ? hold_blob(storage) : NULL;
    self->record.decision = made;
    self->record.lapse = why;
    if (waits_for_check(self) && made)
        act_on(self, made);
    else if (waits_for_check(self))
        go_unchecked(self, why);
    settle(self);
}

static void check_upload(exchange *self)
{
    self->content = blob_bytes(self->held);
    check_request request = {
        .upload = describe_upload(&self->head, self->kind.protocol),
        .body = self->held,
        .tenant = tenant_of(self),
        .is_awaited = waits_for_check(self),
    };
    request.upload.body = self->content;
    if (!request.is_awaited)
        start_relay(self);
    self->check_order = order_check(self->proxy->checker, &request, on_decision, self);
}

/* Room is taken as bytes arrive, so that a declared length alone costs the budget nothing. */
static lapse hold(exchange *self, struct evbuffer *bytes)
{
    size_t most = self->admission.max_body;
    if (evbuffer_get_length(bytes) > most - self->held->size)
        return LAPSE_TOO_LARGE;
    if (self->head.length != UNKNOWN_LENGTH)
        most = (size_t)self->head.length;
    return extend_blob(self->held, bytes, most) ? LAPSE_NONE : LAPSE_NO_ROOM;
}

static void pass_on(exchange *self, struct evbuffer *bytes)
{
    size_t most = LONGEST_COPY;
    if (self->head.length != UNKNOWN_LENGTH && self->head.length < LONGEST_COPY)
        most = (size_t)self->head.length;
    if (self->copy && !extend_blob(self->copy, bytes, most))
        forget_copy(self);
    if (self->unsent)
        evbuffer_add_buffer(self->unsent, bytes);
    else if (self->upstream)
        self->upstream->methods->send_body(self->upstream, bytes);
}

static void on_body(void *context, struct evbuffer *bytes)
{
    exchange *self = context;
    self->record.size += evbuffer_get_length(bytes);
    note_progress(self);
    lapse why = self->held ? hold(self, bytes) : LAPSE_NONE;
    if (why != LAPSE_NONE)
        go_unchecked(self, why);
    if (!self->held)
        pass_on(self, bytes);
    settle(self);
}

static void on_end(void *context, const http_fields *trailers)
{
    exchange *self = context;
    self->is_request_whole = true;
    note_progress(self);
    if (trailers)
        copy_fields(&self->trailers, trailers);
    if (self->held)
        check_upload(self);
    else if (self->upstream)
        self->upstream->methods->send_end(self->upstream, &self->trailers);
    settle(self);
}

static void on_sent(void *context)
{
    note_progress(context);
    settle(context);
}

/* An upload that has come whole is delivered even if its sender does not stay for the answer. */
static void on_fault(void *context, const stream_fault *fault)
{
    (void)fault;
    exchange *self = context;
    if (self->kind.is_upload && self->is_request_whole) {
        self->client->methods->release(self->client, RESET_CANCEL);
        self->client = NULL;
    } else {
        conclude(self, ENDING_ABANDONED, RESET_CANCEL);
    }
    settle(self);
}

static void receive_upload(exchange *self)
{
    self->admission = admit(self->proxy->checker, tenant_of(self));
    if (self->head.length > 0 && (uint64_t)self->head.length > self->admission.max_body) {
        go_unchecked(self, LAPSE_TOO_LARGE);
        return;
    }
    self->held = new_blob(self->proxy->buffered);
    if (self->is_request_whole)
        check_upload(self);
}

void forward_request(void *context, stream *request, http_head *head, bool is_last,
                     const char *peer)
{
    static const stream_events events = {
        .on_body = on_body,
        .on_end = on_end,
        .on_sent = on_sent,
        .on_fault = on_fault,
    };
    proxy *owner = context;
    exchange *self = new_exchange(owner, peer);
    request->events = &events;
    request->owner = self;
    self->client = request;
    self->head = *head;
    *head = (http_head){0};
    self->has_body = !is_last;
    self->is_request_whole = is_last;
    self->kind = classify_request(&self->head, request->version);
    self->record.route = self->kind.route;

    if (owner->requests > owner->limits->max_requests) {
        self->record.lapse = LAPSE_BUSY;
        give_up(self, ENDING_NOT_FORWARDED, PROBLEM_UNAVAILABLE,
                "the gate has too many requests in flight");
    } else if (self->kind.route != PROFLINT_ROUTE_NONE) {
        receive_upload(self);
    } else {
        self->copy = self->kind.is_upload ? new_blob(owner->buffered) : NULL;
        start_streaming(self);
    }
    settle(self);
}
