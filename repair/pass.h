/* One pass of the rules over a document, with their fixes. */
#ifndef PL_REPAIR_PASS_H
#define PL_REPAIR_PASS_H

#include "repair/ledger.h"
#include "validate/engine.h"

/* A plan for repairing applies every fix that its settings allow, and books it in the ledger. One
 * for validating needs no ledger, and applies only the fixes of root causes. Either way the
 * document is changed. */
pl_findings pl_run_pass(pl_document *document, const pl_plan *plan, pl_ledger *ledger,
                        pl_arena *arena, pl_arena *scratch);

/* The same for the rules of uploads. `stand_in` tells the targets which format the route takes. */
pl_findings pl_run_upload_pass(pl_upload *upload, const pl_document *stand_in, const pl_plan *plan,
                               pl_arena *arena, pl_arena *scratch);

#endif
