/* Answering a batch of which the gate has forwarded only a part. */
#ifndef GATE_PROXY_PARTIAL_H
#define GATE_PROXY_PARTIAL_H

#include "gate/proxy/protocol.h"

enum {
    LONGEST_SUCCESS = 64 << 10, /* of the upstream's body; no more of it is read */
};

/* The upstream has accepted that part with `success`, the body of its reply. Tells the client what
 * was left out, by the gate and by the upstream. */
void send_partial_reply(stream *client, const request_kind *kind, const decision *made,
                        pl_str success);

#endif
