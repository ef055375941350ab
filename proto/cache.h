/* What is worked out from the layouts alone, and so can be kept from one input to the next. On a
 * small upload, working it out would take longer than the checks. */
#ifndef PL_PROTO_CACHE_H
#define PL_PROTO_CACHE_H

#include "proto/json/keys.h"
#include "proto/otlp/otlp.h"

/* All zeros, with both arenas set to one, is empty. */
typedef struct pl_cache {
    pl_arena *arena;
    const pl_dialect *dialects[PL_OTLP_LAYOUT_COUNT + 1]; /* pprof's last */
    uint32_t otlp_numbers[PL_TABLE_COUNT];
    pl_json_places json_places;
} pl_cache;

const pl_dialect *pl_cached_dialect(pl_cache *cache, const pl_layout *layout);

/* For each table, a bit for each field number that some OTLP layout defines in its message. */
const uint32_t *pl_cached_otlp_numbers(pl_cache *cache);

#endif
