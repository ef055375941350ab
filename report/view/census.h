/* What an input holds besides its stacks and values, added up over its records. */
#ifndef PL_REPORT_VIEW_CENSUS_H
#define PL_REPORT_VIEW_CENSUS_H

#include "base/sum.h"
#include "model/document.h"

/* All zeros is that of nothing. */
typedef struct pl_census {
    int64_t start; /* the earliest time of a profile; 0 if none has one */
    int64_t end;
    int64_t longest_duration;

    int64_t period; /* of the first profile that has one */
    pl_str period_name;
    pl_str period_unit;
    bool has_other_periods;

    uint64_t locations;
    uint64_t named_locations;
    uint64_t functions;
    uint64_t mappings;
    uint64_t strings;

    bool is_tree; /* a Parca flame graph, whose tables are counted without their blanks */
    uint64_t nodes;
    pl_sum trimmed;
} pl_census;

/* Whether a function's name says anything. The placeholder that a fix gives does not, nor the path
 * of its binary, which a trace's nameless frames have. */
bool pl_is_function_name(pl_str name, pl_str binary);

/* What it keeps of the document is copied to `arena`. */
void pl_add_to_census(pl_census *census, const pl_document *document, pl_arena *arena);

#endif
