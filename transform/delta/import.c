/* The recursion follows the schema, in which a table refers only to later ones. */
#include "transform/delta/import.h"

static pl_ref import_entry(pl_row_importer *importer, const pl_identified *from, pl_table table,
                           pl_ref ref);
static pl_span import_list(pl_row_importer *importer, const pl_identified *from, pl_table table,
                           pl_span list);

/* Whether samples can share its rows. */
static bool is_shared(const pl_dataset *data, pl_table table)
{
    return pl_convention_of(data, table) > PL_INLINED;
}

static uint64_t key_of(const pl_identified *rows, pl_table table, uint32_t row)
{
    return (uint64_t)table << 32 | rows->numbers[table][row];
}

static void index_own_rows(pl_row_importer *importer)
{
    const pl_dataset *data = importer->to;
    size_t count = 0;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        count += is_shared(data, table) ? pl_row_count(data, table) : 0;
    importer->rows = pl_map_new(importer->arena, count);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (is_shared(data, table) && importer->own->numbers[table])
            for (uint32_t row = 1; row < pl_row_count(data, table); row++)
                pl_map_add(&importer->rows, key_of(importer->own, table, row), row);
}

static void import_cells(pl_row_importer *importer, const pl_identified *from, pl_table table,
                         uint32_t source, uint32_t row)
{
    pl_dataset *to = importer->to;
    PL_EACH_COLUMN (column, table) {
        const pl_column_info *info = &pl_columns[column];
        if (!pl_has(to, column) || info->type == PL_CELL_ID || column == PL_SAMPLE_VALUES ||
            column == PL_SAMPLE_TIMESTAMPS)
            continue;
        if (info->type == PL_CELL_REF) {
            pl_ref ref =
                import_entry(importer, from, info->target, pl_refs(from->data, column)[source]);
            pl_refs(to, column)[row] = ref;
        } else if (info->type == PL_CELL_SPAN) {
            pl_span list =
                import_list(importer, from, info->target, pl_spans(from->data, column)[source]);
            pl_spans(to, column)[row] = list;
        } else {
            memcpy((uint8_t *)pl_cells(to, column) + (size_t)row * info->width,
                   (const uint8_t *)pl_cells(from->data, column) + (size_t)source * info->width,
                   info->width);
        }
    }
}

static pl_span import_list(pl_row_importer *importer, const pl_identified *from, pl_table table,
                           pl_span list)
{
    pl_span copies = pl_extend_table(importer->to, table, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        import_cells(importer, from, table, list.start + i, copies.start + i);
    return copies;
}

static pl_ref add_entry(pl_row_importer *importer, const pl_identified *from, pl_table table,
                        uint32_t source)
{
    pl_ref row = pl_append_row(importer->to, table);
    importer->to->state[table].renumber = true;
    import_cells(importer, from, table, source, row);
    return row;
}

static void move_address(pl_row_importer *importer, const pl_identified *from, uint32_t source,
                         uint32_t row)
{
    pl_dataset *to = importer->to;
    uint32_t old = pl_row_of(from->data->locations.mapping[source]);
    uint64_t address = from->data->locations.address[source];
    if (!pl_holds(from->data, old, address))
        return;
    uint32_t mapping = to->locations.mapping[row];
    uint64_t moved = address - from->data->mappings.start[old] + to->mappings.start[mapping];
    if (pl_holds(to, mapping, moved)) {
        to->locations.address[row] = moved;
        return;
    }

    /* AFTER has less of the binary, so the location keeps the mapping that it had. */
    uint64_t key = key_of(from, PL_MAPPINGS, old) | UINT64_C(1) << 63;
    mapping = pl_map_get(&importer->rows, key);
    if (mapping == PL_UNSET)
        mapping = pl_map_add(&importer->rows, key, add_entry(importer, from, PL_MAPPINGS, old));
    to->locations.mapping[row] = mapping;
}

static pl_ref import_entry(pl_row_importer *importer, const pl_identified *from, pl_table table,
                           pl_ref ref)
{
    uint32_t source = pl_row_of(ref);
    if (source == PL_UNSET)
        return PL_UNSET;
    if (!is_shared(importer->to, table))
        return add_entry(importer, from, table, source);
    if (from->numbers[table][source] == 0 && pl_convention_of(importer->to, table) == PL_BY_INDEX)
        return PL_UNSET;

    uint64_t key = key_of(from, table, source);
    pl_ref row = pl_map_get(&importer->rows, key);
    if (row != PL_UNSET)
        return row;
    row = add_entry(importer, from, table, source);
    if (table == PL_LOCATIONS)
        move_address(importer, from, source, row);
    return pl_map_add(&importer->rows, key, row);
}

void pl_import_sample(pl_row_importer *importer, uint32_t row, const pl_identified *from,
                      uint32_t sample)
{
    if (!importer->rows.arena)
        index_own_rows(importer);
    import_cells(importer, from, PL_SAMPLES, sample, row);
    importer->to->has_slices |= from->data->has_slices;
}
