/* What the modes make of one item of an upload. */
#ifndef GATE_CHECK_TRIAL_H
#define GATE_CHECK_TRIAL_H

#include "gate/check/decision.h"
#include "gate/check/policy.h"

/* What trials work with, from one upload to the next. */
typedef struct court {
    proflint_upload *upload;
    proflint_report *validation;
    proflint_report *repair;
    /* With the one backend of a route as their target. */
    proflint_options *for_pyroscope;
    proflint_options *for_parca;
} court;

court open_court(void);
void close_court(court *self);

typedef struct ruling {
    lapse lapse;     /* if there is one, the rest means nothing */
    outcome outcome; /* healthy, faulty, mended or refused */
    bool has_error;
    bool has_repair; /* one was tried, and the court has its report */
} ruling;

/* Validates the item, and mends it in the upload if the treatment says so. */
ruling try_item(court *self, size_t item, const treatment *how, int64_t arrival);

/* Whether the upstream will refuse an item that has just been tried. It spoils the reports. */
bool foresees_refusal(court *self, size_t item, ruling ruled, proflint_route route);

#endif
