/* Removing sample types, with their values. */
#ifndef PL_TRANSFORM_DROP_TYPES_H
#define PL_TRANSFORM_DROP_TYPES_H

#include "transform/type_names.h"

/* Whether a profile has types, and all of them are to go. It then goes too. */
bool pl_loses_all_types(const pl_type_choice *choice, const pl_dataset *data, uint32_t profile);

/* Some type must stay. A scope or resource that loses its last profile goes, and nothing is left to
 * name a type that went. Entries of the dictionary stay. */
void pl_drop_types(pl_document *document, const pl_type_choice *choice, pl_arena *scratch);

#endif
