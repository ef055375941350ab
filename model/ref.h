/* References to rows of dictionary tables. */
#ifndef PL_MODEL_REF_H
#define PL_MODEL_REF_H

#include "base/arena.h"
#include "base/cpu.h"

/* A row, PL_UNSET, or broken. A broken reference is PL_BROKEN over the packed form of the number
 * that the file holds there, so it can be quoted, and linked again under another reading. */
typedef uint32_t pl_ref;

#define PL_UNSET ((pl_ref)0)
#define PL_BROKEN ((pl_ref)1 << 31)

/* A number below PL_WIDE is its own packed form. A larger one is PL_WIDE over a position in the
 * dataset's list of wide numbers. */
#define PL_WIDE ((pl_ref)1 << 30)
#define PL_MAX_ROWS (PL_WIDE - 1)

typedef PL_VECTOR(uint64_t) pl_wide_numbers;

pl_ref pl_pack_wide(pl_arena *arena, pl_wide_numbers *wide, uint64_t number);

static inline pl_ref pl_pack(pl_arena *arena, pl_wide_numbers *wide, uint64_t number)
{
    return PL_LIKELY(number < PL_WIDE) ? (pl_ref)number : pl_pack_wide(arena, wide, number);
}

/* The number behind a packed form or a broken reference. */
static inline uint64_t pl_unpack(const pl_wide_numbers *wide, pl_ref packed)
{
    return packed & PL_WIDE ? wide->items[packed & PL_MAX_ROWS] : packed & PL_MAX_ROWS;
}

static inline bool pl_is_broken(pl_ref ref)
{
    return ref >= PL_BROKEN;
}

/* The row to read for `ref`: the blank row 0 if it is broken. */
static inline uint32_t pl_row_of(pl_ref ref)
{
    return pl_is_broken(ref) ? PL_UNSET : ref;
}

/* The first index from `from` whose reference lies outside [least, end), or else `count`. It runs
 * at the speed of memory over sound references. */
uint32_t pl_next_outside(const pl_ref *refs, uint32_t from, uint32_t count, pl_ref least,
                         pl_ref end);

/* The least and the greatest of some references. With none, the least is the greater. */
typedef struct pl_ref_range {
    pl_ref least;
    pl_ref greatest;
} pl_ref_range;

pl_ref_range pl_range_of_refs(const pl_ref *refs, uint32_t count, pl_code_path path);

#define PL_EACH_OUTSIDE(row, refs, count, least, end)                                 \
    for (uint32_t row = pl_next_outside(refs, 0, count, least, end); (row) < (count); \
         (row) = pl_next_outside(refs, (row) + 1, count, least, end))

/* Loops over the broken, or the unset, references of a column. */
#define PL_EACH_BROKEN(row, refs, count) PL_EACH_OUTSIDE (row, refs, count, 0, PL_BROKEN)
#define PL_EACH_UNSET(row, refs, count) PL_EACH_OUTSIDE (row, refs, count, 1, UINT32_MAX)

#endif
