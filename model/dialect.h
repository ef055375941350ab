/* A dialect: what one layout of one format can hold, and the conventions that it keeps. Rules and
 * conversions test these, never the format. */
#ifndef PL_MODEL_DIALECT_H
#define PL_MODEL_DIALECT_H

#include "model/names.h"

/* How the file refers to a table's rows. */
typedef enum pl_convention {
    PL_LISTED,      /* a list table */
    PL_INLINED,     /* it does not: each row is written inside its one user */
    PL_BY_ID,       /* by an id that each row carries; 0 is unset */
    PL_BY_INDEX,    /* by position from 0, and the file itself holds the blank row 0 */
    PL_BY_POSITION, /* by position from 0, which is a real entry: the model's row 1 */
} pl_convention;

typedef enum pl_custom {
    /* Its reference reader is pprof, which picks columns by name and reads only gzip. */
    PL_READ_BY_PPROF = 1 << 0,
    /* A profile has one sample type, and a sample's values are its observations. A sample with only
     * timestamps counts 1 for each. Otherwise a sample has one value for each type. */
    PL_EVENT_VALUES = 1 << 1,
    /* No list of attributes may have a key twice. Otherwise only a profile's own may not. */
    PL_UNIQUE_KEYS = 1 << 2,
    /* A payload's format needs its payload, as well as the other way round. */
    PL_PAIRED_PAYLOAD = 1 << 3,
    /* A mapping or link by position cannot be left out, so 0 is the first if there is one. */
    PL_NO_PRESENCE = 1 << 4,
    /* Attribute values should be strings, booleans, numbers or arrays of those. */
    PL_PLAIN_VALUES = 1 << 5,
} pl_custom;

typedef struct pl_dialect {
    unsigned customs;
    pl_convention conventions[PL_TABLE_COUNT];
    bool has[PL_COLUMN_COUNT]; /* the others read as zeros, and must not be written to */
    /* The columns that it has and that lead to a table, as chains that end with PL_NO_COLUMN. */
    uint8_t first_referrer[PL_TABLE_COUNT];
    uint8_t next_referrer[PL_COLUMN_COUNT];
} pl_dialect;

_Static_assert(PL_COLUMN_COUNT <= UINT8_MAX, "a column must fit a chain's link");

#endif
