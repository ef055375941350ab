/* Single steps on a socket that never blocks, alike with and without TLS. Only link.c uses them. */
#ifndef GATE_NET_TRANSPORT_H
#define GATE_NET_TRANSPORT_H

#include "gate/net/link.h"

typedef enum io_result {
    IO_DONE,
    IO_AWAITS_READ,
    IO_AWAITS_WRITE,
    IO_ENDED,  /* the peer has closed in good order */
    IO_FAILED, /* `cause` says why */
} io_result;

typedef struct transport {
    evutil_socket_t socket;
    SSL *tls; /* or NULL */
    char cause[160];
} transport;

/* `to` is NULL on the side that accepted. */
void start_tls(transport *self, SSL_CTX *context, const link_destination *to);

io_result shake_hands(transport *self);

/* Appends up to about LINK_READ_SIZE bytes. It may have appended some whatever it returns. */
io_result read_transport(transport *self, struct evbuffer *input);

/* Drains what it has written. IO_DONE means all of it. */
io_result write_transport(transport *self, struct evbuffer *output);

/* Tells a TLS peer that no more will come, if the socket takes that at once. */
void notify_of_close(transport *self);

/* Sets the cause by an errno, and returns IO_FAILED. */
io_result fail_with(transport *self, int error);

#endif
