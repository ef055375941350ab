#include "gate/kafka/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/console.h"
#include "gate/kafka/wording.h"
#include "gate/log/log.h"

enum {
    HEADER_OVERHEAD = 64,
    ADDED_HEADERS = 2048, /* but for the report */
};

static size_t weigh_headers(const rd_kafka_headers_t *headers)
{
    size_t weight = 0;
    const char *name = NULL;
    const void *value = NULL;
    for (size_t i = 0, size; !rd_kafka_header_get_all(headers, i, &name, &value, &size); i++)
        weight += strlen(name) + size + HEADER_OVERHEAD;
    return weight;
}

static pl_str keep(blob *bytes, const void *data, size_t size)
{
    if (!data)
        return (pl_str){0};
    pl_str copy = {memcpy(bytes->data + bytes->size, data, size), size};
    bytes->size += size;
    return copy;
}

record *new_record(rd_kafka_message_t *message, budget *buffered)
{
    record *self = require(calloc(1, sizeof *self));
    self->offset = message->offset;
    self->timestamp = rd_kafka_message_timestamp(message, NULL);
    self->source = format_text("%s/%" PRId32 "/%" PRId64, rd_kafka_topic_name(message->rkt),
                               message->partition, message->offset);
    if (rd_kafka_message_detach_headers(message, &self->headers) != RD_KAFKA_RESP_ERR_NO_ERROR)
        self->headers = require(rd_kafka_headers_new(0));

    /* The room for the headers is only there to make them count against the budget. */
    self->bytes = new_blob(buffered);
    if (!force_blob(self->bytes,
                    message->key_len + message->len + weigh_headers(self->headers) + 1))
        run_out_of_memory();
    self->key = keep(self->bytes, message->key, message->key_len);
    self->value = keep(self->bytes, message->payload, message->len);
    return self;
}

char *tenant_of_record(const record *self)
{
    const char *name = NULL;
    const void *value = NULL;
    for (size_t i = 0, size; !rd_kafka_header_get_all(self->headers, i, &name, &value, &size); i++)
        if (value && strcasecmp(name, "x-scope-orgid") == 0)
            return require(strndup(value, size));
    return copy_text("");
}

static void set_course(record *self, bool is_forwarded)
{
    self->duty = is_forwarded ? DUTY_FORWARD : DUTY_FULL_LETTER;
    self->ending = is_forwarded ? ENDING_ACCEPTED : ENDING_NOT_FORWARDED;
}

void take_decision(record *self, const decision *made, blob *storage)
{
    self->made = made;
    self->storage = hold_blob(storage);
    set_course(self, made->outcome != OUTCOME_REFUSED);
}

void take_lapse(record *self, lapse why)
{
    self->lapse = why;
    set_course(self, !self->fails_closed);
}

void fulfil_duty(record *self, kafka_counts *counts)
{
    if (self->duty == DUTY_FORWARD) {
        bool is_partial = self->made && self->made->outcome == OUTCOME_PARTIAL;
        self->duty = is_partial ? DUTY_FULL_LETTER : DUTY_NONE;
        return;
    }
    bool is_omitted = self->duty == DUTY_NOTICE;
    counts->dead_letters++;
    counts->omitted += is_omitted;
    char *reason = reason_for_letter(self);
    log_event(is_omitted ? LOG_ERROR : LOG_WARNING, is_omitted ? "record_omitted" : "dead_letter",
              "source", self->source, "outcome", outcome_of_letter(self), "reason", reason, NULL);
    free(reason);
    self->duty = DUTY_NONE;
}

bool waive_duty(record *self, rd_kafka_resp_err_t objection)
{
    if (self->duty == DUTY_NOTICE)
        return false;
    if (self->duty == DUTY_FORWARD) {
        self->ending = ENDING_DECLINED;
        self->objection = objection;
    }
    self->duty++;
    return true;
}

size_t weight_of(const record *self)
{
    size_t answer = self->storage ? self->storage->size : 0;
    bool is_as_sent = self->duty == DUTY_FORWARD && !(self->made && *self->made->report);
    return self->bytes->capacity + (is_as_sent ? HEADER_OVERHEAD : answer + ADDED_HEADERS);
}

void free_record(record *self)
{
    if (self->order)
        cancel_check(self->order);
    rd_kafka_headers_destroy(self->headers);
    drop_blob(self->bytes);
    drop_blob(self->storage);
    free(self->source);
    free(self);
}
