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
    size_t item;
    const char *service; /* of its first profile */
    const treatment *how;
    lapse lapse;     /* if there is one, the rest means nothing */
    outcome outcome; /* healthy, faulty, mended or refused */
    bool has_error;
    bool has_repair;  /* one was tried, and the court has its report */
    bool is_hopeless; /* it has an error that stays, in a mode that would not have it so */
} ruling;

/* Validates an item, which is then healthy or faulty. */
ruling examine(court *self, size_t item, const treatment *how, int64_t arrival);

/* Mends the item that was examined last, in the upload, or finds that it is to be refused. */
void apply_mode(court *self, ruling *ruled);

/* The report that the outcome rests on. */
const proflint_report *decisive_report(const court *self, const ruling *ruled);

/* Whether the upstream will refuse what is forwarded of the item. It spoils the reports. */
bool foresees_refusal(court *self, const ruling *ruled, proflint_route route);

#endif
