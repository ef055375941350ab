#include "report/view/census.h"

#include "repair/edit.h"

bool pl_is_function_name(pl_str name, pl_str binary)
{
    return name.size > 0 && !pl_str_is(name, PL_UNKNOWN_NAME) && !pl_str_equal(name, binary);
}

static pl_str copy_of(pl_str text, pl_arena *arena)
{
    return (pl_str){pl_alloc_copy(arena, text.data, text.size, text.size, 1), text.size};
}

static void add_time(pl_census *census, int64_t time, int64_t duration)
{
    census->longest_duration = PL_MAX(census->longest_duration, duration);
    if (time <= 0)
        return;
    census->start = census->start == 0 ? time : PL_MIN(census->start, time);
    census->end = PL_MAX(census->end, time + PL_MIN(PL_MAX(duration, 0), INT64_MAX - time));
}

static void add_period(pl_census *census, const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    int64_t period = data->profiles.period[profile];
    if (period == 0 || census->period != 0) {
        census->has_other_periods |= period != 0 && period != census->period;
        return;
    }
    census->period = period;
    PL_EACH_ITEM (type, data->profiles.period_type[profile]) {
        census->period_name = copy_of(pl_text(data, data->period_types.name[type]), arena);
        census->period_unit = copy_of(pl_text(data, data->period_types.unit[type]), arena);
    }
}

/* Row 0 stands for "unset". */
static uint32_t entries_of(uint32_t rows)
{
    return rows > 0 ? rows - 1 : 0;
}

static void add_tables(pl_census *census, const pl_dataset *data)
{
    census->locations += entries_of(data->locations.count);
    census->functions += entries_of(data->functions.count);
    census->mappings += entries_of(data->mappings.count);
    census->strings += entries_of(data->strings.count);
    PL_EACH_ENTRY (location, data->locations) {
        pl_ref function = pl_leaf_function(data, location);
        uint32_t mapping = pl_row_of(data->locations.mapping[location]);
        pl_str binary = pl_text(data, data->mappings.filename[mapping]);
        census->named_locations +=
            pl_is_function_name(pl_text(data, data->functions.name[function]), binary) ||
            pl_is_function_name(pl_text(data, data->functions.system_name[function]), binary);
    }
}

void pl_add_to_census(pl_census *census, const pl_document *document, pl_arena *arena)
{
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        add_tables(census, data);
        PL_EACH_ROW (profile, data->profiles) {
            add_time(census, data->profiles.time[profile], data->profiles.duration[profile]);
            add_period(census, data, profile, arena);
        }
        PL_EACH_ROW (row, data->containers) {
            int64_t start = PL_MAX(data->containers.start[row], 0);
            add_time(census, start, PL_MAX(data->containers.end[row], start) - start);
        }
    }
}
