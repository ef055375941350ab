#include "report/view/census.h"

#include "model/flamegraph.h"
#include "repair/edit.h"

bool pl_is_function_name(pl_str name, pl_str binary)
{
    return name.size > 0 && !pl_str_is(name, PL_UNKNOWN_NAME) && !pl_str_equal(name, binary);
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
        census->period_name = pl_copy_str(arena, pl_text(data, data->period_types.name[type]));
        census->period_unit = pl_copy_str(arena, pl_text(data, data->period_types.unit[type]));
    }
}

/* Row 0 stands for "unset". */
static uint32_t count_entries(const pl_dataset *data, pl_table table)
{
    uint32_t rows = pl_row_count(data, table);
    uint32_t count = rows > 0 ? rows - 1 : 0;
    for (uint32_t row = 1; pl_is_call_tree(data) && row < rows; row++)
        count -= pl_is_blanked(data, table, row);
    return count;
}

static void add_tree(pl_census *census, const pl_dataset *data)
{
    census->is_tree = true;
    census->nodes += data->stacks.count - 1;
    pl_sum_add(&census->trimmed, pl_flamegraph_of(data)->figures[PL_TRIMMED].value);
}

static void add_tables(pl_census *census, const pl_dataset *data)
{
    census->locations += count_entries(data, PL_LOCATIONS);
    census->functions += count_entries(data, PL_FUNCTIONS);
    census->mappings += count_entries(data, PL_MAPPINGS);
    census->strings += count_entries(data, PL_STRINGS);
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
        if (pl_is_call_tree(data))
            add_tree(census, data);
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
