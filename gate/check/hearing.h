/* Gives each profile of an upload the treatment of its service. */
#ifndef GATE_CHECK_HEARING_H
#define GATE_CHECK_HEARING_H

#include "gate/check/docket.h"

/* The court has the upload open. Afterwards its items are mended or left out, and the docket has
 * the rulings. */
lapse hear_upload(docket *now, court *room, gate_policy *rules, const char *tenant);

#endif
