/* An upload, and what the gate makes of it. Nothing here depends on how it arrived. */
#ifndef GATE_CHECK_DECISION_H
#define GATE_CHECK_DECISION_H

#include "base/base.h"
#include "proflint.h"

/* A string is "" where the request has none. */
typedef struct upload {
    const char *target; /* path and query */
    const char *content_type;
    const char *encoding; /* grpc-encoding for gRPC, and otherwise Content-Encoding */
    pl_str body;
} upload;

/* A record of a queue is an upload with nothing but a body. */
static inline upload record_of(pl_str value)
{
    return (upload){"", "", "", value};
}

static inline bool is_record(const upload *sent)
{
    return !*sent->target;
}

static inline proflint_route route_of_upload(const upload *sent)
{
    return is_record(sent) ? PROFLINT_ROUTE_RECORD
                           : proflint_route_of(sent->target, sent->content_type, sent->encoding);
}

typedef enum outcome {
    OUTCOME_HEALTHY,   /* forwarded as it came */
    OUTCOME_FAULTY,    /* the same, with its faults */
    OUTCOME_MENDED,    /* forwarded in a new form */
    OUTCOME_PARTIAL,   /* the same, without the profiles that are refused */
    OUTCOME_REFUSED,   /* not forwarded */
    OUTCOME_UNCHECKED, /* forwarded as it came; never a check's result */
    OUTCOME_COUNT,
} outcome;

/* Why an upload has no decision. */
typedef enum lapse {
    LAPSE_NONE,
    LAPSE_TOO_LARGE,
    LAPSE_NO_ROOM, /* in the budget of buffered bytes */
    LAPSE_BUSY,
    LAPSE_TIMEOUT,
    LAPSE_FAILED, /* the worker died, or the check could not be completed */
    LAPSE_COUNT,
} lapse;

/* One rule's findings in one service's profiles. Its strings are printable UTF-8. */
typedef struct remark {
    const char *service; /* "" if the upload names none */
    const char *rule;
    proflint_severity severity;
    bool is_fixed;
    uint64_t count;
    const char *message; /* of the first */
} remark;

typedef struct decision {
    outcome outcome;
    upload rewritten;       /* what to forward, if mended or partial */
    uint64_t refused_count; /* of profiles */
    const char *reason;     /* for the client, if any is refused: one line that names the rules */
    const char *service;    /* of the first profile, or "" */
    const char *report;     /* in JSON, on a record that is mended or refused; else "" */
    bool expects_refusal;   /* by the upstream, of what is forwarded */
    bool is_quarantined;
    const remark *remarks;
    size_t remark_count;
    uint64_t nanoseconds; /* that the check took */
} decision;

static inline bool is_rewritten(outcome result)
{
    return result == OUTCOME_MENDED || result == OUTCOME_PARTIAL;
}

#endif
