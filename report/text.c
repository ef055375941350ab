/* A result for people. */
#include <inttypes.h>

#include "base/utf8.h"
#include "report/notices.h"
#include "report/paint.h"
#include "report/result.h"

/* A file that findings are placed in. */
typedef struct subject {
    const char *name;
    bool is_wrapped;
} subject;

static void put_offset(pl_painter p, const pl_site *site, subject file)
{
    if (site->has_offset)
        pl_append_format(p.out, " (byte %" PRIu64 "%s)", site->shown.offset,
                         file.is_wrapped ? " after unpacking" : "");
    pl_append_text(p.out, "\n");
}

static void put_place(pl_painter p, const pl_site *site, subject file)
{
    pl_paint(p, PL_GUTTER, "  --> ");
    pl_append_text(p.out, file.name);
    if (*site->shown.path)
        pl_append_format(p.out, ": %s", site->shown.path);
    put_offset(p, site, file);
}

static void put_other_occurrences(pl_painter p, const pl_finding *whole, subject file)
{
    const proflint_finding *finding = &whole->shown;
    for (size_t i = 1; i <= finding->place_count; i++) {
        const pl_site *site = &whole->sites.items[i];
        pl_paint(p, PL_GUTTER, "   = ");
        pl_append_format(p.out, "also at %s", *site->shown.path ? site->shown.path : file.name);
        put_offset(p, site, file);
    }
    uint64_t rest = finding->count - 1 - finding->place_count;
    if (rest > 0) {
        pl_paint(p, PL_GUTTER, "   = ");
        pl_append_format(p.out, "%" PRIu64 " more like it; see `proflint explain %s`\n", rest,
                         finding->rule);
    }
}

static void put_details(pl_painter p, const proflint_finding *finding)
{
    size_t width = 0;
    for (size_t i = 0; i < finding->detail_count; i++)
        width = PL_MAX(width, strlen(finding->details[i]->label));
    for (size_t i = 0; i < finding->detail_count; i++) {
        pl_paint(p, PL_GUTTER, "   |  ");
        pl_append_format(p.out, "%-*s  %s\n", (int)width, finding->details[i]->label,
                         finding->details[i]->text);
    }
}

static void put_remedy(pl_painter p, const proflint_finding *finding, bool is_fixed)
{
    if (!finding->remedy)
        return;
    const char *fix_class = pl_fix_class_name(finding->fix);
    pl_paint(p, PL_GUTTER, "   = ");
    if (!fix_class)
        pl_paint(p, PL_BOLD, "help");
    else if (is_fixed)
        pl_paint(p, PL_GOOD, "fixed (%s)", fix_class);
    else if (finding->needs)
        pl_paint(p, PL_BOLD, "fix (needs %s)", finding->needs);
    else
        pl_paint(p, PL_BOLD, "fix (%s)", fix_class);
    pl_append_format(p.out, ": %s\n", finding->remedy);
}

/* What the targets do, where the effect does not say so already. */
static void put_judgements(pl_painter p, const proflint_finding *finding)
{
    pl_buffer unmoved = {.arena = p.out->arena};
    for (size_t i = 0; i < finding->judgement_count; i++) {
        const proflint_judgement *judgement = finding->judgements[i];
        if (pl_str_ends_with(pl_str_of(judgement->reason), PL_DOES_NOT_MIND)) {
            pl_append_format(&unmoved, "%s%s", unmoved.size > 0 ? ", " : "", judgement->target);
        } else if (!strstr(finding->effect, judgement->reason)) {
            pl_paint(p, PL_GUTTER, "   = ");
            pl_append_format(p.out, "%s\n", judgement->reason);
        }
    }
    if (unmoved.size > 0) {
        pl_paint(p, PL_GUTTER, "   = ");
        pl_append_format(p.out, "no harm to %s\n", pl_buffer_text(&unmoved));
    }
}

