#include "rules/references.h"

pl_reference_survey pl_survey_references(const pl_dataset *data, pl_table table)
{
    pl_reference_survey survey = {.least = UINT64_MAX};
    PL_EACH_REFERRER (column, data, table) {
        const pl_ref *refs = pl_refs(data, column);
        uint32_t first = pl_tables[pl_columns[column].table].is_dictionary;
        for (uint32_t row = first; row < pl_cell_count(data, column); row++) {
            uint64_t written = pl_written(data, table, refs[row]);
            survey.count++;
            survey.zeros += written == 0;
            survey.least = written != 0 ? PL_MIN(survey.least, written) : survey.least;
            survey.greatest = PL_MAX(survey.greatest, written);
        }
    }
    return survey;
}

bool pl_has_bad_reference(const pl_dataset *data, pl_table table, bool or_unset)
{
    if (data->state[table].refs_were_sound)
        return false;
    PL_EACH_REFERRER (column, data, table) {
        uint32_t count = pl_cell_count(data, column);
        if (pl_next_outside(pl_refs(data, column), 0, count, or_unset, PL_BROKEN) < count)
            return true;
    }
    return false;
}

bool pl_is_referred_to_as(const pl_dataset *data, pl_table table, uint64_t number)
{
    PL_EACH_REFERRER (column, data, table)
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++)
            if (pl_written(data, table, pl_refs(data, column)[row]) == number)
                return true;
    return false;
}

uint32_t pl_addresses_held(const pl_dataset *data, int64_t offset)
{
    uint32_t held = 0;
    PL_EACH_ENTRY (row, data->locations) {
        uint64_t mapping =
            pl_written(data, PL_MAPPINGS, data->locations.mapping[row]) + (uint64_t)offset;
        uint64_t address = data->locations.address[row];
        held += mapping < data->mappings.count && address != 0 &&
                pl_holds(data, (uint32_t)mapping, address);
    }
    return held;
}

pl_missing pl_find_missing(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    pl_missing missing = {.numbers = pl_map_new(arena, 0), .least = UINT64_MAX};
    PL_EACH_REFERRER (column, data, table) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column)) {
            uint64_t written = pl_written(data, table, refs[row]);
            pl_map_add(&missing.numbers, written, 1);
            missing.least = PL_MIN(missing.least, written);
            missing.greatest = PL_MAX(missing.greatest, written);
        }
    }
    return missing;
}

static bool zero_means_row(const pl_dataset *data, pl_column column, uint32_t user, uint32_t row)
{
    if (user == 0 && pl_tables[pl_columns[column].table].is_dictionary)
        return false;
    if (column != PL_LOCATION_MAPPING || !pl_has_range(data, row))
        return true;
    uint64_t address = data->locations.address[user];
    return address == 0 ? pl_convention_of(data, PL_MAPPINGS) == PL_BY_ID
                        : pl_holds(data, row, address);
}

void pl_claim_zero_references(pl_dataset *data, pl_table table, uint32_t row)
{
    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        PL_EACH_UNSET (user, refs, pl_cell_count(data, column))
            if (zero_means_row(data, column, user, row))
                refs[user] = row;
    }
}

/* Ids are unsigned, and positions signed. */
static const char *spell(pl_check *check, pl_table table, pl_ref ref)
{
    uint64_t written = pl_written(check->data, table, ref);
    return pl_convention_of(check->data, table) == PL_BY_ID
               ? pl_format(check->scratch, "%" PRIu64, written)
               : pl_format(check->scratch, "%" PRId64, (int64_t)written);
}

void pl_flag_dangling(pl_check *check, pl_table table)
{
    const pl_dataset *data = check->data;
    if (data->state[table].refs_were_sound)
        return;
    PL_EACH_REFERRER (column, data, table) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column))
            if (pl_flag(check, 0, pl_at(column, row)))
                pl_say(check, "there is no %s %s", pl_tables[table].noun,
                       spell(check, table, refs[row]));
    }
}
