/* profcheck with its default flags. */
#include "validate/target.h"

/* It does not look at resources and scopes, or inside a value. */
static bool is_checked(pl_table table)
{
    return table != PL_PAIRS && table != PL_EMBEDDED;
}

static bool is_in_checked_table(const pl_occurrence *fault)
{
    return is_checked(fault->place.table);
}

/* While the strings are lost, no rule looks at the indices into them. One profile answers for all.
 */
static bool needs_lost_strings(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    if (fault->place.row > 0)
        return false;
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        uint32_t count = is_checked(pl_columns[column].table) ? pl_cell_count(data, column) : 0;
        if (pl_next_outside(pl_refs(data, column), 0, count, 0, PL_BROKEN) < count)
            return true;
    }
    return false;
}

/* While one profile has no type, no rule counts the values of any. One answers for all. */
static bool has_miscounted_sample(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    for (uint32_t profile = fault->place.row; profile-- > 0;)
        if (data->profiles.sample_types[profile].count == 0 &&
            data->profiles.samples[profile].count > 0)
            return false;
    PL_EACH_ROW (sample, data->samples)
        if (!pl_has_its_values(data, sample, 1))
            return true;
    return false;
}

static bool is_link(const pl_occurrence *fault)
{
    return fault->place.table == PL_LINKS;
}

static bool lacks_sliced_table(const pl_occurrence *fault)
{
    const pl_table_state *state = fault->data->state;
    return state[PL_MAPPINGS].is_missing || state[PL_LINKS].is_missing;
}

static bool is_alone(const pl_document *document)
{
    return !document->has_siblings && !document->has_length;
}

#define FAILS PL_REJECTS, .effect = "fails the file"
#define CRASHES PL_REJECTS, .effect = "panics"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", FAILS},

    {"index/dictionary-missing", CRASHES},
    {"index/zero-entry-missing", CRASHES, .applies = lacks_sliced_table},
    {"index/zero-reference", .verdict = PL_ACCEPTED},
    {"index/off-by-one", PL_ACCEPTED, .when = "only the numbers suggest it"},
    {"index", FAILS},

    {"strings/zero-not-empty", FAILS},
    {"strings/table-missing", FAILS},
    {"strings/lost", FAILS, .applies = needs_lost_strings},
    {"strings/out-of-range", FAILS, .applies = is_in_checked_table},
    {"strings/invalid-utf8", FAILS},
    {"strings", .verdict = PL_ACCEPTED},

    {"sample/no-types", PL_REJECTS, .effect = "fails the file, for a sample's number of values",
     .applies = has_miscounted_sample},
    {"sample/no-types", .verdict = PL_ACCEPTED},
    {"sample/value-count", FAILS},
    {"sample/mixed-shapes", FAILS},

    {"label/duplicate-key", PL_ACCEPTED, .when = "it is inside a value"},
    {"label/duplicate-key", FAILS, .applies = is_in_checked_table},
    {"label", .verdict = PL_ACCEPTED},

    {"mapping/inverted-range", FAILS},
    {"time/sample-outside", FAILS},

    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {"otlp/no-layout", FAILS},
    {"otlp/bad-id", FAILS, .applies = is_link},
    {"otlp/zero-link", FAILS},
    {"otlp/empty-list", FAILS},
    {"otlp", .verdict = PL_ACCEPTED},
    {0},
};

const pl_target pl_target_profcheck = {
    .name = "profcheck",
    .title = "profcheck",
    .revision = "open-telemetry/sig-profiling d2ab6d5",
    .otlp = "",
    .otlp_layout = "1.10",
    .suits = is_alone,
    .reactions = reactions,
};
