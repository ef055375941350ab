#include <inttypes.h>

#include "base/utf8.h"
#include "report/diff/comparison.h"
#include "report/paint.h"
#include "report/view/amount.h"

enum {
    USUAL_ITEMS = 5,
    MOST_FRAMES = 3,
    MOST_DETAILS = 6, /* fields, labels or values of an item */
    WIDEST_TYPE = 48,
    LONGEST_TEXT = 160,
};

typedef struct page {
    pl_painter painter;
    pl_buffer *out;
    pl_arena *arena;
    const pl_comparison *comparison;
} page;

const char *pl_tolerance_text(pl_arena *arena, double percent)
{
    pl_buffer text = {.arena = arena};
    uint64_t millionths = (uint64_t)(percent * 1e7 + 5) / 10;
    pl_append_format(&text, "%" PRIu64 ".%06" PRIu64, millionths / 1000000, millionths % 1000000);
    while (text.data[text.size - 1] == '0')
        text.size--;
    text.size -= text.data[text.size - 1] == '.';
    return pl_buffer_text(&text);
}

static const char *brief(const page *p, const char *text)
{
    return strlen(text) > LONGEST_TEXT ? pl_excerpt(p->arena, pl_str_of(text)) : text;
}

static void put_verdict(const page *p, const pl_result *result, const char *const *names)
{
    const pl_comparison *c = p->comparison;
    const char *verdict = result->ok           ? "are equal"
                          : c->outcome.differs ? "differ"
                          : c->is_made         ? "agree as far as they can be read"
                                               : "cannot be compared";
    pl_append_format(p->out, "%s and %s ", pl_printable(p->arena, pl_str_of(names[PL_DIFF_A])),
                     pl_printable(p->arena, pl_str_of(names[PL_DIFF_B])));
    pl_paint(p->painter, result->ok ? PL_GOOD : pl_color_of(PROFLINT_ERROR), "%s", verdict);
    if (c->outcome.tolerated > 0)
        pl_append_format(p->out, "; %" PRIu64 " stack%s within the tolerance of %s%%",
                         c->outcome.tolerated, c->outcome.tolerated == 1 ? " differs" : "s differ",
                         pl_tolerance_text(p->arena, c->tolerance));
    if (result->refusal)
        pl_append_format(p->out, ": %s", result->refusal);
    pl_append_text(p->out, "\n");
}

static void put_faults(const page *p, pl_diff_side side)
{
    static const char *const treatments[] = {[PL_TAKEN_AS_IS] = "compared as it is",
                                             [PL_SEEN_THROUGH] = "seen through",
                                             [PL_LEFT_UNREAD] = "not read"};
    const pl_compared_input *input = &p->comparison->inputs[side];
    for (size_t i = 0; i < input->faults.count; i++) {
        const pl_input_fault *fault = &input->faults.items[i];
        pl_append_format(p->out, "  %c has %s (%s): %s\n", 'A' + side, fault->rule,
                         treatments[fault->treatment], fault->message);
    }
}

/* ---- Totals ---- */

static const char *type_text(const page *p, const pl_diff_total *total, pl_diff_side side)
{
    return pl_format(p->arena, "%s/%s", *total->name[side] ? brief(p, total->name[side]) : "\"\"",
                     *total->unit[side] ? brief(p, total->unit[side]) : "\"\"");
}

static const char *title_of(const page *p, const pl_diff_total *total)
{
    return type_text(p, total, total->name[PL_DIFF_A] ? PL_DIFF_A : PL_DIFF_B);
}

static const char *remark_on(const page *p, const pl_diff_total *total)
{
    if (!total->name[PL_DIFF_A] || !total->name[PL_DIFF_B])
        return total->name[PL_DIFF_A] ? "  only in A" : "  only in B";
    pl_buffer remark = {.arena = p->arena};
    pl_sum gain = total->sum[PL_DIFF_B];
    pl_sum_subtract_sum(&gain, total->sum[PL_DIFF_A]);
    if (!pl_is_zero(gain))
        pl_append_format(&remark, "  %s%s", pl_is_negative(gain) ? "" : "+",
                         pl_exact_figure(gain).text);
    if (!pl_is_zero(gain) && !pl_is_zero(total->sum[PL_DIFF_A]))
        pl_append_format(&remark, " (%s)",
                         pl_share_figure(gain, pl_absolute(total->sum[PL_DIFF_A])).text);
    if (total->is_renamed)
        pl_append_format(&remark, "  %s in B", type_text(p, total, PL_DIFF_B));
    return pl_buffer_text(&remark);
}

