/* The ledger of a repair: each value column's total, what the fixes did to it, and what they
 * lost. Profiles are numbered through the whole document. */
#ifndef PL_REPAIR_LEDGER_H
#define PL_REPAIR_LEDGER_H

#include "base/sum.h"
#include "model/document.h"

typedef struct pl_account {
    pl_sum before;
    pl_sum expected; /* `before`, with the changes that fixes have declared */
    pl_sum weight;   /* the sum of |value| before */
    pl_sum lost;     /* the same over the samples that lossy fixes touched */
} pl_account;

typedef struct pl_accounts {
    pl_account *columns;
    uint32_t count;  /* of types, or of a sample's values where it has more */
    size_t position; /* of the profile when the ledger was opened */
} pl_accounts;

typedef PL_VECTOR(pl_accounts) pl_ledger;

pl_ledger pl_open_ledger(const pl_document *document, pl_arena *arena);

/* A column's account; an empty one for a type that the input did not have. */
static inline pl_account pl_account_of(const pl_ledger *ledger, size_t profile, uint32_t type)
{
    const pl_accounts *accounts = &ledger->items[profile];
    return type < accounts->count ? accounts->columns[type] : (pl_account){0};
}

#endif
