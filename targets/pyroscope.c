/* Pyroscope takes a pprof at /ingest or through its push API, and converts OTLP to pprof. Where the
 * routes differ, the stricter one decides. */
#include "model/attribute.h"
#include "model/link.h"
#include "validate/target.h"

enum {
    LONGEST_GAP = 64, /* of rows without labels, that a search for a label's owner crosses */
};

static bool is_in_mappings(const pl_occurrence *at)
{
    return at->place.table == PL_MAPPINGS;
}

static bool is_in_attributes(const pl_occurrence *at)
{
    return at->place.table == PL_ATTRIBUTES;
}

/* A search by halves among lists that are in order, but for the empty ones. */
static bool is_listed(const pl_span *lists, uint32_t count, uint32_t row)
{
    for (uint32_t low = 0, high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t next = middle;
        while (lists[next].count == 0 && next + 1 < high && next - middle < LONGEST_GAP)
            next++;
        if (lists[next].count == 0 || row < lists[next].start)
            high = middle;
        else if (row - lists[next].start >= lists[next].count)
            low = next + 1;
        else
            return true;
    }
    return false;
}

/* It reads no attribute of a profile or location, and minds no fault in those of a mapping. */
static bool is_label_of_sample(const pl_occurrence *at)
{
    const pl_dataset *data = at->data;
    return at->place.table == PL_LABELS &&
           !is_listed(data->locations.labels, data->locations.count, at->place.row) &&
           !is_listed(data->mappings.labels, data->mappings.count, at->place.row);
}

static bool is_label_of_series(const pl_occurrence *at)
{
    return at->place.table == PL_PAIRS || is_label_of_sample(at);
}

static bool has_label_value(const pl_occurrence *at)
{
    const pl_dataset *data = at->data;
    uint32_t row = at->place.row;
    if (pl_has(data, PL_ATTRIBUTE_TEXT))
        return pl_text(data, data->attributes.text[row]).size > 0;
    pl_any value = pl_parse_any(at->place.table == PL_PAIRS ? data->pairs.value[row]
                                                            : data->attributes.value[row]);
    return value.kind == PL_ANY_INT || (value.kind == PL_ANY_STRING && value.content.size > 0);
}

/* It looks for indices that are too large in some places, and makes all other bad ones 0. */
static bool is_checked_pprof_string(const pl_occurrence *at)
{
    pl_column column = at->place.column;
    bool is_negative =
        (int64_t)pl_written(at->data, PL_STRINGS, pl_refs(at->data, column)[at->place.row]) < 0;
    if (column == PL_SAMPLE_TYPE_NAME)
        return true;
    if (is_negative)
        return column == PL_ATTRIBUTE_KEY && has_label_value(at);
    return column == PL_ATTRIBUTE_KEY || column == PL_ATTRIBUTE_TEXT ||
           at->place.table == PL_FUNCTIONS || at->place.table == PL_MAPPINGS;
}

static bool is_checked_otlp_string(const pl_occurrence *at)
{
    pl_table table = at->place.table;
    return table == PL_SAMPLE_TYPES || table == PL_PERIOD_TYPES || table == PL_FUNCTIONS ||
           table == PL_MAPPINGS;
}

static bool lacks_dictionary_or_resources(const pl_occurrence *at)
{
    return at->data->dictionaries.count == 0 || at->data->resource_groups.count == 0;
}

static bool lacks_needed_table(const pl_occurrence *at)
{
    const pl_dataset *data = at->data;
    const pl_table_state *state = data->state;
    bool has_frames = data->frames.count > 0;
    bool lacks_one =
        state[PL_STACKS].is_missing ||
        (has_frames && (state[PL_MAPPINGS].is_missing || state[PL_LOCATIONS].is_missing)) ||
        (data->lines.count > 0 && state[PL_FUNCTIONS].is_missing);
    return data->dictionaries.count == 0 || (data->samples.count > 0 && lacks_one);
}

static bool has_one_value(const pl_occurrence *at)
{
    return at->data->samples.values[at->place.row].count == 1;
}

#define PPROF .format = PL_FORMAT_PPROF
#define OTLP .format = PL_FORMAT_OTLP
#define REFUSES PL_REJECTS, .effect = "refuses the upload"
/* In OTLP the null entry is a location like any other to it, and one that it removes. */
static bool is_null_frame(const pl_occurrence *occurrence)
{
    return occurrence->place.column == PL_FRAME_LOCATION;
}

#define DROPS_SAMPLES \
    PL_LOSES, .effect = "drops the samples that have it", .drops = PL_DROPS_ITS_SAMPLES
