/* HTTP/1.1 towards the upstream: one request at a time, on a connection that is kept only while
 * that is safe. */
#include <stdlib.h>
#include <strings.h>

#include "gate/clock.h"
#include "gate/http/http1/channel.h"

/* In milliseconds. An upload that meets the upstream's closing of an idle connection is lost, since
 * nothing shows that it was not stored. So the gate closes first. */
enum {
    USUAL_KEEP = 4000, /* Node and Apache close after 5 s, and others later */
    KEEP_MARGIN = 1000,
    LONGEST_KEEP = 60000,
};

typedef enum call_phase {
    IDLE,
    AWAITING_HEAD,
    RECEIVING,
    FINISHING, /* the upstream has accepted a request that is still going out */
    SPENT,
} call_phase;

typedef struct caller {
    channel channel;
    call_phase phase;
    bool has_news_of_room;
    bool has_replied; /* ever */
    bool is_accepted;
    uint64_t written_before; /* this request */
    uint64_t keep;           /* how long it may be idle after this reply */
    uint64_t idle_end;
} caller;

static uint64_t time_to_keep(const http_fields *fields)
{
    static const char key[] = "timeout=";
    const char *terms = find_field(fields, "keep-alive");
    const char *found = terms ? strcasestr(terms, key) : NULL;
    if (!found)
        return USUAL_KEEP;
    const char *number = found + strlen(key);
    char *end = NULL;
    uint64_t seconds = strtoull(number, &end, 10);
    if (end == number || *number == '-')
        return USUAL_KEEP;
    uint64_t offered = PL_MIN(seconds, LONGEST_KEEP / 1000) * 1000;
    return offered - PL_MIN(offered / 2, KEEP_MARGIN);
}

static void become_idle(caller *self)
{
    self->phase = IDLE;
    self->has_news_of_room = true;
    self->idle_end = steady_milliseconds() + self->keep;
    set_deadline(&self->channel, self->keep);
}

static bool can_be_used(const caller *self)
{
    const channel *base = &self->channel;
    return self->phase == IDLE && !base->is_draining && !base->is_aborted && !base->is_late &&
           !base->has_eof && !base->is_broken && unread_size(base) == 0;
}

static bool offer_room(caller *self)
{
    channel *base = &self->channel;
    if (!can_be_used(self))
        return false;
    if (self->has_news_of_room) {
        self->has_news_of_room = false;
        base->setup.events->on_room(base->setup.owner);
    }
    return true;
}

static bool fail_at_reply(channel *base, const char *detail)
{
    char cause[sizeof base->cause_text];
    snprintf(cause, sizeof cause, "its reply is not valid HTTP/1.1: %s", detail);
    return fail_channel(base, cause);
}

static void deliver_head(caller *self)
{
    channel *base = &self->channel;
    http_head head = base->reader.head;
    base->reader.head = (http_head){0};
    self->phase = RECEIVING;
    self->has_replied = true;
    self->is_accepted = head.status / 100 == 2;
    self->keep = base->reader.keeps_alive ? time_to_keep(&head.fields) : 0;
    base->is_received = base->reader.framing == FRAMING_NONE;
    drop_connection_fields(&head.fields);
    base->stream->events->on_head(base->stream->owner, &head, base->is_received);
    free_head(&head);
}

static bool await_head(caller *self)
{
    channel *base = &self->channel;
    http1_reader *reader = &base->reader;
    if (!base->writer.has_begun && unread_size(base) > 0)
        return fail_channel(base, "it sent what no request had asked for");
    for (;;) {
        read_result result = read_message(reader, link_input(base->setup.link));
        if (result == READ_REFUSED)
            return fail_at_reply(base, reader->refusal.cause);
        if (result == READ_MORE)
            return !is_input_over(base) ||
                   fail_channel(base, "it closed the connection without a reply");
        if (reader->head.status < 100 || reader->head.status == 101)
            return fail_at_reply(base, "the status is not one that was asked for");
        if (reader->head.status >= 200) {
            deliver_head(self);
            return true;
        }
        bool answers_head = reader->answers_head;
        restart_reader(reader);
        reader->answers_head = answers_head;
    }
}

