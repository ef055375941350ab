/* From a request's head as HTTP/1.1 carries it to one that is free of any version. */
#ifndef GATE_HTTP_HTTP1_REQUEST_H
#define GATE_HTTP_HTTP1_REQUEST_H

#include "gate/http/http1/reader.h"

/* Sets the authority, leaves only path and query in the target, and drops the connection's fields.
 * The refusal has no cause if the request can be served. */
refusal normalize_request(http_head *head, bool is_http_1_0);

#endif
