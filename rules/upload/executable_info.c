#include "rules/requests.h"

enum {
    NO_MAPPINGS,
    MISMATCH,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    size_t mappings = upload->content.mapping_count;
    size_t infos = upload->info_count;
    if (infos > 0 && mappings != PL_UNKNOWN_COUNT && infos != mappings &&
        pl_flag_item(check, mappings == 0 ? NO_MAPPINGS : MISMATCH, upload))
        pl_say(check, "the profile has %zu mapping%s, and executable_info has %zu entr%s", mappings,
               pl_plural(mappings), infos, infos == 1 ? "y" : "ies");
}

static void drop_infos(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    edit->upload->info_count = 0;
}

/* clang-format off */
const pl_rule pl_rule_upload_executable_info = {
    .id = "upload/executable-info",
    .origin = PROFLINT_CONSUMER,
    .summary = "an executable_info that does not match the mappings",
    .explanation =
        "In WriteRaw it is optional, and otherwise has one entry for each mapping, in their order. "
        "Nothing else ties an entry to its mapping, so where the counts differ no entry can be "
        "placed. A repair that adds, drops or moves mappings does the same to a list that matches.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [NO_MAPPINGS] = {
            .when = "there are no mappings",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request",
            .fix = PL_SAFE(drop_infos, "leave executable_info out"),
        },
        [MISMATCH] = {
            .when = "there are more or fewer",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request",
            .fix = PL_LOSSY(drop_infos, "leave executable_info out"),
        },
    },
};
