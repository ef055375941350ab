/* Where records are written: the producer and its two topics. */
#ifndef GATE_KAFKA_OUTLET_H
#define GATE_KAFKA_OUTLET_H

#include "gate/kafka/client.h"
#include "gate/kafka/record.h"

typedef struct destination {
    topic_role topic;
    size_t partition;
} destination;

/* Its owner opens the client. */
typedef struct outlet {
    kafka_client client;
    struct {
        size_t count;
        bool *is_claimed;
    } partitions[TOPIC_ROLE_COUNT];
} outlet;

/* A topic never loses partitions, so only a greater count is heeded. */
void note_partitions(outlet *self, topic_role role, size_t count);

/* Finds the partition for those of `origin`, unless another writer has it. One at a time may, or a
 * batch that the broker refuses could hold the records of several. */
bool claim_destination(outlet *self, topic_role role, int32_t origin, destination *claimed);
void release_destination(outlet *self, destination claimed);

/* Unless this fails, a delivery report follows whose opaque is the record. */
rd_kafka_resp_err_t send_record(outlet *self, record *sent, destination to);

/* Whether sending the same again would be of no use. */
bool is_objection(rd_kafka_resp_err_t error);

void close_outlet(outlet *self);

#endif
