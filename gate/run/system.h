/* What the gate needs of the system, and tells it. */
#ifndef GATE_RUN_SYSTEM_H
#define GATE_RUN_SYSTEM_H

#include <event2/event.h>

#include "gate/bounds.h"

/* Raises the limit on open files to what `limits` need, with `others` to spare. Where the system
 * grants fewer, it lowers the limits to fit, and logs a warning. */
void fit_open_files(gate_limits *limits, size_t others);

/* Whatever the parent left blocked. */
void unblock_signals(void);

/* Frees the events. Their signals stay blocked, so that one more cannot spoil the exit code. */
void stop_heeding_signals(struct event **signals, size_t count);

/* Tells the service manager at NOTIFY_SOCKET, if there is one. */
void notify_ready(void);
void notify_reloading(void);
void notify_stopping(void);

#endif
