/* The profiles of a document in any dialect, with where each stands in the envelope. */
#ifndef PL_TRANSFORM_GROUPS_H
#define PL_TRANSFORM_GROUPS_H

#include "base/numbering.h"
#include "model/equal.h"
#include "transform/convert.h"

/* A pprof label with only a key and one with an empty string are the same attribute, yet pprof
 * shows only the second. This attribute of a scope lists the keys that had the first form. */
#define PL_KEY_BARE_LABELS "proflint.key_only_labels"

/* The next three are shared by groups, so that nothing is worked out or reported once for each. */

typedef struct pl_dataset_site {
    const pl_dataset *data;
    size_t group_count;
    pl_numbering unit_keys;  /* the keys of PL_KEY_UNITS */
    PL_VECTOR(pl_ref) units; /* by those numbers, less one */
    pl_equality equality;
    bool is_reported;
    const pl_pprof_builder *reader; /* the last to take from it */
} pl_dataset_site;

typedef struct pl_resource_site {
    uint32_t group;    /* a row of PL_RESOURCE_GROUPS */
    pl_str executable; /* the main binary's path or name, if known */
    bool is_reported;
    const pl_pprof_builder *reader;
} pl_resource_site;

typedef struct pl_scope_site {
    pl_dataset_site *envelope;
    pl_resource_site *resource;
    uint32_t group; /* a row of PL_SCOPE_GROUPS */
    pl_str default_type;
    bool is_reported;
} pl_scope_site;

/* One sample type of one profile. */
typedef struct pl_value_column {
    uint32_t profile;
    uint32_t position; /* among the profile's types */
} pl_value_column;

struct pl_profile_group {
    pl_dataset_site *source;
    pl_scope_site *scope; /* NULL without an envelope */
    pl_span profiles;     /* if several, each has one type, and their samples align */
    uint32_t column_count;
    const pl_value_column *columns; /* in pprof's order */
};

/* A column's row of PL_SAMPLE_TYPES. */
static inline uint32_t pl_type_of(const pl_dataset *data, pl_value_column column)
{
    return data->profiles.sample_types[column.profile].start + column.position;
}

/* The name of the group's default type; empty if it states none, which means the last. A position
 * always states one, but with `is_last_implied` the last is not taken as stated. */
pl_str pl_default_type(const pl_profile_group *group, bool is_last_implied);

/* The column that pprof would show for a default type's name. */
uint32_t pl_default_column(const pl_profile_group *group, pl_str name);

/* Whether two lists of `column`, which leads to attributes, hold the same ones. */
bool pl_same_labels(pl_dataset_site *source, pl_column column, pl_span a, pl_span b);

#endif
