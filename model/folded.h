/* What the reader of folded text notes. */
#ifndef PL_MODEL_FOLDED_H
#define PL_MODEL_FOLDED_H

enum {
    PL_FOLDED_BAD_ROW,  /* it was left out */
    PL_FOLDED_FRACTION, /* so was this */
    PL_FOLDED_MORE_COLUMNS,
};

enum {
    PL_FOLDED_MOST_COLUMNS = 8,
};

#endif
