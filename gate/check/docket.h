/* What is known of the upload in hand, as the rulings on its items come in. */
#ifndef GATE_CHECK_DOCKET_H
#define GATE_CHECK_DOCKET_H

#include "gate/check/quarantine/dossier.h"
#include "gate/check/remarks.h"
#include "gate/check/trial.h"

typedef struct docket {
    upload sent;
    proflint_route route;
    int64_t arrival;
    bool keeps_evidence;
    remark_book *book;

    uint64_t profiles[OUTCOME_COUNT]; /* by their outcome */
    bool expects_refusal;
    char culprit[SERVICE_SIZE]; /* the first service whose profiles were mended or refused */
    grounds grounds;
    dossier dossier;
} docket;

/* Enters the ruling on an item, whose reports the court still has. With `only` it is on just those
 * of the item's profiles. */
void enter_ruling(docket *self, const court *room, const ruling *ruled, const bool *only);

#endif
