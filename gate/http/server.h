/* A port that takes HTTP/1.1 and HTTP/2, with or without TLS. */
#ifndef GATE_HTTP_SERVER_H
#define GATE_HTTP_SERVER_H

#include <event2/event.h>
#include <openssl/ssl.h>

#include "gate/http/stream.h"
#include "gate/net/address.h"

typedef struct server server;

/* As a connection's on_request. `peer` is valid for the call. */
typedef void request_handler(void *context, stream *request, http_head *head, bool is_last,
                             const char *peer);

typedef struct server_setup {
    struct event_base *loop;
    endpoint endpoint;
    SSL_CTX *tls; /* or NULL; the server takes a reference */
    const gate_limits *limits;
    request_handler *handle;
    void *context;
} server_setup;

typedef struct server_counts {
    uint64_t open;
    uint64_t accepted;
    uint64_t bad_requests; /* malformed, ambiguous, too large or too slow; failed handshakes too */
} server_counts;

/* Complains and returns NULL if it cannot listen. */
server *start_server(const server_setup *setup);

/* HOST:PORT, with the port that the system chose for 0. */
const char *server_address(const server *port);

const server_counts *count_clients(const server *port);

/* For the connections to come. */
void replace_server_tls(server *port, SSL_CTX *tls);

/* Takes the connections that wait, stops listening, and drains every connection. */
void drain_server(server *port);

/* The same, but it aborts them. They are gone once the loop has run and `open` is 0. */
void abort_server(server *port);

/* No connection may be open. NULL is allowed. */
void free_server(server *port);

#endif
