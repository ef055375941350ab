/* A running gate: its parts, and how they are put together, changed and taken apart. */
#ifndef GATE_RUN_GATE_H
#define GATE_RUN_GATE_H

#include "gate/run/front.h"
#include "gate/watch/watch.h"

enum {
    ADMIN_CONNECTIONS = 64,
};

/* It must not move, since its parts point into it. */
typedef struct gate {
    struct event_base *loop;
    plan *plan;         /* in force */
    layout layout;      /* as it was started */
    gate_limits limits; /* in force */
    budget buffered;
    bool is_draining;
    watched sources;
    checker *checker;
    watch *watch;
    const front *front;
    void *front_state;
    server *admin; /* or NULL */
} gate;

/* Takes over the plan, and starts the workers. */
void open_gate(gate *self, struct event_base *loop, plan *first);

/* Complains and returns false if it cannot. */
bool start_gate(gate *self);

/* What every front announces. */
typedef struct gate_facts {
    const char *admin; /* or NULL */
    char workers[24];
    char pid[24];
} gate_facts;

gate_facts facts_of(const gate *self);

/* NULL is allowed. */
bool has_connections(const server *port);

/* Makes a new plan from `words`, those of main(), and puts it in force. If it is faulty, nothing
 * changes. Either is logged. */
void reload_gate(gate *self, char **words);

/* No connection or request may be open. */
void free_gate(gate *self);

#endif
