/* The gate's place in its consumer group: the partitions that it has, each with a track. */
#ifndef GATE_KAFKA_MEMBERSHIP_H
#define GATE_KAFKA_MEMBERSHIP_H

#include "gate/kafka/track.h"

/* Its owner fills in the first three members, and opens the client. */
typedef struct membership {
    kafka_client client;
    const gate_limits *limits;
    kafka_counts *counts;

    /* Records come apart from events, so that a gate with no room for them stays in its group. */
    rd_kafka_queue_t *fetched;
    rd_kafka_queue_t *farewell; /* the events of leaving the group; NULL before */
    bool is_subscribed;
    bool has_joined;
    rd_kafka_topic_partition_list_t *revoked; /* while their tracks are leaving; or NULL */
    uint64_t revoked_by;                      /* when they are given up at the latest */
    bool is_hurried;                          /* then that is at once */

    track **tracks;
    size_t track_count;
} membership;

/* Does nothing the second time. */
void join_group(membership *self);
void leave_group(membership *self);
bool has_left_group(const membership *self);

/* Acts on rebalances, and frees the tracks that are given up and empty. */
void tend_membership(membership *self);

/* The next record, in its track; or NULL. */
record *fetch_record(membership *self, budget *buffered);

/* Has the offset of what the track has delivered committed soon. */
void store_offset(const membership *self, const track *done);

/* Records that are there to be read, or are held. */
uint64_t count_lag(const membership *self);

/* No track may hold a record. */
void close_membership(membership *self);

#endif
