/* The view `summary`: what an input is, what it holds, and what is wrong with it. */
#include <inttypes.h>
#include <time.h>

#include "base/utf8.h"
#include "report/notices.h"
#include "report/view/calls/ranking.h"
#include "report/view/caption.h"

enum {
    MOST_TYPES = 100,
    MOST_FUNCTIONS = 5,
    NANOSECONDS_IN_SECOND = 1000000000,
};

static void put_label(pl_page *page, const char *label)
{
    pl_append_format(&page->text, "%-11s ", label);
}

static void put_count(pl_page *page, const char *before, uint64_t count, const char *noun)
{
    pl_append_format(&page->text, "%s%" PRIu64 " %s%s", before, count, noun, pl_plural(count));
}

static pl_figure figure_of(const pl_portrait *portrait, int64_t value, pl_str unit)
{
    pl_sum sum = {0};
    pl_sum_add(&sum, value);
    return pl_human_figure(sum, pl_scale_for(portrait, unit));
}

static void put_format(pl_page *page, const pl_result *result)
{
    put_label(page, "format");
    pl_put(page, pl_format_name(result->format));
    if (result->form)
        pl_append_format(&page->text, " (%s)", result->form);
    else if (result->format == PL_FORMAT_OTLP && result->layout)
        pl_append_format(&page->text, " (layout %s%s%s)", result->layout,
                         result->is_layout_guessed ? " as a guess" : "",
                         result->is_json ? ", JSON" : "");
    for (size_t i = result->layer_count; i-- > 0;)
        pl_append_format(&page->text, ", in %s", result->layers[i]);
    pl_put(page, "\n");
}

static void put_time(pl_page *page, const pl_portrait *portrait)
{
    const pl_census *census = portrait->census;
    time_t seconds = (time_t)(census->start / NANOSECONDS_IN_SECOND);
    struct tm date;
    char text[sizeof "2025-01-31 12:00:00 UTC"];
    bool has_date = census->start != 0 && gmtime_r(&seconds, &date) &&
                    strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &date) > 0;
    put_label(page, "time");
    int64_t duration = PL_MAX(census->end - census->start, census->longest_duration);
    pl_put(page, has_date ? text : duration > 0 ? "no date" : "not given");
    if (duration > 0)
        pl_append_format(&page->text, ", for %s%s",
                         figure_of(portrait, duration, pl_str_of("ns")).text,
                         portrait->is_exact ? " nanoseconds" : "");
    pl_put(page, "\n");
}

static void put_period(pl_page *page, const pl_portrait *portrait)
{
    const pl_census *census = portrait->census;
    if (census->period == 0)
        return;
    put_label(page, "period");
    pl_put(page, figure_of(portrait, census->period, census->period_unit).text);
    bool is_count = pl_str_is(census->period_unit, "count") && census->period_name.size > 0;
    if (!pl_scale_for(portrait, census->period_unit).steps && census->period_unit.size > 0 &&
        !is_count)
        pl_append_format(&page->text, " %s", pl_excerpt(portrait->arena, census->period_unit));
    if (census->period_name.size > 0)
        pl_append_format(&page->text, is_count ? " (%s)" : " of %s",
                         pl_excerpt(portrait->arena, census->period_name));
    pl_put(page, census->has_other_periods ? ", and others\n" : "\n");
}

static void put_tables(pl_page *page, const pl_portrait *portrait)
{
    const pl_result *result = portrait->result;
    const pl_census *census = portrait->census;
    if (result->record_count > 1 || result->profile_count != 1) {
        put_label(page, "holds");
        put_count(page, "", result->profile_count, "profile");
        if (result->record_count > 1)
            put_count(page, " in ", result->record_count, "record");
        pl_put(page, "\n");
    }
    put_label(page, "tables");
    if (census->is_tree)
        put_count(page, "", census->nodes, "node");
    else
        put_count(page, "", result->sample_count, "sample");
    put_count(page, ", ", census->locations, "location");
    put_count(page, ", ", census->functions, "function");
    put_count(page, ", ", census->mappings, "mapping");
    put_count(page, ", ", census->strings, "string");
    pl_put(page, "\n");
}

static void put_symbolized(pl_page *page, const pl_portrait *portrait, pl_ranking ranking)
{
    const pl_census *census = portrait->census;
    if (census->locations == 0)
        return;
    put_label(page, "symbolized");
    pl_append_format(
        &page->text, "%s of locations",
        pl_share_figure((pl_sum){census->named_locations, 0}, (pl_sum){census->locations, 0}).text);

    pl_sum named = {0};
    pl_sum all = {0};
    for (size_t i = 0; i < ranking.count; i++) {
        const pl_rank *rank = &ranking.items[i];
        pl_sum_add_sum(&all, pl_absolute(rank->flat));
        if (rank->frame->is_named && pl_is_function_name(rank->frame->name, rank->frame->binary))
            pl_sum_add_sum(&named, pl_absolute(rank->flat));
    }
    if (!pl_is_zero(all))
        pl_append_format(&page->text, ", and %s of the weight by its innermost frame",
                         pl_share_figure(named, all).text);
    pl_put(page, "\n");
}

