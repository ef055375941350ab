/* What bounds a gate's memory and patience. Times are in milliseconds. */
#ifndef GATE_BOUNDS_H
#define GATE_BOUNDS_H

#include <stddef.h>
#include <stdint.h>

enum {
    MAX_HEAD_SIZE = 64 << 10, /* of a head, and of trailers */
    MAX_FIELDS = 256,
    MAX_STREAMS = 128,         /* at once on a client's HTTP/2 connection */
    STREAM_WINDOW = 256 << 10, /* what a stream queues to send, or takes in once paused */
};

typedef struct gate_limits {
    size_t max_body;        /* of an upload that is held for checking, as it is sent */
    size_t max_buffered;    /* of all that are held at once */
    size_t max_connections; /* from clients */
    size_t max_requests;    /* in flight, on all connections */
    size_t workers;
    uint64_t idle_timeout;     /* a client's connection with no request */
    uint64_t client_timeout;   /* to send a head, and to take or send the next bytes */
    uint64_t connect_timeout;  /* to reach the upstream, TLS included */
    uint64_t upstream_timeout; /* to answer an upload */
    uint64_t stream_timeout;   /* any other request, with no byte in either direction */
    uint64_t check_timeout;
    uint64_t drain_timeout;
} gate_limits;

#endif
