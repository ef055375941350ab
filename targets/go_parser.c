#include "targets/go_parser.h"

#include "base/map.h"
#include "base/wire.h"
#include "targets/reception.h"

bool pl_go_unpacks(const pl_document *document)
{
    return document->layer_count <= 1 && pl_arrives_whole(document, "gzip") &&
           !pl_has_damage(document, PL_DAMAGE_LONG_HEADER);
}

/* They skip field 0, which is what a pair of zeros is. */
static bool is_skipped(pl_str padding)
{
    for (pl_wire_field field; pl_take_field(&padding, &field);)
        if (field.number != 0)
            return false;
    return padding.size == 0;
}

bool pl_go_frames(const pl_document *document)
{
    return pl_go_unpacks(document) && !pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) &&
           !pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) && is_skipped(document->padding);
}

static bool has_sound_strings(const pl_dataset *data,
                              bool (*looks_up)(const pl_dataset *, pl_place))
{
    if (data->state[PL_STRINGS].is_missing || !pl_is_blank(data, 0))
        return false;
    PL_EACH_REFERRER (column, data, PL_STRINGS)
        PL_EACH_BROKEN (row, pl_refs(data, column), pl_cell_count(data, column))
            if (looks_up(data, pl_at(column, row)))
                return false;
    return true;
}

static bool has_sound_ids(const pl_dataset *data, pl_table table, pl_arena *scratch)
{
    if (data->state[table].ids_are_rows)
        return true;
    const uint64_t *ids = pl_ids(data, table);
    pl_map rows = pl_map_new(scratch, pl_row_count(data, table));
    for (uint32_t row = 1; row < pl_row_count(data, table); row++)
        if (ids[row] == 0 || pl_map_add(&rows, ids[row], row) != row)
            return false;
    return true;
}

bool pl_go_finds_valid(const pl_dataset *data, bool (*looks_up)(const pl_dataset *, pl_place),
                       pl_arena *scratch)
{
    uint32_t types = data->sample_types.count;
    PL_EACH_ROW (sample, data->samples)
        if (types == 0 || data->samples.values[sample].count != types)
            return false;
    return has_sound_strings(data, looks_up) && has_sound_ids(data, PL_MAPPINGS, scratch) &&
           has_sound_ids(data, PL_LOCATIONS, scratch) &&
           has_sound_ids(data, PL_FUNCTIONS, scratch) &&
           pl_all_lead_somewhere(data, PL_LINE_FUNCTION, PL_UNSET);
}
