#include "gate/run/self_address.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>

/* In network order. An IPv4 address has the first four bytes. */
typedef struct ip_address {
    sa_family_t family;
    uint8_t bytes[16];
} ip_address;

static ip_address address_of(const struct sockaddr *socket)
{
    ip_address address = {.family = socket->sa_family};
    if (address.family == AF_INET) {
        memcpy(address.bytes, &((const struct sockaddr_in *)socket)->sin_addr, 4);
    } else if (address.family == AF_INET6) {
        const struct in6_addr *six = &((const struct sockaddr_in6 *)socket)->sin6_addr;
        size_t start = IN6_IS_ADDR_V4MAPPED(six) ? 12 : 0;
        address.family = start > 0 ? AF_INET : AF_INET6;
        memcpy(address.bytes, six->s6_addr + start, sizeof address.bytes - start);
    }
    return address;
}

static bool is_same(ip_address a, ip_address b)
{
    return a.family == b.family && memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static bool is_wildcard(ip_address address)
{
    return is_same(address, (ip_address){.family = address.family});
}

static bool is_of_this_machine(ip_address address)
{
    bool is_found = address.family == AF_INET && address.bytes[0] == IN_LOOPBACKNET;
    struct ifaddrs *interfaces = NULL;
    if (is_found || getifaddrs(&interfaces) != 0)
        return is_found;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next)
        is_found |= each->ifa_addr && is_same(address_of(each->ifa_addr), address);
    freeifaddrs(interfaces);
    return is_found;
}

static bool reaches(ip_address to, ip_address listener)
{
    /* As a destination, the wildcard is loopback. */
    if (is_wildcard(to))
        to = to.family == AF_INET ? (ip_address){AF_INET, {IN_LOOPBACKNET, 0, 0, 1}}
                                  : (ip_address){AF_INET6, {[15] = 1}};
    if (!is_wildcard(listener))
        return is_same(to, listener);
    return (listener.family == AF_INET6 || to.family == AF_INET) && is_of_this_machine(to);
}

static struct addrinfo *look_up(const char *host)
{
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    return failure ? NULL : found;
}

bool leads_to(const endpoint *destination, const endpoint *listener)
{
    if (listener->port == 0 || listener->port != destination->port)
        return false;
    struct addrinfo *targets = look_up(destination->host);
    struct addrinfo *own = look_up(listener->host);
    bool is_reached = false;
    for (const struct addrinfo *to = targets; to; to = to->ai_next)
        for (const struct addrinfo *at = own; at; at = at->ai_next)
            is_reached |= reaches(address_of(to->ai_addr), address_of(at->ai_addr));
    if (targets)
        freeaddrinfo(targets);
    if (own)
        freeaddrinfo(own);
    return is_reached;
}
