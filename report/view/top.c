/* The view `top`: a line for each function, in the columns of `go tool pprof -top`. */
#include "base/utf8.h"
#include "report/view/calls/ranking.h"
#include "report/view/caption.h"

static void draw(pl_page *page, const pl_portrait *portrait)
{
    if (!pl_put_caption(page, portrait))
        return;
    const pl_call_type *type = &portrait->tree->types.items[portrait->type];
    pl_scale scale = pl_scale_for(portrait, type->unit);
    size_t width = pl_width_for(type, scale);
    pl_put_cell(page, "flat", width);
    pl_put_cell(page, "flat%", PL_SHARE_WIDTH);
    pl_put_cell(page, "sum%", PL_SHARE_WIDTH);
    pl_put_cell(page, "cum", width);
    pl_put_cell(page, "cum%", PL_SHARE_WIDTH);
    pl_put(page, "  function\n");

    pl_ranking ranking = pl_rank_frames(portrait->tree, portrait->type, portrait->arena);
    pl_sum whole = pl_whole_of(type);
    pl_sum so_far = {0};
    for (size_t i = 0; i < ranking.count; i++) {
        const pl_rank *rank = &ranking.items[i];
        pl_sum_add_sum(&so_far, rank->flat);
        pl_put_cell(page, pl_human_figure(rank->flat, scale).text, width);
        pl_put_cell(page, pl_share_figure(rank->flat, whole).text, PL_SHARE_WIDTH);
        pl_put_cell(page, pl_share_figure(so_far, whole).text, PL_SHARE_WIDTH);
        pl_put_cell(page, pl_human_figure(rank->cumulative, scale).text, width);
        pl_put_cell(page, pl_share_figure(rank->cumulative, whole).text, PL_SHARE_WIDTH);
        pl_put(page, "  ");
        pl_append_printable(&page->text, rank->frame->name);
        pl_put(page, "\n");
        pl_spill(page);
    }
}

const pl_view pl_top_view = {
    .name = "top",
    .draw = draw,
    .merging = PL_MERGE_BY_SYMBOL,
    .keeping = PL_KEEP_RANKS,
    .gives_notices = true,
};
