#include "rules/parca/evidence/stored_attributes.h"

bool *pl_mark_stored_attributes(const pl_dataset *data, pl_arena *arena)
{
    bool *is_on_sample = PL_NEW(arena, bool, data->labels.count);
    bool *is_stored = PL_NEW(arena, bool, data->attributes.count);
    pl_mark_targets(data, PL_SAMPLE_LABELS, NULL, is_on_sample);
    pl_mark_targets(data, PL_LABEL_ATTRIBUTE, is_on_sample, is_stored);
    pl_mark_targets(data, PL_HEADER_LABEL_ATTRIBUTE, NULL, is_stored);
    return is_stored;
}
