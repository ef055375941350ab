/* An HTTP connection, as the server and the upstream's pool see it. As with streams, events come
 * only from the loop. */
#ifndef GATE_HTTP_CONNECTION_H
#define GATE_HTTP_CONNECTION_H

#include "gate/http/stream.h"
#include "gate/net/link.h"

typedef struct connection connection;

enum {
    IDLE_GRACE = 1000, /* milliseconds that draining waits for a request that may be on its way */
};

typedef struct connection_events {
    /* From a client. The callee owns the stream, and takes the head, leaving it all zeros. With
     * `is_last` the request ends here. If the client awaits 100 Continue, it gets that unless the
     * callee replies at once. */
    void (*on_request)(void *owner, stream *request, http_head *head, bool is_last);
    /* From a client: the connection has refused a message by itself. `cause` is a constant. */
    void (*on_bad_request)(void *owner, const char *cause);
    /* To the upstream: open_stream() may now succeed. HTTP/2 says so first once the peer's
     * settings have shown that it speaks it. */
    void (*on_room)(void *owner);
    /* The last event; the connection then frees itself. `cause` is NULL after an orderly end. */
    void (*on_closed)(void *owner, const char *cause);
} connection_events;

typedef struct connection_methods {
    /* To the upstream: a new stream, or NULL if there is no room for one. */
    stream *(*open_stream)(connection *self);
    /* Closes once what is in flight is done. A request already on its way is still served. */
    void (*drain)(connection *self);
    /* Whether nothing is in flight, so that closing loses nothing. */
    bool (*is_idle)(const connection *self);
    /* Closes soon, whatever is in flight. Its streams get their faults, and then comes on_closed.
     */
    void (*abort)(connection *self);
} connection_methods;

/* The first member of each version's own struct. */
struct connection {
    const connection_methods *methods;
};

typedef struct connection_setup {
    struct event_base *loop;
    net_link *link; /* open; it is taken over, with any input that it has */
    const gate_limits *limits;
    const connection_events *events;
    void *owner;
} connection_setup;

/* The causes, known by their address, with which a connection to the upstream closes when it is
 * answered in the other version. No request on it has been acted on. */
extern const char SPEAKS_NO_HTTP_2[];
extern const char SPEAKS_ONLY_HTTP_2[];

connection *serve_http1(const connection_setup *setup);
connection *serve_http2(const connection_setup *setup);
connection *call_http1(const connection_setup *setup);
connection *call_http2(const connection_setup *setup);

#endif
