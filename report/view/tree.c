/* The view `tree`: a line for each node, with callees indented below their caller. */
#include <inttypes.h>

#include "base/utf8.h"
#include "report/view/caption.h"

/* These keep the output in proportion to the number of nodes. */
enum {
    DEEPEST_INDENT = 48,
    LONGEST_NAME = 1024,
};

static void put_name(pl_page *page, const pl_call_frame *frame, uint32_t depth)
{
    pl_put_cell(page, "", 2 * (size_t)PL_MIN(depth, DEEPEST_INDENT) - 1);
    if (depth > DEEPEST_INDENT)
        pl_append_format(&page->text, "%" PRIu32 ": ", depth);
    pl_str head = pl_head_of_text(frame->name, LONGEST_NAME);
    pl_append_printable(&page->text, head);
    pl_put(page, head.size < frame->name.size ? "..." : "");
    pl_put(page, frame->is_repaired ? " (repaired)\n" : "\n");
}

static void draw(pl_page *page, const pl_portrait *portrait)
{
    if (!pl_put_caption(page, portrait))
        return;
    const pl_call_tree *tree = portrait->tree;
    const pl_call_type *type = &tree->types.items[portrait->type];
    pl_scale scale = pl_scale_for(portrait, type->unit);
    size_t width = pl_width_for(type, scale);
    pl_put_cell(page, "cum", width);
    pl_put_cell(page, "cum%", PL_SHARE_WIDTH);
    pl_put_cell(page, "flat", width);
    pl_put(page, "  function\n");

    pl_weighing weighing = pl_weigh_tree(tree, portrait->type, portrait->arena);
    pl_tour tour = pl_tour_tree(tree, &weighing, PL_HEAVIEST_FIRST, portrait->arena);
    for (size_t i = 1; i < tour.count; i++) {
        uint32_t node = tour.items[i].node;
        pl_sum cumulative = weighing.cumulative[node];
        pl_put_cell(page, pl_human_figure(cumulative, scale).text, width);
        pl_put_cell(page, pl_share_figure(cumulative, pl_whole_of(type)).text, PL_SHARE_WIDTH);
        pl_put_cell(page, pl_human_figure(weighing.flat[node], scale).text, width);
        put_name(page, pl_frame_at(tree, node), tour.items[i].depth);
        pl_spill(page);
    }
}

const pl_view pl_tree_view = {
    .name = "tree",
    .draw = draw,
    .merging = PL_MERGE_BY_NAME,
    .keeping = PL_KEEP_ONE_TYPE,
    .marks_repairs = true,
    .gives_notices = true,
};