static void put_finding(pl_painter p, const pl_finding *whole, subject file, bool is_fixed)
{
    const proflint_finding *finding = &whole->shown;
    pl_paint(p, pl_color_of(finding->severity), "%s[%s]", pl_severity_name(finding->severity),
             finding->rule);
    pl_paint(p, PL_BOLD, ": %s", finding->message);
    pl_append_text(p.out, "\n");
    put_place(p, &whole->sites.items[0], file);
    put_details(p, finding);

    pl_paint(p, PL_GUTTER, "   = ");
    pl_paint(p, PL_BOLD, "effect");
    pl_append_format(p.out, ": %s\n", finding->effect);
    put_judgements(p, finding);
    put_remedy(p, finding, is_fixed);
    put_other_occurrences(p, whole, file);
    pl_append_text(p.out, "\n");
}

/* What follows a total's before and after. */
static void put_change(pl_painter p, const proflint_total *total, int width)
{
    if (total->delta)
        pl_append_format(p.out, "  %*s  %s", width, total->delta,
                         total->is_gauge ? "gauge" : "counter");
    if (total->is_dropped)
        pl_paint(p, pl_color_of(PROFLINT_WARNING), "  dropped");
    else if (total->lost_percent > 0)
        pl_paint(p, pl_color_of(PROFLINT_WARNING), "  lost or changed: %s (%.3g%%)", total->lost,
                 total->lost_percent);
    else if (!total->delta && strcmp(total->before, total->after) != 0)
        pl_paint(p, pl_color_of(PROFLINT_WARNING), "  corrected");
}

static void put_totals(pl_painter p, const pl_result *result)
{
    const char **names = PL_NEW(p.out->arena, const char *, result->totals.count);
    int name_width = (int)strlen("total");
    int width = (int)strlen("before");
    for (size_t i = 0; i < result->totals.count; i++) {
        const proflint_total *total = &result->totals.items[i];
        names[i] = pl_format(p.out->arena, "%s/%s", *total->type ? total->type : "\"\"",
                             *total->unit ? total->unit : "\"\"");
        name_width = PL_MAX(name_width, (int)strlen(names[i]));
        width = PL_MAX(width, (int)PL_MAX(strlen(total->before), strlen(total->after)));
        width = PL_MAX(width, total->delta ? (int)strlen(total->delta) : 0);
    }

    pl_paint(p, PL_BOLD, "  %-*s  %*s  %*s", name_width, "total", width, "before", width, "after");
    if (result->job == PROFLINT_DELTA)
        pl_paint(p, PL_BOLD, "  %*s", width, "result");
    pl_append_text(p.out, "\n");
    for (size_t i = 0; i < result->totals.count; i++) {
        const proflint_total *total = &result->totals.items[i];
        pl_append_format(p.out, "  %-*s  %*s  %*s", name_width, names[i], width, total->before,
                         width, total->after);
        put_change(p, total, width);
        pl_append_text(p.out, "\n");
    }
    pl_append_text(p.out, "\n");
}

static void put_verdicts(pl_painter p, const pl_judgements *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        const proflint_judgement *row = &verdicts->items[i];
        pl_append_format(p.out, "  %-9s  ", row->target);
        pl_paint(
            p, row->verdict == PL_ACCEPTED ? PL_GOOD : pl_color_of(pl_severity_for(row->verdict)),
            "%-*s", *row->reason ? (int)strlen("accepted  ") : 0, pl_verdict_name(row->verdict));
        pl_append_format(p.out, "%s\n", row->reason);
    }
}

static void put_omissions(pl_painter p, const pl_result *result)
{
    if (result->omissions.list.count == 0)
        return;
    pl_paint(p, PL_BOLD, "  left out, since the output cannot hold them");
    for (size_t i = 0; i < result->omissions.list.count; i++)
        pl_append_format(p.out, "\n    %s: %" PRIu64, result->omissions.list.items[i].what,
                         result->omissions.list.items[i].count);
    pl_append_text(p.out, "\n\n");
}

