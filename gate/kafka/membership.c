#include "gate/kafka/membership.h"

#include <inttypes.h>
#include <stdlib.h>

#include "gate/clock.h"
#include "gate/log/log.h"

typedef rd_kafka_topic_partition_list_t partition_list;

static const char *topic_of(const membership *self)
{
    return self->client.setup->topics[TOPIC_FROM];
}

static void heed_error(const membership *self, rd_kafka_resp_err_t error)
{
    if (error)
        log_complaint(&self->client, rd_kafka_err2str(error));
}

static void heed_failure(const membership *self, rd_kafka_error_t *failure)
{
    if (!failure)
        return;
    log_complaint(&self->client, rd_kafka_error_string(failure));
    rd_kafka_error_destroy(failure);
}

void join_group(membership *self)
{
    if (self->is_subscribed || self->farewell)
        return;
    self->is_subscribed = true;
    self->fetched = new_ringing_queue(&self->client);
    partition_list *topics = require(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_list_add(topics, topic_of(self), RD_KAFKA_PARTITION_UA);
    heed_error(self, rd_kafka_subscribe(self->client.handle, topics));
    rd_kafka_topic_partition_list_destroy(topics);
}

void leave_group(membership *self)
{
    if (self->farewell)
        return;
    for (size_t i = 0; i < self->track_count; i++)
        self->tracks[i]->state = PL_MAX(self->tracks[i]->state, TRACK_LEAVING);
    self->farewell = new_ringing_queue(&self->client);
    heed_failure(self, rd_kafka_consumer_close_queue(self->client.handle, self->farewell));
}

bool has_left_group(const membership *self)
{
    return self->client.has_failed || rd_kafka_consumer_closed(self->client.handle);
}

/* ---- Rebalances ---- */

/* NULL unless the partition is ours. */
static track *track_of(const membership *self, int32_t partition)
{
    for (size_t i = 0; i < self->track_count; i++)
        if (self->tracks[i]->partition == partition && self->tracks[i]->state != TRACK_GIVEN_UP)
            return self->tracks[i];
    return NULL;
}

static void log_partitions(const char *event, const partition_list *list)
{
    char *numbers = copy_text("");
    for (int i = 0; i < list->cnt; i++) {
        char number[16];
        snprintf(number, sizeof number, "%" PRId32, list->elems[i].partition);
        extend_text(&numbers, i > 0 ? "," : "", number);
    }
    log_event(LOG_INFO, event, "partitions", numbers, NULL);
    free(numbers);
}

static bool is_cooperative(const membership *self)
{
    const char *protocol = rd_kafka_rebalance_protocol(self->client.handle);
    return protocol && strcmp(protocol, "COOPERATIVE") == 0;
}

static void add_track(membership *self, int32_t partition)
{
    track *added = new_track(partition);
    added->state = self->farewell ? TRACK_LEAVING : TRACK_OPEN;
    self->tracks = (track **)require(
        realloc((void *)self->tracks, (self->track_count + 1) * sizeof *self->tracks));
    self->tracks[self->track_count++] = added;
    self->counts->partitions++;

    rd_kafka_queue_t *own =
        require(rd_kafka_queue_get_partition(self->client.handle, topic_of(self), partition));
    rd_kafka_queue_forward(own, self->fetched);
    rd_kafka_queue_destroy(own);
}

static void accept_partitions(membership *self, const partition_list *list)
{
    for (int i = 0; i < list->cnt; i++)
        if (!track_of(self, list->elems[i].partition))
            add_track(self, list->elems[i].partition);
    if (is_cooperative(self))
        heed_failure(self, rd_kafka_incremental_assign(self->client.handle, list));
    else
        heed_error(self, rd_kafka_assign(self->client.handle, list));
    self->has_joined = true;
    self->counts->rebalances++;
    log_partitions("partitions_assigned", list);
}

/* The group waits for the answer, so that what has been sent need not be repeated. */
static void begin_revoking(membership *self, const partition_list *list)
{
    bool are_lost = rd_kafka_assignment_lost(self->client.handle);
    self->has_joined &= !are_lost;
    self->revoked = require(rd_kafka_topic_partition_list_copy(list));
    /* A gate that ends waits until it is hurried. */
    self->revoked_by = are_lost         ? 0
                       : self->farewell ? UINT64_MAX
                                        : steady_milliseconds() + self->limits->upstream_timeout;
    for (int i = 0; i < list->cnt; i++) {
        track *leaving = track_of(self, list->elems[i].partition);
        if (leaving)
            leaving->state = TRACK_LEAVING;
    }
}

static bool must_revoking_wait(const membership *self)
{
    for (int i = 0; i < self->revoked->cnt; i++) {
        const track *leaving = track_of(self, self->revoked->elems[i].partition);
        if (leaving && !is_empty_track(leaving) && !leaving->failure)
            return !self->is_hurried && steady_milliseconds() < self->revoked_by;
    }
    return false;
}

/* librdkafka commits the stored offsets as it lets the partitions go. */
static void end_revoking(membership *self)
{
    partition_list *list = self->revoked;
    for (int i = 0; i < list->cnt; i++) {
        track *leaving = track_of(self, list->elems[i].partition);
        if (leaving) {
            leaving->state = TRACK_GIVEN_UP;
            self->counts->partitions--;
        }
    }
    if (is_cooperative(self))
        heed_failure(self, rd_kafka_incremental_unassign(self->client.handle, list));
    else
        heed_error(self, rd_kafka_assign(self->client.handle, NULL));
    log_partitions("partitions_revoked", list);
    rd_kafka_topic_partition_list_destroy(list);
    self->revoked = NULL;
}

static void note_commit(const membership *self, rd_kafka_event_t *event)
{
    rd_kafka_resp_err_t error = rd_kafka_event_error(event);
    const partition_list *offsets = rd_kafka_event_topic_partition_list(event);
    for (int i = 0; !error && offsets && i < offsets->cnt; i++)
        error = offsets->elems[i].err;
    if (!error || error == RD_KAFKA_RESP_ERR__NO_OFFSET)
        return;
    self->counts->commit_failures++;
    log_event(LOG_WARNING, "commit_failed", "cause", rd_kafka_err2str(error), NULL);
}

static void rebalance(membership *self, rd_kafka_event_t *event)
{
    if (self->revoked)
        end_revoking(self);
    const partition_list *list = rd_kafka_event_topic_partition_list(event);
    if (rd_kafka_event_error(event) == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS)
        accept_partitions(self, list);
    else
        begin_revoking(self, list);
}

static void serve_events(membership *self, rd_kafka_queue_t *queue)
{
    for (rd_kafka_event_t *event; queue && (event = next_event(&self->client, queue));) {
        if (rd_kafka_event_type(event) == RD_KAFKA_EVENT_REBALANCE)
            rebalance(self, event);
        else if (rd_kafka_event_type(event) == RD_KAFKA_EVENT_OFFSET_COMMIT)
            note_commit(self, event);
        rd_kafka_event_destroy(event);
    }
}

void tend_membership(membership *self)
{
    serve_events(self, self->client.events);
    serve_events(self, self->farewell);
    if (self->revoked && !must_revoking_wait(self))
        end_revoking(self);

    size_t kept = 0;
    for (size_t i = 0; i < self->track_count; i++) {
        track *each = self->tracks[i];
        if (each->state == TRACK_GIVEN_UP && is_empty_track(each))
            free(each);
        else
            self->tracks[kept++] = each;
    }
    self->track_count = kept;
}

/* ---- Records and offsets ---- */

record *fetch_record(membership *self, budget *buffered)
{
    record *fetched = NULL;
    for (rd_kafka_message_t *message;
         !fetched && self->fetched && (message = rd_kafka_consume_queue(self->fetched, 0));
         rd_kafka_message_destroy(message)) {
        track *owner = track_of(self, message->partition);
        if (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            log_complaint(&self->client, rd_kafka_message_errstr(message));
        } else if (!message->err && owner && owner->state == TRACK_OPEN) {
            fetched = new_record(message, buffered);
            join_track(owner, fetched);
        }
    }
    return fetched;
}

void store_offset(const membership *self, const track *done)
{
    if (done->state == TRACK_GIVEN_UP)
        return;
    partition_list *offsets = require(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_list_add(offsets, topic_of(self), done->partition)->offset =
        done->next_offset;
    heed_error(self, rd_kafka_offsets_store(self->client.handle, offsets));
    rd_kafka_topic_partition_list_destroy(offsets);
}

uint64_t count_lag(const membership *self)
{
    uint64_t lag = 0;
    for (size_t i = 0; i < self->track_count; i++) {
        const track *each = self->tracks[i];
        int64_t oldest = 0;
        int64_t end = 0;
        if (each->state != TRACK_GIVEN_UP && each->next_offset >= 0 &&
            !rd_kafka_get_watermark_offsets(self->client.handle, topic_of(self), each->partition,
                                            &oldest, &end))
            lag += (uint64_t)PL_MAX(end - each->next_offset, 0);
    }
    return lag;
}

static void destroy_queue(rd_kafka_queue_t *queue)
{
    if (!queue)
        return;
    rd_kafka_queue_io_event_enable(queue, -1, NULL, 0);
    rd_kafka_queue_destroy(queue);
}

void close_membership(membership *self)
{
    for (size_t i = 0; i < self->track_count; i++)
        free(self->tracks[i]);
    free((void *)self->tracks);
    if (self->revoked)
        rd_kafka_topic_partition_list_destroy(self->revoked);
    destroy_queue(self->fetched);
    destroy_queue(self->farewell);
    close_client(&self->client);
}
