/* The Collector's OTLP receiver only decodes a request, so it accepts whatever is not listed. */
#include "validate/target.h"

static bool has_size(pl_str id, size_t size)
{
    return id.size == 0 || id.size == size;
}

static bool has_wrong_length(const pl_occurrence *fault)
{
    pl_column column = fault->place.column;
    return column != PL_NO_COLUMN &&
           !has_size(((const pl_str *)pl_cells(fault->data, column))[fault->place.row],
                     column == PL_LINK_SPAN_ID ? 8 : 16);
}

/* Without a dictionary, no further rule runs. */
static bool has_unreadable_id(const pl_occurrence *fault)
{
    const pl_dataset *data = fault->data;
    bool are_sound = true;
    PL_EACH_ROW (row, data->profiles)
        are_sound &= has_size(data->profiles.id[row], 16);
    PL_EACH_ROW (row, data->links)
        are_sound &=
            has_size(data->links.trace_id[row], 16) && has_size(data->links.span_id[row], 8);
    return !are_sound;
}

#define REFUSES PL_REJECTS, .effect = "refuses the request"
#define PASSES_ON PL_ACCEPTED, .effect = "passes it on, but an exporter that batches then fails"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/unknown-field", PL_LOSES, .effect = "drops the field"},
    {"input/concatenated", PL_LOSES, .effect = "gives the later samples the first payload's frames"},
    {"input/truncated", PL_ACCEPTED, .when = "an OTLP dictionary is all that is there"},
    {"input", REFUSES},

    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {"otlp/no-layout", REFUSES},
    {"otlp/json-spelling", REFUSES, .when = "a trace or span id is in base64"},
    {"otlp/bad-id", REFUSES, .applies = has_wrong_length},
    {"otlp", .verdict = PL_ACCEPTED},

    {"index/dictionary-missing", PL_REJECTS, .effect = "refuses the request, for an id's length",
     .applies = has_unreadable_id},
    {"index/dictionary-missing", PASSES_ON},
    {"index/dangling-attribute", PASSES_ON},
    {"index/dangling-function", PASSES_ON},
    {"index/dangling-link", PASSES_ON},
    {"index/dangling-location", PASSES_ON},
    {"index/dangling-mapping", PASSES_ON},
    {"index/dangling-stack", PASSES_ON},
    {"strings/out-of-range", PASSES_ON},

    {"index", .verdict = PL_ACCEPTED},
    {"label", .verdict = PL_ACCEPTED},
    {"sample", .verdict = PL_ACCEPTED},
    {"strings", .verdict = PL_ACCEPTED},

    {"upload/content-type", REFUSES, .when = "protobuf is declared as JSON, or the reverse"},
    {"upload/encoding", REFUSES, .when = "the body is not as the headers declare"},
    {"upload/malformed", REFUSES},
    {"upload/wrong-format", REFUSES},
    {0},
};

const pl_target pl_target_otel = {
    .name = "otel",
    .title = "the Collector",
    .revision = "open-telemetry/opentelemetry-collector 934999fbab (v0.159.0)",
    .otlp = "gzip zstd zlib lz4",
    .otlp_layout = "1.10",
    .reads_json = true,
    .limits = {{"body-bytes", 20 << 20}},
    .reactions = reactions,
};
