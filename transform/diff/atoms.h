/* What both inputs are reduced to. Each word, label, frame and stack gets a number by its content,
 * so that two are equal exactly if their numbers are. 0 is none, or the blank one. */
#ifndef PL_TRANSFORM_DIFF_ATOMS_H
#define PL_TRANSFORM_DIFF_ATOMS_H

#include "base/buffer.h"
#include "base/numbering.h"
#include "transform/diff/diff.h"

/* Structs that are numbered have no padding. */

typedef struct pl_diff_mapping {
    uint64_t start;
    uint64_t limit;
    uint64_t offset;
    uint64_t file;
    uint32_t build_id;
    uint32_t labels;
} pl_diff_mapping;

typedef struct pl_diff_line {
    int64_t start_line;
    int64_t line;
    int64_t column;
    uint64_t name;
    uint32_t system_name;
    uint32_t file;
} pl_diff_line;

/* A location with its outermost lines. All of its lines make a frame. */
typedef struct pl_diff_frame {
    uint64_t address;
    uint32_t mapping;
    uint32_t labels;
    uint64_t lines; /* a link of `inlinings` */
} pl_diff_frame;

/* Lists that share their beginnings: a list is its last link. */
typedef struct pl_diff_link {
    uint32_t previous;
    uint32_t item;
    uint32_t length;
} pl_diff_link;

typedef struct pl_diff_chains {
    PL_VECTOR(pl_diff_link) links;
    pl_map by_content;
} pl_diff_chains;

typedef struct pl_diff_scalar {
    uint64_t content; /* an integer, or else a word */
    uint32_t kind;    /* a pl_any_kind */
    uint32_t unit;
} pl_diff_scalar;

typedef struct pl_diff_type {
    uint32_t name;
    uint32_t unit;
    uint32_t repeat; /* how often its profile had it before */
} pl_diff_type;

typedef struct pl_diff_column {
    bool is_in[PL_DIFF_SIDES];
    pl_sum sum[PL_DIFF_SIDES];
    pl_sum magnitude; /* of both sides together */
    uint32_t renamed; /* of a type that only one side has: what the other calls it */
    bool is_respelt;  /* only as a conversion must */
    size_t position;  /* among the outcome's totals */
} pl_diff_column;

/* The values of one type in one row. */
typedef struct pl_diff_cell {
    pl_sum sum[PL_DIFF_SIDES];
    uint32_t type;
    uint32_t next; /* of the row */
} pl_diff_cell;

/* All samples with one stack and one set of labels, or all that one change has moved. */
typedef struct pl_diff_row {
    uint32_t stack;
    uint32_t labels;
    uint32_t cells;
} pl_diff_row;

/* One mapping, frame or label in place of another. */
typedef struct pl_diff_change {
    pl_diff_kind kind;
    uint32_t atom[PL_DIFF_SIDES];
    uint32_t row;
    uint32_t latest; /* the row that was counted last */
    uint64_t stack_count;
} pl_diff_change;

typedef PL_VECTOR(uint32_t) pl_diff_numbers;

struct pl_diff {
    pl_arena *arena;
    bool is_all_otlp;
    bool has_otlp;
    pl_omissions *uncompared;
    uint64_t credit; /* steps of work that the inputs' sizes still warrant */
    pl_buffer key;

    pl_numbering words;
    pl_numbering scalars;
    pl_numbering labels;     /* a key's word, then its scalars */
    pl_numbering label_sets; /* labels, in the order of their keys' numbers */
    pl_numbering mappings;
    pl_numbering lines;
    pl_numbering frames;
    pl_numbering types;
    pl_numbering facts;       /* of headers: the words of a name and of a text */
    pl_diff_chains inlinings; /* of lines, from the outermost */
    pl_diff_chains stacks;    /* of frames, from the root */
    pl_map label_keys;        /* the words that samples have as keys, unless they are OTLP's */

    /* By number, with a blank item 0. */
    PL_VECTOR(uint8_t) fact_sides; /* a bit for each */
    PL_VECTOR(pl_diff_column) columns;
    PL_VECTOR(pl_diff_row) rows;
    PL_VECTOR(pl_diff_cell) cells;
    pl_map row_numbers;  /* by stack and labels */
    pl_map cell_numbers; /* by row and type */

    pl_numbering change_numbers;
    PL_VECTOR(pl_diff_change) changes;
};

/* Two numbers as one key, which sorts by the first. */
static inline uint64_t pl_diff_both(uint32_t x, uint32_t y)
{
    return (uint64_t)x << 32 | y;
}

/* Abandons the run, as the memory limit does, where shared entries make too much work. */
void pl_diff_spend(pl_diff *diff, uint64_t steps);

uint32_t pl_diff_word(pl_diff *diff, pl_str text);

/* A word of our own, such as "<missing location 7>", which no text of an input equals. */
uint32_t pl_diff_marker(pl_diff *diff, const char *prefix, pl_str text);
uint32_t pl_diff_missing(pl_diff *diff, const pl_dataset *data, const char *what, pl_ref broken);

pl_str pl_diff_text(const pl_diff *diff, uint64_t word);
bool pl_diff_is_marker(const pl_diff *diff, uint64_t word);

/* The number of a struct; 0 if it is all zeros. */
uint32_t pl_diff_atom(pl_numbering *numbering, const void *object, size_t size);

/* The struct of a number, which is all zeros for 0. */
const void *pl_diff_object(const pl_numbering *numbering, uint64_t number);

/* For a numbering of lists of numbers. */
typedef struct pl_diff_slice {
    const uint32_t *items;
    size_t count;
} pl_diff_slice;

uint32_t pl_diff_number_list(pl_numbering *numbering, const uint32_t *items, size_t count);
pl_diff_slice pl_diff_list_of(const pl_numbering *numbering, uint32_t number);

static inline uint32_t pl_diff_key_of(const pl_diff *diff, uint32_t label)
{
    return pl_diff_list_of(&diff->labels, label).items[0];
}

/* For a walk along two sets, at `i` and `k`: which has the next key, as qsort() would say it. */
int pl_diff_next_key(const pl_diff *diff, pl_diff_slice a, size_t i, pl_diff_slice b, size_t k);

uint32_t pl_diff_extend(pl_diff_chains *chains, uint32_t list, uint32_t item);

/* These add what is not there yet. */
uint32_t pl_diff_row_of(pl_diff *diff, uint32_t stack, uint32_t labels);
pl_diff_cell *pl_diff_cell_of(pl_diff *diff, uint32_t row, uint32_t type);
pl_diff_change *pl_diff_change_of(pl_diff *diff, pl_diff_kind kind, uint32_t a, uint32_t b);

#define PL_EACH_CELL(cell, diff, row)                                \
    for (uint32_t cell = (diff)->rows.items[row].cells; (cell) != 0; \
         (cell) = (diff)->cells.items[cell].next)

/* |a - b|. */
static inline pl_sum pl_diff_distance(pl_sum a, pl_sum b)
{
    pl_sum forward = a;
    pl_sum_subtract_sum(&forward, b);
    pl_sum_subtract_sum(&b, a);
    return forward.high >> 63 ? b : forward;
}

/* Whether both sides have the type, so that its values are compared. */
static inline bool pl_diff_is_shared(const pl_diff *diff, uint32_t type)
{
    const pl_diff_column *column = &diff->columns.items[type];
    return column->is_in[PL_DIFF_A] && column->is_in[PL_DIFF_B];
}

#endif
