/* What a request asks of a backend, as far as its head tells. */
#ifndef GATE_LISTEN_PURPOSE_H
#define GATE_LISTEN_PURPOSE_H

#include "gate/proxy/protocol.h"

typedef enum purpose {
    FOR_CHECKING,
    FOR_STORING,   /* an upload that a backend takes, and that cannot be checked */
    FOR_STREAMING, /* the same in a call whose client waits for an answer to its first message */
    FOR_REFUSING,  /* an upload of a content type that no backend takes there */
    FOR_DROPPING,  /* other telemetry, or an offer of debug information */
    FOR_HEALTH,
    FOR_NOTHING,
} purpose;

purpose purpose_of(const http_head *head, const request_kind *kind);

static inline bool is_for_upload(purpose aim)
{
    return aim <= FOR_REFUSING;
}

/* What an upload that cannot be checked is, such as "JFR". */
const char *name_unchecked(const http_head *head, const request_kind *kind);

#endif
