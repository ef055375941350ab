/* What anonymizing has done. Its report quotes nothing of the input. */
#ifndef PL_REPORT_ANONYMITY_H
#define PL_REPORT_ANONYMITY_H

#include "report/result.h"

typedef struct pl_redactions {
    uint64_t strings; /* distinct ones, that were replaced */
    uint64_t numbers; /* in labels, the same */
    uint64_t kept_words;
    uint64_t lost_words; /* well known, but replaced since they are names too */
    uint64_t blanked_bytes;
    uint64_t headers; /* that were dropped */
    bool has_extras;  /* comments or original payloads */
} pl_redactions;

/* How often a rule finds something in the input and in the output. */
typedef struct pl_difference {
    const char *rule;
    proflint_severity severity;
    uint64_t before;
    uint64_t after;
} pl_difference;

typedef struct pl_anonymity {
    pl_redactions done;
    bool has_dropped_extras; /* rather than blanked them */
    pl_file_format source;   /* if the input was converted to a pprof first */
    PL_VECTOR(pl_difference) differences;
} pl_anonymity;

/* `output` is NULL unless it was stored under that name. */
void pl_render_anonymity(pl_buffer *out, const pl_result *result, proflint_style style,
                         const char *input, const char *output);

#endif
