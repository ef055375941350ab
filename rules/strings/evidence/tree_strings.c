#include "rules/strings/evidence/tree_strings.h"

#include "model/flamegraph.h"
#include "model/link.h"

static bool is_index(const pl_dataset *data, pl_ref ref)
{
    return pl_is_broken(ref) || pl_is_listed(data, PL_STRINGS, ref);
}

pl_count_from pl_how_tree_counts_strings(const pl_dataset *data)
{
    uint32_t end = pl_flamegraph_of(data)->listed[PL_STRINGS];
    uint64_t texts[2] = {0};
    bool names_last = false;
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++) {
            pl_ref ref = pl_refs(data, column)[row];
            uint64_t index = is_index(data, ref) ? pl_written(data, PL_STRINGS, ref) : 0;
            for (uint64_t first = 0; index > 0 && first < 2; first++)
                texts[first] += index - first < end && !pl_is_blank(data, (pl_ref)(index - first));
            names_last |= index == end - 1;
        }
    }
    if (texts[0] != texts[1])
        return texts[0] > texts[1] ? PL_FROM_ZERO : PL_FROM_ONE;
    return names_last ? PL_FROM_ZERO : PL_FROM_EITHER;
}

void pl_insert_tree_string_zero(pl_dataset *data)
{
    uint32_t end = pl_flamegraph_of(data)->listed[PL_STRINGS];
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        pl_ref *refs = pl_refs(data, column);
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++) {
            if (!is_index(data, refs[row]))
                refs[row]++;
            else if (pl_written(data, PL_STRINGS, refs[row]) == end)
                refs[row] = end;
        }
    }
    uint32_t count = pl_append_row(data, PL_STRINGS);
    pl_move_rows(data, PL_STRINGS, 1, 0, count);
    pl_clear_row(data, PL_STRINGS, 0);
    data->state[PL_STRINGS].renumber = true;
}
