#include "model/link.h"
#include "targets/occurrences.h"
#include "validate/target.h"

enum {
    MOST_SCANNED_RESOURCES = 1024,
};

/* A key that is another empty string passes. */
static bool has_key_zero(const pl_occurrence *fault)
{
    return fault->data->attributes.key[fault->place.row] == PL_UNSET;
}

/* Finding a pair's owner takes a scan. Among very many resources, it is taken to be one of them. */
static bool is_of_resource(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    return fault->place.table == PL_PAIRS &&
           (data->resources.count > MOST_SCANNED_RESOURCES ||
            pl_first_user(data, PL_RESOURCE_PAIRS, fault->place.row) != PL_NO_ROW);
}

/* parca/indexed-string has the keys that lead somewhere. */
static bool is_only_key_of_resource(const pl_occurrence *fault)
{
    return fault->place.column == PL_PAIR_KEY &&
           fault->data->pairs.inline_key[fault->place.row].size == 0 && is_of_resource(fault);
}

static bool is_read(const pl_dataset *data, pl_column column)
{
    pl_table table = pl_columns[column].table;
    if (table == PL_PROFILES || table == PL_COMMENTS || table == PL_PAIRS || table == PL_EMBEDDED)
        return false;
    return column != PL_ATTRIBUTE_UNIT || !pl_follows(data, PL_READ_BY_PPROF);
}

static bool is_read_string(const pl_occurrence *fault)
{
    return is_read(fault->data, fault->place.column);
}

/* Its checks of a pprof have only an upper bound, and those of OTLP leave out the period type. */
static bool is_unchecked_string(const pl_occurrence *fault)
{
    if (fault->document->format == PL_FORMAT_OTLP)
        return fault->place.table == PL_PERIOD_TYPES;
    pl_ref ref = pl_refs(fault->data, fault->place.column)[fault->place.row];
    return is_read_string(fault) && (int64_t)pl_written(fault->data, PL_STRINGS, ref) < 0;
}

/* While the strings are lost, no rule looks at the indices into them. One profile answers for all.
 */
static bool names_lost_string(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    if (fault->place.row > 0)
        return false;
    if (pl_follows(data, PL_READ_BY_PPROF) && data->attributes.count > 1)
        return true;
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        uint32_t count = is_read(data, column) ? pl_cell_count(data, column) : 0;
        if (pl_next_outside(pl_refs(data, column), 0, count, 0, PL_BROKEN) < count)
            return true;
    }
    return false;
}

static bool has_types(const pl_occurrence *fault)
{
    return fault->data->sample_types.count > 0;
}

/* It has a type only for the first value, and skips zeros before it looks for one. */
static bool has_later_value(const pl_occurrence *fault)
{
    if (fault->place.column != PL_SAMPLE_VALUES)
        return false;
    pl_span values = fault->data->samples.values[fault->place.row];
    for (uint32_t i = 1; i < values.count; i++)
        if (fault->data->values.value[values.start + i] != 0)
            return true;
    return false;
}

static bool lacks_period_message(const pl_occurrence *fault)
{
    return fault->place.column == PL_PROFILE_PERIOD_TYPE &&
           fault->data->profiles.period_type[fault->place.row].count == 0;
}

static bool is_root(const pl_occurrence *fault)
{
    return fault->place.table == PL_ROOTS;
}

