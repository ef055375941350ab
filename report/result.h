/* The outcome of one run: the one record that text and JSON are both made from. */
#ifndef PL_REPORT_RESULT_H
#define PL_REPORT_RESULT_H

#include "base/buffer.h"
#include "validate/finding.h"

/* All zeros is the result of no run. */
typedef struct pl_result {
    bool is_repair;
    bool ok;
    const char *failure; /* why there was no run */
    pl_file_format format;
    const char *const *layers;
    size_t layer_count;
    pl_findings findings; /* gravest first */

    /* Of a repair. */
    pl_findings fixes;
    PL_VECTOR(proflint_total) totals;
    const char *refusal;
    bool changed;
    bool is_rewritten; /* the payload changed, so the findings' places are the output's */
    pl_str output;
} pl_result;

/* Works out the path and offset of each finding, from the document that it was found in. */
void pl_place_findings(pl_findings findings, const pl_document *document, pl_arena *arena);

const char *pl_format_name(pl_file_format format);
const char *pl_severity_name(proflint_severity severity);
const char *pl_origin_name(proflint_origin origin);

/* NULL for PROFLINT_FIX_NONE. */
const char *pl_fix_class_name(proflint_fix_class fix_class);

/* `output` is NULL unless a repair's output was stored under that name. */
void pl_render_text(pl_buffer *out, const pl_result *result, const char *input, const char *output,
                    bool color);
void pl_render_json(pl_buffer *out, const pl_result *result, const char *input, const char *output);

#endif
