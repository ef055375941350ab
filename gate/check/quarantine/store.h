/* The folder of a quarantine, within its size. */
#ifndef GATE_CHECK_QUARANTINE_STORE_H
#define GATE_CHECK_QUARANTINE_STORE_H

#include "gate/check/judge.h"

typedef struct evidence {
    int64_t arrival;
    const char *service; /* that is to blame */
    pl_str head;         /* of the request */
    pl_str body;
    pl_str report;
} evidence;

/* Makes room, at the cost of the oldest uploads: first those of a service that takes up more than
 * half, then any. Returns 0 or an errno, which is EFBIG if this one alone is over the size. */
int store_evidence(const quarantine_setup *quarantine, const evidence *item);

#endif
