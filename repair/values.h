/* The editor's side of the ledger. */
#ifndef PL_REPAIR_VALUES_H
#define PL_REPAIR_VALUES_H

#include "repair/edit.h"

/* Enters in the ledger the samples that this batch has lost, each at most once. */
void pl_book_losses(pl_editor *edit);

/* Takes the profiles that this batch drops out of the ledger. Call it before compacting. */
void pl_close_accounts(pl_editor *edit);

/* Carries out the joins and splits of this batch. */
void pl_reshape_samples(pl_editor *edit);

#endif
