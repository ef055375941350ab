#include "gate/run/life.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "gate/clock.h"
#include "gate/log/log.h"
#include "gate/run/gate.h"
#include "gate/run/system.h"

/* How long each step of stopping may take, in milliseconds, once the drain is over. */
enum {
    TIME_TO_REFUSE = 100,
    TIME_TO_CLOSE = 1000,
};

static const int heeded_signals[] = {SIGHUP, SIGTERM, SIGINT};

/* Signals and the alarm only leave a note here, which is acted on between turns of the loop. */
typedef struct life {
    gate gate;
    struct event *signals[COUNT_OF(heeded_signals)];
    struct event *alarm;
    bool is_time_up;
    bool wants_reload;
    bool wants_stop;
    bool is_hurried;
} life;

static void on_signal(evutil_socket_t number, short what, void *context)
{
    (void)what;
    life *self = context;
    /* SIGTERM often comes twice, to the process and to its group, and that means no hurry. */
    self->is_hurried |= number == SIGINT && self->wants_stop;
    if (number == SIGHUP)
        self->wants_reload = true;
    else
        self->wants_stop = true;
}

static void on_alarm(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    ((life *)context)->is_time_up = true;
}

static void heed_signals(life *self, struct event_base *loop)
{
    for (size_t i = 0; i < COUNT_OF(heeded_signals); i++) {
        self->signals[i] = require(evsignal_new(loop, heeded_signals[i], on_signal, self));
        event_add(self->signals[i], NULL);
    }
    unblock_signals();
}

static void turn(life *self)
{
    event_base_loop(self->gate.loop, EVLOOP_ONCE);
}

static void set_alarm(life *self, uint64_t milliseconds)
{
    self->is_time_up = false;
    set_timer(self->alarm, milliseconds);
}

/* No upload may find the gate before its workers are ready. */
static bool start(life *self)
{
    const checker *pool = self->gate.checker;
    const checker_counts *counts = count_checks(pool);
    while (is_checker_busy(pool) && !self->wants_stop)
        turn(self);
    if (counts->workers == 0 && !self->wants_stop) {
        complain("cannot start a worker; the gate needs /proc, and leave to start processes");
        return false;
    }
    return start_gate(&self->gate);
}

static void serve(life *self, char **words)
{
    while (!self->wants_stop && !self->gate.front->has_failed(&self->gate)) {
        if (self->wants_reload) {
            self->wants_reload = false;
            reload_gate(&self->gate, words);
        }
        turn(self);
    }
}

static bool has_work(const gate *parts)
{
    return parts->front->is_draining(parts) || is_checker_busy(parts->checker);
}

static void drain(life *self)
{
    gate *parts = &self->gate;
    parts->is_draining = true;
    notify_stopping();
    parts->front->drain(parts);
    log_event(LOG_INFO, "draining", NULL);
    set_alarm(self, parts->limits.drain_timeout);
    while (has_work(parts) && !self->is_time_up && !self->is_hurried)
        turn(self);
    if (*parts->sources.requests == 0)
        return;
    char *requests = format_text("%zu", *parts->sources.requests);
    log_event(LOG_WARNING, "drain_cut_short", "cause",
              self->is_time_up ? "--drain-timeout has passed" : "SIGINT came", "requests", requests,
              NULL);
    free(requests);
}

static bool has_anything_open(const gate *parts)
{
    return parts->front->is_open(parts) || has_connections(parts->admin);
}

static void close_all(life *self)
{
    gate *parts = &self->gate;
    parts->front->give_up(parts);
    retire_checker(parts->checker);
    set_alarm(self, TIME_TO_REFUSE);
    while (parts->front->is_giving_up(parts) && !self->is_time_up)
        turn(self);

    parts->front->cut_off(parts);
    if (parts->admin)
        abort_server(parts->admin);
    set_alarm(self, TIME_TO_CLOSE);
    while ((has_anything_open(parts) || is_checker_busy(parts->checker)) && !self->is_time_up)
        turn(self);
}

static void log_for_libevent(int severity, const char *message)
{
    if (severity >= EVENT_LOG_WARN)
        log_event(LOG_WARNING, "event_loop", "cause", message, NULL);
}

exit_code run_gate(plan *first, char **words)
{
    event_set_log_callback(log_for_libevent);
    struct event_base *loop = event_base_new();
    if (!loop) {
        free_plan(first);
        return complain("cannot make an event loop");
    }
    life self = {.alarm = require(evtimer_new(loop, on_alarm, &self))};
    heed_signals(&self, loop);
    open_gate(&self.gate, loop, first);

    bool has_started = start(&self);
    exit_code code = EXIT_TROUBLE;
    if (has_started) {
        serve(&self, words);
        code = self.wants_stop ? EXIT_CLEAN : EXIT_TROUBLE;
        drain(&self);
    }
    close_all(&self);
    bool is_closed = !has_anything_open(&self.gate);
    if (is_closed)
        free_gate(&self.gate);
    stop_heeding_signals(self.signals, COUNT_OF(self.signals));
    if (has_started)
        log_event(LOG_INFO, "stopped", NULL);
    if (!is_closed) /* what is still in use cannot be freed */
        _exit((int)code);
    event_free(self.alarm);
    event_base_free(loop);
    libevent_global_shutdown();
    return code;
}
