/* Keeps asking the cluster about the three topics. librdkafka only answers that by blocking, so it
 * has a thread. */
#ifndef GATE_KAFKA_SURVEY_H
#define GATE_KAFKA_SURVEY_H

#include "gate/kafka/client.h"

typedef struct survey survey;

typedef struct cluster_state {
    bool is_known;
    rd_kafka_resp_err_t error;
    topic_role culprit; /* that the error is about */
    bool is_unanswered; /* then it is about none */
    size_t partitions[TOPIC_ROLE_COUNT];
} cluster_state;

/* It rings the clients' bell after each round. `timeout` is in milliseconds. */
survey *start_survey(const kafka_client *consumer, const kafka_client *producer, uint64_t timeout);

cluster_state latest_state(survey *self);

/* Has the consumer's fetchers look at once whether there is room again. Once their queue is full,
 * they sleep for a second; only librdkafka 2.2 and later can be told otherwise. */
void wake_fetchers(survey *self);

/* What is wrong, for the caller to free; or NULL. `asker` is the client of the culprit's topic. */
char *describe_trouble(const cluster_state *state, const kafka_client *asker);

/* It ends once its present question is answered or has timed out. */
void stop_survey(survey *self);
bool has_survey_ended(survey *self);

/* Waits for that. NULL is allowed. */
void free_survey(survey *self);

#endif
