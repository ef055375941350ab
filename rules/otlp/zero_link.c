#include "repair/edit.h"

/* Ids of a wrong length are otlp/bad-id's. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (pl_convention_of(data, PL_LINKS) != PL_BY_INDEX || !pl_is_blank_row(data, PL_LINKS, 0))
        return;
    if ((data->links.trace_id[0].size == 16 || data->links.span_id[0].size == 8) &&
        pl_flag(check, 0, pl_at_row(PL_LINKS, 0)))
        pl_say(check, "link 0 has ids of zero bytes, and not empty ones");
}

static void empty_ids(pl_editor *edit, pl_hit hit)
{
    edit->data->links.trace_id[hit.place.row] = (pl_str){0};
    edit->data->links.span_id[hit.place.row] = (pl_str){0};
}

/* clang-format off */
const pl_rule pl_rule_otlp_zero_link = {
    .id = "otlp/zero-link",
    .origin = PROFLINT_CONSUMER,
    .summary = "a link 0 whose ids are written out as zeros",
    .explanation =
        "Link 0 stands for no link. Release 1.11.0 of the schema recommends ids of 16 and 8 zero "
        "bytes for it, and allows empty ones. Parca and profcheck take only the empty form, which "
        "suits every reader.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "Parca and profcheck refuse the payload",
        .fix = PL_SAFE(empty_ids, "make its ids empty"),
    }},
};
