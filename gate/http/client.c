#include "gate/http/client.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/connection.h"
#include "gate/log/log.h"
#include "gate/net/socket.h"

enum {
    /* Milliseconds. A client that has just come, or just asked, is likely to be sending. */
    SHORTEST_IDLENESS = 500,
    TLS_HANDSHAKE_RECORD = 22,
};

struct client {
    client_list *list;
    TAILQ_ENTRY(client) neighbours;
    uint64_t last_active;
    char peer[ADDRESS_TEXT_SIZE];

    /* It has the link and the timer until the version is known, and then the connection. */
    net_link *link;
    struct event *timer;
    connection *connection;

    bool is_open;
    bool has_spoken;
    bool is_draining;
    bool is_aborted;
};

static void remove_client(client *self)
{
    client_list *list = self->list;
    TAILQ_REMOVE(&list->clients, self, neighbours);
    list->counts.open--;
    event_active(list->vacancy, 0, 0);
    free(self);
}

static void on_request(void *context, stream *request, http_head *head, bool is_last)
{
    client *self = context;
    client_list *list = self->list;
    self->last_active = steady_milliseconds();
    TAILQ_REMOVE(&list->clients, self, neighbours);
    TAILQ_INSERT_TAIL(&list->clients, self, neighbours);
    list->setup->handle(list->setup->context, request, head, is_last, self->peer);
}

static void on_bad_request(void *context, const char *cause)
{
    client *self = context;
    self->list->counts.bad_requests++;
    log_event(LOG_WARNING, "bad_request", "peer", self->peer, "cause", cause, NULL);
}

static void on_closed(void *context, const char *cause)
{
    (void)cause;
    remove_client(context);
}

/* Before it has a connection. `cause` is NULL if it did nothing wrong, as a health check. */
static void dismiss(client *self, const char *cause)
{
    if (cause)
        on_bad_request(self, cause);
    close_link(self->link);
    event_free(self->timer);
    remove_client(self);
}

static void hand_over(client *self, connection *(*serve)(const connection_setup *))
{
    static const connection_events events = {
        .on_request = on_request,
        .on_bad_request = on_bad_request,
        .on_closed = on_closed,
    };
    const server_setup *port = self->list->setup;
    event_free(self->timer);
    self->connection =
        serve(&(connection_setup){port->loop, self->link, port->limits, &events, self});
    self->link = NULL;
    self->timer = NULL;
    if (self->is_draining)
        self->connection->methods->drain(self->connection);
    if (self->is_aborted)
        self->connection->methods->abort(self->connection);
}

static void await_first_bytes(client *self)
{
    if (!self->is_aborted)
        set_timer(self->timer,
                  self->is_draining ? IDLE_GRACE : self->list->setup->limits->idle_timeout);
}

static void on_open(void *context)
{
    client *self = context;
    self->is_open = true;
    if (link_chose_http2(self->link))
        hand_over(self, serve_http2);
    else
        await_first_bytes(self);
}

/* No request of HTTP/1.1 begins as HTTP/2's preface does. */
static void on_input(void *context)
{
    static const char preface[] = "PRI * HTTP/2";
    client *self = context;
    char first[sizeof preface - 1] = {0};
    size_t size = (size_t)evbuffer_copyout(link_input(self->link), first, sizeof first);
    if (first[0] == TLS_HANDSHAKE_RECORD) {
        dismiss(self, "TLS came to a port that takes plain HTTP");
    } else if (memcmp(first, preface, size) != 0) {
        hand_over(self, serve_http1);
    } else if (size == sizeof first) {
        hand_over(self, serve_http2);
    } else if (!self->has_spoken && !self->is_aborted) {
        self->has_spoken = true;
        set_timer(self->timer, self->list->setup->limits->client_timeout);
    }
}

static void on_eof(void *context)
{
    dismiss(context, NULL);
}

static void on_broken(void *context, const char *cause)
{
    client *self = context;
    dismiss(self, is_link_in_handshake(self->link) ? cause : NULL);
}

static void on_timeout(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    client *self = context;
    uint64_t age = steady_milliseconds() - self->last_active;
    uint64_t allowed = self->list->setup->limits->client_timeout;
    if (self->is_aborted)
        dismiss(self, NULL);
    else if (self->is_draining && age < allowed && is_link_in_handshake(self->link))
        set_timer(self->timer, allowed - age);
    else if (self->has_spoken)
        dismiss(self, "the request's head came too slowly");
    else
        dismiss(self, is_link_in_handshake(self->link) ? "the TLS handshake took too long" : NULL);
}

void add_client(client_list *list, evutil_socket_t socket)
{
    static const link_events events = {
        .on_open = on_open,
        .on_input = on_input,
        .on_eof = on_eof,
        .on_broken = on_broken,
    };
    const server_setup *port = list->setup;
    client *self = require(calloc(1, sizeof *self));
    self->list = list;
    self->last_active = steady_milliseconds();
    self->link = accept_link(port->loop, socket, port->tls);
    self->timer = require(evtimer_new(port->loop, on_timeout, self));
    snprintf(self->peer, sizeof self->peer, "%s", link_peer(self->link));
    own_link(self->link, &events, self);
    set_timer(self->timer, port->limits->client_timeout);
    TAILQ_INSERT_TAIL(&list->clients, self, neighbours);
    list->counts.open++;
    list->counts.accepted++;
}

static void abort_client(client *self)
{
    self->is_aborted = true;
    if (self->connection)
        self->connection->methods->abort(self->connection);
    else
        set_timer(self->timer, 0);
}

static bool is_silent(const client *self)
{
    return self->is_open ? is_link_quiet(self->link) : !is_link_in_handshake(self->link);
}

void evict_idle_client(client_list *list)
{
    uint64_t now = steady_milliseconds();
    client *each = TAILQ_FIRST(&list->clients);
    for (; each && now - each->last_active >= SHORTEST_IDLENESS;
         each = TAILQ_NEXT(each, neighbours)) {
        const connection *open = each->connection;
        if (!each->is_aborted && (open ? open->methods->is_idle(open) : is_silent(each))) {
            abort_client(each);
            return;
        }
    }
}

void drain_clients(client_list *list)
{
    for (client *each = TAILQ_FIRST(&list->clients); each; each = TAILQ_NEXT(each, neighbours)) {
        each->is_draining = true;
        if (each->connection)
            each->connection->methods->drain(each->connection);
        else if (!each->has_spoken && !is_link_in_handshake(each->link))
            await_first_bytes(each);
    }
}

void abort_clients(client_list *list)
{
    for (client *each = TAILQ_FIRST(&list->clients); each; each = TAILQ_NEXT(each, neighbours))
        abort_client(each);
}
