#include "repair/edit.h"

enum {
    PAYLOAD,
    RECORD,
    GROUP,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->roots)
        if (data->roots.resource_groups[row].count == 0 &&
            pl_flag(check, check->document->has_siblings ? RECORD : PAYLOAD,
                    pl_at(PL_ROOT_RESOURCE_GROUPS, row)))
            pl_say(check, "the payload has no resource");
    PL_EACH_ROW (row, data->resource_groups)
        if (data->resource_groups.scope_groups[row].count == 0 &&
            pl_flag(check, GROUP, pl_at_row(PL_RESOURCE_GROUPS, row)))
            pl_say(check, "the resource has no scope");
    PL_EACH_ROW (row, data->scope_groups)
        if (data->scope_groups.profiles[row].count == 0 && data->scope_groups.datasets[row] == 0 &&
            pl_flag(check, GROUP, pl_at_row(PL_SCOPE_GROUPS, row)))
            pl_say(check, "the scope has no profile");
}

#define NO_RESOURCE "Pyroscope, Parca and profcheck refuse the payload"

/* clang-format off */
const pl_rule pl_rule_otlp_empty_list = {
    .id = "otlp/empty-list",
    .origin = PROFLINT_CONSUMER,
    .summary = "a payload, resource or scope with nothing in it",
    .explanation = "It is legal, but an exporter should not send an empty envelope.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [PAYLOAD] = {
            .when = "it is the whole input",
            .severity = PROFLINT_NOTE,
            .effect = NO_RESOURCE,
            .fix = PL_BY_HAND("there is nothing to send; have the exporter skip such a request"),
        },
        [RECORD] = {
            .when = "it is one of several records",
            .severity = PROFLINT_NOTE,
            .traits = PL_DROPS_RECORD,
            .effect = NO_RESOURCE,
            .fix = PL_SAFE(NULL, "leave the record out"),
        },
        [GROUP] = {
            .when = "it is a resource or a scope",
            .severity = PROFLINT_NOTE,
            .effect = "profcheck refuses the payload",
            .fix = PL_SAFE(pl_fix_by_merging, "remove it"),
        },
    },
};
