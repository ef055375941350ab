/* From findings to a verdict for each chosen target. */
#ifndef PL_TARGETS_VERDICTS_H
#define PL_TARGETS_VERDICTS_H

#include "base/buffer.h"
#include "validate/finding.h"

enum {
    PL_MOST_REASONS = 3,
};

typedef struct pl_standing {
    proflint_verdict verdict;
    const char *rules[PL_MOST_REASONS]; /* the first that lead to it */
    bool has_more_rules;
    const char *remark; /* what a rule has to say of a file that is taken, or NULL */
} pl_standing;

/* Over all the records of an input. All zeros is none. */
typedef struct pl_verdicts {
    pl_target_set judged;
    pl_standing of[PL_TARGET_END];
} pl_verdicts;

/* Adds what a pass over `document` has found, hidden and known findings included: a consumer does
 * not ignore what the user does. With `skips_fixed`, those that were fixed do not count. */
void pl_judge(pl_verdicts *verdicts, const pl_audience *audience, const pl_document *document,
              pl_findings findings, bool skips_fixed, pl_arena *arena);

typedef PL_VECTOR(proflint_judgement) pl_judgements;

/* One for each target that was judged or named. One that was only named has met no profile, and so
 * is rejected. */
pl_judgements pl_list_verdicts(const pl_verdicts *verdicts, const pl_audience *audience,
                               pl_arena *arena);

#endif
