#include "report/catalogue.h"

#include "report/json_tree.h"
#include "report/paint.h"
#include "report/reactions.h"
#include "report/result.h"

enum {
    TEXT_WIDTH = 80,
    MARKDOWN_WIDTH = 100,
};

proflint_severity pl_gravest_severity(const pl_rule *rule)
{
    proflint_severity severity = PROFLINT_NOTE;
    for (size_t i = 0; i < pl_case_count(rule); i++)
        severity = PL_MAX(severity, rule->cases[i].severity);
    return severity;
}

/* The format in whose terms a rule's effects are given. */
static pl_file_format format_of(const pl_rule *rule)
{
    return rule->is_otlp_only ? PL_FORMAT_OTLP : PL_FORMAT_PPROF;
}

/* The class of the first case that has a fix. */
static const char *first_fix(const pl_rule *rule)
{
    for (size_t i = 0; i < pl_case_count(rule); i++)
        if (rule->cases[i].fix.fix_class != PROFLINT_FIX_NONE)
            return pl_fix_class_name(rule->cases[i].fix.fix_class);
    return NULL;
}

/* The option without which a case's fix is not applied, or NULL. */
static const char *option_for(const pl_rule *rule, const pl_case *kind)
{
    if (kind->fix.fix_class == PROFLINT_FIX_NONE || rule->stage == PL_STAGE_OBSERVED)
        return NULL;
    if (kind->fix.needs)
        return kind->fix.needs;
    if (kind->traits & PL_WASTE)
        return "--compact";
    if (kind->severity == PROFLINT_NOTE || (kind->traits & PL_ON_REQUEST))
        return "--select";
    return kind->fix.fix_class == PROFLINT_FIX_LOSSY ? "--lossy" : NULL;
}

/* Such as "lossy, with --lossy: drop the sample". `quote` goes around the option. */
static const char *describe_fix(pl_arena *arena, const pl_rule *rule, const pl_case *kind,
                                const char *quote)
{
    const char *fix_class = pl_fix_class_name(kind->fix.fix_class);
    const char *option = option_for(rule, kind);
    if (!fix_class)
        return kind->fix.remedy ? pl_format(arena, "none; %s", kind->fix.remedy) : "none";
    if (!option)
        return pl_format(arena, "%s: %s", fix_class, kind->fix.remedy);
    return pl_format(arena, "%s, with %s%s%s: %s", fix_class, quote, option, quote,
                     kind->fix.remedy);
}

