/* A survey of the references into one table, for rules that ask how they count. */
#ifndef PL_RULES_REFERENCES_H
#define PL_RULES_REFERENCES_H

#include "model/link.h"
#include "repair/edit.h"

/* All in terms of the numbers that the file holds. */
typedef struct pl_reference_survey {
    uint64_t count;
    uint64_t zeros;
    uint64_t least; /* of those that are not 0; UINT64_MAX if there are none */
    uint64_t greatest;
} pl_reference_survey;

pl_reference_survey pl_survey_references(const pl_dataset *data, pl_table table);

/* Whether any reference into `table` is broken or, with `or_unset`, unset. It is quick. */
bool pl_has_bad_reference(const pl_dataset *data, pl_table table, bool or_unset);

/* Whether some reference into `table` is written as `number`. */
bool pl_is_referred_to_as(const pl_dataset *data, pl_table table, uint64_t number);

/* How many addresses lie in their mapping, if its row is the number written plus `offset`. */
uint32_t pl_addresses_held(const pl_dataset *data, int64_t offset);

/* The way of counting that has more evidence for it. */
static inline pl_count_from pl_weigh_counting(uint64_t for_zero, uint64_t for_one)
{
    return for_zero == for_one ? PL_FROM_EITHER : for_zero > for_one ? PL_FROM_ZERO : PL_FROM_ONE;
}

/* The distinct numbers that broken references into `table` hold. */
typedef struct pl_missing {
    pl_map numbers;
    uint64_t least;
    uint64_t greatest;
} pl_missing;

pl_missing pl_find_missing(const pl_dataset *data, pl_table table, pl_arena *arena);

/* Gives every unset reference into `table` to `row`, which the producer called 0. A location's
 * mapping of 0 may also mean none, and stays so where its address lies elsewhere. */
void pl_claim_zero_references(pl_dataset *data, pl_table table, uint32_t row);

/* Flags each broken reference into `table`, under case 0. */
void pl_flag_dangling(pl_check *check, pl_table table);

#endif
