/* The flame graph: a page that the build has joined from this folder, with the profile inside. */
#include "report/view/flamegraph/data.h"

#include "flamegraph/page.inc"

static void draw(pl_page *page, const pl_portrait *portrait)
{
    pl_append(&page->text, (pl_str){page_head, sizeof page_head});
    pl_put_flame_data(page, portrait);
    pl_append(&page->text, (pl_str){page_tail, sizeof page_tail});
}

const pl_view pl_flamegraph_view = {
    .name = "flamegraph",
    .draw = draw,
    .merging = PL_MERGE_BY_NAME,
    .marks_repairs = true,
};