/* Fills lines up to `width`. The first starts with `lead`, and the others as far in. */
static void put_wrapped(pl_buffer *out, const char *lead, const char *text, size_t width)
{
    size_t indent = strlen(lead);
    size_t column = indent;
    pl_append_text(out, lead);
    while (*text) {
        size_t length = strcspn(text, " \n");
        if (column > indent && column + 1 + length > width) {
            pl_append_format(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        pl_append_format(out, "%s%.*s", column > indent ? " " : "", (int)length, text);
        column += length + (column > indent);
        text += length;
        if (*text == '\n') {
            pl_append_format(out, "\n\n%*s", (int)indent, "");
            column = indent;
        }
        text += strspn(text, " \n");
    }
    pl_append_text(out, "\n");
}

void pl_render_rule_list(pl_buffer *out, pl_catalogue catalogue, bool color)
{
    pl_painter p = {out, color};
    int width = 0;
    for (size_t i = 0; i < catalogue.count; i++)
        width = PL_MAX(width, (int)strlen(catalogue.rules[i]->id));

    pl_paint(p, PL_BOLD, "%-*s  %-8s  %-8s  %s", width, "rule", "severity", "fix", "finds");
    pl_append_text(out, "\n");
    for (size_t i = 0; i < catalogue.count; i++) {
        const pl_rule *rule = catalogue.rules[i];
        const char *fix = first_fix(rule);
        pl_append_format(out, "%-*s  ", width, rule->id);
        pl_paint(p, pl_color_of(pl_gravest_severity(rule)), "%-8s",
                 pl_severity_name(pl_gravest_severity(rule)));
        pl_append_format(out, "  %-8s  %s\n", fix ? fix : "-", rule->summary);
    }
}

static void put_reactions(pl_painter p, const pl_rule *rule)
{
    pl_arena *arena = p.out->arena;
    pl_told_reactions all = pl_tell_reactions(rule, arena);
    if (all.count == 0)
        return;
    pl_append_text(p.out, "\n");
    pl_paint(p, PL_BOLD, "with --target");
    pl_append_text(p.out, "\n");
    for (const pl_told_reaction *told = all.items; told < all.items + all.count; told++)
        put_wrapped(
            p.out,
            pl_format(arena, "  %-9s  %-8s  ", told->target->name, pl_verdict_name(told->verdict)),
            told->condition ? pl_format(arena, "%s (%s)", told->effect, told->condition)
                            : told->effect,
            TEXT_WIDTH);
}

void pl_render_explanation(pl_buffer *out, const pl_rule *rule, bool color)
{
    pl_painter p = {out, color};
    pl_paint(p, PL_BOLD, "%s: %s", rule->id, rule->summary);
    pl_append_format(out, "\norigin: %s\n\n", pl_origin_name(rule->origin));
    put_wrapped(out, "", rule->explanation, TEXT_WIDTH);

    for (size_t i = 0; i < pl_case_count(rule); i++) {
        const pl_case *kind = &rule->cases[i];
        pl_append_text(out, "\n");
        pl_paint(p, pl_color_of(kind->severity), "%s", pl_severity_name(kind->severity));
        pl_append_text(out, "\n");
        if (kind->when)
            put_wrapped(out, "  when    ", kind->when, TEXT_WIDTH);
        put_wrapped(out, "  effect  ", pl_effect_of(kind, format_of(rule)), TEXT_WIDTH);
        put_wrapped(out, "  fix     ", describe_fix(out->arena, rule, kind, ""), TEXT_WIDTH);
    }
    put_reactions(p, rule);
}

static void add_reactions(pl_json *json, pl_told_reactions all)
{
    cJSON *targets = pl_json_array(json, json->root, "targets");
    for (size_t i = 0; i < all.count; i++) {
        cJSON *object = pl_json_object(json, targets, NULL);
        pl_json_text(json, object, "target", all.items[i].target->name);
        pl_json_text(json, object, "when", all.items[i].condition);
        pl_json_text(json, object, "verdict", pl_verdict_name(all.items[i].verdict));
        pl_json_text(json, object, "effect", all.items[i].effect);
    }
}

void pl_render_rules_json(pl_buffer *out, pl_catalogue catalogue)
{
    for (size_t i = 0; i < catalogue.count; i++) {
        const pl_rule *rule = catalogue.rules[i];
        pl_told_reactions reactions = pl_tell_reactions(rule, out->arena);
        pl_json json = pl_json_begin();
        pl_json_text(&json, json.root, "rule", rule->id);
        pl_json_text(&json, json.root, "severity", pl_severity_name(pl_gravest_severity(rule)));
        pl_json_text(&json, json.root, "origin", pl_origin_name(rule->origin));
        pl_json_text(&json, json.root, "fix", first_fix(rule));
        pl_json_text(&json, json.root, "summary", rule->summary);
        pl_json_text(&json, json.root, "explanation", rule->explanation);

        cJSON *cases = pl_json_array(&json, json.root, "cases");
        for (const pl_case *kind = rule->cases; kind < rule->cases + pl_case_count(rule); kind++) {
            cJSON *object = pl_json_object(&json, cases, NULL);
            pl_json_text(&json, object, "when", kind->when);
            pl_json_text(&json, object, "severity", pl_severity_name(kind->severity));
            pl_json_text(&json, object, "effect", pl_effect_of(kind, format_of(rule)));
            pl_json_text(&json, object, "fix", pl_fix_class_name(kind->fix.fix_class));
            pl_json_text(&json, object, "remedy", kind->fix.remedy);
            pl_json_text(&json, object, "needs", option_for(rule, kind));
        }
        add_reactions(&json, reactions);
        pl_json_end(&json, out);
    }
}

static void put_markdown_index(pl_buffer *out, pl_catalogue catalogue)
{
    pl_append_text(out, "| rule | severity | fix | finds |\n|---|---|---|---|\n");
    for (size_t i = 0; i < catalogue.count; i++) {
        const pl_rule *rule = catalogue.rules[i];
        int family = (int)strcspn(rule->id, "/");
        const char *fix = first_fix(rule);
        pl_append_format(out, "| [`%s`](#%.*s%s) | %s | %s | %s |\n", rule->id, family, rule->id,
                         rule->id + family + 1, pl_severity_name(pl_gravest_severity(rule)),
                         fix ? fix : "none", rule->summary);
    }
}

void pl_render_rule_markdown(pl_buffer *out, const pl_rule *rule)
{
    pl_append_format(out, "Finds %s. Origin: %s.\n\n", rule->summary, pl_origin_name(rule->origin));
    put_wrapped(out, "", rule->explanation, MARKDOWN_WIDTH);
    pl_append_text(out, "\n| when | severity | effect | fix |\n|---|---|---|---|\n");
    for (size_t i = 0; i < pl_case_count(rule); i++) {
        const pl_case *kind = &rule->cases[i];
        pl_append_format(out, "| %s | %s | %s | %s |\n", kind->when ? kind->when : "always",
                         pl_severity_name(kind->severity), pl_effect_of(kind, format_of(rule)),
                         describe_fix(out->arena, rule, kind, "`"));
    }
}

static void put_markdown_reactions(pl_buffer *out, const pl_rule *rule)
{
    pl_told_reactions all = pl_tell_reactions(rule, out->arena);
    if (all.count > 0)
        pl_append_text(out, "\n| target | when | verdict | it |\n|---|---|---|---|\n");
    for (size_t i = 0; i < all.count; i++)
        pl_append_format(out, "| `%s` | %s | %s | %s |\n", all.items[i].target->name,
                         all.items[i].condition ? all.items[i].condition : "always",
                         pl_verdict_name(all.items[i].verdict), all.items[i].effect);
}

void pl_render_rules_markdown(pl_buffer *out, pl_catalogue catalogue)
{
    pl_append_text(out, "# Rules\n\n");
    put_wrapped(
        out, "",
        "`proflint rules --format markdown` generates this page from the rules' "
        "descriptors, and `proflint explain RULE` prints one entry. The list gives each "
        "rule's gravest severity and its first fix. Under a general rule, a second table says "
        "what each consumer does with the fault; one that is not listed accepts it, or has "
        "a rule of its own.",
        MARKDOWN_WIDTH);
    pl_append_text(out, "\n");
    put_markdown_index(out, catalogue);
    for (size_t i = 0; i < catalogue.count; i++) {
        pl_append_format(out, "\n## %s\n\n", catalogue.rules[i]->id);
        pl_render_rule_markdown(out, catalogue.rules[i]);
        put_markdown_reactions(out, catalogue.rules[i]);
    }
}
