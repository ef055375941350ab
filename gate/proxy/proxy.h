/* Takes each request to the upstream, by way of a check if it is an upload. */
#ifndef GATE_PROXY_PROXY_H
#define GATE_PROXY_PROXY_H

#include "gate/watch/watch.h"

/* Its owner fills in all but the last member, and keeps it until no request is in flight. */
typedef struct proxy {
    struct event_base *loop;
    const gate_limits *limits;
    const base_url *url;
    upstream *upstream;
    checker *checker;
    watch *watch;
    budget *buffered;
    size_t requests; /* in flight; one can outlast its client's connection */
} proxy;

/* Its context is the proxy. */
request_handler forward_request;

#endif
