/* AFTER keeps its envelope, headers, mappings and unknown fields. It gets new samples, and then
 * sheds what no sample needs any more. */
#include "model/reach.h"
#include "repair/compact.h"
#include "transform/delta/difference.h"
#include "transform/delta/import.h"
#include "transform/delta/interval.h"

enum {
    DELTA = 1, /* as an aggregation temporality */
};

static bool is_all_zeros(const int64_t *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (values[i] != 0)
            return false;
    return true;
}

static void copy_sample(pl_dataset *data, uint32_t row, uint32_t source)
{
    PL_EACH_COLUMN (column, PL_SAMPLES) {
        if (!pl_has(data, column) || column == PL_SAMPLE_TIMESTAMPS)
            continue;
        if (pl_columns[column].type == PL_CELL_REF)
            pl_refs(data, column)[row] = pl_refs(data, column)[source];
        else
            pl_spans(data, column)[row] = pl_spans(data, column)[source];
    }
    if (data->state[PL_SAMPLES].unknown)
        data->state[PL_SAMPLES].unknown[row] = data->state[PL_SAMPLES].unknown[source];
}

/* The profiles of a group all get the same samples, so that they still make one pprof. `columns`
 * are those of the group that this profile holds. */
static void write_samples(pl_row_importer *importer, const pl_differences *found, uint32_t profile,
                          pl_span columns)
{
    pl_dataset *data = importer->to;
    uint32_t width = found->group->column_count;
    size_t count = 0;
    for (size_t line = 0; line < found->lines.count; line++)
        count += !is_all_zeros(found->values + line * width, width);
    pl_reserve_rows(data, PL_SAMPLES, count);
    pl_reserve_rows(data, PL_VALUES, count * columns.count);
    data->profiles.samples[profile] = (pl_span){data->samples.count, (uint32_t)count};

    for (size_t line = 0; line < found->lines.count; line++) {
        const int64_t *values = found->values + line * width;
        if (is_all_zeros(values, width))
            continue;
        uint32_t row = data->samples.count++;
        pl_exemplar exemplar = found->lines.items[line];
        if (exemplar.rows == importer->own)
            copy_sample(data, row, exemplar.sample);
        else
            pl_import_sample(importer, row, exemplar.rows, exemplar.sample);
        data->samples.values[row] = (pl_span){data->values.count, columns.count};
        memcpy(data->values.value + data->values.count, values + columns.start,
               columns.count * sizeof *values);
        data->values.count += columns.count;
    }
}

static void write_header(const pl_pairing *p, pl_dataset *data, const pl_series *series)
{
    pl_set_interval(data, series->profile, pl_interval_of(series));
    /* An embedded original is the snapshot, and would contradict the delta. */
    if (data->profiles.payload[series->profile].size > 0) {
        pl_omit(p->delta->omissions, "original payloads", 1);
        data->profiles.payload[series->profile] = (pl_str){0};
        data->profiles.payload_format[series->profile] = (pl_str){0};
    }
}

static void write_group(const pl_pairing *p, pl_row_importer *importer, const pl_differences *found)
{
    pl_dataset *data = importer->to;
    const pl_profile_group *group = found->group;
    uint32_t step = group->profiles.count > 1 ? 1 : group->column_count;
    for (uint32_t column = 0; column < group->column_count; column += step) {
        write_samples(importer, found, found->series[column].profile, (pl_span){column, step});
        write_header(p, data, &found->series[column]);
    }
    for (uint32_t i = 0; pl_has(data, PL_SAMPLE_TYPE_TEMPORALITY) && i < group->column_count; i++)
        if (found->series[i].kind == PL_COUNTER || p->delta->choices->subtracts_gauges)
            data->sample_types.temporality[found->series[i].type] = DELTA;
}

/* Mappings stay even if no sample is left: they say which program this is. */
static void shed_unused(pl_dataset *data, pl_arena *arena)
{
    pl_edit_log log = {0};
    bool *used[PL_TABLE_COUNT];
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        uint32_t count = pl_row_count(data, table);
        bool is_entry =
            pl_tables[table].is_dictionary && pl_convention_of(data, table) > PL_INLINED;
        bool stays = !pl_next_referrer(data, PL_NO_COLUMN, table) || table == PL_MAPPINGS ||
                     (is_entry && !pl_can_shed_rows(data, table));
        used[table] = memset(pl_alloc(arena, count, sizeof(bool)), stays, count);
        PL_EACH_REFERRER (column, data, table)
            if (column != PL_PROFILE_FRAMES && !stays)
                pl_mark_targets(data, column, used[pl_columns[column].table], used[table]);

        for (uint32_t row = 1; is_entry && row < count; row++)
            if (!used[table][row])
                PL_PUSH(arena, log.removals) = (pl_removal){table, row, PL_UNSET};
    }
    pl_compact(data, &log, arena);
}

void pl_write_differences(pl_pairing *p, const pl_differences *all)
{
    pl_document *after = p->delta->after;
    pl_arena *arena = p->delta->arena;
    pl_row_importer *importers = PL_NEW(arena, pl_row_importer, after->dataset_count);
    for (size_t i = 0; i < after->dataset_count; i++) {
        importers[i] =
            (pl_row_importer){&after->datasets[i], &p->after.datasets[i], .arena = arena};
        pl_omit(p->delta->omissions, "timestamps", after->datasets[i].timestamps.count);
    }
    for (size_t i = 0; i < p->after.groups.count; i++)
        write_group(p, &importers[all[i].group->source->data - after->datasets], &all[i]);
    for (size_t i = 0; i < after->dataset_count; i++)
        shed_unused(&after->datasets[i], arena);
}
