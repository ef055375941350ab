/* What the chosen targets do with the occurrences of a finding. */
#ifndef PL_VALIDATE_CONSEQUENCES_H
#define PL_VALIDATE_CONSEQUENCES_H

#include "model/reach.h"
#include "validate/target.h"

/* The gravest that one target does. */
typedef struct pl_consequence {
    proflint_verdict verdict;
    const char *effect; /* a literal, as in a reaction; NULL for a plain acceptance */
    bool has_title;     /* the effect names the consumer itself */

    /* If it drops samples: how many, and the column that this costs most. */
    uint64_t samples;
    const char *type; /* printable; NULL if there is no one share to give */
    double percent;

    /* The places that are yet to be weighed. */
    pl_drop drops;
    pl_marks *marks;
} pl_consequence;

typedef struct pl_consequences {
    pl_target_set targets; /* that have met the fault */
    pl_consequence of[PL_TARGET_END];
} pl_consequences;

/* What they do with one occurrence. */
typedef struct pl_response {
    pl_target_set targets;
    proflint_verdict worst;
    const pl_reaction *of[PL_TARGET_END]; /* NULL for a plain acceptance */
    pl_reaction own;                      /* made from the case, where that speaks for targets */
} pl_response;

/* The reactions to one rule, picked out once for all its occurrences. */
typedef struct pl_reactions {
    PL_VECTOR(const pl_reaction *) of[PL_TARGET_END];
} pl_reactions;

pl_reactions *pl_pick_reactions(const pl_audience *audience, pl_target_set targets,
                                const pl_rule *rule, pl_arena *arena);

/* What the targets that can tell say of a whole document. No rejection matches for one that takes
 * it, and one that refuses it does so even if no finding shows why. */
typedef struct pl_rulings {
    bool are_in;
    pl_target_set takers;
    const char *refusals[PL_TARGET_END];
} pl_rulings;

pl_rulings pl_ask_for_rulings(const pl_audience *audience, pl_target_set targets,
                              const pl_document *document, pl_arena *scratch);

/* Whether a reaction to a rule is to this case in this format, its predicate apart. */
bool pl_fits_case(const pl_reaction *reaction, const pl_case *kind, pl_file_format format);

/* The response of `targets` by their descriptions. */
void pl_look_up_response(pl_response *response, const pl_reactions *reactions,
                         pl_target_set targets, pl_target_set takers,
                         const pl_occurrence *occurrence);

/* The response of `targets` by a case that is about them: an error is a rejection, and a warning a
 * loss. */
void pl_own_response(pl_response *response, pl_target_set targets, const pl_case *kind);

/* The least severity of a fault that meets with a verdict. */
static inline proflint_severity pl_severity_for(proflint_verdict verdict)
{
    return verdict == PL_REJECTS ? PROFLINT_ERROR
           : verdict == PL_LOSES ? PROFLINT_WARNING
                                 : PROFLINT_NOTE;
}

/* `scratch` must last until pl_weigh_drops(). */
void pl_add_response(pl_consequences *all, const pl_response *response,
                     const pl_occurrence *occurrence, bool has_title, pl_arena *scratch);

/* Counts what was dropped in `data` since the last call. */
void pl_weigh_drops(pl_consequences *all, const pl_dataset *data, pl_arena *arena,
                    pl_arena *scratch);

/* Adds those of another record to `all`, whose texts are in `arena`. */
void pl_add_consequences(pl_consequences *all, const pl_consequences *more, pl_arena *arena);

#define PL_DOES_NOT_MIND "does not mind"

/* Such as "3.1%". */
const char *pl_tell_percent(double percent, pl_arena *arena);

/* As a sentence: "Pyroscope drops 12 samples, 3.1% of cpu". */
const char *pl_tell_consequence(const pl_consequence *consequence, const pl_target *target,
                                pl_arena *arena);

#endif
