/* The replies that the gate makes itself, each in the protocol of its request. */
#ifndef GATE_PROXY_REPLIES_H
#define GATE_PROXY_REPLIES_H

#include "gate/proxy/protocol.h"

/* Clients do not retry the first five. Those that ever retry do so for the rest. */
typedef enum problem {
    PROBLEM_INVALID,
    PROBLEM_BAD_NAME, /* in the query of /ingest */
    PROBLEM_BAD_TYPE, /* of content */
    PROBLEM_NOT_FOUND,
    PROBLEM_TOO_LARGE,
    PROBLEM_UNAVAILABLE,
    PROBLEM_SLOW_UPSTREAM,
    PROBLEM_SLOW_CLIENT,
} problem;

/* Each sends a whole reply. `message` is printable UTF-8. */

void send_error(stream *client, const request_kind *kind, problem what, const char *message);

/* A success whose message is empty, in JSON if `request_type` is that. */
void send_success(stream *client, protocol spoken, const char *request_type);

/* What a health check in that protocol takes for a yes. */
void send_health(stream *client, protocol spoken);

/* OTLP's success for part of a request. */
void send_partial_success(stream *client, protocol spoken, uint64_t rejected, const char *message);

/* Ends a gRPC reply whose head has been sent. */
void end_with_error(stream *client, problem what, const char *message);

#endif
