#include "model/link.h"
#include "validate/target.h"

static bool is_frame(const pl_occurrence *fault)
{
    return fault->place.table == PL_FRAMES;
}

static bool has_samples(const pl_occurrence *fault)
{
    return fault->data->samples.count > 0;
}

/* A key that is another empty string passes. */
static bool has_key_zero(const pl_occurrence *fault)
{
    return fault->data->attributes.key[fault->place.row] == PL_UNSET;
}

static bool is_read_in_pprof(pl_column column)
{
    pl_table table = pl_columns[column].table;
    return table != PL_PROFILES && table != PL_COMMENTS && column != PL_ATTRIBUTE_UNIT;
}

static bool is_read_string(const pl_occurrence *fault)
{
    return is_read_in_pprof(fault->place.column);
}

/* Its checks of a pprof have only an upper bound. */
static bool is_negative_string(const pl_occurrence *fault)
{
    pl_ref ref = pl_refs(fault->data, fault->place.column)[fault->place.row];
    return is_read_string(fault) && (int64_t)pl_written(fault->data, PL_STRINGS, ref) < 0;
}

/* While the strings are lost, no rule looks at the indices into them. */
static bool names_lost_string(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    if (fault->place.row > 0)
        return false;
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        uint32_t count = is_read_in_pprof(column) ? pl_cell_count(data, column) : 0;
        pl_ref least = column == PL_ATTRIBUTE_KEY && fault->document->format == PL_FORMAT_PPROF;
        if (pl_next_outside(pl_refs(data, column), least, count, least, PL_BROKEN) < count)
            return true;
    }
    return false;
}

static bool has_types(const pl_occurrence *fault)
{
    return fault->data->sample_types.count > 0;
}

#define REFUSES PL_REJECTS, .effect = "refuses the request"
#define CRASHES PL_REJECTS, .effect = "panics, which can end the server"
#define IN_PPROF .format = PL_FORMAT_PPROF
#define IN_OTLP .format = PL_FORMAT_OTLP

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", REFUSES},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},

    {"index/zero-reference", REFUSES, IN_PPROF, .applies = is_frame},
    {"index/zero-reference", .verdict = PL_ACCEPTED},
    {"index/off-by-one", PL_ACCEPTED, .when = "only the numbers suggest it"},
    {"index", REFUSES},

    {"strings/zero-not-empty", REFUSES},
    {"strings/table-missing", CRASHES, IN_PPROF, .applies = has_types},
    {"strings/table-missing", REFUSES, IN_PPROF, .applies = names_lost_string},
    {"strings/lost", REFUSES, .applies = names_lost_string},
    {"strings/lost", PL_ACCEPTED, .effect = "stores the profile under a type without a name"},
    {"strings/out-of-range", CRASHES, IN_PPROF, .applies = is_negative_string},
    {"strings/out-of-range", REFUSES, IN_PPROF, .applies = is_read_string},
    {"strings/invalid-utf8", PL_ACCEPTED, IN_PPROF},

    {"sample/no-types", REFUSES, IN_PPROF, .applies = has_samples},
    {"sample/value-count", REFUSES},
    {"sample/duplicate-type", .verdict = PL_ACCEPTED},

    {"label/empty-key", REFUSES, IN_PPROF, .applies = has_key_zero},
    {"label/string-and-number", .verdict = PL_ACCEPTED},

    {"time/unset", PL_ACCEPTED, .effect = "stores the profile under 1970"},
    {"time/wrong-unit", PL_ACCEPTED, .effect = "stores the profile under 1970"},
    {0},
};

const pl_target pl_target_parca = {
    .name = "parca",
    .title = "Parca",
    .revision = "parca-dev/parca 3b5647cd9",
    .pprof = "gzip",
    .otlp = "gzip",
    .otlp_layout = "1.10",
    .reactions = reactions,
};
