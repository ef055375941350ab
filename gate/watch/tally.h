/* What a watch has counted. watch.c writes it; the metrics and the status page read it. */
#ifndef GATE_WATCH_TALLY_H
#define GATE_WATCH_TALLY_H

#include "gate/watch/services.h"
#include "gate/watch/watch.h"

enum {
    ROUTE_COUNT = PROFLINT_ROUTE_RECORD + 1,
    SEVERITY_COUNT = PROFLINT_ERROR + 1,
    TIME_BOUND_COUNT = 14,
    CONTRADICTION_QUOTAS = 128,
    /* One more outcome: neither checked nor forwarded, as the gate is full or fails closed. */
    TURNED_AWAY = OUTCOME_COUNT,
};

typedef struct route_tally {
    uint64_t uploads[TURNED_AWAY + 1];
    uint64_t endings[ENDING_COUNT];
    uint64_t bytes;
    uint64_t refused_profiles;
    uint64_t unexpectedly_accepted;
    uint64_t unexpectedly_declined;
} route_tally;

typedef struct rule_tally {
    char rule[RULE_NAME_SIZE];
    uint64_t findings[SEVERITY_COUNT];
    uint64_t fixes;
} rule_tally;

struct watch {
    const watched *sources;
    int64_t started;   /* in seconds since 1970 */
    uint64_t requests; /* that have been recorded */
    route_tally routes[ROUTE_COUNT];
    uint64_t unchecked[LAPSE_COUNT];
    uint64_t turned_away[LAPSE_COUNT];
    uint64_t check_times[TIME_BOUND_COUNT + 1]; /* by the first bound that they are within */
    uint64_t check_nanoseconds;
    uint64_t quarantined;
    uint64_t reloads;
    uint64_t failed_reloads;
    bool has_last_reload_failed;
    rule_tally *rules;
    size_t rule_count;
    service_table services;
    /* By direction and a hash of the service, which need have no finding and so no place. */
    log_quota contradictions[2][CONTRADICTION_QUOTAS];
};

extern const uint64_t time_bounds[TIME_BOUND_COUNT]; /* in microseconds */

/* As metrics, log and page all spell them. */
extern const char *const outcome_names[TURNED_AWAY + 1];
extern const char *const lapse_names[LAPSE_COUNT];
extern const char *const ending_names[ENDING_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];
extern const char *const fate_names[FATE_REFUSED + 1];

/* The routes of this gate's uploads: from the first, and before the second. */
size_t first_route(const watch *self);
size_t end_of_routes(const watch *self);

/* On all routes. */
uint64_t count_uploads(const watch *self, size_t result);

/* Why the gate should get no traffic, or NULL. */
const char *why_unready(const watch *self);

/* True until an attempt to connect fails, and again once one succeeds. NULL is allowed. */
bool seems_reachable(const upstream_counts *counts);

#endif
