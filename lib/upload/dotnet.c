#include "lib/upload/dotnet.h"

#include "model/link.h"

void pl_number_dotnet_functions(pl_dataset *data, pl_arena *scratch)
{
    uint64_t *ids = pl_ids(data, PL_FUNCTIONS);
    uint32_t count = data->functions.count;
    for (uint32_t row = 1; row < count; row++)
        if (ids[row] != 0)
            return;
    if (count != data->locations.count)
        return;

    memcpy(ids, pl_ids(data, PL_LOCATIONS), count * sizeof *ids);
    data->state[PL_FUNCTIONS].ids_are_rows = data->state[PL_LOCATIONS].ids_are_rows;
    pl_map rows = pl_rows_by_id(data, PL_FUNCTIONS, scratch);
    PL_EACH_ROW (line, data->lines) {
        pl_ref *function = &data->lines.function[line];
        pl_ref row = pl_map_get(&rows, pl_written(data, PL_FUNCTIONS, *function));
        *function = row ? row : *function;
    }
}
