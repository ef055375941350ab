/* What each consumer does with a general rule's fault, in words, from its description. */
#ifndef PL_REPORT_REACTIONS_H
#define PL_REPORT_REACTIONS_H

#include "base/buffer.h"
#include "validate/target.h"

typedef struct pl_told_reaction {
    const pl_target *target;
    proflint_verdict verdict;
    const char *condition; /* NULL for always */
    const char *effect;    /* it follows the consumer's title */
} pl_told_reaction;

typedef PL_VECTOR(pl_told_reaction) pl_told_reactions;

/* By target, the reactions that can decide something, but for a target that only ever accepts. */
pl_told_reactions pl_tell_reactions(const pl_rule *rule, pl_arena *arena);

#endif