/* Such as " (OTLP 1.9, JSON, 189 records)". A pprof has nothing to say. */
static void put_form(pl_painter p, const pl_result *result)
{
    if (result->is_editable)
        pl_append_text(p.out, " (editable JSON)");
    if (result->form)
        pl_append_format(p.out, " (%s)", result->form);
    if (result->format != PL_FORMAT_OTLP)
        return;
    pl_append_format(
        p.out, " (OTLP%s%s%s%s", result->layout ? " " : "", result->layout ? result->layout : "",
        result->is_layout_guessed ? " as a guess" : "", result->is_json ? ", JSON" : "");
    if (result->record_count > 1)
        pl_append_format(p.out, ", %" PRIu64 " records", result->record_count);
    pl_append_text(p.out, ")");
}

/* Such as "2 errors, 1 warning"; empty if there are no findings. */
static const char *count_findings(pl_arena *arena, pl_findings findings)
{
    size_t counts[PROFLINT_ERROR + 1] = {0};
    for (size_t i = 0; i < findings.count; i++)
        counts[findings.items[i]->shown.severity]++;

    pl_buffer text = {.arena = arena};
    for (proflint_severity severity = PROFLINT_ERROR + 1; severity-- > 0;)
        if (counts[severity] > 0)
            pl_append_format(&text, "%s%zu %s%s", text.size > 0 ? ", " : "", counts[severity],
                             pl_severity_name(severity), pl_plural(counts[severity]));
    return pl_buffer_text(&text);
}

static void put_validation_summary(pl_painter p, const pl_result *result)
{
    const char *counts = count_findings(p.out->arena, result->findings);
    if (result->ok) {
        pl_paint(p, PL_GOOD, "ok");
        pl_append_format(p.out, "%s%s", *counts ? ", with " : "", counts);
    } else {
        pl_paint(p, pl_color_of(PROFLINT_ERROR), "%s", counts);
    }

    size_t fixable = 0;
    for (size_t i = 0; i < result->findings.count; i++) {
        const proflint_finding *finding = &result->findings.items[i]->shown;
        fixable += finding->fix != PROFLINT_FIX_NONE && !finding->needs &&
                   finding->severity != PROFLINT_NOTE;
    }
    if (fixable > 0)
        pl_append_format(p.out, "; `proflint repair` has a fix for %zu", fixable);
    if (result->known_count > 0)
        pl_append_format(p.out, "; %" PRIu64 " known finding%s not shown", result->known_count,
                         pl_plural(result->known_count));
}

static const char *outcome_of(proflint_job job)
{
    return job == PROFLINT_CONVERT ? "converted"
           : job == PROFLINT_DELTA ? "subtracted"
                                   : "repaired";
}

/* What goes before the layout, if there is one. */
static const char *name_of_output(const pl_result *result)
{
    if (result->is_output_chrome)
        return "a Chrome trace";
    if (result->is_output_editable)
        return "editable JSON";
    return result->output_layout ? "OTLP " : "pprof";
}

static void put_conversion(pl_painter p, const pl_result *result, const char *output)
{
    pl_paint(p, PL_GOOD, "%s to %s%s", output ? "converted" : "would convert",
             name_of_output(result), result->output_layout ? result->output_layout : "");
    pl_append_text(p.out, result->keeps_faults ? " as it is, with any faults unmended" : "");
}

