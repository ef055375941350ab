/* The pprof format. pprof.proto states the same schema for upb, which the tests compare with. */
#ifndef PL_PROTO_PPROF_PPROF_H
#define PL_PROTO_PPROF_PPROF_H

#include "proto/layout.h"
#include "wrap/source.h"

extern const pl_layout pl_pprof_layout;

/* Whether `payload` is a pprof, however faulty, rather than something else. */
bool pl_is_pprof(pl_str payload);

/* Whether a sample type comes before anything that is no field of a pprof. The tail of a profile
 * has none. */
bool pl_has_pprof_types(pl_str payload);

/* Where each profile after the first starts, in profiles that are written end to end. `hints` are
 * the ends of compressed members. The last may be the start of a compressed stream. */
pl_seams pl_split_pprof(pl_str payload, pl_seams hints, pl_arena *arena);

#endif
