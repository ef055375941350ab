/* The outcome of one run: the one record that text and JSON are both made from. */
#ifndef PL_REPORT_RESULT_H
#define PL_REPORT_RESULT_H

#include "base/buffer.h"
#include "targets/verdicts.h"
#include "transform/convert.h"
#include "validate/finding.h"

/* All zeros is the result of no run. */
typedef struct pl_result {
    proflint_job job;
    bool ok;
    bool lists_places;      /* beyond each finding's first */
    bool has_given_notices; /* in a view itself, so that the report need not */
    const char *failure;    /* why there was no run */
    pl_findings findings;   /* gravest first */
    pl_judgements verdicts;
    pl_target_set judged; /* the targets that findings speak of */

    /* Of a validation. */
    uint64_t known_count;
    pl_subjects subjects; /* of all findings that a baseline may have, known ones too */
    uint64_t applied;     /* a bit for each section of the expectations */
    bool has_baseline;
    bool has_subjects;

    /* Of the input. */
    pl_file_format format;
    bool is_layout_guessed;
    bool is_json;
    bool is_editable; /* JSON that stands for the format */
    bool is_packed;
    const char *layout;
    const char *form; /* of an imported format, for people; or NULL */
    const char *layers[2 * PL_MOST_LAYERS + 2];
    size_t layer_count;
    uint64_t record_count;
    uint64_t profile_count;
    uint64_t sample_count;
    PL_VECTOR(const char *) services; /* for each profile, if they are traced */

    /* Of a repair or conversion. */
    pl_findings fixes;
    PL_VECTOR(proflint_total) totals;
    const char *refusal;
    bool changed;
    bool is_output_packed;
    pl_str output;

    /* Of a conversion. */
    pl_file_format output_format;
    bool is_output_chrome;
    bool is_output_editable;
    bool keeps_faults; /* the output is the input as it stands, unchecked */
    const char *output_layout;
    pl_omissions omissions;

    const struct pl_anonymity *anonymity; /* of anonymizing, whose findings are the output's */

    /* Of a view. One that mends also has fixes, totals and a refusal. */
    PL_VECTOR(const char *) remarks; /* printable sentences on how far the view can be trusted */

    /* Of a delta, whose input is AFTER. */
    const char *before; /* the name of BEFORE, while it is rendered; or NULL */
    bool is_before_packed;

    const struct pl_comparison *comparison; /* of a diff; otherwise NULL */
} pl_result;

/* Whether the run was to write a profile, rather than only judge one. */
static inline bool pl_is_rewriting(proflint_job job)
{
    return job == PROFLINT_REPAIR || job == PROFLINT_CONVERT || job == PROFLINT_DELTA;
}

const char *pl_format_name(pl_file_format format);
const char *pl_severity_name(proflint_severity severity);
const char *pl_verdict_name(proflint_verdict verdict);
const char *pl_origin_name(proflint_origin origin);

/* NULL for PROFLINT_FIX_NONE. */
const char *pl_fix_class_name(proflint_fix_class fix_class);

/* `output` is NULL unless a repair's output was stored under that name. */
void pl_render_text(pl_buffer *out, const pl_result *result, const char *input, const char *output,
                    bool color);
void pl_render_json(pl_buffer *out, const pl_result *result, const char *input, const char *output);

#endif