static void put_repair_summary(pl_painter p, const pl_result *result, const char *output)
{
    pl_arena *arena = p.out->arena;
    if (!result->ok) {
        pl_paint(p, pl_color_of(PROFLINT_ERROR), "not %s", outcome_of(result->job));
        pl_append_format(p.out, ", nothing written: %s", result->refusal);
        return;
    }

    if (result->job == PROFLINT_CONVERT) {
        put_conversion(p, result, output);
    } else if (result->job == PROFLINT_DELTA) {
        pl_paint(p, PL_GOOD, "%s", output ? "subtracted" : "would subtract");
    }
    pl_append_text(p.out, result->job != PROFLINT_REPAIR && result->fixes.count > 0 ? "; " : "");
    if (result->fixes.count > 0)
        pl_paint(p, PL_GOOD, "%s %s", output ? "fixed" : "would fix",
                 count_findings(arena, result->fixes));
    else if (result->job == PROFLINT_REPAIR)
        pl_paint(p, PL_GOOD, "%s", result->findings.count > 0 ? "nothing fixed" : "nothing to fix");
    if (result->findings.count > 0)
        pl_append_format(p.out, "; left %s", count_findings(arena, result->findings));
    if (output)
        pl_append_format(p.out, "; %s %s", result->changed ? "wrote" : "the same bytes are in",
                         output);
    if (result->job == PROFLINT_REPAIR && result->output_format == PL_FORMAT_PPROF)
        pl_append_text(p.out, output ? ", which is a pprof" : "; the output would be a pprof");
}

/* A view that was drawn is the output, so its report is brief, and empty where all is well. */
static void put_view_report(pl_painter p, const pl_result *result, subject source)
{
    if (result->ok) {
        if (!result->has_given_notices || pl_has_lossy_fix(result))
            pl_append_notices(p.out, result, pl_format(p.out->arena, "%s: ", source.name));
        return;
    }
    bool is_faulty = false;
    for (size_t i = 0; i < result->findings.count; i++)
        is_faulty |= result->findings.items[i]->shown.blocks;
    for (size_t i = 0; is_faulty && i < result->findings.count; i++)
        put_finding(p, result->findings.items[i], source, false);
    pl_append_text(p.out, source.name);
    put_form(p, result);
    pl_append_text(p.out, ": ");
    pl_paint(p, pl_color_of(PROFLINT_ERROR), "%s", is_faulty ? "cannot be mended" : "not shown");
    pl_append_format(p.out, ": %s%s\n", result->refusal,
                     is_faulty ? "; --view dump shows any file as it is written" : "");
}

void pl_render_text(pl_buffer *out, const pl_result *result, const char *input, const char *output,
                    bool color)
{
    pl_painter p = {out, color};
    subject source = {pl_printable(out->arena, pl_str_of(input)), result->is_packed};
    if (result->job == PROFLINT_SHOW) {
        put_view_report(p, result, source);
        return;
    }
    subject before = {
        pl_printable(out->arena, pl_str_of(result->before ? result->before : "BEFORE")),
        result->is_before_packed};
    const char *stored = output ? pl_printable(out->arena, pl_str_of(output)) : NULL;
    subject rewritten = {
        stored ? stored
               : pl_format(out->arena, "%s, once %s", source.name, outcome_of(result->job)),
        result->is_output_packed};

    for (size_t i = 0; i < result->fixes.count; i++) {
        const pl_finding *fix = result->fixes.items[i];
        put_finding(p, fix, fix->shown.is_in_before ? before : source, true);
    }
    for (size_t i = 0; i < result->findings.count; i++) {
        const pl_finding *finding = result->findings.items[i];
        put_finding(p, finding,
                    finding->is_in_output && result->changed ? rewritten
                    : finding->shown.is_in_before            ? before
                                                             : source,
                    false);
    }
    if (result->totals.count > 0 && (result->job != PROFLINT_REPAIR || result->fixes.count > 0))
        put_totals(p, result);

    put_omissions(p, result);

    pl_append_text(out, source.name);
    if (result->job == PROFLINT_DELTA)
        pl_append_format(out, " less %s", before.name);
    put_form(p, result);
    pl_append_text(out, ": ");
    if (pl_is_rewriting(result->job))
        put_repair_summary(p, result, stored);
    else
        put_validation_summary(p, result);
    pl_append_text(out, "\n");
    put_verdicts(p, &result->verdicts);
}
