/* Random changes to a pprof that no catalogue of faults has in mind. */
#ifndef TESTS_SUPPORT_MUTANTS_H
#define TESTS_SUPPORT_MUTANTS_H

#include "support/random.h"

/* A sound payload with a few of its fields, at any depth, changed, dropped, repeated or moved. */
bytes mutate_structure(dice *d, bytes payload);

/* A payload, which is not empty, as it may arrive: damaged, cut, padded, joined or wrapped. */
bytes mutate_delivery(dice *d, bytes payload);

#endif
