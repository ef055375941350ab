/* HTTP/1.1 towards a client: one request at a time, each read once the last reply has gone out. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/http1/channel.h"
#include "gate/http/http1/request.h"

enum {
    LINGER_SILENCE = 2000, /* after which a client is taken to have sent all */
};

typedef enum serve_phase {
    REPLYING, /* the stream is released, and its reply is going out */
    IDLE,
    READING_HEAD,
    SERVING,
    /* To close with input unread would reset the connection, and the client might lose the reply.
     * So the output is ended, and input is discarded until the client closes too. */
    CLOSING,
    LINGERING, /* the same, once the output is written */
} serve_phase;

typedef struct served {
    channel channel;
    serve_phase phase;
    reply_terms terms;
    bool is_in_grace;
    uint64_t linger_end;
} served;

static void start_closing(served *self)
{
    channel *base = &self->channel;
    self->phase = CLOSING;
    clear_deadline(base);
    /* An end would make this reply look whole. */
    if (base->writer.framing == FRAMING_CLOSE && !base->writer.is_whole)
        abort_channel(&base->connection);
    else
        end_link_output(base->setup.link);
}

static void write_refusal(served *self, refusal why)
{
    http1_writer *writer = &self->channel.writer;
    char *text = format_text("proflint: %s\n", why.cause);
    http_head head = {.status = why.status, .length = (int64_t)strlen(text)};
    set_field(&head.fields, "content-type", "text/plain; charset=utf-8");
    write_reply_head(writer, &head, false, (reply_terms){.answers_head = self->terms.answers_head});
    if (!self->terms.answers_head)
        evbuffer_add(writer->output, text, strlen(text));
    free(text);
    free_head(&head);
}

static void refuse(served *self, refusal why)
{
    channel *base = &self->channel;
    fault_stream(base, FAULT_BROKEN, why.cause);
    if (!base->writer.has_begun)
        write_refusal(self, why);
    start_closing(self);
    base->setup.events->on_bad_request(base->setup.owner, why.cause);
}

static void begin_request(served *self)
{
    channel *base = &self->channel;
    http1_reader *reader = &base->reader;
    http_head head = reader->head;
    reader->head = (http_head){0};
    self->terms = (reply_terms){
        .answers_head = strcmp(head.method, "HEAD") == 0,
        .is_http_1_0 = reader->is_http_1_0,
        .keeps_alive = reader->keeps_alive,
    };
    bool awaits_continue = !reader->is_http_1_0 && reader->framing != FRAMING_NONE &&
                           has_token(&head.fields, "expect", "100-continue");
    refusal why = normalize_request(&head, reader->is_http_1_0);
    if (why.cause) {
        refuse(self, why);
    } else {
        self->phase = SERVING;
        base->is_received = reader->framing == FRAMING_NONE;
        clear_deadline(base);
        base->setup.events->on_request(base->setup.owner, attach_stream(base), &head,
                                       base->is_received);
    }
    free_head(&head);

    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    if (awaits_continue && base->stream && !base->writer.has_begun)
        evbuffer_add(base->writer.output, go_on, strlen(go_on));
}

static bool await_reply_written(served *self)
{
    channel *base = &self->channel;
    if (unwritten_size(base) == 0) {
        restart_channel(base);
        self->terms = (reply_terms){0};
        self->phase = IDLE;
        self->is_in_grace = false;
        set_deadline(base, base->setup.limits->idle_timeout);
    }
    return !base->is_broken || self->phase == IDLE;
}

static bool await_head(served *self)
{
    channel *base = &self->channel;
    read_result result = read_message(&base->reader, link_input(base->setup.link));
    if (result == READ_HEAD) {
        begin_request(self);
    } else if (result == READ_REFUSED) {
        refuse(self, base->reader.refusal);
    } else if (is_input_over(base) || (base->is_late && !base->reader.has_begun)) {
        return false;
    } else if (self->phase == IDLE && base->reader.has_begun) {
        self->phase = READING_HEAD;
        set_deadline(base, base->setup.limits->client_timeout);
    } else if (base->is_late) {
        refuse(self, (refusal){408, "the request's head came too slowly"});
    } else if (self->phase == IDLE && base->is_draining && !self->is_in_grace) {
        self->is_in_grace = true;
        set_deadline(base, IDLE_GRACE);
    }
    return true;
}

/* A request that has come whole is delivered whatever has become of the connection. */
static bool serve_request(served *self)
{
    channel *base = &self->channel;
    if (!deliver_body(base)) {
        refuse(self, base->reader.refusal);
        return true;
    }
    if (self->phase != SERVING)
        return true;
    if (base->is_received ? base->is_broken : is_input_over(base))
        fail_channel(base, "the client hung up");
    else if (!base->is_misframed)
        return true;
    fault_stream(base, FAULT_BROKEN, base->cause);
    start_closing(self);
    return true;
}

static bool linger(served *self)
{
    channel *base = &self->channel;
    size_t discarded = unread_size(base);
    evbuffer_drain(link_input(base->setup.link), discarded);
    if (unwritten_size(base) > 0)
        return !base->is_broken;

    uint64_t now = steady_milliseconds();
    if (self->phase == CLOSING)
        self->linger_end = now + base->setup.limits->client_timeout;
    if (is_input_over(base) || now >= self->linger_end)
        return false;
    if (self->phase == CLOSING || discarded > 0)
        set_deadline(base, PL_MIN(LINGER_SILENCE, self->linger_end - now));
    self->phase = LINGERING;
    return !base->is_late;
}

static bool advance(channel *base)
{
    static bool (*const steps[])(served *) = {
        [REPLYING] = await_reply_written, [IDLE] = await_head, [READING_HEAD] = await_head,
        [SERVING] = serve_request,        [CLOSING] = linger,  [LINGERING] = linger,
    };
    served *self = (served *)base;
    for (;;) {
        serve_phase before = self->phase;
        if (!steps[before](self))
            return false;
        if (self->phase == before)
            return true;
    }
}

/* The rest of a request that is answered early may never come, so its connection is not kept. */
static void send_head(channel *base, const http_head *head, bool is_last)
{
    reply_terms *terms = &((served *)base)->terms;
    terms->keeps_alive = terms->keeps_alive && base->is_received && !base->is_draining;
    terms->keeps_alive = write_reply_head(&base->writer, head, is_last, *terms);
}

static void finish(channel *base)
{
    served *self = (served *)base;
    if (base->writer.is_whole && self->terms.keeps_alive)
        self->phase = REPLYING;
    else
        start_closing(self);
}

static fault_kind kind_of_loss(const channel *base)
{
    (void)base;
    return FAULT_BROKEN;
}

static stream *open_stream(connection *self)
{
    (void)self;
    return NULL;
}

static bool is_idle(const connection *base)
{
    const served *self = (const served *)base;
    return self->phase == IDLE && is_link_quiet(self->channel.setup.link);
}

connection *serve_http1(const connection_setup *setup)
{
    static const channel_role role = {
        .methods = {open_stream, drain_channel, is_idle, abort_channel},
        .reads = HTTP_REQUEST,
        .advance = advance,
        .send_head = send_head,
        .finish = finish,
        .kind_of_loss = kind_of_loss,
    };
    set_write_timeout(setup->link, setup->limits->client_timeout);
    return new_channel(sizeof(served), &role, setup);
}
