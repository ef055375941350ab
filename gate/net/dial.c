#include "gate/net/dial.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"

/* In milliseconds. */
enum {
    HEAD_START = 250,       /* that an address has over the next */
    LAST_LOOKUP_TIME = 500, /* once the known addresses have failed */
};

typedef struct attempt {
    dial *dial;
    net_link *link; /* NULL once it has failed */
} attempt;

struct dial {
    dial_setup setup;
    address_list tried;
    attempt attempts[MAX_ADDRESSES]; /* one for each of those */
    size_t running;
    bool has_looked_up;
    struct event *next_turn;
    char cause[160];
};

void cancel_dial(dial *self)
{
    for (size_t i = 0; i < self->tried.count; i++)
        if (self->attempts[i].link)
            close_link(self->attempts[i].link);
    SSL_CTX_free(self->setup.destination.tls);
    event_free(self->next_turn);
    free(self);
}

static void on_open(void *context)
{
    attempt *winner = context;
    dial *self = winner->dial;
    const net_address *address = &self->tried.items[winner - self->attempts];
    net_link *link = winner->link;
    winner->link = NULL;
    prefer_address(self->setup.names, address);
    self->setup.take(self->setup.context, link, address, NULL);
    cancel_dial(self);
}

static void on_broken(void *context, const char *cause)
{
    attempt *loser = context;
    dial *self = loser->dial;
    /* An address that got as far as TLS has the most to say, and else the likeliest one. */
    if (!*self->cause || is_link_in_handshake(loser->link))
        snprintf(self->cause, sizeof self->cause, "%s", cause);
    close_link(loser->link);
    loser->link = NULL;
    self->running--;
    event_active(self->next_turn, 0, 0);
}

static const net_address *next_address(const dial *self)
{
    const address_list *known = known_addresses(self->setup.names);
    for (size_t i = 0; i < known->count && self->tried.count < MAX_ADDRESSES; i++)
        if (!lists_address(&self->tried, &known->items[i]))
            return &known->items[i];
    return NULL;
}

static void try_address(dial *self, const net_address *address)
{
    static const link_events events = {.on_open = on_open, .on_broken = on_broken};
    link_destination to = self->setup.destination;
    to.address = &address->any;
    to.address_size = address->size;
    attempt *next = &self->attempts[self->tried.count];
    self->tried.items[self->tried.count++] = *address;
    *next = (attempt){self, connect_link(self->setup.loop, &to)};
    own_link(next->link, &events, next);
    self->running++;
    set_timer(self->next_turn, HEAD_START);
}

static void on_next_turn(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    dial *self = context;
    const net_address *address = next_address(self);
    if (address) {
        try_address(self, address);
        return;
    }
    bool awaits_lookup = !self->has_looked_up && refresh_addresses(self->setup.names, 0);
    if (awaits_lookup && self->running == 0 && self->tried.count > 0) {
        self->has_looked_up = true;
        set_timer(self->next_turn, LAST_LOOKUP_TIME);
    }
    if (awaits_lookup || self->running > 0)
        return;
    self->setup.take(self->setup.context, NULL, NULL,
                     *self->cause ? self->cause : lookup_failure(self->setup.names));
    cancel_dial(self);
}

dial *start_dial(const dial_setup *setup)
{
    dial *self = require(calloc(1, sizeof *self));
    self->setup = *setup;
    if (setup->destination.tls)
        SSL_CTX_up_ref(setup->destination.tls);
    self->next_turn = require(evtimer_new(setup->loop, on_next_turn, self));
    event_active(self->next_turn, 0, 0);
    return self;
}

void resume_dial(dial *self)
{
    self->has_looked_up = true;
    event_active(self->next_turn, 0, 0);
}
