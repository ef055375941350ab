#include "transform/omit.h"

#include "base/wire.h"

void pl_omit(pl_omissions *omissions, const char *what, uint64_t count)
{
    if (count == 0)
        return;
    for (size_t i = 0; i < omissions->list.count; i++) {
        proflint_omission *known = &omissions->list.items[i];
        if (known->what == what || strcmp(known->what, what) == 0) {
            known->count += count;
            return;
        }
    }
    PL_PUSH(omissions->arena, omissions->list) = (proflint_omission){what, count};
}

void pl_omit_unknown_fields(pl_omissions *omissions, const pl_dataset *data)
{
    uint64_t count = 0;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        for (uint32_t row = 0; data->state[table].unknown && row < pl_row_count(data, table);
             row++) {
            pl_str bytes = pl_unknown_fields(data, table, row);
            for (pl_wire_field field; pl_take_field(&bytes, &field);)
                count++;
        }
    }
    pl_omit(omissions, PL_OMITTED_UNKNOWN, count);
}
