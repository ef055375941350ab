#include "gate/net/socket.h"

#include <errno.h>
#include <event2/util.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"

enum {
    SECONDS_BEFORE_PROBES = 60,
    SECONDS_BETWEEN_PROBES = 15,
    PROBES = 4,
};

static void set_option(int socket, int level, int name, int value)
{
    setsockopt(socket, level, name, &value, sizeof value);
}

static int open_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Keeps errno, and returns -1. */
static int abandon(int socket)
{
    int error = errno;
    close(socket);
    errno = error;
    return -1;
}

static in_port_t *port_of(struct sockaddr *address)
{
    return address->sa_family == AF_INET6 ? &((struct sockaddr_in6 *)address)->sin6_port
                                          : &((struct sockaddr_in *)address)->sin_port;
}

/* Writes back the port that the system chose. [::] takes IPv4 too. */
static int listen_at(struct addrinfo *at)
{
    int socket = open_socket(at->ai_family);
    if (socket < 0)
        return -1;
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    if (at->ai_family == AF_INET6)
        set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(socket, at->ai_addr, at->ai_addrlen) != 0 || listen(socket, SOMAXCONN) != 0 ||
        getsockname(socket, at->ai_addr, &at->ai_addrlen) != 0)
        return abandon(socket);
    return socket;
}

static bool is_repeated(const struct addrinfo *first, const struct addrinfo *at)
{
    for (; first != at; first = first->ai_next)
        if (first->ai_addrlen == at->ai_addrlen &&
            memcmp(first->ai_addr, at->ai_addr, at->ai_addrlen) == 0)
            return true;
    return false;
}

/* Returns an errno, or 0. A name may have addresses that this machine lacks, such as ::1. */
static int listen_at_each(struct addrinfo *first, in_port_t port, listeners *opened)
{
    int error = 0;
    for (struct addrinfo *at = first; at && opened->count < MAX_LISTENERS; at = at->ai_next) {
        *port_of(at->ai_addr) = port;
        if (is_repeated(first, at))
            continue;
        int socket = listen_at(at);
        if (socket < 0) {
            error = errno;
            if (error != EADDRNOTAVAIL && error != EAFNOSUPPORT)
                return error;
            continue;
        }
        if (opened->count == 0)
            describe_address(at->ai_addr, at->ai_addrlen, opened->address);
        port = *port_of(at->ai_addr);
        opened->sockets[opened->count++] = socket;
    }
    return opened->count > 0 ? 0 : error;
}

bool open_listeners(const endpoint *where, listeners *opened)
{
    *opened = (listeners){0};
    struct addrinfo *found = NULL;
    int failure =
        getaddrinfo(where->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    int error = 0;
    if (!failure) {
        error = listen_at_each(found, htons(where->port), opened);
        freeaddrinfo(found);
    }
    if (!failure && !error)
        return true;
    bool is_ipv6 = strchr(where->host, ':') != NULL;
    complain("cannot listen on %s%s%s:%u: %s", is_ipv6 ? "[" : "", where->host, is_ipv6 ? "]" : "",
             where->port, failure ? gai_strerror(failure) : strerror(error));
    close_listeners(opened);
    return false;
}

void close_listeners(listeners *opened)
{
    while (opened->count > 0)
        close(opened->sockets[--opened->count]);
}

int start_connecting(const struct sockaddr *address, socklen_t size)
{
    int socket = open_socket(address->sa_family);
    if (socket < 0)
        return -1;
    tune_socket(socket);
    if (connect(socket, address, size) != 0 && errno != EINPROGRESS && errno != EINTR)
        return abandon(socket);
    return socket;
}

int socket_error(int socket)
{
    int error = 0;
    socklen_t size = sizeof error;
    return getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

void tune_socket(int socket)
{
    evutil_make_socket_nonblocking(socket);
    evutil_make_socket_closeonexec(socket);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, SECONDS_BEFORE_PROBES);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, SECONDS_BETWEEN_PROBES);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
}

void reset_on_close(int socket)
{
    struct linger never = {.l_onoff = 1};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &never, sizeof never);
}

void describe_address(const struct sockaddr *address, socklen_t size, char text[ADDRESS_TEXT_SIZE])
{
    char host[64];
    char port[8];
    if (getnameinfo(address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        snprintf(text, ADDRESS_TEXT_SIZE, "unknown");
    else
        snprintf(text, ADDRESS_TEXT_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

void describe_peer(int socket, char text[ADDRESS_TEXT_SIZE])
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    getpeername(socket, (struct sockaddr *)&address, &size);
    describe_address((struct sockaddr *)&address, size, text);
}
