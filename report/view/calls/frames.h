/* Gives the lines and locations of a dataset their frames in a call tree. */
#ifndef PL_REPORT_VIEW_CALLS_FRAMES_H
#define PL_REPORT_VIEW_CALLS_FRAMES_H

#include "report/view/calls/originals.h"
#include "report/view/calls/tree.h"
#include "report/view/calls/words.h"

/* What lasts from one dataset to the next. */
typedef struct pl_frame_store {
    pl_call_tree *tree;
    pl_merging merging;
    pl_arena *arena;
    pl_lexicon words;
    pl_lexicon keys;  /* of the frames, under their numbers */
    pl_map demangled; /* from word to word */
} pl_frame_store;

/* It gives the tree its blank frame. */
pl_frame_store pl_new_frame_store(pl_call_tree *tree, pl_merging merging, pl_arena *arena);

/* One dataset, and what has been looked up in it: each array is 0 where nothing has. */
typedef struct pl_frame_source {
    pl_frame_store *store;
    const pl_dataset *data;
    const pl_originals *originals;
    const uint64_t *hashes;
    pl_arena *scratch;
    uint32_t *string_words;
    uint32_t *build_ids;       /* words, plus 1 */
    uint32_t *function_frames; /* where the rest of a line makes no odds */
    uint32_t *line_frames;
    uint32_t *bare_frames; /* of locations without lines */
} pl_frame_source;

/* `originals` is NULL unless repaired frames are to be marked. References may be broken. */
pl_frame_source pl_open_frame_source(pl_frame_store *store, const pl_dataset *data,
                                     const pl_originals *originals, pl_arena *scratch);

uint32_t pl_word_at(pl_frame_source *source, pl_ref string);

/* The word for the name of a line's function, or else for its system name. */
uint32_t pl_symbol_at(pl_frame_source *source, uint32_t line);

uint32_t pl_make_frame(pl_frame_source *source, uint32_t location, uint32_t line);

/* The frame of one of a location's lines or, with PL_NO_ROW, of a location that has none. */
static inline uint32_t pl_frame_of(pl_frame_source *source, uint32_t location, uint32_t line)
{
    uint32_t *frame =
        line == PL_NO_ROW ? &source->bare_frames[location] : &source->line_frames[line];
    if (PL_UNLIKELY(*frame == 0))
        *frame = pl_make_frame(source, location, line);
    return *frame;
}

#endif
