#include "gate/net/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/base.h"

static const char *parse_port(const char *text, uint16_t *port)
{
    size_t digits = strspn(text, "0123456789");
    unsigned long number = strtoul(text, NULL, 10);
    if (digits == 0 || digits > 5 || text[digits] != '\0' || number > UINT16_MAX)
        return "the port must be a number up to 65535";
    *port = (uint16_t)number;
    return NULL;
}

static bool is_name(const char *text)
{
    for (; *text; text++)
        if (!isalnum((unsigned char)*text) && !strchr("-._", *text))
            return false;
    return true;
}

/* A zone may follow, as in fe80::1%eth0. */
static bool is_ipv6_address(const char *text)
{
    char address[INET6_ADDRSTRLEN];
    struct in6_addr unused;
    size_t size = strcspn(text, "%");
    const char *zone = text + size;
    if (size >= sizeof address || (*zone && (!zone[1] || !is_name(zone + 1))))
        return false;
    snprintf(address, sizeof address, "%.*s", (int)size, text);
    return inet_pton(AF_INET6, address, &unused) == 1;
}

/* Reads the host, which may be empty, and moves `*text` to the colon or the end after it. */
static const char *parse_host(const char **text, endpoint *parsed)
{
    bool has_brackets = **text == '[';
    const char *start = *text + has_brackets;
    size_t size = strcspn(start, has_brackets ? "]" : ":");
    if (has_brackets && start[size] != ']')
        return "the closing bracket is missing";
    if (size >= sizeof parsed->host)
        return "the host is too long";
    snprintf(parsed->host, sizeof parsed->host, "%.*s", (int)size, start);
    *text = start + size + has_brackets;

    if (!has_brackets && strchr(*text, ':') != strrchr(*text, ':'))
        return "an IPv6 address needs brackets, as in [::1]:4040";
    if (has_brackets && !is_ipv6_address(parsed->host))
        return "what is in the brackets is no IPv6 address";
    if (!has_brackets && !is_name(parsed->host))
        return "the host is neither a name nor an address";
    return **text == ':' || **text == '\0' ? NULL : "only a port may follow the brackets";
}

const char *parse_endpoint(const char *text, endpoint *parsed)
{
    *parsed = (endpoint){0};
    if (strstr(text, "://"))
        return "it must be HOST:PORT, not a URL";
    const char *problem = NULL;
    bool is_port_alone = *text && text[strspn(text, "0123456789")] == '\0';
    if (!is_port_alone) {
        problem = parse_host(&text, parsed);
        if (!problem && *text++ != ':')
            problem = "the port is missing";
    }
    if (!parsed->host[0])
        snprintf(parsed->host, sizeof parsed->host, "127.0.0.1");
    return problem ? problem : parse_port(text, &parsed->port);
}

static const char *parse_authority(base_url *parsed)
{
    const char *text = parsed->authority;
    if (strchr(text, '@'))
        return "it cannot hold a user or a password; the clients' own credentials are passed on";
    const char *problem = parse_host(&text, &parsed->endpoint);
    if (problem)
        return problem;
    if (!parsed->endpoint.host[0])
        return "the host is missing";
    parsed->endpoint.port = parsed->is_tls ? 443 : 80;
    if (*text == ':')
        problem = parse_port(text + 1, &parsed->endpoint.port);
    return parsed->endpoint.port == 0 ? "the port cannot be 0" : problem;
}

static const char *parse_prefix(const char *path, base_url *parsed)
{
    if (strpbrk(path, "?#"))
        return "it cannot have a query or a fragment";
    size_t size = strlen(path);
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)path[i] <= ' ' || (unsigned char)path[i] > '~')
            return "spaces and other special characters in the path must be percent-encoded";
    while (size > 0 && path[size - 1] == '/')
        size--;
    if (size >= sizeof parsed->prefix)
        return "the path is too long";
    memcpy(parsed->prefix, path, size);
    return NULL;
}

const char *parse_base_url(const char *text, base_url *parsed)
{
    *parsed = (base_url){.is_tls = strncasecmp(text, "https://", strlen("https://")) == 0};
    if (!parsed->is_tls && strncasecmp(text, "http://", strlen("http://")) != 0)
        return "it must begin with http:// or https://";
    const char *authority = strchr(text, ':') + strlen("://");
    size_t size = strcspn(authority, "/?#");
    if (size >= sizeof parsed->authority)
        return "the host is too long";
    memcpy(parsed->authority, authority, size);
    const char *problem = parse_authority(parsed);
    return problem ? problem : parse_prefix(authority + size, parsed);
}
