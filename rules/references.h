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

/* Flags each broken reference into `table`, under case 0. */
void pl_flag_dangling(pl_check *check, pl_table table);

#endif
