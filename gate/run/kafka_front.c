#include <malloc.h>
#include <stdlib.h>

#include "gate/kafka/bridge.h"
#include "gate/log/log.h"
#include "gate/run/gate.h"

typedef struct kafka_state {
    kafka_setup *setup; /* as it was started */
    kafka_counts counts;
    size_t held;
    bridge *bridge; /* NULL until it has started */
} kafka_state;

static kafka_state *state_of_front(const gate *owner)
{
    return owner->front_state;
}

/* librdkafka allocates each fetch anew, and fresh pages cost more than the fetch does. */
static void keep_freed_memory(void)
{
#if defined(__GLIBC__)
    const int ample = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, ample);
    mallopt(M_TRIM_THRESHOLD, ample);
    mallopt(M_TOP_PAD, ample);
#endif
}

static void open_front(gate *owner)
{
    kafka_state *self = owner->front_state = require(calloc(1, sizeof *self));
    self->setup = owner->plan->kafka;
    owner->plan->kafka = NULL;
    keep_freed_memory();
    owner->buffered.is_soft = true;
    owner->sources.kafka = &self->counts;
    owner->sources.requests = &self->held;
}

static bool start(gate *owner)
{
    kafka_state *self = state_of_front(owner);
    self->bridge =
        start_bridge(&(bridge_setup){owner->loop, self->setup, &owner->limits, &owner->buffered,
                                     owner->checker, owner->watch, &self->counts, &self->held});
    return self->bridge != NULL;
}

static void announce(const gate *owner)
{
    const kafka_setup *setup = state_of_front(owner)->setup;
    gate_facts facts = facts_of(owner);
    log_event(LOG_INFO, "started", "kafka", setup->brokers, "from", setup->topics[TOPIC_FROM], "to",
              setup->topics[TOPIC_TO], "dead_letter", setup->topics[TOPIC_DEAD_LETTER], "group",
              setup->group, "admin", facts.admin, "mode", mode_of(owner->plan), "workers",
              facts.workers, "pid", facts.pid, "version", proflint_version(), NULL);
}

static void note_change(char **keys, option_id id, bool is_same)
{
    if (!is_same)
        extend_text(keys, **keys ? ", " : "", row_of(id)->key);
}

static char *adopt(gate *owner, const plan *next)
{
    const kafka_setup *old = state_of_front(owner)->setup;
    const kafka_setup *wanted = next->kafka;
    char *keys = copy_text("");
    note_change(&keys, KAFKA, wanted && strcmp(old->brokers, wanted->brokers) == 0);
    if (!wanted)
        return keys;
    for (topic_role role = 0; role < TOPIC_ROLE_COUNT; role++)
        note_change(&keys, option_of_topic(role),
                    strcmp(old->topics[role], wanted->topics[role]) == 0);
    note_change(&keys, GROUP, strcmp(old->group, wanted->group) == 0);
    note_change(&keys, KAFKA_OPTION, are_same_properties(&old->properties, &wanted->properties));
    return keys;
}

static bool has_failed(const gate *owner)
{
    return has_bridge_failed(state_of_front(owner)->bridge);
}

static void drain(gate *owner)
{
    if (state_of_front(owner)->bridge)
        drain_bridge(state_of_front(owner)->bridge);
}

/* Nothing is lost by it: what is not committed is read again. After a failed start there has been
 * no drain, and the bridge would go on to join its group, with no workers to check what it reads.
 */
static void give_up(gate *owner)
{
    drain(owner);
    if (state_of_front(owner)->bridge)
        hurry_bridge(state_of_front(owner)->bridge);
}

static bool is_draining(const gate *owner)
{
    const bridge *running = state_of_front(owner)->bridge;
    return running && !is_bridge_drained(running);
}

static void free_front(gate *owner)
{
    kafka_state *self = state_of_front(owner);
    free_bridge(self->bridge);
    free_kafka_setup(self->setup);
    free(self);
}

const front kafka_front = {
    .open = open_front,
    .start = start,
    .announce = announce,
    .adopt = adopt,
    .has_failed = has_failed,
    .drain = drain,
    .is_draining = is_draining,
    .give_up = give_up,
    .is_giving_up = is_draining,
    .cut_off = give_up,
    .is_open = is_draining,
    .free = free_front,
};
