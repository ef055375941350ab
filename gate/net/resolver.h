/* The addresses of one host, looked up without blocking. A numeric address and localhost need no
 * look-up; any other name is sought in /etc/hosts, and then as /etc/resolv.conf says. */
#ifndef GATE_NET_RESOLVER_H
#define GATE_NET_RESOLVER_H

#include <event2/event.h>
#include <netinet/in.h>

#include "gate/net/address.h"

enum {
    MAX_ADDRESSES = 16,
};

typedef struct net_address {
    union {
        struct sockaddr any;
        struct sockaddr_in6 largest;
    };
    socklen_t size;
} net_address;

typedef struct address_list {
    net_address items[MAX_ADDRESSES];
    size_t count;
} address_list;

bool lists_address(const address_list *list, const net_address *address);

typedef struct resolver resolver;

/* A look-up has ended. It comes from the loop, never from inside a call. */
typedef void lookup_handler(void *context);

resolver *new_resolver(struct event_base *loop, const endpoint *host, lookup_handler *on_lookup,
                       void *context);

/* By the last look-up that found any, so that a name server's outage is not the upstream's too. */
const address_list *known_addresses(const resolver *self);

/* Why the last look-up failed, or NULL. */
const char *lookup_failure(const resolver *self);

/* Starts a look-up, unless one has ended within `age` milliseconds. Returns whether one runs. */
bool refresh_addresses(resolver *self, uint64_t age);

/* Moves a known address to the front of the list, where later look-ups leave it. */
void prefer_address(resolver *self, const net_address *address);

void free_resolver(resolver *self);

#endif
