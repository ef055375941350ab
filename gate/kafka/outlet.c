#include "gate/kafka/outlet.h"

#include <stdlib.h>

#include "gate/kafka/wording.h"

void note_partitions(outlet *self, topic_role role, size_t count)
{
    size_t known = self->partitions[role].count;
    if (count <= known)
        return;
    bool *flags = require(realloc(self->partitions[role].is_claimed, count * sizeof *flags));
    memset(flags + known, 0, (count - known) * sizeof *flags);
    self->partitions[role].is_claimed = flags;
    self->partitions[role].count = count;
}

bool claim_destination(outlet *self, topic_role role, int32_t origin, destination *claimed)
{
    size_t partition = (size_t)origin % self->partitions[role].count;
    if (self->partitions[role].is_claimed[partition])
        return false;
    self->partitions[role].is_claimed[partition] = true;
    *claimed = (destination){role, partition};
    return true;
}

void release_destination(outlet *self, destination claimed)
{
    self->partitions[claimed.topic].is_claimed[claimed.partition] = false;
}

rd_kafka_resp_err_t send_record(outlet *self, record *sent, destination to)
{
    kafka_message message = word_message(sent);
    const rd_kafka_vu_t parts[] = {
        {RD_KAFKA_VTYPE_TOPIC, .u.cstr = self->client.setup->topics[to.topic]},
        {RD_KAFKA_VTYPE_PARTITION, .u.i32 = (int32_t)to.partition},
        {RD_KAFKA_VTYPE_KEY, .u.mem = {(void *)message.key.data, message.key.size}},
        {RD_KAFKA_VTYPE_VALUE, .u.mem = {(void *)message.value.data, message.value.size}},
        {RD_KAFKA_VTYPE_TIMESTAMP, .u.i64 = message.timestamp},
        {RD_KAFKA_VTYPE_HEADERS, .u.headers = message.headers},
        {RD_KAFKA_VTYPE_OPAQUE, .u.ptr = sent},
    };
    rd_kafka_error_t *failure = rd_kafka_produceva(self->client.handle, parts, COUNT_OF(parts));
    if (!failure)
        return RD_KAFKA_RESP_ERR_NO_ERROR;
    rd_kafka_resp_err_t error = rd_kafka_error_code(failure);
    rd_kafka_error_destroy(failure);
    rd_kafka_headers_destroy(message.headers);
    bool fits_no_queue =
        error == RD_KAFKA_RESP_ERR__QUEUE_FULL && rd_kafka_outq_len(self->client.handle) == 0;
    return fits_no_queue ? RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE : error;
}

bool is_objection(rd_kafka_resp_err_t error)
{
    switch (error) {
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_INVALID_MSG:
    case RD_KAFKA_RESP_ERR_INVALID_MSG_SIZE:
    case RD_KAFKA_RESP_ERR_INVALID_RECORD:
    case RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP:
        return true;
    default:
        return false;
    }
}

void close_outlet(outlet *self)
{
    close_client(&self->client);
    for (size_t i = 0; i < TOPIC_ROLE_COUNT; i++)
        free(self->partitions[i].is_claimed);
}
