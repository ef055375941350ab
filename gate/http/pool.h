/* Inside the upstream's pool. upstream.c matches orders with connections, and member.c follows each
 * connection from its dial to its end, and learns from it which versions the upstream speaks. */
#ifndef GATE_HTTP_POOL_H
#define GATE_HTTP_POOL_H

#include <sys/queue.h>

#include "gate/clock.h"
#include "gate/http/connection.h"
#include "gate/http/upstream.h"
#include "gate/net/dial.h"

enum {
    VERSION_COUNT = HTTP_2 + 1,
};

/* A connection of the pool, or an attempt at one. */
typedef struct member {
    upstream *pool;
    LIST_ENTRY(member) siblings;
    LIST_ENTRY(member) ready_siblings;
    http_version version;   /* what it is meant to speak, until it is known */
    uint64_t last_order;    /* the serial of the newest order when it was dialled */
    dial *dial;             /* until the link is open */
    connection *connection; /* from then on */
    net_address address;
    struct event *timer;
    bool offers_http2;
    bool is_coming; /* it is neither ready for its first stream nor given up */
    bool is_ready;  /* it may have room */
    bool has_served;
} member;

struct upstream {
    struct event_base *loop;
    base_url url;
    SSL_CTX *tls;
    const gate_limits *limits;
    resolver *names;
    upstream_counts counts;
    bool is_aborted;

    TAILQ_HEAD(, stream_order) orders; /* the oldest first */
    uint64_t last_order;
    struct event *matching;
    stream_order *next_to_match; /* kept here, since a taker may cancel any order */

    LIST_HEAD(, member) members;
    LIST_HEAD(, member) ready[VERSION_COUNT]; /* the latest first */
    size_t coming[VERSION_COUNT];

    uint64_t lacks_http2_until;
    bool lacks_http1;  /* this need not be tried again, since HTTP/2 serves every request */
    bool doubts_http2; /* an attempt ended in a way that an upstream in trouble would also cause */
};

/* Why an attempt gave no stream. */
typedef enum setback {
    SETBACK_UNREACHABLE,
    SETBACK_NO_HTTP_2,
    SETBACK_HUNG_UP, /* on the preface of HTTP/2 */
    SETBACK_CLOSED,  /* the connection opened, and closed unused */
} setback;

static inline bool lacks_http2(const upstream *pool)
{
    return steady_milliseconds() < pool->lacks_http2_until;
}

/* upstream.c */

/* Has the waiting orders looked at again. */
void match_soon(upstream *pool);

/* Fails the orders that waited for this attempt, or has them try again. */
void note_setback(const member *attempt, setback what, const char *cause);

/* member.c */

void add_member(upstream *pool, http_version version);

/* A stream on a connection that is open, or NULL. */
stream *open_pooled_stream(upstream *pool, http_version version);

/* The resolver's handler. Its context is the pool. */
lookup_handler follow_addresses;

void abort_members(upstream *pool);

#endif
