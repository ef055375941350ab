#include "lib/upload/lineage.h"

#include "proto/upload/type_config.h"

/* Without `earlier`, the table is the input's. */
static pl_ancestry trace(const pl_dataset *data, pl_table table, const pl_ancestry *earlier,
                         pl_arena *arena)
{
    uint32_t count = pl_row_count(data, table);
    uint32_t *rows = PL_NEW(arena, uint32_t, count);
    for (uint32_t row = 0; row < count; row++) {
        rows[row] = pl_origin(data, table, row);
        if (earlier)
            rows[row] = rows[row] < earlier->count ? earlier->rows[rows[row]] : PL_NO_ROW;
    }
    return (pl_ancestry){rows, count};
}

/* Types may share a string, so each is copied once. */
static pl_strs copy_names(const pl_dataset *data, pl_arena *arena)
{
    pl_str *copies = PL_NEW(arena, pl_str, data->strings.count + 1);
    pl_strs names = {0};
    PL_EACH_ROW (type, data->sample_types) {
        pl_str name = pl_text(data, data->sample_types.name[type]);
        pl_str *copy = &copies[name.size > 0 ? pl_row_of(data->sample_types.name[type]) : 0];
        if (copy->size == 0 && name.size > 0)
            *copy = pl_copy_str(arena, name);
        PL_PUSH(arena, names) = *copy;
    }
    return names;
}

pl_lineage pl_start_lineage(const pl_dataset *input, pl_arena *arena)
{
    pl_strs names = copy_names(input, arena);
    return (pl_lineage){true, trace(input, PL_SAMPLE_TYPES, NULL, arena),
                        trace(input, PL_MAPPINGS, NULL, arena), names, names};
}

void pl_follow_rows(pl_lineage *lineage, const pl_document *document, pl_arena *arena)
{
    if (!lineage->is_known)
        return;
    const pl_dataset *data = document->datasets;
    lineage->types = trace(data, PL_SAMPLE_TYPES, &lineage->types, arena);
    lineage->mappings = trace(data, PL_MAPPINGS, &lineage->mappings, arena);
    lineage->new_names = copy_names(data, arena);
}

static pl_str follow_config(const pl_item *item, const pl_lineage *lineage, pl_arena *arena)
{
    size_t count = lineage->old_names.count;
    pl_type_fate *fates = PL_NEW(arena, pl_type_fate, count);
    for (size_t i = 0; i < count; i++) {
        pl_str name = lineage->old_names.items[i];
        bool is_signal = item->upload.is_from_dotnet && pl_str_is(name, PL_DOTNET_TYPE);
        fates[i] = (pl_type_fate){name, name, !is_signal};
    }
    for (uint32_t row = 0; row < lineage->types.count; row++) {
        uint32_t old = lineage->types.rows[row];
        if (old < count)
            fates[old] = (pl_type_fate){fates[old].before, lineage->new_names.items[row], false};
    }
    return pl_follow_types(item->config, fates, count, arena);
}

/* Row 0 of the mappings is none. One that a fix has made gets an entry that says nothing. */
static pl_strs follow_infos(pl_strs old, pl_ancestry mappings, pl_arena *arena)
{
    pl_strs infos = {PL_NEW(arena, pl_str, mappings.count), 0, mappings.count};
    for (uint32_t row = 1; row < mappings.count; row++) {
        uint32_t was = mappings.rows[row];
        infos.items[infos.count++] = was > 0 && was <= old.count ? old.items[was - 1] : (pl_str){0};
    }
    return infos;
}

static bool keeps_order(pl_ancestry table, size_t count_before)
{
    for (uint32_t row = 0; row < table.count; row++)
        if (table.rows[row] != row)
            return false;
    return table.count == count_before;
}

const char *pl_keep_envelope_true(pl_item *item, const pl_lineage *lineage, pl_arena *arena)
{
    if (item->config.size > 0 && lineage->is_known)
        item->config = follow_config(item, lineage, arena);
    if (item->infos.count == 0)
        return NULL;
    size_t mapping_count = item->upload.content.mapping_count;
    if (lineage->is_known && mapping_count == item->infos.count) {
        item->infos = follow_infos(item->infos, lineage->mappings, arena);
        item->upload.info_count = item->infos.count;
        return NULL;
    }
    /* A list that never fitted, and was let pass, is no worse for a table that is as it was. */
    if (lineage->is_known && mapping_count != PL_UNKNOWN_COUNT &&
        keeps_order(lineage->mappings, mapping_count + 1))
        return NULL;
    return "it cannot be told which mapping each entry of executable_info would belong to";
}
