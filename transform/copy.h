/* Copying from a source's dictionary to a draft's, each row once and only when it is asked for.
 * The cost is that of the rows copied, however large the dictionary. */
#ifndef PL_TRANSFORM_COPY_H
#define PL_TRANSFORM_COPY_H

#include "transform/groups.h"
#include "transform/tags.h"

/* All zeros, with a draft, is ready for pl_copy_from(). */
typedef struct pl_copier {
    pl_draft *out;
    const pl_dataset_site *source;
    const pl_dataset *from;
    pl_map copies; /* by table and row: the word, tag or row that it became */
    pl_map stacks; /* by span of frames */
    /* The copies of locations by row, once there have been enough frames to pay for it. */
    pl_ref *locations;
    uint64_t frames_copied;
} pl_copier;

/* Turns to a source, and forgets the last. */
void pl_copy_from(pl_copier *copier, const pl_dataset_site *source);

static inline uint64_t pl_copy_key(pl_table table, uint32_t row)
{
    return (uint64_t)table << 32 | row;
}

/* ---- Strings and tags ---- */

pl_word pl_copy_word(pl_copier *copier, pl_ref string);

static inline pl_ref pl_copy_string(pl_copier *copier, pl_ref string)
{
    return pl_string_of(copier->out, pl_copy_word(copier, string));
}

/* Starts the draft's list with these rows of `column`, which leads to attributes. */
void pl_read_labels(pl_copier *copier, pl_column column, pl_span labels);

/* Starts it with a sample's labels, old and new. */
void pl_read_sample_labels(pl_copier *copier, uint32_t sample);

/* Adds pairs to it. */
void pl_list_pairs(pl_draft *out, const pl_dataset *from, pl_span pairs);

/* ---- Other tables. These use the draft's list. ---- */

/* Copies every mapping and, unless the draft merges, every function and location. That keeps their
 * order, which for mappings says which is the main binary. It comes before any stack. */
void pl_copy_tables(pl_copier *copier);

/* Where stacks are inlined, each call adds a row, and equal stacks share their frames. */
pl_ref pl_copy_stack(pl_copier *copier, pl_ref stack);

/* Reports the link if the target has none. A link of zeros is no link. */
pl_ref pl_copy_link(pl_copier *copier, pl_ref link);

#endif
