/* The columns of two snapshots, paired, and what their headers and totals say. */
#ifndef PL_TRANSFORM_DELTA_SERIES_H
#define PL_TRANSFORM_DELTA_SERIES_H

#include "transform/delta/delta.h"
#include "transform/delta/identity.h"
#include "transform/groups.h"

/* One sample type of one profile. */
typedef struct pl_series {
    const pl_identified *rows;
    uint32_t profile;
    uint32_t position;          /* among the profile's types */
    uint32_t type;              /* a row of PL_SAMPLE_TYPES */
    uint32_t process;           /* the number of its resource and scope, from 1 */
    const pl_scope_site *scope; /* NULL without an envelope */
    pl_value_kind kind;
    pl_sum total;
    bool has_negatives;
    pl_sum fall;               /* in BEFORE, once subtracted: by how much its stacks fell */
    pl_sum fallen;             /* likewise: all that those stacks held */
    struct pl_series *partner; /* in the other snapshot; NULL if that lacks the process */
} pl_series;

typedef struct pl_snapshot {
    const char *name; /* for messages */
    const pl_document *document;
    pl_identified *datasets;
    pl_profile_groups groups;
    PL_VECTOR(pl_series) series; /* the columns of each group in turn */
} pl_snapshot;

typedef struct pl_pairing {
    pl_delta *delta;
    pl_identities identities;
    pl_numbering processes;
    pl_buffer process_key;
    pl_snapshot before;
    pl_snapshot after;
    bool *is_reset; /* for each process */
    bool are_builds_compared;
} pl_pairing;

/* Fills in all but `is_reset`. Returns false, having noted why, if the two are incompatible. */
bool pl_pair_series(pl_pairing *pairing, pl_delta *delta);

/* What a sample adds to a series. */
static inline pl_sum pl_amount_in(const pl_series *series, uint32_t sample)
{
    const pl_dataset *data = series->rows->data;
    pl_entries entries =
        pl_entries_of(data, sample, data->profiles.sample_types[series->profile].count);
    pl_sum amount = {0};
    if (entries.stride > 0)
        pl_sum_add(&amount, pl_sample_value(data, sample, series->position));
    for (uint32_t i = 0; entries.stride == 0 && i < entries.count; i++)
        pl_sum_add(&amount, pl_entry(&entries, i));
    return amount;
}

static inline bool pl_sum_is_negative(pl_sum sum)
{
    return sum.high >> 63;
}

/* Whether the file itself says that a type accumulates, as OTLP up to 1.8 can. */
static inline bool pl_is_marked_cumulative(const pl_dataset *data, uint32_t type)
{
    enum {
        CUMULATIVE = 2
    }; /* as an aggregation temporality */
    return data->sample_types.temporality[type] == CUMULATIVE;
}

static inline const char *pl_name_series(const pl_series *series, pl_arena *arena)
{
    const pl_dataset *data = series->rows->data;
    return pl_describe_type(data, &data->sample_types, series->type, arena);
}

#endif
