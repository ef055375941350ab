/* Faults to plant in a generated profile, each with what its repair should make of it. */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include "proflint.h"
#include "support/pprof.h"
#include "support/random.h"

/* Two copies of one profile. A fault breaks one, and changes the other where repair cannot bring
 * back what was there. */
typedef struct plot {
    dice *d;
    Profile *broken;
    Profile *expected;
} plot;

typedef struct fault {
    const char *name;
    const char *rule;
    proflint_severity severity;
    proflint_fix_class fix;
    /* Returns false, having changed nothing, if the profile has no place for the fault. */
    bool (*plant)(plot *p, id_table table);
    id_table table;  /* for faults that any table can have */
    unsigned spoils; /* evidence that the fault takes away */
    unsigned needs;  /* evidence without which its repair would be a guess */
} fault;

/* In the order of planting: contents, then ids, then the string table. */
extern const fault fault_catalogue[];
extern const size_t fault_catalogue_size;

enum {
    MOST_FAULTS = 3,
};

typedef struct faulty_profile {
    bytes input; /* plain, in any wire form */
    Profile *expected;
    const fault *faults[MOST_FAULTS];
    size_t fault_count;
} faulty_profile;

/* A generated profile with one to three faults that leave each other's evidence intact. With
 * `is_lossy` at least one has only a lossy fix, and otherwise none has. */
faulty_profile generate_faulty_profile(dice *d, bool is_lossy);

/* Makes references to a table count its rows from `first`. The rows get those ids, or else 0. */
void number_by_position(Profile *profile, id_table table, uint64_t first, bool sets_ids);

#endif
