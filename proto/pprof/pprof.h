/* The pprof format. pprof.proto states the same schema for upb, which the tests compare with. */
#ifndef PL_PROTO_PPROF_PPROF_H
#define PL_PROTO_PPROF_PPROF_H

#include "proto/layout.h"

extern const pl_layout pl_pprof_layout;

/* Whether `payload` is a pprof, however faulty, rather than something else. */
bool pl_is_pprof(pl_str payload);

#endif
