/* Rendering into strings that the caller owns. */
#include <stdlib.h>

#include "base/utf8.h"
#include "lib/report.h"
#include "report/catalogue.h"
#include "rules/catalogue.h"

typedef struct request request;

struct request {
    void (*render)(pl_buffer *out, const request *wanted);
    proflint_style style;
    const pl_result *result;
    const pl_rule *rule;
    const char *input;
    const char *output;
    pl_buffer text;
};

static void work(void *context)
{
    request *wanted = context;
    wanted->render(&wanted->text, wanted);
    pl_buffer_text(&wanted->text);
}

static char *render(request wanted)
{
    pl_pool pool = {.budget = SIZE_MAX / 2};
    pl_arena arena = {.pool = &pool};
    wanted.text.arena = &arena;

    char *copy = NULL;
    if (pl_pool_try(&pool, work, &wanted) == PL_COMPLETED)
        copy = malloc(wanted.text.size + 1);
    if (copy)
        memcpy(copy, wanted.text.data, wanted.text.size + 1);
    pl_arena_clear(&arena);
    pl_pool_release(&pool);
    return copy;
}

static void render_report(pl_buffer *out, const request *wanted)
{
    if (wanted->style == PROFLINT_STYLE_JSON)
        pl_render_json(out, wanted->result, wanted->input, wanted->output);
    else
        pl_render_text(out, wanted->result, wanted->input, wanted->output,
                       wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_report(const proflint_report *report, proflint_style style, const char *input,
                             const char *output)
{
    if (!report || !input || (unsigned)style > PROFLINT_STYLE_JSON)
        return NULL;
    return render((request){render_report, style, .result = &report->result, .input = input,
                            .output = output});
}

static void render_failure(pl_buffer *out, const request *wanted)
{
    pl_render_json(out, wanted->result, wanted->input, NULL);
}

char *proflint_render_failure(const char *input, const char *cause)
{
    if (!input || !cause)
        return NULL;
    return render(
        (request){render_failure, .result = &(pl_result){.failure = cause}, .input = input});
}

static void render_rules(pl_buffer *out, const request *wanted)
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
    return render((request){render_rules, .style = style});
}

static void render_rule(pl_buffer *out, const request *wanted)
{
    pl_render_explanation(out, wanted->rule, wanted->style == PROFLINT_STYLE_COLOR);
}

char *proflint_render_rule(const char *id, proflint_style style)
{
    const pl_rule *rule = id ? pl_rule_named(id) : NULL;
    if (!rule || (unsigned)style > PROFLINT_STYLE_COLOR)
        return NULL;
    return render((request){render_rule, style, .rule = rule});
}

static void render_text(pl_buffer *out, const request *wanted)
{
    pl_append_printable(out, pl_str_of(wanted->input));
}

char *proflint_render_text(const char *text)
{
    return text ? render((request){render_text, .input = text}) : NULL;
}
