/* What the stacks say of each location, in time that is linear in their frames. */
#ifndef PL_RULES_BINARY_EVIDENCE_LOCATION_ROLES_H
#define PL_RULES_BINARY_EVIDENCE_LOCATION_ROLES_H

#include "model/document.h"

typedef struct pl_location_role {
    double weight; /* of the samples through it, by their first value */
    pl_ref caller; /* one in the same mapping, if there is any */
    bool is_leaf;
    bool is_caller;
    /* Its address must be a return address. That of a root may be a coroutine's trampoline, and one
     * above another binary's frames may be where a signal came. */
    bool is_sure_caller;
} pl_location_role;

/* One for each row of the locations. */
const pl_location_role *pl_find_roles(const pl_document *document, const pl_dataset *data,
                                      pl_arena *arena);

#endif
