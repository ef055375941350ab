/* Where the resources, scopes and profiles of an OTLP payload lie, as protobuf or JSON. That is the
 * same in every layout, and needs none of them to be sound inside. */
#ifndef PL_PROTO_OTLP_OUTLINE_H
#define PL_PROTO_OTLP_OUTLINE_H

#include "base/buffer.h"

typedef enum pl_level {
    PL_RESOURCE_LEVEL,
    PL_SCOPE_LEVEL,
    PL_PROFILE_LEVEL,
    PL_LEVEL_COUNT,
} pl_level;

/* Offsets. In JSON the content is the whole object. */
typedef struct pl_section {
    pl_level level;
    size_t start;
    size_t content;
    size_t end;
    size_t first_profile; /* of those in it */
    size_t profile_count;
} pl_section;

typedef struct pl_outline {
    pl_str bytes;
    bool is_json;
    PL_VECTOR(pl_section) sections; /* each before those in it */
    size_t profile_count;
} pl_outline;

/* What follows a fault in a message belongs to that message, and to no section inside it. */
pl_outline pl_outline_of(pl_str bytes, bool is_json, pl_arena *arena);

/* The payload with only the chosen profiles, and the scopes and resources that have one. All else
 * keeps its bytes. */
pl_str pl_sieve(const pl_outline *outline, const bool *is_chosen, pl_arena *arena);

/* A payload of nothing but this section, without a dictionary. */
pl_str pl_isolate(const pl_outline *outline, const pl_section *section, pl_arena *arena);

#endif
