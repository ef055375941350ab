/* Opening a link to a host, at whichever of its addresses answers. An address that refuses gives
 * way to the next at once, and one that is slow is soon raced by it. Before the dial fails, the
 * name is looked up once more, since the host may have moved. */
#ifndef GATE_NET_DIAL_H
#define GATE_NET_DIAL_H

#include "gate/net/link.h"
#include "gate/net/resolver.h"

typedef struct dial dial;

/* It comes once, from the loop, and ends the dial. The callee must own or close `opened`. Without
 * one, `cause` says why. */
typedef void link_taker(void *context, net_link *opened, const net_address *address,
                        const char *cause);

typedef struct dial_setup {
    struct event_base *loop;
    resolver *names;
    link_destination destination; /* but for its address; the dial takes a reference to its TLS */
    link_taker *take;
    void *context;
} dial_setup;

/* The caller keeps the time. */
dial *start_dial(const dial_setup *setup);

/* To be called whenever a look-up has ended. */
void resume_dial(dial *self);

void cancel_dial(dial *self);

#endif
