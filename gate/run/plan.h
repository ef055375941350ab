/* All that the flags and the configuration say, checked, and with their files read. */
#ifndef GATE_RUN_PLAN_H
#define GATE_RUN_PLAN_H

#include "cli/arguments.h"
#include "gate/bounds.h"
#include "gate/check/judge.h"
#include "gate/kafka/setup.h"
#include "gate/net/address.h"
#include "gate/net/tls.h"

/* What only a restart can change. */
typedef struct layout {
    endpoint listen;
    endpoint admin;
    bool has_admin;
    bool has_tls;
    base_url upstream;
    size_t workers;
    size_t max_connections;
    size_t max_requests;
} layout;

typedef struct plan {
    arguments parsed;
    layout layout;
    gate_limits limits;
    gate_policy *rules;
    quarantine_setup quarantine;
    kafka_setup *kafka;  /* NULL for a gate of HTTP, and once a gate has taken it over */
    SSL_CTX *server_tls; /* either may be NULL */
    SSL_CTX *upstream_tls;
} plan;

/* `words` are those of main(). It complains and returns NULL if they are wrong. */
plan *parse_plan(char **words);

/* Reads the configuration and works out the rest, or complains and returns false. `running` is the
 * plan that it is to replace, or NULL; uploads wait meanwhile, so nothing slow is done again. */
bool complete_plan(plan *made, const plan *running);

const char *mode_of(const plan *made);

/* The keys in which they differ, with commas between, for the caller to free. */
char *compare_layouts(const layout *a, const layout *b);

bool is_same_url(const base_url *a, const base_url *b);

/* NULL is allowed. */
void free_plan(plan *made);

#endif
