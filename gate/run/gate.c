#include "gate/run/gate.h"

#include <stdlib.h>
#include <unistd.h>

#include "gate/run/system.h"
#include "gate/watch/log.h"

/* Its own, so that it answers when the gate is full. */
static const gate_limits admin_limits = {
    .max_connections = 64,
    .max_requests = 64,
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
    };
    fit_open_files(&self->limits, self->layout.has_admin ? admin_limits.max_connections : 0);
    checker_setup checks = {loop, &self->limits, &self->buffered, first->rules, &first->quarantine};
    self->proxy = (proxy){
        .loop = loop,
        .limits = &self->limits,
        .url = &self->layout.upstream,
        .upstream = new_upstream(loop, &self->layout.upstream, first->upstream_tls, &self->limits),
        .checker = new_checker(&checks),
        .buffered = &self->buffered,
    };
}

static void log_listening(const gate *self)
{
    const base_url *url = &self->layout.upstream;
    char *upstream_url =
        format_text("%s://%s%s", url->is_tls ? "https" : "http", url->authority, url->prefix);
    char *workers = format_text("%zu", self->limits.workers);
    char *pid = format_text("%ld", (long)getpid());
    log_event(LOG_INFO, "listening", "listen", server_address(self->clients), "admin",
              self->admin ? server_address(self->admin) : NULL, "upstream", upstream_url, "mode",
              mode_of(self->plan), "workers", workers, "pid", pid, "version", proflint_version(),
              NULL);
    if (setting_text(&self->plan->parsed.settings, UPSTREAM_INSECURE))
        log_event(LOG_WARNING, "upstream_unverified", "cause", "--upstream-insecure is set", NULL);
    free(pid);
    free(workers);
    free(upstream_url);
}

bool start_listening(gate *self)
{
    self->clients =
        start_server(&(server_setup){self->loop, self->layout.listen, self->plan->server_tls,
                                     &self->limits, forward_request, &self->proxy});
    if (!self->clients)
        return false;
    self->sources = (watched){
        .clients = count_clients(self->clients),
        .upstream = count_upstream(self->proxy.upstream),
        .checks = count_checks(self->proxy.checker),
        .buffered = &self->buffered,
        .requests = &self->proxy.requests,
        .is_draining = &self->is_draining,
    };
    self->proxy.watch = new_watch(&self->sources);
    if (self->layout.has_admin) {
        self->admin = start_server(&(server_setup){self->loop, self->layout.admin, NULL,
                                                   &admin_limits, serve_admin, self->proxy.watch});
        if (!self->admin)
            return false;
    }
    log_listening(self);
    notify_ready();
    return true;
}

static void adopt_plan(gate *self, plan *next)
{
    gate_limits limits = next->limits;
    limits.workers = self->limits.workers;
    limits.max_connections = self->limits.max_connections;
    limits.max_requests = self->limits.max_requests;
    self->limits = limits;
    self->buffered.limit = limits.max_buffered;

    if (self->layout.has_tls && next->server_tls)
        replace_server_tls(self->clients, next->server_tls);
    /* What is to be trusted for another upstream says nothing of this one. */
    if (next->upstream_tls && is_same_url(&self->layout.upstream, &next->layout.upstream))
        replace_upstream_tls(self->proxy.upstream, next->upstream_tls);
    set_checker_policy(self->proxy.checker, next->rules, &next->quarantine);
    free_plan(self->plan);
    self->plan = next;
}

void reload_gate(gate *self, char **words)
{
    notify_reloading();
    char *cause = NULL;
    divert_complaints(&cause);
    plan *next = parse_plan(words);
    bool is_sound = next && complete_plan(next, self->plan);
    divert_complaints(NULL);

    record_reload(self->proxy.watch, is_sound);
    if (is_sound) {
        adopt_plan(self, next);
        char *keys = compare_layouts(&self->layout, &next->layout);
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
    free_server(self->clients);
    free_watch(self->proxy.watch);
    free_checker(self->proxy.checker);
    free_upstream(self->proxy.upstream);
    free_plan(self->plan);
}
