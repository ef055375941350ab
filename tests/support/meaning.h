/* What a profile says, whatever its format, ids, order and waste. It shares no code with the
 * library, so it can judge the library's output. */
#ifndef TESTS_SUPPORT_MEANING_H
#define TESTS_SUPPORT_MEANING_H

#include "support/bytes.h"

/* Aligned for the arena, which promises only 8 bytes. */
__extension__ typedef __int128 wide __attribute__((aligned(8)));

const char *wide_text(wide number);

/* A frame or a set of labels. Equal text is equal meaning. */
typedef struct phrase {
    const char *text;
    uint64_t hash;
} phrase;

const phrase *phrase_of(const char *text);

/* A stack with its labels, and the sums of the samples that have just those. */
typedef struct trace {
    const phrase **frames; /* root first */
    size_t depth;
    const phrase *labels;
    wide *values;
    uint64_t hash;
} trace;

typedef struct meaning {
    const char *types;  /* "name/unit", with spaces between */
    const char *header; /* all else that holds for the whole profile */
    size_t type_count;
    wide *totals;
    trace *traces;
    size_t trace_count;
} meaning;

/* Given a trace for each sample, adds up equal ones, drops those of all zeros and sets totals. */
void sum_traces(meaning *m);

/* "root;...;leaf" */
const char *stack_text(const trace *t);

/* In decimal, with spaces between. */
const char *totals_text(const meaning *m);

void expect_same_traces(const meaning *expected, const meaning *seen);

/* The traces, the types and the header. */
void expect_same_meaning(const meaning *expected, const meaning *seen);

#endif
