#include "gate/http/server.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/client.h"
#include "gate/log/log.h"
#include "gate/net/socket.h"

enum {
    ACCEPTS_IN_A_TURN = 32,
    RETRY_DELAY = 100, /* milliseconds; nothing tells when a connection falls idle */
};

struct server {
    server_setup setup;
    listeners listeners;
    struct event *arrivals[MAX_LISTENERS];
    client_list clients;
};

static void resume_accepting(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    server *port = context;
    for (size_t i = 0; i < port->listeners.count; i++)
        event_add(port->arrivals[i], NULL);
}

/* New clients wait in the system's backlog meanwhile. */
static void wait_for_room(server *port, const char *cause)
{
    log_event(LOG_WARNING, "connection_limit", "listen", port->listeners.address, "cause", cause,
              NULL);
    for (size_t i = 0; i < port->listeners.count; i++)
        event_del(port->arrivals[i]);
    set_timer(port->clients.vacancy, RETRY_DELAY);
    evict_idle_client(&port->clients);
}

/* Returns an errno, or 0 if more may be waiting. */
static int accept_client(server *port, int listener)
{
    int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0)
        return errno == ECONNABORTED || errno == EINTR ? 0 : errno;
    add_client(&port->clients, socket);
    return 0;
}

static bool is_full(const server *port)
{
    return port->clients.counts.open >= port->setup.limits->max_connections;
}

/* Only for the first is it certain that a client is waiting, and worth making room for. */
static void on_arrival(evutil_socket_t listener, short what, void *context)
{
    (void)what;
    server *port = context;
    if (is_full(port)) {
        wait_for_room(port, "as many connections are open as are allowed");
        return;
    }
    int error = accept_client(port, listener);
    if (error && error != EAGAIN)
        wait_for_room(port, strerror(error));
    for (int count = 1; !error && count < ACCEPTS_IN_A_TURN && !is_full(port); count++)
        error = accept_client(port, listener);
}

server *start_server(const server_setup *setup)
{
    server *port = require(calloc(1, sizeof *port));
    if (!open_listeners(&setup->endpoint, &port->listeners)) {
        free(port);
        return NULL;
    }
    port->setup = *setup;
    if (setup->tls)
        SSL_CTX_up_ref(setup->tls);
    port->clients.setup = &port->setup;
    port->clients.vacancy = require(evtimer_new(setup->loop, resume_accepting, port));
    TAILQ_INIT(&port->clients.clients);
    for (size_t i = 0; i < port->listeners.count; i++) {
        port->arrivals[i] = require(event_new(setup->loop, port->listeners.sockets[i],
                                              EV_READ | EV_PERSIST, on_arrival, port));
        event_add(port->arrivals[i], NULL);
    }
    return port;
}

const char *server_address(const server *port)
{
    return port->listeners.address;
}

const server_counts *count_clients(const server *port)
{
    return &port->clients.counts;
}

void replace_server_tls(server *port, SSL_CTX *tls)
{
    if (tls)
        SSL_CTX_up_ref(tls);
    SSL_CTX_free(port->setup.tls);
    port->setup.tls = tls;
}

static void stop_listening(server *port)
{
    for (size_t i = 0; i < port->listeners.count; i++)
        event_free(port->arrivals[i]);
    close_listeners(&port->listeners);
    event_del(port->clients.vacancy);
}

/* Those in the backlog may have sent their uploads, so they are taken even beyond the limit. */
void drain_server(server *port)
{
    for (size_t i = 0; i < port->listeners.count; i++)
        for (int count = 0; count <= SOMAXCONN; count++)
            if (accept_client(port, port->listeners.sockets[i]) != 0)
                break;
    stop_listening(port);
    drain_clients(&port->clients);
}

void abort_server(server *port)
{
    stop_listening(port);
    abort_clients(&port->clients);
}

void free_server(server *port)
{
    if (!port)
        return;
    stop_listening(port);
    event_free(port->clients.vacancy);
    SSL_CTX_free(port->setup.tls);
    free(port);
}
