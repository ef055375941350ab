/* The orders for streams: which version each gets, and when one fails. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/pool.h"

enum {
    ADDRESS_LIFETIME = 10000, /* in milliseconds */
    MAX_SETBACKS = 3,
};

struct stream_order {
    upstream *pool;
    TAILQ_ENTRY(stream_order) siblings;
    uint64_t serial;
    version_wish wish;
    stream_taker *take;
    void *context;
    struct event *timer;
    bool is_late;     /* half of its time has passed */
    bool tries_http1; /* since HTTP/2 came to nothing */
    unsigned setbacks;
    char *failure; /* still to be told */
};

static http_version version_for(const stream_order *order)
{
    if (order->wish == NEED_HTTP_2 || order->pool->lacks_http1)
        return HTTP_2;
    bool takes_http1 =
        order->wish == PREFER_HTTP_1 || order->tries_http1 || lacks_http2(order->pool);
    return takes_http1 ? HTTP_1 : HTTP_2;
}

void cancel_order(stream_order *order)
{
    upstream *pool = order->pool;
    if (pool->next_to_match == order)
        pool->next_to_match = TAILQ_NEXT(order, siblings);
    TAILQ_REMOVE(&pool->orders, order, siblings);
    event_free(order->timer);
    free(order->failure);
    free(order);
}

static void fulfil(stream_order *order, stream *opened, const char *cause)
{
    order->take(order->context, opened, cause);
    cancel_order(order);
}

/* This waits for a poll, which costs no time to speak of. So a connection that the upstream has
 * closed meanwhile is known to be gone before a request is entrusted to it. */
void match_soon(upstream *pool)
{
    if (!TAILQ_EMPTY(&pool->orders) && !evtimer_pending(pool->matching, NULL))
        set_timer(pool->matching, 0);
}

static void match_orders(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    upstream *pool = context;
    uint64_t last_order = pool->last_order;
    size_t waiting[VERSION_COUNT] = {0};
    pool->next_to_match = TAILQ_FIRST(&pool->orders);
    while (pool->next_to_match && pool->next_to_match->serial <= last_order) {
        stream_order *order = pool->next_to_match;
        pool->next_to_match = TAILQ_NEXT(order, siblings);
        http_version version = version_for(order);
        stream *opened = pool->is_aborted ? NULL : open_pooled_stream(pool, version);
        const char *failure = pool->is_aborted ? "the gate is stopping" : order->failure;
        if (opened || failure)
            fulfil(order, opened, opened ? NULL : failure);
        else
            waiting[version]++;
    }
    while (!pool->is_aborted && pool->coming[HTTP_1] < waiting[HTTP_1])
        add_member(pool, HTTP_1);
    if (!pool->is_aborted && pool->coming[HTTP_2] == 0 && waiting[HTTP_2] > 0)
        add_member(pool, HTTP_2);
}

static void set_back(stream_order *order, setback what, const char *cause)
{
    bool may_pass = what == SETBACK_HUNG_UP || what == SETBACK_CLOSED;
    if (what == SETBACK_HUNG_UP && order->wish == PREFER_HTTP_2)
        order->tries_http1 = true;
    else if (!may_pass || ++order->setbacks == MAX_SETBACKS)
        order->failure = copy_text(cause);
}

/* An order that is younger than the attempt gets one of its own: the upstream may be back. */
void note_setback(const member *attempt, setback what, const char *cause)
{
    upstream *pool = attempt->pool;
    stream_order *order = NULL;
    TAILQ_FOREACH (order, &pool->orders, siblings) {
        if (order->serial > attempt->last_order)
            break;
        if (order->failure || version_for(order) != attempt->version)
            continue;
        set_back(order, what, cause);
        if (attempt->version == HTTP_1)
            break;
    }
    match_soon(pool);
}

/* Some servers of HTTP/1.1 meet the preface of HTTP/2 with silence. So does an upstream that is
 * stalled, and a request in HTTP/1.1 can wait for it longer than an order. */
static void on_order_timer(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    stream_order *order = context;
    upstream *pool = order->pool;
    if (order->is_late) {
        fulfil(order, NULL, order->failure ? order->failure : "connecting took too long");
        return;
    }
    order->is_late = true;
    set_timer(order->timer, (pool->limits->connect_timeout + 1) / 2);
    if (order->wish == PREFER_HTTP_2 && !pool->tls) {
        order->tries_http1 = pool->doubts_http2 = true;
        match_soon(pool);
    }
}

stream_order *order_stream(upstream *pool, version_wish wish, stream_taker *take, void *context)
{
    stream_order *order = require(malloc(sizeof *order));
    *order = (stream_order){
        .pool = pool,
        .serial = ++pool->last_order,
        .wish = wish,
        .take = take,
        .context = context,
        .timer = require(evtimer_new(pool->loop, on_order_timer, order)),
    };
    set_timer(order->timer, pool->limits->connect_timeout / 2);
    TAILQ_INSERT_TAIL(&pool->orders, order, siblings);
    refresh_addresses(pool->names, ADDRESS_LIFETIME);
    match_soon(pool);
    return order;
}

upstream *new_upstream(struct event_base *loop, const base_url *url, SSL_CTX *tls,
                       const gate_limits *limits)
{
    upstream *pool = require(calloc(1, sizeof *pool));
    pool->loop = loop;
    pool->url = *url;
    pool->limits = limits;
    pool->names = new_resolver(loop, &url->endpoint, follow_addresses, pool);
    pool->counts.is_reachable = true;
    pool->matching = require(evtimer_new(loop, match_orders, pool));
    TAILQ_INIT(&pool->orders);
    replace_upstream_tls(pool, tls);
    return pool;
}

const upstream_counts *count_upstream(const upstream *pool)
{
    return &pool->counts;
}

void replace_upstream_tls(upstream *pool, SSL_CTX *tls)
{
    if (tls)
        SSL_CTX_up_ref(tls);
    SSL_CTX_free(pool->tls);
    pool->tls = tls;
}

void abort_upstream(upstream *pool)
{
    pool->is_aborted = true;
    abort_members(pool);
    match_soon(pool);
}

void free_upstream(upstream *pool)
{
    if (!pool)
        return;
    abort_members(pool);
    free_resolver(pool->names);
    event_free(pool->matching);
    SSL_CTX_free(pool->tls);
    free(pool);
}
