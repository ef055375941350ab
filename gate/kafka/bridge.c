/* Whatever happens only asks for a turn, and each turn does all that has become possible. */
#include "gate/kafka/bridge.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "gate/clock.h"
#include "gate/kafka/membership.h"
#include "gate/kafka/survey.h"
#include "gate/log/log.h"

enum {
    TICK = 50, /* milliseconds between turns in which nothing has happened */
    READ_AHEAD_SHARE = 4,
    MOST_READ_AHEAD = 8 << 20, /* more would only leave the cache before it is used */
    LINE_PER_WORKER = 128,     /* enough for the time of a fetch */
    CHECKS_PER_WORKER = 2,     /* so that each finds its next one waiting */
    READS_PER_TURN = 64,
};

struct bridge {
    bridge_setup parts;
    int bell;
    struct event *turn;
    struct event *tick;
    membership group;
    outlet out;
    survey *survey;
    cluster_state cluster;
    char *trouble; /* or NULL */

    TAILQ_HEAD(, record) line; /* of those whose check has not been ordered */
    size_t line_length;
    size_t open_checks;
    size_t run_bytes; /* read since the consumer last had no record */
};

static void ask_for_turn(bridge *self)
{
    event_active(self->turn, 0, 0);
}

/* ---- Checks ---- */

static void leave_line(bridge *self, record *waiting)
{
    TAILQ_REMOVE(&self->line, waiting, in_line);
    waiting->is_in_line = false;
    self->line_length--;
}

static void on_decision(void *context, const decision *made, blob *storage, lapse why)
{
    record *checked = context;
    bridge *self = checked->bridge;
    checked->order = NULL;
    self->open_checks--;
    if (made)
        take_decision(checked, made, storage);
    else
        take_lapse(checked, why);
    ask_for_turn(self);
}

static void check_record(bridge *self, record *next)
{
    char *tenant = tenant_of_record(next);
    admission admitted = admit(self->parts.checker, tenant);
    next->fails_closed = admitted.fails_closed;
    if (next->value.size > admitted.max_body) {
        take_lapse(next, LAPSE_TOO_LARGE);
    } else {
        check_request request = {record_of(next->value), next->bytes, tenant, .is_awaited = true,
                                 .is_patient = true};
        next->bridge = self;
        next->order = order_check(self->parts.checker, &request, on_decision, next);
        self->open_checks++;
    }
    free(tenant);
}

/* Answers take memory too. With a full budget a check must wait, unless nothing else would free
 * any. */
static bool may_check(const bridge *self)
{
    const budget *buffered = self->parts.buffered;
    return self->open_checks < CHECKS_PER_WORKER * self->parts.limits->workers &&
           (buffered->used < buffered->limit || self->line_length == *self->parts.held);
}

static void order_checks(bridge *self)
{
    for (record *next; (next = TAILQ_FIRST(&self->line)) && may_check(self);) {
        leave_line(self, next);
        check_record(self, next);
    }
}

/* ---- Reading and writing ---- */

static bool has_room(const bridge *self)
{
    const budget *buffered = self->parts.buffered;
    size_t held = *self->parts.held;
    const gate_limits *limits = self->parts.limits;
    return held == 0 || (held < limits->max_requests && buffered->used < buffered->limit / 2 &&
                         self->line_length < LINE_PER_WORKER * limits->workers);
}

static size_t read_ahead(const gate_limits *limits)
{
    return PL_MIN(limits->max_buffered / READ_AHEAD_SHARE, MOST_READ_AHEAD);
}

/* After so long a run, the consumer may have run dry only because its queue was full. */
static void end_run(bridge *self)
{
    if (self->run_bytes >= read_ahead(self->parts.limits) / 2)
        wake_fetchers(self->survey);
    self->run_bytes = 0;
}

static void read_records(bridge *self)
{
    for (size_t count = 0; count < READS_PER_TURN; count++) {
        if (!has_room(self))
            return;
        record *fetched = fetch_record(&self->group, self->parts.buffered);
        if (!fetched) {
            end_run(self);
            return;
        }
        self->run_bytes += fetched->bytes->size;
        ++*self->parts.held;
        fetched->is_in_line = true;
        TAILQ_INSERT_TAIL(&self->line, fetched, in_line);
        self->line_length++;
    }
    eventfd_write(self->bell, 1); /* the rest, once the workers have been heard */
}

static void read_reports(bridge *self)
{
    kafka_client *producer = &self->out.client;
    for (rd_kafka_event_t *event; (event = next_event(producer, producer->events));) {
        for (const rd_kafka_message_t *report; (report = rd_kafka_event_message_next(event));)
            land_record(report->_private, report->err, &self->out, self->parts.counts);
        rd_kafka_event_destroy(event);
    }
}

static void let_go(bridge *self, record *held)
{
    if (held->is_in_line)
        leave_line(self, held);
    self->open_checks -= held->order != NULL;
    --*self->parts.held;
    free_record(held);
}

static void clear_track(bridge *self, track *each)
{
    int64_t offset = each->next_offset;
    for (record *done; (done = take_delivered(each)); let_go(self, done))
        record_request(self->parts.watch,
                       &(request_record){PROFLINT_ROUTE_RECORD, done->made, done->lapse,
                                         done->ending, .size = done->value.size,
                                         .peer = done->source});
    if (each->next_offset != offset)
        store_offset(&self->group, each);
    for (record *unwanted; (unwanted = take_abandoned(each));)
        let_go(self, unwanted);
}

