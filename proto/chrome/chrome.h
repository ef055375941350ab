/* Chrome's JSON trace format, as Perfetto exported CPU samples in it. docs/commands/convert.md has
 * the events. */
#ifndef PL_PROTO_CHROME_CHROME_H
#define PL_PROTO_CHROME_CHROME_H

#include "model/timeline.h"
#include "proto/output.h"

void pl_write_chrome_json(pl_output *output, const pl_timeline *timeline, bool strips_args,
                          pl_arena *arena);

#endif
