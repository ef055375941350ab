/* What a request is, and what a reply means, as far as their heads tell. */
#ifndef GATE_PROXY_PROTOCOL_H
#define GATE_PROXY_PROTOCOL_H

#include "gate/http/upstream.h"
#include "gate/watch/watch.h"

/* How a client expects to be told of an error. */
typedef enum protocol {
    PROTOCOL_PLAIN,
    PROTOCOL_INGEST,
    PROTOCOL_CONNECT,
    PROTOCOL_GRPC,
    PROTOCOL_GRPC_WEB,
    PROTOCOL_STATUS_PROTO, /* a google.rpc.Status, as OTLP over HTTP has it */
    PROTOCOL_STATUS_JSON,  /* the same in JSON, as Parca's HTTP routes have it too */
} protocol;

typedef struct request_kind {
    protocol protocol;
    proflint_route route;      /* if the gate can check it */
    bool is_upload;            /* checked or not, it should be answered soon */
    bool may_pause;            /* a call that streams, whose client need not keep sending */
    version_wish version_wish; /* of the upstream */
} request_kind;

request_kind classify_request(const http_head *head, http_version version);

/* The name of the field that says how a request's messages are compressed. */
const char *encoding_field(protocol spoken);

/* The request without its body. It borrows from `head`. */
upload describe_upload(const http_head *head, protocol spoken);

/* `last_fields` are the reply's trailers or, if it ended with its head, the head's. */
ending classify_reply(protocol spoken, unsigned status, const http_fields *last_fields);

#endif
