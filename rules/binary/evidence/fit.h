/* How each mapping fits the binary that it is of. A mapping gets one verdict, for the root cause,
 * and each rule of the family `binary` reports its own kinds. */
#ifndef PL_RULES_BINARY_EVIDENCE_FIT_H
#define PL_RULES_BINARY_EVIDENCE_FIT_H

#include "model/binary.h"
#include "validate/check.h"

#define PL_BINARY_NEEDS                                                                    \
    (PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_LOCATIONS) | PL_TABLE_BIT(PL_FUNCTIONS) | \
     PL_TABLE_BIT(PL_STRINGS))

typedef enum pl_misfit {
    PL_FITS,
    PL_HASH_DIFFERS,
    PL_NO_LOAD_ADDRESS,
    PL_OFFSETS_FOR_ADDRESSES,
    /* The rest are errors. */
    PL_ID_DIFFERS,
    PL_BAD_RANGE,
    PL_RANGE_MISSES_ADDRESSES,
    PL_OUTSIDE_CODE,
    PL_ADDRESS_FOR_OFFSET,
    PL_NAMED_BY_OFFSET,
    PL_PLACED_BY_OFFSET,
    PL_WRONG_NAMES,
    PL_FOLLOWS_NO_CALL,
    PL_BETWEEN_FUNCTIONS,
} pl_misfit;

typedef struct pl_fit {
    const pl_binary *binary; /* NULL if none was given for the mapping */
    pl_misfit misfit;
    pl_place place;
    uint32_t count;
    const char *message;
    bool lacks_id;
    bool is_certain; /* to be the binary that was profiled, though no id says so */
} pl_fit;

/* One for each row of the mappings, in the check's scratch; NULL if no binary was given. */
pl_fit *pl_fit_binaries(pl_check *check, const pl_dataset *data);

/* Flags as case i each mapping whose verdict is misfits[i]. */
void pl_flag_misfits(pl_check *check, const pl_dataset *data, const pl_misfit *misfits,
                     size_t count);

#endif
