#include "model/equal.h"
#include "repair/edit.h"

enum {
    EQUAL,
    DIFFERENT,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->labels.count < 2)
        return;
    pl_equality equality = {.data = data, .arena = check->scratch};
    const uint32_t *attributes = pl_first_equal(&equality, PL_ATTRIBUTES);
    const uint32_t *strings = pl_first_equal(&equality, PL_STRINGS);

    /* The last sample, counted from 1, that had each key and each whole label. */
    uint32_t *had_key = PL_NEW(check->scratch, uint32_t, data->strings.count);
    uint32_t *had_label = PL_NEW(check->scratch, uint32_t, data->attributes.count);
    PL_EACH_ROW (sample, data->samples) {
        PL_EACH_ITEM (label, data->samples.labels[sample]) {
            uint32_t attribute = attributes[pl_row_of(data->labels.attribute[label])];
            if (attribute == PL_UNSET || pl_is_broken(data->attributes.key[attribute]))
                continue;
            pl_ref key = strings[data->attributes.key[attribute]];
            bool is_equal = had_label[attribute] == sample + 1;
            if (had_key[key] == sample + 1 &&
                pl_flag(check, is_equal ? EQUAL : DIFFERENT, pl_at_row(PL_LABELS, label)))
                pl_say(check, "the sample has the label \"%s\" twice, with %s",
                       pl_quote(check, key), is_equal ? "the same value" : "different values");
            had_key[key] = had_label[attribute] = sample + 1;
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_label_duplicate_key = {
    .id = "label/duplicate-key",
    .origin = PROFLINT_SPEC,
    .summary = "a sample that has one label key twice",
    .explanation =
        "pprof gathers the values in a list, but the format discourages it, and most other "
        "readers keep one value for a key.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_LABELS),
    .check_dataset = check_dataset,
    .cases = {
        [EQUAL] = {
            .when = "the values are equal",
            .severity = PROFLINT_NOTE,
            .effect = "pprof counts the sample twice in its list of tags",
            .fix = PL_SAFE(pl_fix_by_merging, "drop the repeat"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope keeps only one of the values",
        },
    },
};
