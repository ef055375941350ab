/* From bytes to a result. These run inside pl_pool_try() on the workspace's pool. */
#ifndef PL_LIB_PIPELINE_H
#define PL_LIB_PIPELINE_H

#include "lib/options.h"
#include "repair/ledger.h"
#include "report/result.h"

void pl_validate(pl_workspace *space, const proflint_options *options, pl_document *document,
                 pl_result *result);

/* `document` was read from `input`. */
void pl_repair(pl_workspace *space, const proflint_options *options, pl_document *document,
               pl_str input, pl_result *result);

/* The dataset of a profile that is sound enough to serve as evidence; otherwise NULL, and why. */
const pl_dataset *pl_read_reference(pl_workspace *space, pl_str bytes,
                                    const proflint_finding **fault);

/* One pass of all rules, with the findings placed. See pl_run_pass() for `ledger`. */
pl_findings pl_examine(pl_workspace *space, const pl_settings *settings, pl_document *document,
                       pl_ledger *ledger);

/* Starts a result with what the document says of the input. */
pl_result pl_result_for(const pl_document *document);

/* Adds to the result the findings that are not hidden, keeping its list gravest first. */
void pl_list_findings(pl_result *result, pl_findings findings, pl_arena *arena);

#endif
