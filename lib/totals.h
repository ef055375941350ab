/* The ledgers of all profiles and records, added up by sample type. */
#ifndef PL_LIB_TOTALS_H
#define PL_LIB_TOTALS_H

#include "base/map.h"
#include "proflint.h"
#include "repair/ledger.h"
#include "transform/delta/delta.h"

typedef struct pl_total {
    const char *type; /* printable */
    const char *unit;
    pl_account account;
    pl_column_change inputs; /* of a delta: the kind and the totals that it was made from */
    uint64_t last_profile;   /* that was added, counted from 1 */
    uint32_t namesakes;      /* that it had */
} pl_total;

/* All zeros, with an arena, is empty. */
typedef struct pl_totals {
    pl_arena *arena;
    pl_map index;
    uint64_t profiles;
    PL_VECTOR(pl_total) list;
} pl_totals;

/* Whether every column of `output` adds up to what the ledger expects. */
bool pl_is_balanced(const pl_ledger *ledger, const pl_document *output, pl_arena *scratch);

/* Adds a document's ledger under the types that `output` gives its columns. With `only`, a name or
 * "name/unit", it leaves the others out. Returns the sum of all that it added. */
pl_sum pl_add_totals(pl_totals *totals, const pl_ledger *ledger, const pl_document *output,
                     const char *only);

/* Adds one account, under a row of PL_SAMPLE_TYPES. */
void pl_add_to_total(pl_totals *totals, const pl_dataset *data, uint32_t type, pl_account account);

/* Adds a column of a delta. */
void pl_add_change(pl_totals *totals, const pl_column_change *change);

/* Where the columns of one profile are among the totals. */
typedef struct pl_profile_lines {
    size_t *positions;
    uint32_t count;
} pl_profile_lines;

typedef PL_VECTOR(pl_profile_lines) pl_lines_of_totals;

pl_lines_of_totals pl_find_totals(pl_totals *totals, const pl_document *document, pl_arena *arena);

/* Adds what a ledger has changed and lost, for a document whose values were counted before. */
void pl_add_changes(pl_totals *totals, pl_lines_of_totals lines, const pl_ledger *ledger);

/* The sum that pl_add_totals() would return for datasets as they are. */
pl_sum pl_sum_of_values(const pl_dataset *datasets, size_t count, const char *only,
                        pl_arena *scratch);

proflint_total pl_show_total(const pl_total *total, pl_arena *arena);

/* The same for a type that the output lacks. */
proflint_total pl_show_dropped(const pl_total *total, pl_arena *arena);

#endif