static bool receive_body(caller *self)
{
    channel *base = &self->channel;
    if (!deliver_body(base))
        return fail_at_reply(base, base->reader.refusal.cause);
    if (self->phase != RECEIVING || !is_input_over(base))
        return true;
    if (!base->is_received && base->has_eof && base->reader.framing == FRAMING_CLOSE)
        deliver_end(base);
    if (!base->is_received)
        return fail_channel(base, "it closed the connection amid its reply");
    return !base->is_broken || self->phase != RECEIVING;
}

static bool finish_writing(caller *self)
{
    return unwritten_size(&self->channel) > 0 && !self->channel.is_broken;
}

/* A server of HTTP/2 alone opens with a frame of SETTINGS or GOAWAY, whatever it is sent. */
static bool is_answered_in_http2(const caller *self)
{
    enum {
        SETTINGS = 4,
        GOAWAY = 7
    };
    uint8_t frame[9];
    return !self->has_replied && !self->channel.reader.has_begun &&
           evbuffer_copyout(link_input(self->channel.setup.link), frame, sizeof frame) ==
               sizeof frame &&
           frame[0] == 0 && (frame[3] == SETTINGS || frame[3] == GOAWAY) &&
           pl_str_is_zeros((pl_str){frame + 4, 5});
}

static bool advance(channel *base)
{
    static bool (*const steps[])(caller *) = {
        [IDLE] = offer_room,
        [AWAITING_HEAD] = await_head,
        [RECEIVING] = receive_body,
        [FINISHING] = finish_writing,
    };
    caller *self = (caller *)base;
    if (is_answered_in_http2(self)) {
        base->cause = SPEAKS_ONLY_HTTP_2;
        return false;
    }
    for (;;) {
        call_phase before = self->phase;
        if (before == SPENT || base->is_misframed || !steps[before](self))
            return false;
        if (self->phase == before)
            return true;
    }
}

static void send_head(channel *base, const http_head *head, bool is_last)
{
    base->reader.answers_head = strcmp(head->method, "HEAD") == 0;
    write_request_head(&base->writer, head, is_last);
}

static void finish(channel *base)
{
    caller *self = (caller *)base;
    bool are_both_whole = base->writer.is_whole && base->is_received;
    if (are_both_whole && unwritten_size(base) == 0 && self->keep > 0) {
        restart_channel(base);
        become_idle(self);
    } else if (are_both_whole && self->is_accepted) {
        self->phase = FINISHING;
        set_write_timeout(base->setup.link, base->setup.limits->upstream_timeout);
    } else {
        self->phase = SPENT;
    }
}

static fault_kind kind_of_loss(const channel *base)
{
    if (base->cause == SPEAKS_ONLY_HTTP_2)
        return FAULT_UNPROCESSED;
    bool has_written = count_written(base->setup.link) > ((const caller *)base)->written_before;
    return has_written || base->is_misframed ? FAULT_BROKEN : FAULT_UNPROCESSED;
}

static stream *open_stream(connection *base)
{
    caller *self = (caller *)base;
    net_link *link = self->channel.setup.link;
    if (!can_be_used(self) || steady_milliseconds() >= self->idle_end || !is_link_quiet(link))
        return NULL;
    self->phase = AWAITING_HEAD;
    self->written_before = count_written(link);
    clear_deadline(&self->channel);
    return attach_stream(&self->channel);
}

static bool is_idle(const connection *base)
{
    return ((const caller *)base)->phase == IDLE;
}

connection *call_http1(const connection_setup *setup)
{
    static const channel_role role = {
        .methods = {open_stream, drain_channel, is_idle, abort_channel},
        .reads = HTTP_RESPONSE,
        .advance = advance,
        .send_head = send_head,
        .finish = finish,
        .kind_of_loss = kind_of_loss,
    };
    caller *self = new_channel(sizeof *self, &role, setup);
    self->keep = USUAL_KEEP;
    become_idle(self);
    return &self->channel.connection;
}
