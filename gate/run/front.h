/* Where a gate's uploads come from and go to: HTTP or Kafka. */
#ifndef GATE_RUN_FRONT_H
#define GATE_RUN_FRONT_H

#include "gate/run/plan.h"

struct gate;

/* Each function is given the gate, whose `front_state` is theirs. */
typedef struct front {
    /* Before the workers start. It fills in its part of the gate's sources. */
    void (*open)(struct gate *owner);
    /* Once they run. It complains and returns false if it cannot. */
    bool (*start)(struct gate *owner);
    void (*announce)(const struct gate *owner);

    /* Takes what it can of a plan that is about to come into force. Returns the keys of the rest,
     * with commas between, for the caller to free. */
    char *(*adopt)(struct gate *owner, const plan *next);
    bool (*has_failed)(const struct gate *owner);

    /* The steps of stopping, each with the test for whether it is still under way. */
    void (*drain)(struct gate *owner);
    bool (*is_draining)(const struct gate *owner);
    void (*give_up)(struct gate *owner);
    bool (*is_giving_up)(const struct gate *owner);
    void (*cut_off)(struct gate *owner);
    bool (*is_open)(const struct gate *owner);

    void (*free)(struct gate *owner);
} front;

extern const front http_front;
extern const front kafka_front;

#endif
