/* The ledger of a repair, against sums that upb gives. */
#ifndef FUZZ_CHECKS_TOTALS_H
#define FUZZ_CHECKS_TOTALS_H

#include "support/run.h"

/* Nothing is lost, and each total is what it was, unless one of the two inferred fixes that correct
 * a value has done so. */
void expect_totals_kept(const proflint_report *report);

typedef enum ledger_side {
    BEFORE,
    AFTER,
} ledger_side;

/* One side of the ledger adds up to all the values of `file`, of which `reading` is a validation.
 * It does nothing unless that is binary pprof or OTLP that upb reads as the library does. */
void expect_sum(const proflint_report *report, ledger_side side, bytes file,
                const proflint_report *reading);

#endif
