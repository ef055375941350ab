/* Takes each record of one topic to another, by way of a check. */
#ifndef GATE_KAFKA_BRIDGE_H
#define GATE_KAFKA_BRIDGE_H

#include "gate/kafka/setup.h"
#include "gate/watch/watch.h"

typedef struct bridge bridge;

/* All of it is borrowed. */
typedef struct bridge_setup {
    struct event_base *loop;
    const kafka_setup *kafka;
    const gate_limits *limits;
    budget *buffered; /* which must be soft */
    checker *checker;
    watch *watch;
    kafka_counts *counts;
    size_t *held; /* how many records */
} bridge_setup;

/* Complains and returns NULL if it cannot. A cluster that is not there is no such cause. */
bridge *start_bridge(const bridge_setup *setup);

/* Whether a client has failed for good. */
bool has_bridge_failed(const bridge *self);

/* Has it finish what it has sent, commit, and leave its group. */
void drain_bridge(bridge *self);
bool is_bridge_drained(const bridge *self);

/* Has a draining bridge leave its group without waiting for its writes. */
void hurry_bridge(bridge *self);

/* It must be drained. NULL is allowed. */
void free_bridge(bridge *self);

#endif
