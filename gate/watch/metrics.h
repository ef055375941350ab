/* The metrics, in version 0.0.4 of Prometheus's text format. */
#ifndef GATE_WATCH_METRICS_H
#define GATE_WATCH_METRICS_H

#include "gate/watch/watch.h"

void write_metrics(const watch *self, struct evbuffer *out);

#endif
