/* RE2 patterns from a profile, matched by PCRE2 within a budget of steps, so that none can hang. */
#ifndef PL_REPORT_VIEW_CALLS_PATTERN_H
#define PL_REPORT_VIEW_CALLS_PATTERN_H

#include "base/arena.h"

/* Its patterns, and all else that it needs, live in its arena. */
typedef struct pl_matcher pl_matcher;
typedef struct pl_pattern pl_pattern;

pl_matcher *pl_new_matcher(pl_arena *arena);

/* NULL if `text` is not valid, or too large. */
const pl_pattern *pl_compile_pattern(pl_matcher *matcher, pl_str text);

typedef enum pl_match {
    PL_NO_MATCH,
    PL_MATCH,
    PL_TOO_COSTLY,
} pl_match;

/* Whether all of `text` matches. Each call adds to the budget in proportion to the text. */
pl_match pl_match_whole(pl_matcher *matcher, const pl_pattern *pattern, pl_str text);

#endif
