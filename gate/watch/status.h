/* The status page: which service sends which fault, worst first. HTML, with no script. */
#ifndef GATE_WATCH_STATUS_H
#define GATE_WATCH_STATUS_H

#include "gate/watch/watch.h"

void write_status_page(const watch *self, struct evbuffer *out);

#endif
