/* What the target and headers of a POST say about its body. */
#ifndef PL_WRAP_ROUTE_H
#define PL_WRAP_ROUTE_H

#include "proflint.h"
#include "wrap/codec.h"

typedef struct pl_request_head {
    pl_str target;
    pl_str content_type;
    pl_str encoding; /* grpc-encoding for gRPC, and otherwise Content-Encoding */
} pl_request_head;

typedef struct pl_routing {
    proflint_route route;
    bool is_grpc;
    bool is_json;
    const pl_wrapper *compression; /* or NULL */
} pl_routing;

/* Where a backend takes profiles, whether or not they can be read here. */
typedef enum pl_endpoint {
    PL_NO_ENDPOINT,
    PL_AT_INGEST,
    PL_AT_OTLP,
    /* Calls of gRPC or Connect. */
    PL_AT_PUSH,
    PL_AT_EXPORT,
    PL_AT_WRITE_RAW,
    PL_AT_OTHER_CALL,
    /* Parca's gateway for JSON. */
    PL_AT_PARCA_RAW,
    PL_AT_PARCA_OTHER,
    PL_AT_PARCA_STREAM,
} pl_endpoint;

pl_endpoint pl_endpoint_of(pl_str target);

pl_routing pl_routing_of(pl_request_head head);

/* The same, for one who has the endpoint of its target. */
pl_routing pl_routing_at(pl_endpoint endpoint, pl_request_head head);

/* The head of a saved request, from its first line and headers. All zeros if it is no POST. */
pl_request_head pl_saved_head(pl_str headers);

#endif
