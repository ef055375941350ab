/* Addresses and URLs, as an operator writes them. */
#ifndef GATE_NET_ADDRESS_H
#define GATE_NET_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct endpoint {
    char host[256]; /* a name, or an address without brackets */
    uint16_t port;
} endpoint;

typedef struct base_url {
    endpoint endpoint;
    bool is_tls;
    char authority[264]; /* for the Host field */
    char prefix[1024];   /* goes before each request's path; it does not end in a slash */
} base_url;

/* Both return NULL, or else what is wrong with the text. */

/* HOST:PORT or [ADDRESS]:PORT. With PORT or :PORT alone, the host is 127.0.0.1. */
const char *parse_endpoint(const char *text, endpoint *parsed);

const char *parse_base_url(const char *text, base_url *parsed);

#endif
