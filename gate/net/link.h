/* A TCP connection, with or without TLS, as two buffers. Events come only from the loop, never from
 * inside a call, and any of them may close the link. With TLS the process must ignore SIGPIPE. */
#ifndef GATE_NET_LINK_H
#define GATE_NET_LINK_H

#include <event2/buffer.h>
#include <event2/event.h>
#include <openssl/ssl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

typedef struct net_link net_link;

enum {
    LINK_READ_SIZE = 64 << 10, /* the most that one read takes */
};

/* Any may be NULL but on_broken. */
typedef struct link_events {
    void (*on_open)(void *owner);    /* connected, and past any handshake */
    void (*on_input)(void *owner);   /* link_input() has grown; what is left there stays */
    void (*on_written)(void *owner); /* link_output() has shrunk */
    void (*on_eof)(void *owner);     /* the peer sends no more, but may still read */
    /* The last event, after all that could still be read. The link must still be closed. */
    void (*on_broken)(void *owner, const char *cause);
} link_events;

/* Takes over an accepted socket. `tls` may be NULL. */
net_link *accept_link(struct event_base *loop, evutil_socket_t socket, SSL_CTX *tls);

typedef struct link_destination {
    const struct sockaddr *address;
    socklen_t address_size;
    SSL_CTX *tls;      /* or NULL */
    const char *host;  /* that the certificate must be for */
    bool offers_http2; /* before http/1.1, by ALPN */
} link_destination;

/* Failure comes as on_broken. */
net_link *connect_link(struct event_base *loop, const link_destination *to);

/* Directs the events to a first or a new owner. Unread input is announced again. */
void own_link(net_link *link, const link_events *events, void *owner);

struct evbuffer *link_input(net_link *link);

/* What is added here is written before the loop next sleeps. */
struct evbuffer *link_output(net_link *link);

/* The bytes of output that have gone to the system so far. */
uint64_t count_written(const net_link *link);

/* Once the output is written, tells the peer that no more will come. Input still arrives. */
void end_link_output(net_link *link);

/* Stops reading. A link that breaks still reads what the system holds. */
void pause_link(net_link *link, bool is_paused);

/* The link breaks once it has had output for this long and the peer has taken none. */
void set_write_timeout(net_link *link, uint64_t milliseconds);

/* Whether ALPN chose h2, and whether it chose anything. */
bool link_chose_http2(const net_link *link);
bool link_chose_protocol(const net_link *link);

/* Whether the peer has begun a TLS handshake, and it has not succeeded. */
bool is_link_in_handshake(const net_link *link);

/* Whether the peer has sent nothing and not hung up, by asking the system now. */
bool is_link_quiet(net_link *link);

/* The peer's address and port, for logs. */
const char *link_peer(const net_link *link);

/* Closes and frees it at once, with any output unwritten. No event follows. */
void close_link(net_link *link);

/* The same, but the peer sees an error and not an end. */
void reset_link(net_link *link);

#endif
