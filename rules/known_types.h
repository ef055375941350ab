/* Where sample types that a profile lacks can be had: --kind and --reference. */
#ifndef PL_RULES_KNOWN_TYPES_H
#define PL_RULES_KNOWN_TYPES_H

#include "repair/edit.h"

typedef struct pl_type_name {
    pl_str name;
    pl_str unit;
} pl_type_name;

typedef struct pl_known_types {
    const char *source; /* for messages; NULL if nothing is known */
    const pl_type_name *types;
    uint32_t count;
    pl_type_name period_type;
} pl_known_types;

/* The header of one kind of Go profile. */
typedef struct pl_kind pl_kind;

#define PL_KIND_NAMES "cpu, heap, allocs, mutex, block, goroutine, threadcreate and goroutineleak"

/* NULL if there is none. */
const pl_kind *pl_kind_named(const char *name);

pl_known_types pl_types_of_kind(const pl_kind *kind, pl_arena *arena);

/* The types that --kind gives, or else --reference. */
pl_known_types pl_given_types(const pl_settings *settings, pl_arena *arena);

/* Whether they are as many as the profile's, and agree with every name and unit that it has. */
bool pl_types_fit(const pl_dataset *data, uint32_t profile, pl_known_types known);

/* Fills in the profile's sample types, adding them if it has none, and a period type that is absent
 * or blank. */
void pl_restore_types(pl_editor *edit, uint32_t profile, pl_known_types known);

/* A fix that restores the given types in the profile that the hint names. */
void pl_fix_by_given_types(pl_editor *edit, pl_hit hit);

/* Such as "contentions/count, delay/nanoseconds". */
const char *pl_list_types(pl_known_types known, pl_arena *arena);

#define PL_ASK_FOR_TYPES PL_ASK("a --kind or --reference that fits", "give --kind or --reference")

/* Suggests how to supply `count` types, or says why those given do not serve. */
void pl_ask_for_types(pl_check *check, uint32_t count);

#endif
