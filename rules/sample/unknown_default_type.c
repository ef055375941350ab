#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        int64_t position = data->profiles.default_position[profile];
        if (position != 0 && (uint64_t)position >= data->profiles.sample_types[profile].count &&
            pl_flag(check, 0, pl_at(PL_PROFILE_DEFAULT_POSITION, profile)))
            pl_say(check, "there is no sample type %" PRId64 " to be the default", position);

        pl_ref wanted = data->profiles.default_type[profile];
        bool is_found = pl_text(data, wanted).size == 0;
        PL_EACH_ITEM (row, data->profiles.sample_types[profile])
            is_found |=
                pl_is_broken(data->sample_types.name[row]) ||
                pl_str_equal(pl_text(data, wanted), pl_text(data, data->sample_types.name[row]));
        if (!is_found && pl_flag(check, 0, pl_at(PL_PROFILE_DEFAULT_TYPE, profile)))
            pl_say(check, "the default type \"%s\" is none of the sample types",
                   pl_quote(check, wanted));
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_unknown_default_type = {
    .id = "sample/unknown-default-type",
    .origin = PROFLINT_SPEC,
    .summary = "a default sample type that is not there",
    .explanation =
        "default_sample_type is a string index that names a type. It goes stale when columns are "
        "renamed or removed, and some producers put a column's position there instead. Without a "
        "default, viewers open the last type.",
    .stage = PL_STAGE_WASTE,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "pprof opens the last column, which may not be the one that was meant",
        .fix = PL_SAFE(pl_fix_by_unsetting, "unset it"),
    }},
};
