/* Turns the rows of one dataset into atoms. Any reference may be broken. */
#ifndef PL_TRANSFORM_DIFF_SOURCE_H
#define PL_TRANSFORM_DIFF_SOURCE_H

#include "model/attribute.h"
#include "transform/diff/atoms.h"

typedef struct pl_diff_entry {
    uint32_t key;
    uint32_t rank; /* among those of its key */
    uint32_t label;
} pl_diff_entry;

typedef struct pl_diff_source {
    pl_diff *diff;
    pl_diff_side side;
    const pl_dataset *data;
    pl_arena *scratch;
    uint32_t *atoms[PL_TABLE_COUNT]; /* for each row, its number plus 1; 0 until that is known */
    pl_map slices;                   /* the same for spans of frames */
    pl_map key_units;                /* by word */

    PL_VECTOR(pl_diff_entry) listed; /* the labels of the row in hand */
    pl_diff_numbers numbers;
    pl_diff_numbers set;
    pl_buffer bytes[2];
} pl_diff_source;

typedef uint32_t pl_diff_maker(pl_diff_source *source, uint32_t row);

/* What `make` gives for a row, which is worked out once. */
static inline uint32_t pl_diff_recall(pl_diff_source *source, pl_table table, uint32_t row,
                                      pl_diff_maker *make)
{
    if (!source->atoms[table])
        source->atoms[table] = PL_NEW(source->scratch, uint32_t, pl_row_count(source->data, table));
    if (source->atoms[table][row] == 0)
        source->atoms[table][row] = make(source, row) + 1;
    return source->atoms[table][row] - 1;
}

/* ---- labels.c ---- */

uint32_t pl_diff_read_word(pl_diff_source *source, pl_ref string);

/* These add to the list of labels. `column` leads to attributes. */
void pl_diff_list_labels(pl_diff_source *source, pl_column column, pl_span labels);
void pl_diff_list_sample_labels(pl_diff_source *source, uint32_t sample);
void pl_diff_list_pairs(pl_diff_source *source, pl_span pairs, const char *prefix);
void pl_diff_list_text(pl_diff_source *source, uint32_t key, uint32_t word);
void pl_diff_list_flag(pl_diff_source *source, const char *key);

/* Takes a key off the list. Returns its first value, which is all zeros if there is none. */
pl_diff_scalar pl_diff_take_label(pl_diff_source *source, const char *key);

/* Empties the list into a set. */
uint32_t pl_diff_close_set(pl_diff_source *source);

/* A set with those of `defaults` whose key it lacks. */
uint32_t pl_diff_unite(pl_diff_source *source, uint32_t set, uint32_t defaults);

/* ---- stacks.c ---- */

uint32_t pl_diff_read_stack(pl_diff_source *source, pl_ref stack);

/* ---- headers.c ---- */

void pl_diff_note_fact(pl_diff_source *source, const char *name, uint32_t word);
void pl_diff_read_header(pl_diff_source *source, uint32_t profile);
void pl_diff_read_scope(pl_diff_source *source, uint32_t scope);

#endif
