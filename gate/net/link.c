#include "gate/net/link.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "gate/net/pump.h"

static void on_output(struct evbuffer *output, const struct evbuffer_cb_info *change, void *context)
{
    (void)output;
    if (change->n_added > 0)
        pump_soon(context);
}

static net_link *new_link(struct event_base *loop, evutil_socket_t socket)
{
    net_link *link = require(calloc(1, sizeof *link));
    link->transport.socket = socket;
    link->input = require(evbuffer_new());
    link->output = require(evbuffer_new());
    require(evbuffer_add_cb(link->output, on_output, link));
    start_pump(link, loop);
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
    pump_soon(link);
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
    pump_soon(link);
}

void pause_link(net_link *link, bool is_paused)
{
    if (link->is_paused == is_paused)
        return;
    link->is_paused = is_paused;
    pump_soon(link);
}

void set_write_timeout(net_link *link, uint64_t milliseconds)
{
    link->write_timeout = milliseconds;
    pump_soon(link);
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
        pump_input(link);
    if (link->news)
        pump_soon(link);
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
    stop_pump(link);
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
