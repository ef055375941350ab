/* The records of one partition, on their way out in order.
 *
 * Those at the front that are checked form a batch. It leaves in flights, one at a time: first what
 * is forwarded, then the dead letters. Whatever follows a failure in a flight is sent again with
 * it, so no record overtakes another. */
#ifndef GATE_KAFKA_TRACK_H
#define GATE_KAFKA_TRACK_H

#include "gate/kafka/outlet.h"

typedef enum track_state {
    TRACK_OPEN,
    TRACK_LEAVING,  /* it finishes its batch, and begins no other */
    TRACK_GIVEN_UP, /* the partition is no longer ours; it only waits for its flight to land */
} track_state;

typedef struct track {
    int32_t partition;
    track_state state;
    TAILQ_HEAD(record_list, record) records;
    int64_t next_offset; /* after the last record that was delivered; -1 before any is read */

    bool goes_singly; /* to find what the broker objects to in the batch */
    size_t airborne;  /* records of the flight that have no report yet */
    destination target;
    uint64_t launched_at;

    rd_kafka_resp_err_t failure; /* of the last flight, if it is to be tried again */
    uint64_t backoff;
    uint64_t retry_at;
} track;

track *new_track(int32_t partition);

void join_track(track *self, record *added);

/* Starts a flight, if one is due. */
void launch_flight(track *self, outlet *out, kafka_counts *counts);

/* For each delivery report. */
void land_record(record *sent, rd_kafka_resp_err_t result, outlet *out, kafka_counts *counts);

/* These take a record out of the track, for the caller to free, or return NULL: the first, if it is
 * delivered; and the last, if the track is not open and has no more use for it. */
record *take_delivered(track *self);
record *take_abandoned(track *self);

static inline bool is_empty_track(const track *self)
{
    return TAILQ_EMPTY(&self->records);
}

#endif
