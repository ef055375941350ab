/* The change between two snapshots. Both documents must be free of errors. */
#ifndef PL_TRANSFORM_DELTA_DELTA_H
#define PL_TRANSFORM_DELTA_DELTA_H

#include "base/sum.h"
#include "model/value_kind.h"
#include "transform/type_names.h"
#include "validate/observation.h"

/* All zeros are the defaults. */
typedef struct pl_delta_choices {
    pl_type_names counters;
    pl_type_names gauges;
    bool subtracts_gauges;
    bool takes_reset;
} pl_delta_choices;

/* The totals of one sample type of one profile of AFTER. */
typedef struct pl_column_change {
    pl_str name;
    pl_str unit;
    pl_value_kind kind;
    pl_sum before;
    pl_sum after;
    pl_sum result;
    pl_sum weight; /* the sum of |value| over the result */
} pl_column_change;

typedef struct pl_delta {
    const pl_document *before;
    pl_document *after;
    const pl_delta_choices *choices;
    pl_value_kind (*usual_kind)(pl_str type_name);
    pl_omissions *omissions;
    pl_arena *arena; /* for all results and temporaries */

    /* Results. Places are in BEFORE. */
    pl_observations seen;
    PL_VECTOR(pl_column_change) columns;
} pl_delta;

/* Turns AFTER into the delta, which then points into BEFORE's bytes too. It returns false if what
 * it has seen rules that out, and leaves only the root cause among the observations. */
bool pl_subtract(pl_delta *delta);

#endif
