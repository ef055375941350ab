#include "base/utf8.h"
#include "model/attribute.h"
#include "rules/parca/evidence/stored_attributes.h"
#include "validate/check.h"

enum {
    NO_STRING,
    LINK,
};

static void check_value(pl_check *check, pl_place place, pl_str key, pl_value value)
{
    pl_any_kind kind = pl_resolve_any(check->data, value).kind;
    if (kind != PL_ANY_NOTHING && kind != PL_ANY_STRING && pl_flag(check, NO_STRING, place))
        pl_say(check, "the value of \"%s\" is no string", pl_excerpt(check->scratch, key));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->pairs)
        check_value(check, pl_at(PL_PAIR_VALUE, row), pl_pair_key(data, row),
                    pl_pair_value(data, row));
    const bool *is_stored = pl_mark_stored_attributes(data, check->scratch);
    PL_EACH_ENTRY (row, data->attributes)
        if (is_stored[row])
            check_value(check, pl_at(PL_ATTRIBUTE_VALUE, row), pl_attribute_key(data, row),
                        pl_attribute_value(data, row));
    PL_EACH_ROW (sample, data->samples)
        if (pl_row_of(data->samples.link[sample]) != PL_UNSET &&
            pl_flag(check, LINK, pl_at(PL_SAMPLE_LINK, sample)))
            pl_say(check, "the sample is linked to a span");
}

/* clang-format off */
const pl_rule pl_rule_parca_unstored_attribute = {
    .id = "parca/unstored-attribute",
    .origin = PROFLINT_CONSUMER,
    .summary = "an OTLP attribute or link that Parca makes no label of",
    .explanation =
        "Parca's labels are the string attributes of a sample, its profile, its scope and its "
        "resource. Most healthy payloads have others too, such as a numeric process id, so this "
        "leaves the verdict alone.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [NO_STRING] = {
            .when = "its value is a number, a boolean, bytes or a list",
            .severity = PROFLINT_NOTE,
            .effect = "Parca stores the samples without that attribute",
        },
        [LINK] = {
            .when = "it is a link",
            .severity = PROFLINT_NOTE,
            .effect = "Parca stores the sample without its trace and span",
        },
    },
};
