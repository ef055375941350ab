/* Writing lines to standard error without ever waiting for its reader. */
#ifndef GATE_LOG_SINK_H
#define GATE_LOG_SINK_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    LONGEST_LINE = PIPE_BUF, /* so that a pipe keeps the lines of several processes apart */
};

/* False if none of the line was taken. If a part was, the rest goes before the next line. */
bool offer_line(const char *line, size_t size);

#endif
