/* Which service sends which fault, in bounded space whatever names the clients make up.
 *
 * While there is room, each service gets a place. After that a new name is counted as
 * OTHER_SERVICES. If it comes again, it takes the place of a service that came only once or has
 * long been quiet. So names that are used once neither keep a real service out nor keep making
 * new series. */
#ifndef GATE_WATCH_SERVICES_H
#define GATE_WATCH_SERVICES_H

#include "gate/check/decision.h"
#include "gate/log/log.h"

#define OTHER_SERVICES "(other)"
#define UNNAMED_SERVICE "(unnamed)"

enum {
    MAX_SERVICES = 200,
    MAX_SERVICE_RULES = 32, /* a service's further rules are counted as OTHER_SERVICES */
    SERVICE_NAME_SIZE = 101,
    RULE_NAME_SIZE = 64,
    EXAMPLE_SIZE = 320,
    REMEMBERED_NAMES = 16384,
};

/* What became of a fault, from the least harm to the most. */
typedef enum fate {
    FATE_MENDED,
    FATE_FORWARDED,
    FATE_BATCH_SPLIT,
    FATE_REFUSED,
} fate;

/* But for the count, it tells of the last such finding. */
typedef struct service_fault {
    char rule[RULE_NAME_SIZE];
    uint64_t count;
    proflint_severity severity;
    fate fate;
    uint64_t last_seen;
    char example[EXAMPLE_SIZE];
    log_quota quota;
} service_fault;

typedef struct service {
    char name[SERVICE_NAME_SIZE];
    uint64_t hash;
    uint64_t first_serial;
    bool has_returned;
    uint64_t last_seen;
    service_fault *faults;
    size_t fault_count;
} service;

/* A name that found no place. */
typedef struct visitor {
    uint32_t hash;
    uint32_t serial;
} visitor;

typedef struct service_table {
    service services[1 + MAX_SERVICES]; /* the first is OTHER_SERVICES */
    size_t count;
    visitor visitors[REMEMBERED_NAMES];
} service_table;

/* The table must be all zeros. */
void start_services(service_table *table);

/* Counts a remark. `serial` tells one upload from another, and `now` is in steady milliseconds.
 * The result is valid until the next call. */
service_fault *count_fault(service_table *table, const remark *found, fate what, uint64_t serial,
                           uint64_t now);

void free_services(service_table *table);

#endif
