/* Profiles that share an input with nothing to set them apart. */
#ifndef PL_PROTO_PARTS_H
#define PL_PROTO_PARTS_H

#include "proto/read.h"

typedef struct pl_parts {
    pl_document *only; /* if there is just one, decoded; then the rest is empty */
    pl_pieces list;
    const pl_piece *whole; /* the first that is not cut short; NULL if all are */
    bool are_alike;        /* they can be merged */
    pl_document note;      /* has the damage that says so, and nothing else */
} pl_parts;

/* Where each profile after the first starts in a piece, which was read as `document`. */
pl_seams pl_find_starts(const pl_document *document, const pl_piece *piece, pl_arena *arena);

/* Splits each piece into its profiles. If there are several they are moved to `arena`, and the
 * reader's arenas may have been cleared. */
pl_parts pl_find_parts(const pl_reader *reader, pl_pieces pieces, pl_arena *arena);

/* All that two documents must share to be merged, as bytes to compare. */
pl_str pl_kind_of_part(const pl_document *document, pl_arena *arena);

#endif
