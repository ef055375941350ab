/* Distinct byte strings, numbered in order of arrival. They outlast the records that bring them. */
#ifndef PL_REPORT_VIEW_CALLS_WORDS_H
#define PL_REPORT_VIEW_CALLS_WORDS_H

#include "base/map.h"

/* The empty string is number 0. */
typedef struct pl_lexicon {
    pl_map numbers; /* by hash */
    PL_VECTOR(pl_str) texts;
} pl_lexicon;

pl_lexicon pl_new_lexicon(pl_arena *arena);

/* The number of `text`, which is copied if it is new. */
uint32_t pl_enter_word(pl_lexicon *words, pl_str text);

/* Byte by byte, as qsort() wants. */
static inline int pl_compare_text(pl_str a, pl_str b)
{
    size_t common = PL_MIN(a.size, b.size);
    int order = common > 0 && a.data != b.data ? memcmp(a.data, b.data, common) : 0;
    return order ? order : PL_COMPARE(a.size, b.size);
}

#endif