static void put_trimmed(pl_page *page, const pl_portrait *portrait)
{
    pl_sum trimmed = portrait->census->trimmed;
    if (pl_is_zero(trimmed))
        return;
    pl_scale scale = pl_scale_for(portrait, portrait->tree->types.items[0].unit);
    put_label(page, "trimmed");
    pl_append_format(&page->text, "%s in small subtrees, which counts as their parents' own\n",
                     pl_human_figure(trimmed, scale).text);
}

static void put_totals(pl_page *page, const pl_portrait *portrait)
{
    const pl_call_tree *tree = portrait->tree;
    size_t count = PL_MIN(tree->types.count, MOST_TYPES);
    const char **titles = PL_NEW(portrait->arena, const char *, count);
    size_t title_width = 0;
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        const pl_call_type *type = &tree->types.items[i];
        titles[i] = pl_title_of_type(type, portrait->arena);
        title_width = PL_MAX(title_width, strlen(titles[i]));
        pl_figure total = pl_human_figure(type->total, pl_scale_for(portrait, type->unit));
        width = PL_MAX(width, strlen(total.text));
    }

    pl_put(page, "\ntotals\n");
    for (size_t i = 0; i < count; i++) {
        const pl_call_type *type = &tree->types.items[i];
        pl_scale scale = pl_scale_for(portrait, type->unit);
        pl_append_format(&page->text, "%c %-*s ", i == portrait->type && count > 1 ? '*' : ' ',
                         (int)title_width, titles[i]);
        pl_put_cell(page, pl_human_figure(type->total, scale).text, width);
        if (scale.steps && !pl_is_zero(type->total))
            pl_append_format(&page->text, "  (%s)", pl_exact_figure(type->total).text);
        pl_put(page, "\n");
    }
    if (count < tree->types.count)
        pl_append_format(&page->text, "  and %zu more\n", tree->types.count - count);
}

static void put_heaviest(pl_page *page, const pl_portrait *portrait, pl_ranking ranking)
{
    const pl_call_type *type = &portrait->tree->types.items[portrait->type];
    pl_scale scale = pl_scale_for(portrait, type->unit);
    for (size_t i = 0; i < PL_MIN(ranking.count, MOST_FUNCTIONS); i++) {
        const pl_rank *rank = &ranking.items[i];
        if (pl_is_zero(rank->flat))
            break;
        if (i == 0) {
            pl_append_format(&page->text, "\nheaviest in %s",
                             pl_title_of_type(type, portrait->arena));
            pl_put_whole_of_shares(page, type, scale);
            pl_put(page, "\n");
        }
        pl_put_cell(page, pl_human_figure(rank->flat, scale).text, pl_width_for(type, scale) + 1);
        pl_put_cell(page, pl_share_figure(rank->flat, pl_whole_of(type)).text, PL_SHARE_WIDTH);
        pl_append_format(&page->text, "  %s\n", pl_excerpt(portrait->arena, rank->frame->name));
    }
}

static void put_findings(pl_page *page, const pl_result *result)
{
    if (result->ok && result->fixes.count + result->findings.count + result->remarks.count == 0) {
        pl_put(page, "\nfindings: none\n");
        return;
    }
    pl_put(page, "\nfindings\n");
    pl_append_notices(&page->text, result, "  ");
}

static void draw(pl_page *page, const pl_portrait *portrait)
{
    if (!portrait->result->ok)
        pl_put(page, "The input is faulty, so these figures may be wrong or incomplete.\n\n");
    put_format(page, portrait->result);
    put_time(page, portrait);
    put_period(page, portrait);
    put_tables(page, portrait);
    bool has_types = portrait->tree->types.count > 0;
    pl_ranking ranking = has_types ? pl_rank_frames(portrait->tree, portrait->type, portrait->arena)
                                   : (pl_ranking){0};
    put_symbolized(page, portrait, ranking);
    if (has_types) {
        put_trimmed(page, portrait);
        put_totals(page, portrait);
        put_heaviest(page, portrait, ranking);
    }
    put_findings(page, portrait->result);
}

const pl_view pl_summary_view = {
    .name = "summary",
    .draw = draw,
    .merging = PL_MERGE_BY_SYMBOL,
    .keeping = PL_KEEP_RANKS,
    .takes_faults = true,
    .gives_notices = true,
};
