/* TCP sockets as the gate wants them: they never block, and no child process inherits them. */
#ifndef GATE_NET_SOCKET_H
#define GATE_NET_SOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

#include "gate/net/address.h"

enum {
    ADDRESS_TEXT_SIZE = 80,
    MAX_LISTENERS = 8,
};

/* One for each address that a host has, all on the same port. */
typedef struct listeners {
    int sockets[MAX_LISTENERS];
    size_t count;
    char address[ADDRESS_TEXT_SIZE]; /* of the first */
} listeners;

/* It may block to look up a name. Complains and returns false if it cannot listen. */
bool open_listeners(const endpoint *where, listeners *opened);

/* Leaves the address. */
void close_listeners(listeners *opened);

/* Returns -1, with errno set, if it fails at once. */
int start_connecting(const struct sockaddr *address, socklen_t size);

/* Why connecting failed, or 0. */
int socket_error(int socket);

/* Small writes go out at once, and a peer that has vanished is noticed. */
void tune_socket(int socket);

void reset_on_close(int socket);

/* ADDRESS:PORT, with brackets around IPv6. */
void describe_address(const struct sockaddr *address, socklen_t size, char text[ADDRESS_TEXT_SIZE]);
void describe_peer(int socket, char text[ADDRESS_TEXT_SIZE]);

#endif
