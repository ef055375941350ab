/* Taking every wrapping off an input, in whatever order they come. */
#ifndef PL_PROTO_PEEL_PEEL_H
#define PL_PROTO_PEEL_PEEL_H

#include "proto/reader.h"

/* One thing that was inside. */
typedef struct pl_piece {
    pl_document document; /* not decoded: its payload, its layers, and the damage to those */
    pl_seams seams;       /* in the payload */
    const char *origin;   /* such as "the body of the HTTP 500 reply"; or NULL */
    pl_str encoding;      /* that a header declares, and that was not taken off */
    bool is_kept;         /* though it is no profile, it may hide one */
    size_t offset;        /* of the payload, if it is a part of a longer one */
} pl_piece;

typedef PL_VECTOR(pl_piece) pl_pieces;

static inline pl_piece pl_bare_piece(pl_str bytes)
{
    return (pl_piece){.document = {.payload = bytes, .last_table = PL_NO_TABLE}};
}

/* What is inside the payload of `outer`: at least one piece, all in reader->payload. If any is a
 * profile, those that are something else are left out and counted. It may clear reader->model. */
pl_pieces pl_peel(const pl_reader *reader, pl_piece outer);

#endif
