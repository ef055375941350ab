/* RE2 patterns, matched by PCRE2 within a budget of steps, so that none can hang. */
#ifndef PL_REPORT_VIEW_CALLS_PATTERN_H
#define PL_REPORT_VIEW_CALLS_PATTERN_H

#include "base/arena.h"

/* Its patterns, and all else that it needs, live in its arena. */
typedef struct pl_matcher pl_matcher;
typedef struct pl_pattern pl_pattern;

pl_matcher *pl_new_matcher(pl_arena *arena);

/* A pattern that must match all of a text. NULL if `text` is not valid, or too large. */
const pl_pattern *pl_compile_pattern(pl_matcher *matcher, pl_str text);

/* The same for a pattern that may match any part of a text. With NULL, `*fault` says what is wrong.
 */
const pl_pattern *pl_compile_search(pl_matcher *matcher, pl_str text, const char **fault);

typedef enum pl_match {
    PL_NO_MATCH,
    PL_MATCH,
    PL_TOO_COSTLY,
} pl_match;

/* Each call adds to the budget in proportion to the text. */
pl_match pl_match_text(pl_matcher *matcher, const pl_pattern *pattern, pl_str text);

#endif
