#include "base/utf8.h"
#include "rules/pyroscope/evidence/series.h"

enum {
    ON_SAMPLE,
    IN_SERIES,
};

static void check_position(pl_check *check, const pl_series_label *label)
{
    uint64_t most = pl_pyroscope_limit(check, "series-labels");
    if (label->position > most && pl_flag(check, IN_SERIES, label->place))
        pl_say(check,
               "\"%s\" is label %" PRIu32 " of its series, with %s, and "
               "pyroscope.series-labels is %" PRIu64,
               pl_excerpt(check->scratch, label->key), label->position,
               pl_has_uploaded_labels(check)
                   ? "those of the upload"
                   : pl_format(check->scratch, "Pyroscope's own %d", PL_OWN_SERIES_LABELS),
               most);
}

static bool is_counted(const pl_dataset *data, uint32_t label)
{
    return !pl_pyroscope_converts(data) ||
           pl_pyroscope_label(data, pl_row_of(data->labels.attribute[label])).kind;
}

static uint32_t count_labels(const pl_dataset *data, uint32_t sample)
{
    uint32_t count = data->samples.link[sample] != PL_UNSET ? 2 : 0;
    PL_EACH_ITEM (label, data->samples.labels[sample])
        count += is_counted(data, label);
    return count;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint64_t most = pl_pyroscope_limit(check, "sample-labels");
    PL_EACH_ROW (sample, data->samples) {
        if (data->samples.labels[sample].count + 2 <= most)
            continue;
        uint32_t count = count_labels(data, sample);
        if (count > most &&
            pl_flag_hint(check, ON_SAMPLE, pl_at(PL_SAMPLE_LABELS, sample), count - most))
            pl_say(check,
                   "the sample has %" PRIu32 " labels, and pyroscope.sample-labels is %" PRIu64,
                   count, most);
    }
    pl_walk_series(check, check_position);
}

static void drop_label(pl_editor *edit, pl_hit hit)
{
    if (hit.place.table == PL_LABELS)
        pl_lose_through(edit, PL_LABELS, hit.place.row);
    pl_drop_row(edit, hit.place.table, hit.place.row);
}

/* Those that Pyroscope would drop anyway go first, and cost nothing. */
static void drop_surplus(pl_editor *edit, pl_hit hit)
{
    const pl_dataset *data = edit->data;
    pl_span labels = data->samples.labels[hit.place.row];
    uint64_t surplus = hit.hint;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t label = labels.start + labels.count; surplus > 0 && label-- > labels.start;) {
            bool is_read = pl_pyroscope_label(data, pl_row_of(data->labels.attribute[label])).kind;
            if (is_read != (pass == 1) || !is_counted(data, label))
                continue;
            if (is_read)
                pl_lose_through(edit, PL_LABELS, label);
            pl_drop_row(edit, PL_LABELS, label);
            surplus--;
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_label_count = {
    .id = "pyroscope/label-count",
    .origin = PROFLINT_CONSUMER,
    .summary = "more labels than Pyroscope takes",
    .explanation =
        "A sample may have pyroscope.sample-labels labels of any kind, 100. Its series may have "
        "pyroscope.series-labels, 30: four of Pyroscope's own, the attributes of the resource and "
        "scope, and the sample's string labels but for trace and span ids. Tags that the uploader "
        "adds count too. The gate sees them; for a file, lower the limit by their number.\n\n"
        "The weight of a sample that loses a label which Pyroscope would store counts against "
        "--max-loss.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [ON_SAMPLE] = {
            .when = "on a sample",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload",
            .fix = PL_LOSSY(drop_surplus, "drop the last labels, numeric ones first"),
        },
        [IN_SERIES] = {
            .when = "in a series",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload",
            .fix = PL_LOSSY(drop_label, "drop the labels past the limit"),
        },
    },
};
