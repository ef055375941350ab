/* One request's way through the gate. intake.c faces the client and the checker, relay.c the
 * upstream, and exchange.c keeps the clock, the flow and the end.
 *
 * A handler of an event changes the state and then calls settle(), which alone frees an exchange.
 */
#ifndef GATE_PROXY_EXCHANGE_H
#define GATE_PROXY_EXCHANGE_H

#include "gate/proxy/proxy.h"
#include "gate/proxy/replies.h"

/* A success that the client must not be given as it is. */
typedef struct withheld_reply {
    http_head head;
    struct evbuffer *body; /* NULL unless one is withheld */
} withheld_reply;

typedef struct exchange {
    proxy *proxy;
    request_kind kind;
    admission admission;

    /* Each is NULL before it is needed and once it is done with. */
    stream *client;
    stream *upstream;
    check_order *check_order;
    stream_order *stream_order;

    /* The request. Its body is either held whole or streamed. */
    http_head head;
    http_fields trailers;
    blob *held;              /* or NULL */
    pl_str content;          /* what to send of `held` */
    struct evbuffer *unsent; /* what has streamed in before there is a stream to the upstream */
    blob *copy;              /* of all that has streamed in, while it may have to be sent again */
    blob *storage;           /* of the decision */
    bool has_body;
    bool is_request_whole;
    unsigned attempts;
    uint64_t first_attempt_at;

    withheld_reply withheld;
    http_fields reply_trailers;
    bool has_reply_begun; /* to the client */
    bool is_reply_whole;  /* from the upstream; its end waits until the client has taken the rest */
    bool is_over;         /* but for a check that nobody waits for */

    struct event *timer;
    uint64_t began;
    uint64_t last_progress;
    size_t charge; /* to the budget, for what its streams have queued */
    bool is_client_paused;
    bool is_upstream_paused;

    request_record record;
    char peer[64];
    char cause[160];
} exchange;

exchange *new_exchange(proxy *owner, const char *peer);

/* Notes that bytes have moved, so that the clock starts again. */
void note_progress(exchange *self);

static inline void forget_copy(exchange *self)
{
    drop_blob(self->copy);
    self->copy = NULL;
}

/* Lets go of both sides. Whatever is unfinished is cut off with `reset_code`. */
void conclude(exchange *self, ending how, uint32_t reset_code);

/* Tells the client of a problem, as well as it can still be told, and concludes. */
void give_up(exchange *self, ending how, problem what, const char *message);

/* The same, for an upstream that has not answered in full. Only the log gets the cause. */
void lose_upstream(exchange *self, problem what, const char *cause);

/* Brings the reply's end, the pauses and the timer up to date, or frees an exchange that is over.
 */
void settle(exchange *self);

/* Sends the request to the upstream as far as it has come, and the reply back. */
void start_relay(exchange *self);

#endif
