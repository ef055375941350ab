/* A link's state, and what moves its bytes. Only link.c uses this. */
#ifndef GATE_NET_PUMP_H
#define GATE_NET_PUMP_H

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

/* Sets up the link's events, for its socket, and asks for a first turn. */
void start_pump(net_link *link, struct event_base *loop);
void stop_pump(net_link *link);

/* Has the loop do what can be done, and tell the news, before it sleeps. */
void pump_soon(net_link *link);

/* Both only change the state and the news. */
io_result pump_input(net_link *link);
void break_link(net_link *link);

#endif
