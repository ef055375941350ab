#include "report/view/view.h"

const pl_view *pl_view_named(const char *name)
{
    static const pl_view *const views[] = {&pl_summary_view, &pl_top_view,    &pl_tree_view,
                                           &pl_folded_view,  &pl_stacks_view, &pl_flamegraph_view,
                                           &pl_dump_view};
    for (size_t i = 0; i < PL_COUNT_OF(views); i++)
        if (strcmp(views[i]->name, name) == 0)
            return views[i];
    return NULL;
}
