/* Healthy OTLP payloads, and faults to plant in them. */
#ifndef TESTS_SUPPORT_OTLP_GENERATE_H
#define TESTS_SUPPORT_OTLP_GENERATE_H

#include "proflint.h"
#include "support/otlp.h"
#include "support/random.h"

typedef enum otlp_trait {
    WITH_UNKNOWN_FIELDS = 1 << 0,
    WITH_PROFILE_IDS = 1 << 1, /* always, which tells 1.8 from 1.9 */
} otlp_trait;

/* A payload with nothing worse than notes. Faults are planted on these promises: every string is in
 * use, every location has an address, every resource has an attribute, and a profile's first sample
 * has a stack, an attribute and a link. */
otlp generate_otlp(dice *d, int layout, unsigned traits);

/* A fault is planted twice with the same dice, in two copies of one payload. */
typedef struct otlp_plot {
    dice *d;
    otlp payload;
    otlp_profile at;
    bool breaks; /* otherwise it leaves what the repair should give */
} otlp_plot;

typedef struct otlp_fault {
    const char *name;
    const char *rule;
    int first_layout;
    int last_layout;
    /* Returns false, having changed nothing, if the profile has no place for the fault. */
    bool (*plant)(const otlp_plot *p);
    unsigned touches; /* faults that touch the same thing are not planted together */
} otlp_fault;

/* In the order of planting: contents first, then whatever moves rows. */
extern const otlp_fault otlp_faults[];
extern const size_t otlp_fault_count;

typedef struct faulty_otlp {
    bytes input;
    otlp expected;
    const otlp_fault *faults[3];
    size_t fault_count;
} faulty_otlp;

/* From one fault to `most`, which is at most three. All are errors with a safe or inferred fix. */
faulty_otlp generate_faulty_otlp(dice *d, int layout, size_t most);

#endif
