/* The options that decide which findings are reported and which fixes are applied. */
#ifndef PL_VALIDATE_SETTINGS_H
#define PL_VALIDATE_SETTINGS_H

#include "validate/observation.h"
#include "validate/rule.h"
#include "validate/subjects.h"
#include "validate/target.h"

/* How the user named a rule. Of several, the highest bit decides. */
typedef enum pl_mention {
    PL_FAMILY_SELECTED = 1 << 0,
    PL_FAMILY_IGNORED = 1 << 1,
    PL_ID_SELECTED = 1 << 2,
    PL_ID_IGNORED = 1 << 3,
} pl_mention;

/* All that the user said of one rule. */
typedef struct pl_wish {
    uint8_t mentions;
    uint8_t id_severity; /* one more than the severity, or 0 */
    uint8_t family_severity;
    bool is_minded; /* by a target that may be chosen */
} pl_wish;

typedef enum pl_choice {
    PL_BY_DEFAULT,
    PL_SELECTED,
    PL_IGNORED,
} pl_choice;

/* What that comes to. */
typedef struct pl_stance {
    const pl_rule *rule;
    pl_choice choice;
    bool is_regraded;
    proflint_severity severity; /* of every case, if it is */
    bool is_minded;
    proflint_severity floor; /* the least that the targets make of the occurrence in hand */
} pl_stance;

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
    const pl_wish *wishes; /* for each rule of the catalogue, or NULL */
    bool notes;
    bool lossy;
    bool no_infer;
    bool compact;
    bool keeps_subjects;
    bool traces_profiles;
    bool may_split;              /* there can be several outputs */
    bool is_converting;          /* which mends errors, and leaves the rest as it is */
    bool leaves_warnings;        /* but for those that a target minds */
    size_t max_findings;         /* places kept for each rule; 0 leaves it to the job */
    const pl_subjects *baseline; /* or NULL */
    pl_audience audience;

    /* Evidence from outside the file. */
    const struct pl_kind *kind;
    const pl_dataset *reference;
    const struct pl_expectations *expectations; /* or NULL */
    const struct pl_binaries *binaries;         /* or NULL */
    pl_count_from count_from;
    const pl_observations *observations; /* or NULL */
    const pl_upload *upload;             /* that the profile has come in, or NULL */
} pl_settings;

pl_stance pl_stance_on(const pl_settings *settings, pl_catalogue catalogue, size_t rule_index);

/* One of a target's limits, as the user has left it. */
uint64_t pl_limit_of(const pl_settings *settings, pl_target_id target, const char *name);

bool pl_is_family_of(pl_str name, const pl_rule *rule);

static inline proflint_severity pl_severity_of(pl_stance stance, const pl_case *kind)
{
    return stance.is_regraded ? stance.severity : PL_MAX(kind->severity, stance.floor);
}

/* Whether the user wants to hear of a case. */
bool pl_is_reported(const pl_settings *settings, pl_stance stance, const pl_case *kind,
                    bool is_repairing);

/* The option that a case's fix waits for, or NULL if the settings allow it. */
const char *pl_fix_needs(const pl_settings *settings, pl_stance stance, const pl_case *kind,
                         pl_arena *arena);

#endif
