/* A gate's life, from its start to the end that a signal asks for. */
#ifndef GATE_RUN_LIFE_H
#define GATE_RUN_LIFE_H

#include "gate/run/plan.h"

/* Takes over the plan, which was parsed from `words`, those of main(). */
exit_code run_gate(plan *first, char **words);

#endif
