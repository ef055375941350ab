#include "rules/references.h"

pl_reference_survey pl_survey_references(const pl_dataset *data, pl_table table)
{
    pl_reference_survey survey = {.least = UINT64_MAX};
    PL_EACH_REFERRER (column, table) {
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
    PL_EACH_REFERRER (column, table) {
        uint32_t count = pl_cell_count(data, column);
        if (pl_next_outside(pl_refs(data, column), 0, count, or_unset, PL_BROKEN) < count)
            return true;
    }
    return false;
}

void pl_flag_dangling(pl_check *check, pl_table table)
{
    const pl_dataset *data = check->data;
    if (data->state[table].refs_were_sound)
        return;
    PL_EACH_REFERRER (column, table) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column))
            if (pl_flag(check, 0, pl_at(column, row)))
                pl_say(check, "there is no %s %" PRIu64, pl_tables[table].noun,
                       pl_written(data, table, refs[row]));
    }
}
