/* librdkafka's properties, as the user has set them. No value is ever put into a message. */
#ifndef GATE_KAFKA_PROPERTIES_H
#define GATE_KAFKA_PROPERTIES_H

#include <stdbool.h>
#include <stddef.h>

/* Bits. */
typedef enum kafka_side {
    CONSUMER = 1,
    PRODUCER = 2,
} kafka_side;

typedef struct property {
    unsigned sides;
    char *name; /* without its side */
    char *value;
    char *origin; /* for a complaint, such as "kafka.conf:3" */
} property;

/* All zeros is none. */
typedef struct properties {
    property *items;
    size_t count;
} properties;

/* These complain and return false if they cannot. `pair` is NAME=VALUE. */
bool add_property(properties *list, const char *pair, const char *origin);
bool add_properties_of_file(properties *list, const char *path);

bool are_same_properties(const properties *a, const properties *b);

/* `text` with the value of each secret struck out, for the caller to free. */
char *without_secrets(const properties *list, const char *text);

void free_properties(properties *list);

#endif
