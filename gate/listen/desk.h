/* Receiving requests within bounds, and answering them. */
#ifndef GATE_LISTEN_DESK_H
#define GATE_LISTEN_DESK_H

#include "gate/blob.h"
#include "gate/http/server.h"
#include "gate/listen/examiner.h"

typedef struct desk {
    struct event_base *loop;
    const gate_limits *limits;
    examiner *examiner;
    budget held;
    size_t requests; /* in flight */
    size_t strays;   /* requests so far that no backend would know */
} desk;

/* Its context is a desk. */
request_handler receive_request;

#endif
