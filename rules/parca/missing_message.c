#include "repair/edit.h"

enum {
    ENVELOPE,
    DICTIONARY,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->resource_groups)
        if (data->resource_groups.resource[row].count == 0 &&
            pl_flag(check, ENVELOPE, pl_at(PL_RESOURCE_GROUP_RESOURCE, row)))
            pl_say(check, "there is no resource message");
    PL_EACH_ROW (row, data->scope_groups)
        if (data->scope_groups.scope[row].count == 0 &&
            pl_flag(check, ENVELOPE, pl_at(PL_SCOPE_GROUP_SCOPE, row)))
            pl_say(check, "there is no scope message");

    /* With profiles it is the index family's, and without resources otlp/empty-list's. */
    if (pl_has(data, PL_ROOT_DICTIONARY) && data->dictionaries.count == 0 &&
        data->profiles.count == 0 && data->resource_groups.count > 0 &&
        pl_flag(check, DICTIONARY, pl_at(PL_ROOT_DICTIONARY, 0)))
        pl_say(check, "there is no dictionary");
}

static void add_message(pl_editor *edit, pl_hit hit)
{
    pl_replace_list(edit, hit.place, 1);
}

/* clang-format off */
const pl_rule pl_rule_parca_missing_message = {
    .id = "parca/missing-message",
    .origin = PROFLINT_CONSUMER,
    .summary = "OTLP that leaves out a message which Parca relies on",
    .explanation =
        "A message that is absent means the same as an empty one, but Parca follows the resource "
        "and the scope without looking whether they are there. Its server does not recover from "
        "panics.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [ENVELOPE] = {
            .when = "it is a resource or a scope",
            .severity = PROFLINT_ERROR,
            .effect = "Parca panics, which can end the server",
            .fix = PL_SAFE(add_message, "write an empty one"),
        },
        [DICTIONARY] = {
            .when = "it is the dictionary of a payload without profiles",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request: \"dictionary is nil\"",
            .fix = PL_SAFE(add_message, "write one of blank entries"),
        },
    },
};
