/* A wrapping with a magic number is simply taken off. The others, and every guess at what text mode
 * has done, are tried: what comes out must be a profile, or the trial is taken back. The functions
 * here recurse once for each layer. */
#ifndef PL_PROTO_PEEL_PEELER_H
#define PL_PROTO_PEEL_PEELER_H

#include "proto/peel/peel.h"
#include "wrap/envelope.h"

typedef struct pl_peeler {
    const pl_reader *reader;
    pl_reader unbiased; /* which recognises formats, whatever the options name */
    pl_arena *arena;
    pl_pieces pieces;
    size_t room; /* that is left under the limit of size */
    size_t asides;
    unsigned guesses;
    bool is_over_limit; /* the last piece says so, and nothing more is done */
} pl_peeler;

/* All that a trial can change. */
typedef struct pl_peel_mark {
    size_t count;
    size_t room;
    size_t asides;
} pl_peel_mark;

static inline pl_peel_mark pl_mark_of(const pl_peeler *p)
{
    return (pl_peel_mark){p->pieces.count, p->room, p->asides};
}

/* Takes a trial back unless it `holds`, and returns which. Running into a limit always holds. */
bool pl_settle(pl_peeler *p, pl_peel_mark before, bool holds);

void pl_add_piece(pl_peeler *p, const pl_document *document, const pl_parcel *parcel);

/* Returns false, having ended the work, if there are too many. */
bool pl_add_layer(pl_peeler *p, pl_document *document, const char *name);

/* Whether it is text that is to be read as folded stacks, whatever else it looks like. */
bool pl_is_folded(const pl_peeler *p, const pl_parcel *parcel);

bool pl_is_profile(const pl_peeler *p, const pl_piece *piece);

static inline bool pl_is_damaged(const pl_piece *piece)
{
    return !pl_has_payload(&piece->document) || pl_is_stream_broken(&piece->document);
}

/* Whether the pieces since `before` show that they were rightly unwrapped to `layers` layers. */
bool pl_makes_sense(const pl_peeler *p, pl_peel_mark before, size_t layers);

/* These add the pieces inside a parcel, each with the layers and damage of `outer`. The first also
 * undoes what text mode has done to it. */
void pl_peel_parcel(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel);
void pl_peel_as_it_is(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel);

/* A writer that was stopped leaves a cut stream, and the next one appends a whole one, which is
 * then read as more of the first. Returns the size of the first; 0 if that is not what happened. */
size_t pl_size_before_restart(const pl_peeler *p, pl_str bytes, pl_decompressed broken);

/* For a parcel that starts with a compressed stream. Returns how that one ended. */
pl_stream_state pl_peel_streams(pl_peeler *p, const pl_document *outer, pl_parcel parcel,
                                const pl_wrapper *wrapper);

/* The same for deflate that no magic number announces. Returns false if it is none. */
bool pl_try_stream(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel,
                   const pl_wrapper *wrapper);

#endif
