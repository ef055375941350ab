/* The pool of connections to the one upstream. */
#ifndef GATE_HTTP_UPSTREAM_H
#define GATE_HTTP_UPSTREAM_H

#include <event2/event.h>
#include <openssl/ssl.h>

#include "gate/http/stream.h"
#include "gate/net/address.h"

typedef struct upstream upstream;
typedef struct stream_order stream_order;

typedef enum version_wish {
    PREFER_HTTP_1,
    PREFER_HTTP_2, /* HTTP/1.1 if the upstream speaks nothing else */
    NEED_HTTP_2,
} version_wish;

/* The callee owns `opened`, and sends its head at once. Without one, `cause` says why. */
typedef void stream_taker(void *context, stream *opened, const char *cause);

typedef struct upstream_counts {
    uint64_t open;
    uint64_t opened;
    uint64_t failed;   /* attempts to connect */
    bool is_reachable; /* by the last attempt */
} upstream_counts;

/* `tls` is NULL for http://; the pool takes a reference. */
upstream *new_upstream(struct event_base *loop, const base_url *url, SSL_CTX *tls,
                       const gate_limits *limits);

/* Calls `take` once, from the loop and within the time to connect, unless the order is cancelled
 * first. */
stream_order *order_stream(upstream *pool, version_wish wish, stream_taker *take, void *context);
void cancel_order(stream_order *order);

const upstream_counts *count_upstream(const upstream *pool);

/* For the connections to come. */
void replace_upstream_tls(upstream *pool, SSL_CTX *tls);

/* Aborts all connections. They are gone once the loop has run and `open` is 0. */
void abort_upstream(upstream *pool);

/* No connection or order may be open. NULL is allowed. */
void free_upstream(upstream *pool);

#endif
