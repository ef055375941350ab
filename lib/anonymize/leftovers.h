/* The search of an output for the texts that were to be replaced. It knows nothing of the formats,
 * so it does not share the rewriting's mistakes. */
#ifndef PL_LIB_ANONYMIZE_LEFTOVERS_H
#define PL_LIB_ANONYMIZE_LEFTOVERS_H

#include "lib/anonymize/stand_ins.h"

typedef struct pl_needle {
    pl_str text;   /* empty for a window that an output may have */
    size_t window; /* the offset of the eight bytes by which it is found */
} pl_needle;

typedef struct pl_needles {
    pl_map by_window; /* from 1 */
    PL_VECTOR(pl_needle) list;
} pl_needles;

/* Of the texts with eight printable bytes in a row that no number, known word or one of `fields`
 * has. */
pl_needles pl_make_needles(const pl_stand_ins *all, const pl_numbering *fields);

bool pl_has_needle(const pl_needles *needles, pl_str bytes);

#endif
