/* Which profiles of an OTLP document a finding concerns: those that hold one of its occurrences,
 * lead to one in the dictionary, or have one in their scope or resource. It costs a walk over a
 * dataset for each finding, however many the occurrences and profiles. */
#ifndef PL_VALIDATE_BLAME_H
#define PL_VALIDATE_BLAME_H

#include "model/reach.h"
#include "validate/rule.h"

/* All zeros is that of no occurrence. */
typedef struct pl_blame {
    bool *profiles;  /* for each of the document, as it was read */
    bool is_general; /* an occurrence is the document's as a whole */
    uint64_t damage; /* a bit for each pl_damage_kind that it reports, which has no place */
    pl_marks *marks; /* in the dataset in hand */
} pl_blame;

_Static_assert(PL_DAMAGE_KIND_COUNT <= 64, "each kind of damage needs a bit");

size_t pl_count_profiles(const pl_document *document);

/* `data` is NULL in a check of the document. `scratch` must last until pl_settle_blame(). */
void pl_add_blame(pl_blame *blame, const pl_document *document, const pl_dataset *data,
                  const pl_case *kind, pl_place place, pl_arena *scratch);

/* Follows the places that were added since the last call, before `data` changes. */
void pl_settle_blame(pl_blame *blame, const pl_document *document, const pl_dataset *data,
                     pl_arena *scratch);

#endif
