/* Rendering into strings that the caller owns. */
#ifndef PL_LIB_RENDER_H
#define PL_LIB_RENDER_H

#include "report/result.h"

/* What to render. Each renderer reads the members that it needs. */
typedef struct pl_render_request {
    proflint_style style;
    const pl_result *result;
    const pl_rule *rule;
    const char *input;
    const char *output;
} pl_render_request;

typedef void pl_renderer(pl_buffer *out, const pl_render_request *wanted);

/* The text, for the caller to free(); NULL if memory ran out. */
char *pl_render(pl_renderer *render, pl_render_request wanted);

static inline bool pl_is_report_style(proflint_style style)
{
    return (unsigned)style <= PROFLINT_STYLE_JUNIT && style != PROFLINT_STYLE_MARKDOWN;
}

#endif
