/* The options that decide which findings are reported and which fixes are applied. */
#ifndef PL_VALIDATE_SETTINGS_H
#define PL_VALIDATE_SETTINGS_H

#include "validate/rule.h"

/* How the user named a rule. Of several, the highest bit decides. */
typedef enum pl_mention {
    PL_FAMILY_SELECTED = 1 << 0,
    PL_FAMILY_IGNORED = 1 << 1,
    PL_ID_SELECTED = 1 << 2,
    PL_ID_IGNORED = 1 << 3,
} pl_mention;

typedef enum pl_choice {
    PL_BY_DEFAULT,
    PL_SELECTED,
    PL_IGNORED,
} pl_choice;

typedef enum pl_count_from {
    PL_FROM_EITHER,
    PL_FROM_ZERO,
    PL_FROM_ONE,
} pl_count_from;

enum {
    PL_MOST_FINDINGS = 1000000,
};

/* All zeros are the defaults. */
typedef struct pl_settings {
    const uint8_t *mentions; /* for each rule of the catalogue, or NULL */
    bool notes;
    bool lossy;
    bool no_infer;
    bool compact;
    bool keeps_subjects;
    bool is_converting;  /* which mends errors, and leaves the rest as it is */
    size_t max_findings; /* places kept for each rule; 0 leaves it to the job */

    /* Evidence from outside the file. */
    const struct pl_kind *kind;
    const pl_dataset *reference;
    pl_count_from count_from;
} pl_settings;

pl_choice pl_choice_of(const pl_settings *settings, size_t rule_index);

bool pl_is_family_of(pl_str name, const pl_rule *rule);

/* The option that a case's fix waits for, or NULL if the settings allow it. */
const char *pl_fix_needs(const pl_settings *settings, const pl_rule *rule, pl_choice choice,
                         const pl_case *kind, pl_arena *arena);

#endif
