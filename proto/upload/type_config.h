/* The form part sample_type_config: a JSON object with a member for each sample type. */
#ifndef PL_PROTO_UPLOAD_TYPE_CONFIG_H
#define PL_PROTO_UPLOAD_TYPE_CONFIG_H

#include "base/buffer.h"

/* By this member Pyroscope knows a .NET agent that gives no spyName. */
#define PL_DOTNET_TYPE "inuse-space"

/* NULL if Pyroscope can decode it; otherwise a sentence. */
const char *pl_type_config_fault(pl_str config, pl_arena *arena);

/* These take a sound one. */
bool pl_configures_type(pl_str config, const char *type, pl_arena *arena);

/* What has become of one of the input's sample types. */
typedef struct pl_type_fate {
    pl_str before;
    pl_str after;
    bool is_dropped;
} pl_type_fate;

/* With its members under the new names, and without those of types that are gone; `config` itself
 * if that changes nothing. */
pl_str pl_follow_types(pl_str config, const pl_type_fate *fates, size_t count, pl_arena *arena);

#endif
