/* drop_frames and keep_frames: which functions a profile asks its viewers to leave out. */
#ifndef PL_REPORT_VIEW_CALLS_FILTER_H
#define PL_REPORT_VIEW_CALLS_FILTER_H

#include "report/view/calls/pattern.h"
#include "report/view/calls/words.h"

enum {
    PL_MOST_FRAME_FILTERS = 64, /* each may take a pass over all stacks */
};

typedef struct pl_frame_filter {
    const pl_pattern *drop; /* NULL if either cannot be used */
    const pl_pattern *keep;
} pl_frame_filter;

/* The filters of all profiles, and what each has made of the names that it met. */
typedef struct pl_frame_filters {
    const pl_lexicon *words;
    pl_matcher *matcher; /* made on first use */
    pl_map numbers;      /* by the words of both patterns */
    pl_map verdicts;     /* by filter and name */
    PL_VECTOR(pl_frame_filter) list;
    bool has_unusable;
    bool has_given_up; /* on a name, which stays */
} pl_frame_filters;

pl_frame_filters pl_new_frame_filters(const pl_lexicon *words, pl_arena *arena);

/* The number of the filter with these words for patterns; 0 if it drops nothing. */
uint32_t pl_find_frame_filter(pl_frame_filters *filters, uint32_t drop, uint32_t keep);

/* Whether a filter drops the function whose name, mangled or not, is the word `symbol`. */
bool pl_drops_function(pl_frame_filters *filters, uint32_t filter, uint32_t symbol,
                       pl_arena *scratch);

#endif
