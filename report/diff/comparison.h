/* The outcome of a comparison, which text and JSON are both made from. */
#ifndef PL_REPORT_DIFF_COMPARISON_H
#define PL_REPORT_DIFF_COMPARISON_H

#include "report/result.h"
#include "transform/diff/diff.h"

/* What a fault of an input means for the comparison. */
typedef enum pl_treatment {
    PL_TAKEN_AS_IS,
    PL_SEEN_THROUGH,
    PL_LEFT_UNREAD,
} pl_treatment;

typedef struct pl_input_fault {
    const char *rule;
    const char *message; /* of the first occurrence */
    uint64_t count;
    pl_treatment treatment;
} pl_input_fault;

typedef struct pl_compared_input {
    pl_file_format format;
    const char *layout; /* of OTLP, or NULL */
    uint64_t profile_count;
    uint64_t sample_count;
    PL_VECTOR(pl_input_fault) faults;
} pl_compared_input;

typedef struct pl_comparison {
    pl_compared_input inputs[PL_DIFF_SIDES];
    bool is_made; /* otherwise the outcome is all zeros */
    double tolerance;
    pl_diff_outcome outcome;
    pl_omissions uncompared;
} pl_comparison;

/* `names` has one for each side. */
void pl_render_diff_text(pl_buffer *out, const pl_result *result, const char *const *names,
                         bool color);
void pl_render_diff_json(pl_buffer *out, const pl_result *result, const char *const *names);

/* A percentage with up to six decimals, whatever the locale. */
const char *pl_tolerance_text(pl_arena *arena, double percent);

#endif
