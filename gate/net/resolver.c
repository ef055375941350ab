#include "gate/net/resolver.h"

#include <event2/dns.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/console.h"
#include "gate/clock.h"

struct resolver {
    struct event_base *loop;
    endpoint host;
    char port[8];
    bool is_fixed;
    address_list known;
    const char *failure;
    uint64_t looked_up_at;  /* 0 before the first look-up */
    struct evdns_base *dns; /* each look-up has its own, and so reads the system's files anew */
    struct event *ended;
    lookup_handler *on_lookup;
    void *context;
};

static size_t find_address(const address_list *list, const net_address *address)
{
    size_t i = 0;
    while (i < list->count && (list->items[i].size != address->size ||
                               memcmp(&list->items[i].any, &address->any, address->size) != 0))
        i++;
    return i;
}

bool lists_address(const address_list *list, const net_address *address)
{
    return find_address(list, address) < list->count;
}

static void add_addresses(address_list *list, const struct addrinfo *found)
{
    for (; found && list->count < MAX_ADDRESSES; found = found->ai_next) {
        net_address address = {.size = found->ai_addrlen};
        if (address.size > sizeof address.largest)
            continue;
        memcpy(&address.largest, found->ai_addr, address.size);
        if (!lists_address(list, &address))
            list->items[list->count++] = address;
    }
}

static bool add_numeric(resolver *self, const char *host)
{
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                             .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    if (getaddrinfo(host, self->port, &hints, &found) != 0)
        return false;
    add_addresses(&self->known, found);
    freeaddrinfo(found);
    return true;
}

void prefer_address(resolver *self, const net_address *address)
{
    net_address *items = self->known.items;
    size_t place = find_address(&self->known, address);
    if (place == self->known.count)
        return;
    net_address preferred = items[place];
    memmove(items + 1, items, place * sizeof *items);
    items[0] = preferred;
}

/* It may come from inside evdns_getaddrinfo(). */
static void on_answer(int error, struct evutil_addrinfo *found, void *context)
{
    resolver *self = context;
    self->failure = found                        ? NULL
                    : error == EVUTIL_EAI_NONAME ? "its name is not known"
                                                 : "its name could not be looked up";
    if (found) {
        net_address preferred = self->known.items[0];
        self->known.count = 0;
        add_addresses(&self->known, found);
        prefer_address(self, &preferred);
        evutil_freeaddrinfo(found);
    }
    event_active(self->ended, 0, 0);
}

static void on_ended(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    resolver *self = context;
    evdns_base_free(self->dns, 0);
    self->dns = NULL;
    self->looked_up_at = steady_milliseconds();
    self->on_lookup(self->context);
}

/* evdns would write plain text into the log. */
static void ignore_message(int is_warning, const char *message)
{
    (void)is_warning;
    (void)message;
}

static void start_lookup(resolver *self)
{
    evdns_set_log_fn(ignore_message);
    self->dns = require(evdns_base_new(self->loop, 0));
    /* A lost query is repeated, and a lost family given up, while an upload can still wait. Some
     * name servers do not echo a name's case. */
    evdns_base_set_option(self->dns, "timeout:", "1");
    evdns_base_set_option(self->dns, "getaddrinfo-allow-skew:", "1.5");
    evdns_base_set_option(self->dns, "randomize-case:", "0");
    evdns_base_resolv_conf_parse(self->dns, DNS_OPTIONS_ALL, "/etc/resolv.conf");
    struct evutil_addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_protocol = IPPROTO_TCP};
    evdns_getaddrinfo(self->dns, self->host.host, self->port, &hints, on_answer, self);
}

bool refresh_addresses(resolver *self, uint64_t age)
{
    if (!self->is_fixed && !self->dns &&
        (!self->looked_up_at || steady_milliseconds() - self->looked_up_at >= age))
        start_lookup(self);
    return self->dns != NULL;
}

resolver *new_resolver(struct event_base *loop, const endpoint *host, lookup_handler *on_lookup,
                       void *context)
{
    resolver *self = require(calloc(1, sizeof *self));
    self->loop = loop;
    self->host = *host;
    self->ended = require(event_new(loop, -1, 0, on_ended, self));
    self->on_lookup = on_lookup;
    self->context = context;
    snprintf(self->port, sizeof self->port, "%u", host->port);
    if (strcasecmp(host->host, "localhost") == 0 || strcasecmp(host->host, "localhost.") == 0) {
        add_numeric(self, "127.0.0.1");
        add_numeric(self, "::1");
    } else {
        add_numeric(self, host->host);
    }
    self->is_fixed = self->known.count > 0;
    return self;
}

const address_list *known_addresses(const resolver *self)
{
    return &self->known;
}

const char *lookup_failure(const resolver *self)
{
    return self->failure;
}

/* evdns frees a look-up that is under way only from a loop that still runs, so one may leak. */
void free_resolver(resolver *self)
{
    if (self->dns)
        evdns_base_free(self->dns, 0);
    event_free(self->ended);
    free(self);
}
