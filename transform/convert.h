/* From one dialect to another. A source must be free of errors: no reference is broken, and every
 * sample has the values that its dialect asks for. Results point into the source's strings, unless
 * stated otherwise, and have no unknown fields. */
#ifndef PL_TRANSFORM_CONVERT_H
#define PL_TRANSFORM_CONVERT_H

#include "model/document.h"
#include "proflint.h"

/* What targets could not hold, each kind once. All zeros, with an arena, is empty. */
typedef struct pl_omissions {
    pl_arena *arena;
    PL_VECTOR(proflint_omission) list;
} pl_omissions;

/* `what` is a literal, such as "timestamps". A count of 0 adds nothing. */
void pl_omit(pl_omissions *omissions, const char *what, uint64_t count);

/* A pprof, or OTLP of any layout, as one dataset of an OTLP dialect from 1.7 on. Where stacks are
 * slices, it need only set each stack's frames and `has_slices`: pl_gather_frames() does the rest.
 * Returns NULL, and why, if the values cannot be kept. */
pl_dataset *pl_convert_to_otlp(const pl_document *source, const pl_dialect *target,
                               pl_omissions *omissions, pl_arena *arena, const char **refusal);

/* Profiles of one OTLP document that make up one pprof: a profile, or those that are the columns of
 * one. */
typedef struct pl_profile_group pl_profile_group;

typedef PL_VECTOR(const pl_profile_group *) pl_profile_groups;

/* In the order of the document. */
pl_profile_groups pl_group_profiles(const pl_document *source, pl_arena *arena);

/* The group's sample types for messages, such as "samples/count, cpu/nanoseconds"; printable. */
const char *pl_describe_group(const pl_profile_group *group, pl_arena *arena);

/* Whether `value`, which is "name" or "name/unit", stands for this sample type. */
bool pl_is_chosen_type(pl_str value, pl_str name, pl_str unit);

/* Builds one pprof from any number of groups. It copies what it takes, so their documents may go.
 */
typedef struct pl_pprof_builder pl_pprof_builder;

/* With `value`, "name" or "name/unit", it takes only that column, from every group that has it, and
 * resource attributes become labels. With NULL it takes one group, whole. */
pl_pprof_builder *pl_start_pprof(const pl_dialect *pprof, const char *value,
                                 pl_omissions *omissions, pl_arena *arena);

/* Returns NULL, or why the group cannot be added. */
const char *pl_add_to_pprof(pl_pprof_builder *builder, const pl_profile_group *group);

/* NULL if nothing was taken. */
pl_dataset *pl_finish_pprof(pl_pprof_builder *builder);

#endif