#define REFUSES PL_REJECTS, .effect = "refuses the request"
#define CRASHES PL_REJECTS, .effect = "panics, which can end the server"
#define KEEPS_ONE PL_LOSES, .effect = "keeps only the last of the values"
#define IN_PPROF .format = PL_FORMAT_PPROF
#define IN_OTLP .format = PL_FORMAT_OTLP

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/truncated", PL_ACCEPTED, .when = "an OTLP dictionary is all that is there"},
    {"input", REFUSES},

    {"index/zero-reference", REFUSES, IN_PPROF, .applies = pl_is_at_a_frame},
    {"index/zero-reference", .verdict = PL_ACCEPTED},
    {"index/off-by-one", PL_ACCEPTED, .when = "only the numbers suggest it"},
    {"index", REFUSES},

    {"strings/zero-not-empty", REFUSES},
    {"strings/table-missing", REFUSES, IN_OTLP},
    {"strings/table-missing", CRASHES, .applies = has_types},
    {"strings/table-missing", REFUSES, .applies = names_lost_string},
    {"strings/lost", REFUSES, .applies = names_lost_string},
    {"strings/lost", PL_ACCEPTED, .effect = "stores the profile under a type without a name"},
    {"strings/out-of-range", CRASHES, .applies = is_unchecked_string},
    {"strings/out-of-range", REFUSES, .applies = is_read_string},
    {"strings/out-of-range", REFUSES, .applies = is_only_key_of_resource},
    {"strings/invalid-utf8", REFUSES, IN_OTLP},
    {"strings/invalid-utf8", .verdict = PL_ACCEPTED},
    {"strings/blank-sample-type", .verdict = PL_ACCEPTED},

    {"sample/no-types", CRASHES, IN_OTLP},
    {"sample/no-types", REFUSES, .applies = pl_dataset_has_samples},
    {"sample/value-count", REFUSES},
    {"sample/mixed-shapes", CRASHES, .applies = has_later_value},
    {"sample/duplicate-type", .verdict = PL_ACCEPTED},

    {"label/empty-key", REFUSES, IN_PPROF, .applies = has_key_zero},
    {"label/empty-key", REFUSES, .applies = is_of_resource},
    {"label/duplicate-key", PL_ACCEPTED, .when = "it is inside a value"},
    {"label/duplicate-key", REFUSES, .applies = is_of_resource},
    {"label/duplicate-key", KEEPS_ONE, .when = "OTLP forbids it, and they differ"},
    {"label/duplicate-key", KEEPS_ONE, .when = "OTLP forbids it, and their units differ"},
    {"label/string-and-number", .verdict = PL_ACCEPTED},

    {"time/unset", PL_ACCEPTED, .effect = "stores the profile under 1970"},
    {"time/wrong-unit", PL_ACCEPTED, .effect = "stores the profile under 1970"},
    {"time/no-period", REFUSES, IN_OTLP, .applies = lacks_period_message},
    {"time/no-period", REFUSES, IN_OTLP, .when = "the period is negative"},
    {"time/sample-outside", PL_ACCEPTED, .when = "it is exactly the end"},
    {"time/sample-outside", REFUSES},

    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {"otlp/no-layout", REFUSES},
    {"otlp/bad-id", REFUSES},
    {"otlp/zero-link", REFUSES},
    {"otlp/empty-list", REFUSES, .applies = is_root},
    {"otlp/bad-entity-ref", .verdict = PL_ACCEPTED},
    {"otlp/key-set-twice", .verdict = PL_ACCEPTED},
    {"otlp/payload-unpaired", .verdict = PL_ACCEPTED},

    {"upload/content-type", REFUSES, .when = "protobuf is declared as JSON, or the reverse"},
    {"upload/encoding", REFUSES, .when = "the body is not as the headers declare"},
    {"upload/malformed", REFUSES},
    {"upload/wrong-format", REFUSES},
    {"upload/duplicate-label", PL_ACCEPTED, .when = "they differ, in the name of /ingest"},
    {"upload/duplicate-label", REFUSES},
    {"upload/executable-info", REFUSES},
    {"upload/illegal-label", REFUSES, .when = "it has no name"},
    {"upload/illegal-label", REFUSES, .when = "it is not UTF-8"},
    {"upload/metric-name", REFUSES},
    {"upload/no-profile", PL_LOSES, .effect = "stores nothing of it",
     .when = "a sample of WriteRaw is empty"},
    {0},
};

const pl_target pl_target_parca = {
    .name = "parca",
    .title = "Parca",
    .revision = "parca-dev/parca 3b5647cd9",
    .pprof = "gzip",
    .otlp = "gzip",
    .otlp_layout = "1.10",
    .limits = {{"message-bytes", 64 << 20}},
    .reactions = reactions,
};
