/* The consumer or the producer, as the event loop sees it. */
#ifndef GATE_KAFKA_CLIENT_H
#define GATE_KAFKA_CLIENT_H

#include "gate/kafka/setup.h"

typedef struct kafka_client {
    const kafka_setup *setup;
    kafka_side side;
    int bell; /* an eventfd, which its queues ring */
    rd_kafka_t *handle;
    rd_kafka_queue_t *events;
    bool has_failed;  /* for good */
    char *last_error; /* without secrets; or NULL */
} kafka_client;

/* The first three members are filled in. Complains and returns false if it cannot. */
bool open_client(kafka_client *self, size_t read_ahead);

/* A queue that rings the bell, for the caller to destroy. */
rd_kafka_queue_t *new_ringing_queue(const kafka_client *self);

/* The queue's next event, for the caller to destroy, or NULL. Errors and lines for the log are
 * dealt with on the way. */
rd_kafka_event_t *next_event(kafka_client *self, rd_kafka_queue_t *queue);

void log_complaint(const kafka_client *self, const char *text);

void forget_error(kafka_client *self);

/* Whatever it has made must be destroyed first. It need not have been opened. */
void close_client(kafka_client *self);

#endif
