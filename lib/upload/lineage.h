/* Following a pprof's sample types and mappings through a repair, since an envelope may speak of
 * them: sample_type_config by name, and executable_info by position. */
#ifndef PL_LIB_UPLOAD_LINEAGE_H
#define PL_LIB_UPLOAD_LINEAGE_H

#include "proto/upload/request.h"

/* For each row of a table as it is now, the row that it was in the input, or PL_NO_ROW. */
typedef struct pl_ancestry {
    uint32_t *rows;
    uint32_t count;
} pl_ancestry;

/* All zeros follows nothing. */
typedef struct pl_lineage {
    bool is_known;
    pl_ancestry types;
    pl_ancestry mappings;
    pl_strs old_names; /* of the types */
    pl_strs new_names;
} pl_lineage;

pl_lineage pl_start_lineage(const pl_dataset *input, pl_arena *arena);

/* Takes in a round's fixes, before the document is written and read again. */
void pl_follow_rows(pl_lineage *lineage, const pl_document *document, pl_arena *arena);

/* Makes what the envelope says true of an item's repaired profile. Returns NULL, or why it cannot.
 */
const char *pl_keep_envelope_true(pl_item *item, const pl_lineage *lineage, pl_arena *arena);

#endif
