/* Reading and writing only change a link's state. announce() alone tells the owner of it. */
#include "gate/net/pump.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"

enum {
    /* Milliseconds. After an EOF no poll tells that the peer has stopped reading too. */
    HANG_UP_CHECK = 5000,
};

void pump_soon(net_link *link)
{
    event_active(link->turn, 0, 0);
}

void break_link(net_link *link)
{
    link->phase = BROKEN;
    link->news |= NEWS_BROKEN;
}

static short event_awaited(io_result result)
{
    return result == IO_AWAITS_WRITE ? EV_WRITE : EV_READ;
}

static void continue_opening(net_link *link)
{
    int error = link->phase == CONNECTING ? socket_error(link->transport.socket) : 0;
    link->phase = SHAKING_HANDS;
    io_result result = error ? fail_with(&link->transport, error) : shake_hands(&link->transport);
    link->write_awaits = 0;
    if (result == IO_DONE) {
        link->phase = OPEN;
        link->has_opened = true;
        link->news |= NEWS_OPEN;
    } else if (result == IO_FAILED) {
        break_link(link);
    } else {
        link->write_awaits = event_awaited(result);
    }
}

io_result pump_input(net_link *link)
{
    size_t before = evbuffer_get_length(link->input);
    io_result result = read_transport(&link->transport, link->input);
    if (evbuffer_get_length(link->input) > before)
        link->news |= NEWS_INPUT;
    link->read_awaits = event_awaited(result);
    if (result == IO_FAILED) {
        break_link(link);
    } else if (result == IO_ENDED) {
        link->has_eof = true;
        link->news |= NEWS_EOF;
    } else if (result == IO_DONE && link->transport.tls) {
        link->read_awaits = 0; /* OpenSSL may hold more, of which a poll knows nothing */
    }
    return result;
}

/* The peer may have replied before it hung up, and the system still holds that. After a reset it
 * also reports an end that the peer never sent. */
static void salvage_input(net_link *link, bool has_peer_closed)
{
    io_result result = IO_DONE;
    while (result == IO_DONE && !link->has_eof)
        result = pump_input(link);
    if (!has_peer_closed)
        link->news &= ~(unsigned)NEWS_EOF;
    break_link(link);
}

static void pump_output(net_link *link)
{
    size_t before = evbuffer_get_length(link->output);
    io_result result = write_transport(&link->transport, link->output);
    size_t count = before - evbuffer_get_length(link->output);
    if (count > 0) {
        link->written += count;
        link->news |= NEWS_WRITTEN;
        event_del(link->stall);
    }
    link->write_awaits = 0;
    if (result == IO_FAILED || result == IO_ENDED) {
        salvage_input(link, result == IO_ENDED);
    } else if (result != IO_DONE) {
        link->write_awaits = event_awaited(result);
    } else if (link->is_output_ending && !link->has_output_ended) {
        notify_of_close(&link->transport);
        shutdown(link->transport.socket, SHUT_WR);
        link->has_output_ended = true;
    }
}

static bool wants_input(const net_link *link)
{
    return link->phase == OPEN && !link->is_paused && !link->has_eof;
}

static void watch_if(bool is_wanted, struct event *readiness)
{
    if (is_wanted)
        event_add(readiness, NULL);
    else
        event_del(readiness);
}

static void update_watches(net_link *link)
{
    int awaited = link->phase == BROKEN ? 0 : link->write_awaits;
    if (!awaited || link->phase != OPEN || link->write_timeout == 0)
        event_del(link->stall);
    else if (!evtimer_pending(link->stall, NULL))
        set_timer(link->stall, link->write_timeout);

    if (wants_input(link) && link->read_awaits == 0)
        set_timer(link->turn, 0); /* after the next poll, so that other links have their turn */
    else if (wants_input(link))
        awaited |= link->read_awaits;
    else if (link->phase == OPEN && link->has_eof && !evtimer_pending(link->turn, NULL))
        set_timer(link->turn, HANG_UP_CHECK);
    watch_if(awaited & EV_READ, link->readable);
    watch_if(awaited & EV_WRITE, link->writable);
}

static void tell(const net_link *link, unsigned item)
{
    const link_events *events = link->events;
    void (*handler)(void *) = item == NEWS_OPEN      ? events->on_open
                              : item == NEWS_INPUT   ? events->on_input
                              : item == NEWS_WRITTEN ? events->on_written
                                                     : events->on_eof;
    if (item == NEWS_BROKEN)
        events->on_broken(link->owner, link->transport.cause);
    else if (handler)
        handler(link->owner);
}

static void announce(net_link *link)
{
    link->is_announcing = true;
    while (link->news && link->events && !link->is_closed) {
        unsigned first = link->news & -link->news;
        link->news &= ~first;
        tell(link, first);
        if (first == NEWS_BROKEN)
            link->events = NULL;
    }
    link->is_announcing = false;
    if (link->is_closed)
        free(link);
    else
        update_watches(link);
}

static bool can_go_on(short awaited, short ready)
{
    return awaited == 0 || (awaited & ready);
}

static void check_for_hang_up(net_link *link)
{
    int error = socket_error(link->transport.socket);
    if (error) {
        fail_with(&link->transport, error);
        break_link(link);
    }
}

static void on_ready(evutil_socket_t unused, short ready, void *context)
{
    (void)unused;
    net_link *link = context;
    if (link->phase == OPEN && link->has_eof && (ready & EV_TIMEOUT))
        check_for_hang_up(link);
    if (link->phase < OPEN && can_go_on(link->write_awaits, ready))
        continue_opening(link);
    if (wants_input(link) && can_go_on(link->read_awaits, ready))
        pump_input(link);
    if (link->phase == OPEN && can_go_on(link->write_awaits, ready))
        pump_output(link);
    announce(link);
}

/* A poll reports room only when there is plenty, so the peer may have taken a little. */
static void on_stall(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    net_link *link = context;
    uint64_t before = link->written;
    if (link->phase == OPEN)
        pump_output(link);
    if (link->phase == OPEN && link->write_awaits && link->written == before) {
        snprintf(link->transport.cause, sizeof link->transport.cause,
                 "the peer has stopped reading");
        break_link(link);
    }
    announce(link);
}

void start_pump(net_link *link, struct event_base *loop)
{
    evutil_socket_t socket = link->transport.socket;
    link->readable = require(event_new(loop, socket, EV_READ | EV_PERSIST, on_ready, link));
    link->writable = require(event_new(loop, socket, EV_WRITE | EV_PERSIST, on_ready, link));
    link->turn = require(evtimer_new(loop, on_ready, link));
    link->stall = require(evtimer_new(loop, on_stall, link));
    pump_soon(link);
}

void stop_pump(net_link *link)
{
    event_free(link->readable);
    event_free(link->writable);
    event_free(link->turn);
    event_free(link->stall);
}