#define DROPS_PROFILE PL_LOSES, .effect = "drops the whole profile", .drops = PL_DROPS_ITS_PROFILES
#define MISREADS PL_LOSES, .effect = "stores the wrong frames or names"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/concatenated", MISREADS, OTLP},
    {"input", REFUSES},

    {"index/dangling-attribute", DROPS_PROFILE, .applies = is_label_of_sample},
    {"index/dangling-attribute", .verdict = PL_ACCEPTED},
    {"index/dangling-function", DROPS_SAMPLES, PPROF},
    {"index/dangling-location", DROPS_SAMPLES, PPROF},
    {"index/dangling-mapping", DROPS_SAMPLES, PPROF},
    {"index/dangling-function", REFUSES},
    {"index/dangling-link", REFUSES},
    {"index/dangling-location", REFUSES},
    {"index/dangling-mapping", REFUSES},
    {"index/dangling-stack", REFUSES},
    {"index/dictionary-missing", REFUSES},
    {"index/duplicate-id", PL_LOSES, .effect = "takes the last entry for all", .when = "they differ"},
    {"index/duplicate-id", .verdict = PL_ACCEPTED},
    {"index/ids-unset", PL_LOSES, .effect = "drops the samples that name a mapping",
     .applies = is_in_mappings},
    {"index/ids-unset", REFUSES},
    {"index/off-by-one", MISREADS, PPROF, .when = "--reference confirms it"},
    {"index/off-by-one", REFUSES, .when = "--reference confirms it"},
    {"index/zero-entry-in-use", PL_ACCEPTED, .when = "references count from 0"},
    {"index/zero-entry-in-use", PL_ACCEPTED, .when = "it is a link, and several samples have link 0"},
    {"index/zero-entry-in-use", PL_LOSES, .effect = "drops the whole profile",
     .applies = is_in_attributes},
    {"index/zero-entry-in-use", REFUSES},
    {"index/zero-entry-missing", REFUSES, .applies = lacks_needed_table},
    {"index/zero-entry-missing", .verdict = PL_ACCEPTED},
    {"index/zero-id", DROPS_SAMPLES, .applies = is_in_mappings,
     .when = "references that lead nowhere can only mean this entry"},
    {"index/zero-id", PL_ACCEPTED, .applies = is_in_mappings},
    {"index/zero-id", REFUSES},
    {"index/zero-reference", DROPS_SAMPLES, PPROF},
    {"index/zero-reference", DROPS_SAMPLES, .applies = is_null_frame},

    {"strings/invalid-utf8", REFUSES},
    {"strings/lost", REFUSES},
    {"strings/out-of-range", REFUSES, PPROF, .applies = is_checked_pprof_string},
    {"strings/out-of-range", REFUSES, OTLP, .applies = is_checked_otlp_string},
    {"strings/out-of-range", DROPS_PROFILE, OTLP, .applies = is_in_attributes},
    {"strings/out-of-range", .verdict = PL_ACCEPTED},
    {"strings/table-missing", REFUSES},
    {"strings/zero-not-empty", MISREADS, OTLP, .when = "both readings fit"},
    {"strings/zero-not-empty", PL_ACCEPTED, OTLP, .when = "index 0 is in use"},
    {"strings/zero-not-empty", REFUSES},

    {"mapping/empty-location", DROPS_SAMPLES},

    {"sample/duplicate-type", .verdict = PL_ACCEPTED},
    {"sample/mixed-shapes", REFUSES, .when = "the sum of such values leaves int64"},
    {"sample/no-types", REFUSES},
    {"sample/value-count", PL_ACCEPTED, OTLP, .applies = has_one_value},
    {"sample/value-count", REFUSES},
    {"strings/blank-sample-type", .verdict = PL_ACCEPTED},

    {"label/duplicate-key", PL_LOSES, .effect = "keeps only one of the values",
     .when = "OTLP forbids it, and they differ", .applies = is_label_of_series},
    {"label/duplicate-key", PL_LOSES, .effect = "keeps only one of the values",
     .when = "OTLP forbids it, and their units differ", .applies = is_label_of_series},
    {"label/duplicate-key", .verdict = PL_ACCEPTED},
    {"label/empty-key", PL_REJECTS, .effect = "refuses the upload: \"invalid label name\"",
     .applies = has_label_value},
    {"label/string-and-number", .verdict = PL_ACCEPTED},

    {"delta/negative-counter", DROPS_SAMPLES},
    {"delta/subtracted-gauge", DROPS_SAMPLES},
    {"delta/unmerged-twins", DROPS_SAMPLES},

    {"otlp/empty-list", REFUSES, .applies = lacks_dictionary_or_resources},
    {"otlp/no-layout", REFUSES},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {"otlp/bad-container", .verdict = PL_ACCEPTED},
    {"otlp/bad-entity-ref", .verdict = PL_ACCEPTED},
    {"otlp/bad-id", .verdict = PL_ACCEPTED},
    {"otlp/key-set-twice", .verdict = PL_ACCEPTED},
    {"otlp/payload-unpaired", .verdict = PL_ACCEPTED},

    {"upload/duplicate-label", PL_LOSES, .effect = "keeps only the last of the values",
     .when = "they differ, in the name of /ingest"},
    {"upload/executable-info", .verdict = PL_ACCEPTED},
    {"upload/form-part", PL_LOSES, .effect = "passes over the part"},
    {"upload/metric-name", PL_ACCEPTED, .when = "it has a character that Parca does not allow"},
    {"upload/name", PL_LOSES, .effect = "drops the last label",
     .when = "its closing brace is missing"},
    {"upload/no-profile", PL_LOSES, .effect = "answers 200 and stores nothing", .when = "at /ingest"},
    {"upload/no-profile", PL_REJECTS, .effect = "fails the call", .when = "in Push"},
    {"upload/no-profile", .verdict = PL_ACCEPTED},
    {"upload/service-name", REFUSES, .when = "it is empty"},
    {"upload/service-name", PL_LOSES, .effect = "files the profile under unknown_service"},
    {"upload", REFUSES},
    {0},
};

const pl_target pl_target_pyroscope = {
    .name = "pyroscope",
    .title = "Pyroscope",
    .revision = "grafana/pyroscope 3fe6a457a",
    .pprof = "gzip",
    .otlp = "gzip",
    .otlp_layout = "1.10",
    .reads_json = true,
    .limits = {
        {"samples", 16000},
        {"burst-bytes", 2 << 20},
        {"profile-bytes", 4 << 20},
        {"body-bytes", 256 << 20},
        {"depth", 1000},
        {"sample-labels", 100},
        {"series-labels", 30},
        {"label-name-bytes", 1024},
        {"label-value-bytes", 2048},
        {"string-bytes", 65535},
        {"age-seconds", 3600},
        {"lead-seconds", 600},
    },
    .reactions = reactions,
};
