#include <stdlib.h>

#include "gate/log/log.h"
#include "gate/proxy/proxy.h"
#include "gate/run/gate.h"
#include "gate/run/system.h"

typedef struct http_state {
    proxy proxy;
    server *clients; /* NULL until it has started */
} http_state;

static http_state *state_of_front(const gate *owner)
{
    return owner->front_state;
}

static void open_front(gate *owner)
{
    fit_open_files(&owner->limits, owner->layout.has_admin ? ADMIN_CONNECTIONS : 0);
    const base_url *url = &owner->layout.upstream;
    http_state *self = owner->front_state = require(calloc(1, sizeof *self));
    self->proxy = (proxy){
        .loop = owner->loop,
        .limits = &owner->limits,
        .url = url,
        .upstream = new_upstream(owner->loop, url, owner->plan->upstream_tls, &owner->limits),
        .buffered = &owner->buffered,
    };
    owner->sources.upstream = count_upstream(self->proxy.upstream);
    owner->sources.requests = &self->proxy.requests;
}

static bool start(gate *owner)
{
    http_state *self = state_of_front(owner);
    self->proxy.checker = owner->checker;
    self->proxy.watch = owner->watch;
    self->clients =
        start_server(&(server_setup){owner->loop, owner->layout.listen, owner->plan->server_tls,
                                     &owner->limits, forward_request, &self->proxy});
    owner->sources.clients = self->clients ? count_clients(self->clients) : NULL;
    return self->clients != NULL;
}

static void announce(const gate *owner)
{
    const base_url *url = &owner->layout.upstream;
    char *upstream_url =
        format_text("%s://%s%s", url->is_tls ? "https" : "http", url->authority, url->prefix);
    gate_facts facts = facts_of(owner);
    log_event(LOG_INFO, "listening", "listen", server_address(state_of_front(owner)->clients),
              "admin", facts.admin, "upstream", upstream_url, "mode", mode_of(owner->plan),
              "workers", facts.workers, "pid", facts.pid, "version", proflint_version(), NULL);
    if (setting_text(&owner->plan->parsed.settings, UPSTREAM_INSECURE))
        log_event(LOG_WARNING, "upstream_unverified", "cause", "--upstream-insecure is set", NULL);
    free(upstream_url);
}

static char *adopt(gate *owner, const plan *next)
{
    http_state *self = state_of_front(owner);
    if (owner->layout.has_tls && next->server_tls)
        replace_server_tls(self->clients, next->server_tls);
    /* What is to be trusted for another upstream says nothing of this one. */
    if (next->upstream_tls && is_same_url(&owner->layout.upstream, &next->layout.upstream))
        replace_upstream_tls(self->proxy.upstream, next->upstream_tls);
    return copy_text(next->kafka ? row_of(KAFKA)->key : "");
}

static bool has_failed(const gate *owner)
{
    (void)owner;
    return false;
}

static bool has_clients(const gate *owner)
{
    return has_connections(state_of_front(owner)->clients);
}

static void drain(gate *owner)
{
    drain_server(state_of_front(owner)->clients);
}

static bool is_draining(const gate *owner)
{
    return has_clients(owner) || state_of_front(owner)->proxy.requests > 0;
}

/* The upstream goes first, so that clients who still wait are told to try again. */
static void give_up(gate *owner)
{
    abort_upstream(state_of_front(owner)->proxy.upstream);
}

static void cut_off(gate *owner)
{
    if (state_of_front(owner)->clients)
        abort_server(state_of_front(owner)->clients);
}

static bool is_open(const gate *owner)
{
    return is_draining(owner) || owner->sources.upstream->open > 0;
}

static void free_front(gate *owner)
{
    http_state *self = state_of_front(owner);
    free_server(self->clients);
    free_upstream(self->proxy.upstream);
    free(self);
}

const front http_front = {
    .open = open_front,
    .start = start,
    .announce = announce,
    .adopt = adopt,
    .has_failed = has_failed,
    .drain = drain,
    .is_draining = is_draining,
    .give_up = give_up,
    .is_giving_up = has_clients,
    .cut_off = cut_off,
    .is_open = is_open,
    .free = free_front,
};
