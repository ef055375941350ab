#include "lib/render.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "lib/report.h"
#include "report/anonymity.h"
#include "report/catalogue.h"
#include "report/junit.h"
#include "report/sarif.h"
#include "rules/catalogue.h"

typedef struct rendering {
    pl_renderer *render;
    const pl_render_request *wanted;
    pl_buffer text;
} rendering;

static void work(void *context)
{
    rendering *job = context;
    job->render(&job->text, job->wanted);
    pl_buffer_text(&job->text);
}

char *pl_render(pl_renderer *render, pl_render_request wanted)
{
    pl_pool pool = {.budget = SIZE_MAX / 2};
    pl_arena arena = {.pool = &pool};
    rendering job = {render, &wanted, {.arena = &arena}};

    char *copy = NULL;
    if (pl_pool_try(&pool, work, &job) == PL_COMPLETED)
        copy = malloc(job.text.size + 1);
    if (copy)
        memcpy(copy, job.text.data, job.text.size + 1);
    pl_arena_clear(&arena);
    pl_pool_release(&pool);
    return copy;
}

static void render_report(pl_buffer *out, const pl_render_request *wanted)
{
    if (wanted->result->job == PROFLINT_ANONYMIZE)
        pl_render_anonymity(out, wanted->result, wanted->style, wanted->input, wanted->output);
    else if (wanted->style == PROFLINT_STYLE_JSON)
        pl_render_json(out, wanted->result, wanted->input, wanted->output);
    else if (wanted->style == PROFLINT_STYLE_SARIF)
        pl_render_sarif_results(out, wanted->result, wanted->input);
    else if (wanted->style == PROFLINT_STYLE_JUNIT)
        pl_render_junit_suite(out, wanted->result, wanted->input);
    else
        pl_render_text(out, wanted->result, wanted->input, wanted->output,
                       wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_report(const proflint_report *report, proflint_style style, const char *input,
                             const char *output)
{
    if (!report || !input || !pl_is_report_style(style) || report->result.comparison ||
        (style > PROFLINT_STYLE_JSON && report->result.job != PROFLINT_VALIDATE))
        return NULL;
    return pl_render(render_report, (pl_render_request){style, .result = &report->result,
                                                        .input = input, .output = output});
}

char *proflint_render_delta(const proflint_report *report, proflint_style style, const char *before,
                            const char *after, const char *output)
{
    if (!report || !before || !after || (unsigned)style > PROFLINT_STYLE_JSON)
        return NULL;
    pl_result named = report->result;
    named.before = before;
    return pl_render(render_report, (pl_render_request){style, .result = &named, .input = after,
                                                        .output = output});
}

static void render_failure(pl_buffer *out, const pl_render_request *wanted)
{
    pl_render_json(out, wanted->result, wanted->input, NULL);
}

char *proflint_render_failure(const char *input, const char *cause)
{
    if (!input || !cause)
        return NULL;
    return pl_render(render_failure,
                     (pl_render_request){.result = &(pl_result){.failure = cause}, .input = input});
}

static void render_rules(pl_buffer *out, const pl_render_request *wanted)
{
    if (wanted->style == PROFLINT_STYLE_JSON)
        pl_render_rules_json(out, pl_all_rules);
    else if (wanted->style == PROFLINT_STYLE_MARKDOWN)
        pl_render_rules_markdown(out, pl_all_rules);
    else
        pl_render_rule_list(out, pl_all_rules, wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_rules(proflint_style style)
{
    if ((unsigned)style > PROFLINT_STYLE_MARKDOWN)
        return NULL;
    return pl_render(render_rules, (pl_render_request){.style = style});
}

static void render_rule(pl_buffer *out, const pl_render_request *wanted)
{
    pl_render_explanation(out, wanted->rule, wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_rule(const char *id, proflint_style style)
{
    const pl_rule *rule = id ? pl_rule_named(id) : NULL;
    if (!rule || (unsigned)style > PROFLINT_STYLE_COLOR)
        return NULL;
    return pl_render(render_rule, (pl_render_request){style, .rule = rule});
}

static void render_text(pl_buffer *out, const pl_render_request *wanted)
{
    pl_append_printable(out, pl_str_of(wanted->input));
}

char *proflint_render_text(const char *text)
{
    return text ? pl_render(render_text, (pl_render_request){.input = text}) : NULL;
}
