/* Tells the frames that a fix has made or changed from those that the file held. Mending renumbers
 * and rewrites everything, so they are known by what a viewer would see of them. */
#ifndef PL_REPORT_VIEW_CALLS_ORIGINALS_H
#define PL_REPORT_VIEW_CALLS_ORIGINALS_H

#include "base/map.h"
#include "model/document.h"

typedef struct pl_originals {
    pl_map prints;
} pl_originals;

/* The frames of a document that is not mended yet. */
pl_originals *pl_note_originals(const pl_document *document, pl_arena *arena);

/* The hash of each string, for pl_is_original(). */
const uint64_t *pl_hash_strings(const pl_originals *originals, const pl_dataset *data,
                                pl_arena *arena);

/* `line` is a row of PL_LINES, or PL_NO_ROW for a location without any. */
bool pl_is_original(const pl_originals *originals, const pl_dataset *data, const uint64_t *hashes,
                    uint32_t location, uint32_t line);

#endif
