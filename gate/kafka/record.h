/* One record, from when it is read until the broker has all that becomes of it. */
#ifndef GATE_KAFKA_RECORD_H
#define GATE_KAFKA_RECORD_H

#include <librdkafka/rdkafka.h>
#include <sys/queue.h>

#include "gate/watch/watch.h"

/* What is to be written next. A dead letter that the broker will not take goes on to the next form.
 */
typedef enum duty {
    DUTY_UNKNOWN, /* until it is checked */
    DUTY_FORWARD,
    DUTY_FULL_LETTER,
    DUTY_BRIEF_LETTER,
    DUTY_BARE_LETTER,
    DUTY_NOTICE,
    DUTY_NONE,
} duty;

typedef struct record {
    struct bridge *bridge;
    struct track *track;
    TAILQ_ENTRY(record) in_track;
    TAILQ_ENTRY(record) in_line; /* for a check */
    bool is_in_line;
    check_order *order; /* or NULL */

    /* As it came. */
    int64_t offset;
    int64_t timestamp;
    char *source; /* TOPIC/PARTITION/OFFSET */
    blob *bytes;  /* that the next two lie in; the data of either is NULL if it is absent */
    pl_str key;
    pl_str value;
    rd_kafka_headers_t *headers;

    const decision *made; /* in `storage`; without one, `lapse` says why */
    blob *storage;
    lapse lapse;
    bool fails_closed;
    duty duty;
    ending ending;
    rd_kafka_resp_err_t objection; /* of the broker, with ENDING_DECLINED */

    bool is_in_batch;
    bool is_sent; /* in its track's present flight */
    rd_kafka_resp_err_t result;
} record;

/* It keeps nothing of the message, which would keep a whole fetch in memory. */
record *new_record(rd_kafka_message_t *message, budget *buffered);

/* For the caller to free; "" if it names none. */
char *tenant_of_record(const record *self);

/* These two end DUTY_UNKNOWN. The first holds `storage`. */
void take_decision(record *self, const decision *made, blob *storage);
void take_lapse(record *self, lapse why);

/* These two move on from a duty that the broker has acknowledged, or that it objects to. The second
 * returns false if there is nothing else to try. */
void fulfil_duty(record *self, kafka_counts *counts);
bool waive_duty(record *self, rd_kafka_resp_err_t objection);

/* No less than the bytes of any message that it becomes. */
size_t weight_of(const record *self);

void free_record(record *self);

#endif