typedef struct line {
    const char *title;
    const char *cells[PL_DIFF_SIDES];
    const char *remark;
} line;

static void put_totals(const page *p)
{
    const pl_diff_outcome *outcome = &p->comparison->outcome;
    size_t count = outcome->totals.count + 3;
    line *lines = PL_NEW(p->arena, line, count);
    lines[0] = (line){"", {"A", "B"}, ""};
    lines[1] = (line){"format", .remark = ""};
    lines[2] = (line){"stacks", .remark = ""};
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++) {
        const pl_compared_input *input = &p->comparison->inputs[side];
        lines[1].cells[side] = input->layout ? pl_format(p->arena, "otlp %s", input->layout)
                                             : pl_format_name(input->format);
        lines[2].cells[side] = pl_format(p->arena, "%" PRIu64, outcome->stack_count[side]);
    }
    for (size_t i = 0; i < outcome->totals.count; i++) {
        const pl_diff_total *total = &outcome->totals.items[i];
        lines[i + 3] = (line){title_of(p, total), .remark = remark_on(p, total)};
        for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++)
            lines[i + 3].cells[side] =
                total->name[side] ? pl_sum_text(p->arena, total->sum[side]) : "-";
    }

    size_t titles = 0;
    size_t cells = 0;
    for (size_t i = 0; i < count; i++) {
        titles = PL_MAX(titles, PL_MIN(strlen(lines[i].title), WIDEST_TYPE));
        cells = PL_MAX(cells, PL_MAX(strlen(lines[i].cells[0]), strlen(lines[i].cells[1])));
    }
    pl_append_text(p->out, "\n");
    for (size_t i = 0; i < count; i++)
        pl_append_format(p->out, "  %-*s  %*s  %*s%s\n", (int)titles, lines[i].title, (int)cells,
                         lines[i].cells[0], (int)cells, lines[i].cells[1], lines[i].remark);
}

/* ---- Differences ---- */

static void put_values(const page *p, const pl_diff_item *item, pl_diff_kind kind, size_t most)
{
    for (size_t i = 0; i < item->values.count && i < most; i++) {
        const pl_diff_value *value = &item->values.items[i];
        pl_append_format(p->out, "%s%s ", i > 0 ? ", " : "",
                         title_of(p, &p->comparison->outcome.totals.items[value->total]));
        if (kind == PL_DIFF_VALUE)
            pl_append_format(p->out, "%s -> ", pl_exact_figure(value->sum[PL_DIFF_A]).text);
        pl_append_text(
            p->out, pl_exact_figure(value->sum[kind == PL_DIFF_LOST ? PL_DIFF_A : PL_DIFF_B]).text);
    }
}

static void put_stack(const page *p, const pl_diff_item *item, pl_diff_kind kind)
{
    pl_append_text(p->out, "  ");
    put_values(p, item, kind, MOST_DETAILS);
    pl_append_text(p->out, item->depth > 0 ? "\n" : "\n      (no frames)\n");
    for (size_t i = 0; i < item->frames.count && i < MOST_FRAMES; i++) {
        pl_append_format(p->out, "    %s %s", i > 0 ? "<" : " ", brief(p, item->frames.items[i]));
        if (i + 1 == MOST_FRAMES && item->depth > MOST_FRAMES)
            pl_append_format(p->out, " < %" PRIu32 " more", item->depth - MOST_FRAMES);
        pl_append_text(p->out, "\n");
    }
    for (size_t i = 0; i < item->labels.count && i < MOST_DETAILS; i++)
        pl_append_format(p->out, "%s%s", i > 0 ? " " : "      ", brief(p, item->labels.items[i]));
    if (item->labels.count > 0)
        pl_append_text(p->out, item->labels.count > MOST_DETAILS ? " ...\n" : "\n");
}

