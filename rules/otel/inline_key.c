#include "base/utf8.h"
#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (check->document->text.data)
        return;
    PL_EACH_ROW (pair, data->pairs)
        if (data->pairs.inline_key[pair].size > 0 && data->pairs.key[pair] == PL_UNSET &&
            pl_flag(check, 0, pl_at(PL_PAIR_INLINE_KEY, pair)))
            pl_say(check, "the key \"%s\" is written inline",
                   pl_excerpt(check->scratch, data->pairs.inline_key[pair]));
}

/* clang-format off */
const pl_rule pl_rule_otel_inline_key = {
    .id = "otel/inline-key",
    .origin = PROFLINT_CONSUMER,
    .summary = "a resource or scope key that the Collector's stand-alone decoder blanks",
    .explanation =
        "The OTLP receiver is not affected. Components that decode with pdata's ProtoUnmarshaler "
        "look every such key up by its string index, even where that is 0. Nearly all producers "
        "write these keys inline, and Parca takes no other form, so they are left as they are.",
    .target = PL_OTEL,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "the Collector's ProtoUnmarshaler makes the key empty; its OTLP receiver does not",
    }},
};
