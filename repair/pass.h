/* One pass of the rules over a document, with their fixes. */
#ifndef PL_REPAIR_PASS_H
#define PL_REPAIR_PASS_H

#include "repair/ledger.h"
#include "validate/engine.h"

/* With a ledger, applies every fix that the settings allow and books it. With NULL it validates,
 * and applies only the fixes of root causes. Either way the document is changed. */
pl_findings pl_run_pass(pl_document *document, pl_catalogue catalogue, const pl_settings *settings,
                        pl_ledger *ledger, pl_arena *arena, pl_arena *scratch);

#endif