static void on_turn(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    bridge *self = context;
    membership *group = &self->group;
    if (what & EV_READ) {
        eventfd_read(self->bell, &(eventfd_t){0});
        read_reports(self);
    }
    for (size_t i = 0; i < group->track_count; i++)
        clear_track(self, group->tracks[i]);
    if ((what & EV_READ) || group->revoked)
        tend_membership(group);
    read_records(self);
    order_checks(self);
    for (size_t i = 0; i < group->track_count; i++)
        launch_flight(group->tracks[i], &self->out, self->parts.counts);
}

/* ---- Readiness ---- */

static char *find_trouble_in(const bridge *self, const track *each)
{
    const char *name = self->parts.kafka->topics[each->target.topic];
    if (each->failure)
        return format_text("cannot write to the topic %s: %s", name,
                           rd_kafka_err2str(each->failure));
    if (each->airborne > 0 &&
        steady_milliseconds() - each->launched_at > self->parts.limits->upstream_timeout)
        return format_text("a write to the topic %s has waited longer than --upstream-timeout",
                           name);
    return NULL;
}

static char *find_trouble(const bridge *self)
{
    const membership *group = &self->group;
    bool is_of_consumer = self->cluster.culprit == TOPIC_FROM;
    char *trouble =
        describe_trouble(&self->cluster, is_of_consumer ? &group->client : &self->out.client);
    if (!trouble && !group->has_joined)
        trouble = format_text("waiting to join the group %s", self->parts.kafka->group);
    for (size_t i = 0; !trouble && i < group->track_count; i++)
        trouble = find_trouble_in(self, group->tracks[i]);
    return trouble;
}

static void review_readiness(bridge *self)
{
    char *trouble = find_trouble(self);
    bool is_news =
        trouble && self->trouble ? strcmp(trouble, self->trouble) != 0 : trouble != self->trouble;
    bool is_starting = !self->cluster.error && self->parts.counts->rebalances == 0;
    if (is_news && !trouble) {
        log_event(LOG_INFO, "kafka_ready", NULL);
        forget_error(&self->group.client);
        forget_error(&self->out.client);
    } else if (is_news && !is_starting && !self->group.farewell) {
        log_event(LOG_ERROR, "kafka_unready", "cause", trouble, NULL);
    }
    free(self->trouble);
    self->parts.counts->trouble = self->trouble = trouble;
}

static void on_tick(evutil_socket_t unused, short what, void *context)
{
    (void)what;
    bridge *self = context;
    self->cluster = latest_state(self->survey);
    if (self->cluster.is_known && !self->cluster.error) {
        note_partitions(&self->out, TOPIC_TO, self->cluster.partitions[TOPIC_TO]);
        note_partitions(&self->out, TOPIC_DEAD_LETTER, self->cluster.partitions[TOPIC_DEAD_LETTER]);
        join_group(&self->group);
    }
    on_turn(unused, EV_READ, self);
    review_readiness(self);
    self->parts.counts->lag = count_lag(&self->group);
    set_timer(self->tick, TICK);
}

/* ---- Life ---- */

bridge *start_bridge(const bridge_setup *setup)
{
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0) {
        complain("cannot make an eventfd: %s", strerror(errno));
        return NULL;
    }
    bridge *self = require(malloc(sizeof *self));
    *self = (bridge){
        .parts = *setup,
        .bell = bell,
        .turn = require(event_new(setup->loop, bell, EV_READ | EV_PERSIST, on_turn, self)),
        .tick = require(evtimer_new(setup->loop, on_tick, self)),
        .group = {{setup->kafka, CONSUMER, bell}, setup->limits, setup->counts},
        .out = {{setup->kafka, PRODUCER, bell}},
    };
    TAILQ_INIT(&self->line);
    if (!open_client(&self->group.client, read_ahead(setup->limits)) ||
        !open_client(&self->out.client, 0)) {
        free_bridge(self);
        return NULL;
    }
    self->survey =
        start_survey(&self->group.client, &self->out.client, setup->limits->connect_timeout);
    review_readiness(self);
    event_add(self->turn, NULL);
    set_timer(self->tick, 0);
    return self;
}

bool has_bridge_failed(const bridge *self)
{
    return self->group.client.has_failed || self->out.client.has_failed;
}

void drain_bridge(bridge *self)
{
    stop_survey(self->survey);
    leave_group(&self->group);
    ask_for_turn(self);
}

void hurry_bridge(bridge *self)
{
    self->group.is_hurried = true;
    ask_for_turn(self);
}

bool is_bridge_drained(const bridge *self)
{
    return *self->parts.held == 0 && has_left_group(&self->group) && has_survey_ended(self->survey);
}

void free_bridge(bridge *self)
{
    if (!self)
        return;
    free_survey(self->survey);
    close_membership(&self->group);
    close_outlet(&self->out);
    event_free(self->turn);
    event_free(self->tick);
    close(self->bell);
    free(self->trouble);
    free(self);
}