static void put_weight(const page *p, const pl_diff_item *item, pl_diff_kind kind)
{
    if (item->stack_count > 0) {
        pl_append_format(p->out, "  (%" PRIu64 " stack%s%s", item->stack_count,
                         pl_plural(item->stack_count), item->values.count > 0 ? ", " : "");
        put_values(p, item, kind, 1);
        pl_append_text(p->out, ")");
    }
    pl_append_text(p->out, "\n");
}

static void put_change(const page *p, const pl_diff_item *item, pl_diff_kind kind)
{
    if (item->subject) {
        pl_append_format(p->out, "  %s", brief(p, item->subject));
        put_weight(p, item, kind);
    }
    for (size_t i = 0; i < item->fields.count && i < MOST_DETAILS; i++) {
        const pl_diff_field *field = &item->fields.items[i];
        const char *a = field->text[PL_DIFF_A] ? field->text[PL_DIFF_A] : "(none)";
        const char *b = field->text[PL_DIFF_B] ? field->text[PL_DIFF_B] : "(none)";
        bool is_clear = strcmp(brief(p, a), brief(p, b)) != 0;
        pl_append_format(p->out, "%s%s: %s -> %s", item->subject ? "      " : "  ",
                         brief(p, field->name), is_clear ? brief(p, a) : a,
                         is_clear ? brief(p, b) : b);
        if (item->subject)
            pl_append_text(p->out, "\n");
        else
            put_weight(p, item, kind);
    }
}

static void put_list(const page *p, pl_diff_kind kind, size_t most)
{
    static const char *const headings[PL_DIFF_KINDS][2] = {
        [PL_DIFF_MAPPING] = {"mapping", "changed"},
        [PL_DIFF_FRAME] = {"frame", "changed"},
        [PL_DIFF_LABEL] = {"label", "changed"},
        [PL_DIFF_VALUE] = {"stack", "changed in value"},
        [PL_DIFF_LOST] = {"stack", "only in A"},
        [PL_DIFF_ADDED] = {"stack", "only in B"},
        [PL_DIFF_HEADER] = {"header field", "changed, with no say in the verdict"},
    };
    const pl_diff_list *list = &p->comparison->outcome.lists[kind];
    if (list->count == 0)
        return;
    pl_append_text(p->out, "\n");
    pl_paint(p->painter, PL_BOLD, "%" PRIu64 " %s%s %s", list->count, headings[kind][0],
             pl_plural(list->count), headings[kind][1]);
    pl_append_text(p->out, "\n");
    size_t shown = PL_MIN(list->heaviest.count, most);
    for (size_t i = 0; i < shown; i++) {
        const pl_diff_item *item = &list->heaviest.items[i];
        if (item->fields.count > 0)
            put_change(p, item, kind);
        else
            put_stack(p, item, kind);
    }
    if (list->count > shown)
        pl_append_format(p->out, "  and %" PRIu64 " more\n", list->count - shown);
}

void pl_render_diff_text(pl_buffer *out, const pl_result *result, const char *const *names,
                         bool color)
{
    page p = {{out, color}, out, out->arena, result->comparison};
    put_verdict(&p, result, names);
    put_faults(&p, PL_DIFF_A);
    put_faults(&p, PL_DIFF_B);
    if (!p.comparison->is_made)
        return;
    put_totals(&p);
    for (pl_diff_kind kind = 0; kind < PL_DIFF_KINDS; kind++)
        put_list(&p, kind, result->lists_places ? SIZE_MAX : USUAL_ITEMS);

    const pl_omissions *uncompared = &p.comparison->uncompared;
    for (size_t i = 0; i < uncompared->list.count; i++)
        pl_append_format(out, "%s%s (%" PRIu64 ")%s",
                         i > 0 ? ", " : "\nnot compared: ", uncompared->list.items[i].what,
                         uncompared->list.items[i].count,
                         i + 1 == uncompared->list.count ? "\n" : "");
}
