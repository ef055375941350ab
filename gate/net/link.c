/* Reading and writing only change a link's state. announce() alone tells the owner of it. */
#include "gate/net/link.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/net/socket.h"
#include "gate/net/transport.h"

typedef enum link_phase {
    CONNECTING,
    SHAKING_HANDS,
    OPEN,
    BROKEN,
} link_phase;

/* What the owner has yet to be told, in the order of telling. */
enum {
    NEWS_OPEN = 1 << 0,
    NEWS_INPUT = 1 << 1,
    NEWS_WRITTEN = 1 << 2,
    NEWS_EOF = 1 << 3,
    NEWS_BROKEN = 1 << 4,
};

struct net_link {
    transport transport;
    link_phase phase;
    struct evbuffer *input;
    struct evbuffer *output;
    const link_events *events;
    void *owner;
    unsigned news;

    struct event *readable;
    struct event *writable;
    struct event *turn;  /* made active by hand, for work that needs no poll */
    struct event *stall; /* runs while the peer takes nothing */
    short read_awaits;   /* EV_READ, but with TLS either direction may need the other */
    short write_awaits;  /* 0 unless writing, or opening, is blocked */
    uint64_t write_timeout;
    uint64_t written;

    bool has_opened;
    bool is_paused;
    bool has_eof;
    bool is_output_ending;
    bool has_output_ended;
    bool is_announcing;
    bool is_closed; /* while announcing, which then frees it */
    char peer[ADDRESS_TEXT_SIZE];
};

static void take_turn_soon(net_link *link)
{
    event_active(link->turn, 0, 0);
}

static void break_link(net_link *link)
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

static io_result receive(net_link *link)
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
        result = receive(link);
    if (!has_peer_closed)
        link->news &= ~(unsigned)NEWS_EOF;
    break_link(link);
}

static void transmit(net_link *link)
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

static void on_ready(evutil_socket_t unused, short ready, void *context)
{
    (void)unused;
    net_link *link = context;
    if (link->phase < OPEN && can_go_on(link->write_awaits, ready))
        continue_opening(link);
    if (wants_input(link) && can_go_on(link->read_awaits, ready))
        receive(link);
    if (link->phase == OPEN && can_go_on(link->write_awaits, ready))
        transmit(link);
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
        transmit(link);
    if (link->phase == OPEN && link->write_awaits && link->written == before) {
        snprintf(link->transport.cause, sizeof link->transport.cause,
                 "the peer has stopped reading");
        break_link(link);
    }
    announce(link);
}

static void on_output(struct evbuffer *output, const struct evbuffer_cb_info *change, void *context)
{
    (void)output;
    if (change->n_added > 0)
        take_turn_soon(context);
}

static net_link *new_link(struct event_base *loop, evutil_socket_t socket)
{
    net_link *link = require(calloc(1, sizeof *link));
    link->transport.socket = socket;
    link->input = require(evbuffer_new());
    link->output = require(evbuffer_new());
    require(evbuffer_add_cb(link->output, on_output, link));
    link->readable = require(event_new(loop, socket, EV_READ | EV_PERSIST, on_ready, link));
    link->writable = require(event_new(loop, socket, EV_WRITE | EV_PERSIST, on_ready, link));
    link->turn = require(evtimer_new(loop, on_ready, link));
    link->stall = require(evtimer_new(loop, on_stall, link));
    take_turn_soon(link);
    return link;
}

net_link *accept_link(struct event_base *loop, evutil_socket_t socket, SSL_CTX *tls)
{
    net_link *link = new_link(loop, socket);
    link->phase = SHAKING_HANDS;
    tune_socket(socket);
    describe_peer(socket, link->peer);
    if (tls)
        start_tls(&link->transport, tls, NULL);
    return link;
}

net_link *connect_link(struct event_base *loop, const link_destination *to)
{
    evutil_socket_t socket = start_connecting(to->address, to->address_size);
    int error = errno;
    net_link *link = new_link(loop, socket);
    link->write_awaits = EV_WRITE;
    describe_address(to->address, to->address_size, link->peer);
    if (socket < 0) {
        fail_with(&link->transport, error);
        break_link(link);
    } else if (to->tls) {
        start_tls(&link->transport, to->tls, to);
    }
    return link;
}

void own_link(net_link *link, const link_events *events, void *owner)
{
    link->events = events;
    link->owner = owner;
    link->news |= (evbuffer_get_length(link->input) > 0 ? NEWS_INPUT : 0U) |
                  (link->has_eof && link->phase == OPEN ? NEWS_EOF : 0U) |
                  (link->phase == BROKEN ? NEWS_BROKEN : 0U);
    take_turn_soon(link);
}

struct evbuffer *link_input(net_link *link)
{
    return link->input;
}

struct evbuffer *link_output(net_link *link)
{
    return link->output;
}

uint64_t count_written(const net_link *link)
{
    return link->written;
}

void end_link_output(net_link *link)
{
    link->is_output_ending = true;
    take_turn_soon(link);
}

void pause_link(net_link *link, bool is_paused)
{
    if (link->is_paused == is_paused)
        return;
    link->is_paused = is_paused;
    take_turn_soon(link);
}

void set_write_timeout(net_link *link, uint64_t milliseconds)
{
    link->write_timeout = milliseconds;
    take_turn_soon(link);
}

bool link_chose_http2(const net_link *link)
{
    const unsigned char *name = NULL;
    unsigned size = 0;
    if (link->transport.tls)
        SSL_get0_alpn_selected(link->transport.tls, &name, &size);
    return size == 2 && memcmp(name, "h2", 2) == 0;
}

bool link_chose_protocol(const net_link *link)
{
    const unsigned char *name = NULL;
    unsigned size = 0;
    if (link->transport.tls)
        SSL_get0_alpn_selected(link->transport.tls, &name, &size);
    return size > 0;
}

bool is_link_in_handshake(const net_link *link)
{
    const SSL *tls = link->transport.tls;
    return tls && !link->has_opened && BIO_number_read(SSL_get_rbio(tls)) > 0;
}

bool is_link_quiet(net_link *link)
{
    if (link->phase == OPEN && !link->has_eof && evbuffer_get_length(link->input) == 0)
        receive(link);
    if (link->news)
        take_turn_soon(link);
    return link->phase == OPEN && !link->has_eof && evbuffer_get_length(link->input) == 0;
}

const char *link_peer(const net_link *link)
{
    return link->peer;
}

void close_link(net_link *link)
{
    if (link->phase == OPEN && !link->has_output_ended && evbuffer_get_length(link->output) == 0)
        notify_of_close(&link->transport);
    event_free(link->readable);
    event_free(link->writable);
    event_free(link->turn);
    event_free(link->stall);
    evbuffer_free(link->input);
    evbuffer_free(link->output);
    SSL_free(link->transport.tls);
    if (link->transport.socket >= 0)
        close(link->transport.socket);
    link->is_closed = true;
    if (!link->is_announcing)
        free(link);
}

void reset_link(net_link *link)
{
    reset_on_close(link->transport.socket);
    link->phase = BROKEN;
    close_link(link);
}
