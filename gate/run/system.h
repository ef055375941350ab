/* What the gate needs of the system, and tells it. */
#ifndef GATE_RUN_SYSTEM_H
#define GATE_RUN_SYSTEM_H

#include "gate/bounds.h"

/* Raises the limit on open files to what `limits` need, with `others` to spare. Where the system
 * grants fewer, it lowers the limits to fit, and logs a warning. */
void fit_open_files(gate_limits *limits, size_t others);

/* Tells the service manager at NOTIFY_SOCKET, if there is one. */
void notify_ready(void);
void notify_reloading(void);
void notify_stopping(void);

#endif
