#include "gate/run/gate.h"

#include <stdlib.h>
#include <unistd.h>

#include "gate/log/log.h"
#include "gate/run/system.h"

/* Its own, so that it answers when the gate is full. */
static const gate_limits admin_limits = {
    .max_connections = ADMIN_CONNECTIONS,
    .max_requests = ADMIN_CONNECTIONS,
    .idle_timeout = 120000,
    .client_timeout = 10000,
};

void open_gate(gate *self, struct event_base *loop, plan *first)
{
    *self = (gate){
        .loop = loop,
        .plan = first,
        .layout = first->layout,
        .limits = first->limits,
        .buffered = {.limit = first->limits.max_buffered},
        .front = first->kafka ? &kafka_front : &http_front,
        .sources = {.buffered = &self->buffered, .is_draining = &self->is_draining},
    };
    self->front->open(self);
    self->checker = new_checker(
        &(checker_setup){loop, &self->limits, &self->buffered, first->rules, &first->quarantine});
    self->sources.checks = count_checks(self->checker);
    self->watch = new_watch(&self->sources);
}

bool start_gate(gate *self)
{
    if (!self->front->start(self))
        return false;
    if (self->layout.has_admin) {
        self->admin = start_server(&(server_setup){self->loop, self->layout.admin, NULL,
                                                   &admin_limits, serve_admin, self->watch});
        if (!self->admin)
            return false;
    }
    self->front->announce(self);
    notify_ready();
    return true;
}

gate_facts facts_of(const gate *self)
{
    gate_facts facts = {.admin = self->admin ? server_address(self->admin) : NULL};
    snprintf(facts.workers, sizeof facts.workers, "%zu", self->limits.workers);
    snprintf(facts.pid, sizeof facts.pid, "%ld", (long)getpid());
    return facts;
}

bool has_connections(const server *port)
{
    return port && count_clients(port)->open > 0;
}

/* Returns the keys that need a restart, for the caller to free. */
static char *adopt_plan(gate *self, plan *next)
{
    gate_limits limits = next->limits;
    limits.workers = self->limits.workers;
    limits.max_connections = self->limits.max_connections;
    limits.max_requests = self->limits.max_requests;
    self->limits = limits;
    self->buffered.limit = limits.max_buffered;

    char *keys = compare_layouts(&self->layout, &next->layout);
    char *of_front = self->front->adopt(self, next);
    extend_text(&keys, *keys && *of_front ? ", " : "", of_front);
    free(of_front);
    set_checker_policy(self->checker, next->rules, &next->quarantine);
    free_plan(self->plan);
    self->plan = next;
    return keys;
}

void reload_gate(gate *self, char **words)
{
    notify_reloading();
    char *cause = NULL;
    divert_complaints(&cause);
    plan *next = parse_plan(words);
    bool is_sound = next && complete_plan(next, self->plan);
    divert_complaints(NULL);

    record_reload(self->watch, is_sound);
    if (is_sound) {
        char *keys = adopt_plan(self, next);
        log_event(*keys ? LOG_WARNING : LOG_INFO, "reloaded", "mode", mode_of(next),
                  "needs_restart", *keys ? keys : NULL, NULL);
        free(keys);
    } else {
        log_event(LOG_ERROR, "reload_failed", "cause", cause, NULL);
        free_plan(next);
    }
    free(cause);
    notify_ready();
}

void free_gate(gate *self)
{
    free_server(self->admin);
    self->front->free(self);
    free_watch(self->watch);
    free_checker(self->checker);
    free_plan(self->plan);
}
