/* Which cluster and topics a gate works on, and how its two clients are configured. */
#ifndef GATE_KAFKA_SETUP_H
#define GATE_KAFKA_SETUP_H

#include <librdkafka/rdkafka.h>

#include "cli/settings.h"
#include "gate/kafka/properties.h"

typedef enum topic_role {
    TOPIC_FROM,
    TOPIC_TO,
    TOPIC_DEAD_LETTER,
    TOPIC_ROLE_COUNT,
} topic_role;

enum {
    /* Of one partition's records, on their way at once. Brokers take 1 MB by default. */
    BATCH_SIZE = 512 << 10,
};

typedef struct kafka_setup {
    char *brokers;
    char *topics[TOPIC_ROLE_COUNT];
    char *group;
    properties properties;
} kafka_setup;

/* The option that names the topic. */
option_id option_of_topic(topic_role role);

/* It borrows nothing. Complains and returns NULL if the settings or their file are wrong. */
kafka_setup *read_kafka_setup(const settings *list);

/* Complains and returns NULL if a property is wrong. `read_ahead` is in bytes. */
rd_kafka_conf_t *configure_client(const kafka_setup *setup, kafka_side side, size_t read_ahead);

/* NULL is allowed. */
void free_kafka_setup(kafka_setup *setup);

#endif
