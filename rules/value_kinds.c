#include "rules/value_kinds.h"

pl_value_kind pl_kind_of_values(pl_str type_name)
{
    static const char *const counters[] = {"contentions", "delay", "threadcreate", NULL};
    if (pl_str_starts_with(type_name, "alloc_") || pl_str_is_one_of(type_name, counters))
        return PL_COUNTER;
    if (pl_str_starts_with(type_name, "inuse_") || pl_str_starts_with(type_name, "goroutine"))
        return PL_GAUGE;
    return PL_KIND_UNKNOWN;
}

const pl_value_kind *pl_kinds_of_profile(const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    pl_span types = data->profiles.sample_types[profile];
    pl_value_kind *kinds = PL_NEW(arena, pl_value_kind, types.count);
    PL_EACH_ITEM (type, types)
        kinds[type - types.start] = pl_kind_of_values(pl_text(data, data->sample_types.name[type]));
    return kinds;
}
