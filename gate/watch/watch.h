/* What the operator sees of the traffic: metrics, the status page and the log. */
#ifndef GATE_WATCH_WATCH_H
#define GATE_WATCH_WATCH_H

#include "gate/blob.h"
#include "gate/check/checker.h"
#include "gate/http/server.h"
#include "gate/http/upstream.h"

typedef struct watch watch;

/* How a request ended. */
typedef enum ending {
    ENDING_ACCEPTED,      /* by the upstream */
    ENDING_DECLINED,      /* by the upstream, for what the request holds */
    ENDING_OTHER_REPLY,   /* of the upstream: about credentials, rate, or its own trouble */
    ENDING_NO_REPLY,      /* the upstream was down, too slow, or broke off */
    ENDING_NOT_FORWARDED, /* the gate answered by itself */
    ENDING_ABANDONED,     /* the client hung up or stalled before its request was whole */
    ENDING_COUNT,
} ending;

typedef struct request_record {
    proflint_route route;     /* PROFLINT_ROUTE_NONE for what only passes through */
    const decision *decision; /* or NULL */
    lapse lapse;              /* with ENDING_NOT_FORWARDED, the gate failed closed */
    ending ending;
    const char *cause; /* of ENDING_NO_REPLY, or NULL */
    unsigned status;   /* the upstream's HTTP status, or 0 */
    uint64_t size;     /* of the body as it came */
    const char *peer;
} request_record;

typedef struct kafka_counts {
    const char *trouble; /* why the gate is not ready, or NULL */
    uint64_t partitions;
    uint64_t lag;
    uint64_t dead_letters;
    uint64_t omitted;
    uint64_t retries;
    uint64_t commit_failures;
    uint64_t rebalances;
} kafka_counts;

/* What the metrics and /readyz read when they are asked. All of it is borrowed. It has either the
 * first two, or the third. */
typedef struct watched {
    const server_counts *clients;
    const upstream_counts *upstream;
    const kafka_counts *kafka;
    const checker_counts *checks;
    const budget *buffered;
    const size_t *requests; /* in flight */
    const bool *is_draining;
} watched;

/* The sources are borrowed, and must be whole by the time that they are asked for. */
watch *new_watch(const watched *sources);

/* Once for each request, when both its check and its reply are over. */
void record_request(watch *self, const request_record *record);

void record_reload(watch *self, bool has_succeeded);

/* Serves the admin port. Its context is the watch. */
request_handler serve_admin;

/* NULL is allowed. */
void free_watch(watch *self);

#endif
