/* What a worker process does. */
#ifndef GATE_CHECK_WORK_H
#define GATE_CHECK_WORK_H

#include "gate/check/judge.h"
#include "gate/check/letters.h"

/* All that a worker needs to know. */
letter write_briefing(parcel *out, const gate_policy *rules, const quarantine_setup *quarantine);

/* Answers the letters on a blocking socket. Returns true once that is closed, and false if it
 * brings nonsense. */
bool work_for_gate(int socket);

#endif
