#include "gate/kafka/client.h"

#include <stdlib.h>
#include <string.h>

#include "gate/log/log.h"

enum {
    CAUSE_SIZE = 512,
    SYSLOG_WARNING = 4,
};

static const char *name_of(kafka_side side)
{
    return side == CONSUMER ? "consumer" : "producer";
}

static rd_kafka_queue_t *make_ring(const kafka_client *self, rd_kafka_queue_t *queue)
{
    const uint64_t once = 1;
    rd_kafka_queue_io_event_enable(require(queue), self->bell, &once, sizeof once);
    return queue;
}

rd_kafka_queue_t *new_ringing_queue(const kafka_client *self)
{
    return make_ring(self, rd_kafka_queue_new(self->handle));
}

bool open_client(kafka_client *self, size_t read_ahead)
{
    bool is_consumer = self->side == CONSUMER;
    rd_kafka_conf_t *conf = configure_client(self->setup, self->side, read_ahead);
    if (!conf)
        return false;
    int of_side =
        is_consumer ? RD_KAFKA_EVENT_REBALANCE | RD_KAFKA_EVENT_OFFSET_COMMIT : RD_KAFKA_EVENT_DR;
    rd_kafka_conf_set_events(conf, of_side | RD_KAFKA_EVENT_LOG | RD_KAFKA_EVENT_ERROR);

    char cause[CAUSE_SIZE];
    self->handle = rd_kafka_new(is_consumer ? RD_KAFKA_CONSUMER : RD_KAFKA_PRODUCER, conf, cause,
                                sizeof cause);
    if (!self->handle) {
        rd_kafka_conf_destroy(conf);
        char *clean = without_secrets(&self->setup->properties, cause);
        complain("cannot make Kafka's %s: %s", name_of(self->side), clean);
        free(clean);
        return false;
    }
    rd_kafka_set_log_queue(self->handle, NULL);
    if (is_consumer)
        rd_kafka_poll_set_consumer(self->handle);
    self->events = make_ring(self, is_consumer ? rd_kafka_queue_get_consumer(self->handle)
                                               : rd_kafka_queue_get_main(self->handle));
    return true;
}

static void log_text(const kafka_client *self, log_level level, const char *event, const char *text)
{
    char *clean = without_secrets(&self->setup->properties, text);
    log_event(level, event, "side", name_of(self->side), "cause", clean, NULL);
    free(clean);
}

void log_complaint(const kafka_client *self, const char *text)
{
    log_text(self, LOG_WARNING, "kafka", text);
}

/* A property for both sides draws a CONFWARN from one, and each FAIL comes as an error too. */
static void pass_on_line(const kafka_client *self, rd_kafka_event_t *event)
{
    const char *facility = NULL;
    const char *text = NULL;
    int level = 0;
    if (rd_kafka_event_log(event, &facility, &text, &level) != 0 || strcmp(facility, "FAIL") == 0 ||
        (strcmp(facility, "CONFWARN") == 0 && strstr(text, "will be ignored by this")))
        return;
    log_text(self, level <= SYSLOG_WARNING ? LOG_WARNING : LOG_INFO, "kafka", text);
}

void forget_error(kafka_client *self)
{
    free(self->last_error);
    self->last_error = NULL;
}

/* Without how long it took, which differs each time. */
static void keep_error(kafka_client *self, const char *text)
{
    forget_error(self);
    self->last_error = without_secrets(&self->setup->properties, text);
    char *timing = strstr(self->last_error, " (after ");
    if (timing)
        *timing = '\0';
    log_complaint(self, text);
}

static void note_error(kafka_client *self, rd_kafka_event_t *event)
{
    char cause[CAUSE_SIZE];
    if (self->has_failed)
        return;
    self->has_failed = rd_kafka_fatal_error(self->handle, cause, sizeof cause) != 0;
    if (self->has_failed)
        log_text(self, LOG_ERROR, "kafka_failed", cause);
    else if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        keep_error(self, rd_kafka_event_error_string(event));
}

rd_kafka_event_t *next_event(kafka_client *self, rd_kafka_queue_t *queue)
{
    for (rd_kafka_event_t *event; (event = rd_kafka_queue_poll(queue, 0));) {
        if (rd_kafka_event_type(event) == RD_KAFKA_EVENT_LOG)
            pass_on_line(self, event);
        else if (rd_kafka_event_type(event) == RD_KAFKA_EVENT_ERROR)
            note_error(self, event);
        else
            return event;
        rd_kafka_event_destroy(event);
    }
    return NULL;
}

void close_client(kafka_client *self)
{
    forget_error(self);
    if (!self->handle)
        return;
    rd_kafka_queue_io_event_enable(self->events, -1, NULL, 0);
    rd_kafka_queue_destroy(self->events);
    rd_kafka_destroy_flags(self->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}
