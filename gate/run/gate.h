/* A running gate: its parts, and how they are put together, changed and taken apart. */
#ifndef GATE_RUN_GATE_H
#define GATE_RUN_GATE_H

#include "gate/proxy/proxy.h"
#include "gate/run/plan.h"

/* It must not move, since its parts point into it. */
typedef struct gate {
    struct event_base *loop;
    plan *plan;         /* in force */
    layout layout;      /* as it was started */
    gate_limits limits; /* in force */
    budget buffered;
    bool is_draining;
    watched sources;
    proxy proxy;
    server *clients;
    server *admin; /* or NULL */
} gate;

/* Takes over the plan, and starts the workers and the pool. */
void open_gate(gate *self, struct event_base *loop, plan *first);

/* Complains and returns false if it cannot. */
bool start_listening(gate *self);

/* Makes a new plan from `words`, those of main(), and puts it in force. If it is faulty, nothing
 * changes. Either is logged. */
void reload_gate(gate *self, char **words);

/* No connection or request may be open. */
void free_gate(gate *self);

#endif
