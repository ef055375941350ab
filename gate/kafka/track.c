#include "gate/kafka/track.h"

#include <stdlib.h>

#include "gate/clock.h"

enum {
    FIRST_BACKOFF = 100,
    LONGEST_BACKOFF = 5000,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is declared here */
#define EACH_IN_BATCH(each, self)                                                 \
    for (record *each = TAILQ_FIRST(&(self)->records); each && each->is_in_batch; \
         each = TAILQ_NEXT(each, in_track))
/* NOLINTEND(bugprone-macro-parentheses) */

track *new_track(int32_t partition)
{
    track *self = require(calloc(1, sizeof *self));
    self->partition = partition;
    self->next_offset = -1;
    TAILQ_INIT(&self->records);
    return self;
}

void join_track(track *self, record *added)
{
    added->track = self;
    TAILQ_INSERT_TAIL(&self->records, added, in_track);
    if (self->next_offset < 0)
        self->next_offset = added->offset;
}

static void form_batch(track *self)
{
    size_t weight = 0;
    self->goes_singly = false;
    for (record *each = TAILQ_FIRST(&self->records); each && each->duty != DUTY_UNKNOWN;
         each = TAILQ_NEXT(each, in_track)) {
        bool is_first = weight == 0;
        weight += weight_of(each);
        if (weight > BATCH_SIZE && !is_first)
            break;
        each->is_in_batch = true;
    }
}

static topic_role topic_for(duty next)
{
    return next == DUTY_FORWARD ? TOPIC_TO : TOPIC_DEAD_LETTER;
}

/* The most pressing of the batch. */
static duty next_duty(const track *self)
{
    duty first = DUTY_NONE;
    EACH_IN_BATCH (each, self)
        first = PL_MIN(first, each->duty);
    return first;
}

static void put_off(track *self, rd_kafka_resp_err_t failure, kafka_counts *counts)
{
    self->failure = failure;
    self->backoff = PL_MIN(PL_MAX(2 * self->backoff, FIRST_BACKOFF), LONGEST_BACKOFF);
    self->retry_at = steady_milliseconds() + self->backoff;
    counts->retries++;
}

static bool is_bound_for_target(const track *self, const record *each)
{
    return each->duty != DUTY_NONE && topic_for(each->duty) == self->target.topic;
}

/* librdkafka objects to some records at once, which leaves no doubt of the culprit. */
static rd_kafka_resp_err_t board(track *self, record *each, outlet *out)
{
    while (is_bound_for_target(self, each)) {
        rd_kafka_resp_err_t error = send_record(out, each, self->target);
        if (!error) {
            each->is_sent = true;
            self->airborne++;
        }
        if (!is_objection(error) || !waive_duty(each, error))
            return error;
    }
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

/* Returns whether the batch may have another flight ready at once. */
static bool try_flight(track *self, outlet *out, kafka_counts *counts)
{
    duty next = next_duty(self);
    if (next == DUTY_NONE ||
        !claim_destination(out, topic_for(next), self->partition, &self->target))
        return false;
    rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
    EACH_IN_BATCH (each, self) {
        error = board(self, each, out);
        if (error || (self->goes_singly && self->airborne > 0))
            break;
    }
    self->launched_at = steady_milliseconds();
    if (self->airborne > 0)
        return false;
    release_destination(out, self->target);
    if (error)
        put_off(self, error, counts);
    return !error;
}

void launch_flight(track *self, outlet *out, kafka_counts *counts)
{
    const record *first = TAILQ_FIRST(&self->records);
    if (!first || self->airborne > 0 || self->state == TRACK_GIVEN_UP ||
        (self->failure && steady_milliseconds() < self->retry_at))
        return;
    if (!first->is_in_batch && self->state == TRACK_OPEN)
        form_batch(self);
    while (try_flight(self, out, counts))
        continue;
}

static void end_flight(track *self, kafka_counts *counts)
{
    size_t flown = 0;
    record *failed = NULL;
    EACH_IN_BATCH (each, self) {
        if (!each->is_sent)
            continue;
        each->is_sent = false;
        flown++;
        if (!failed && each->result)
            failed = each;
        if (!failed)
            fulfil_duty(each, counts);
    }
    bool is_objected_to = failed && is_objection(failed->result);
    self->goes_singly |= is_objected_to;
    if (failed && !(is_objected_to && (flown > 1 || waive_duty(failed, failed->result)))) {
        put_off(self, failed->result, counts);
    } else {
        self->failure = RD_KAFKA_RESP_ERR_NO_ERROR;
        self->backoff = 0;
    }
}

void land_record(record *sent, rd_kafka_resp_err_t result, outlet *out, kafka_counts *counts)
{
    track *self = sent->track;
    sent->result = result;
    if (--self->airborne > 0)
        return;
    release_destination(out, self->target);
    end_flight(self, counts);
}

record *take_delivered(track *self)
{
    record *first = TAILQ_FIRST(&self->records);
    if (!first || first->duty != DUTY_NONE)
        return NULL;
    TAILQ_REMOVE(&self->records, first, in_track);
    self->next_offset = first->offset + 1;
    return first;
}

record *take_abandoned(track *self)
{
    record *last = TAILQ_LAST(&self->records, record_list);
    bool keeps_batch = self->state == TRACK_LEAVING || self->airborne > 0;
    if (!last || self->state == TRACK_OPEN || (last->is_in_batch && keeps_batch))
        return NULL;
    TAILQ_REMOVE(&self->records, last, in_track);
    return last;
}
