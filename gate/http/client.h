/* A client of a port, from its acceptance, through the choice of a version of HTTP, to its end.
 * Only server.c uses this. */
#ifndef GATE_HTTP_CLIENT_H
#define GATE_HTTP_CLIENT_H

#include <sys/queue.h>

#include "gate/http/server.h"

typedef struct client client;

typedef struct client_list {
    const server_setup *setup;
    server_counts counts;
    struct event *vacancy;        /* made active whenever a client has gone */
    TAILQ_HEAD(, client) clients; /* the one whose last request is the oldest comes first */
} client_list;

/* Takes over an accepted socket. */
void add_client(client_list *list, evutil_socket_t socket);

/* Closes the connection that has been idle the longest, if one is idle. */
void evict_idle_client(client_list *list);

void drain_clients(client_list *list);
void abort_clients(client_list *list);

#endif
