/* Perfetto's trace processor, which guesses a file's format and then checks next to nothing. */
#include "base/wire.h"
#include "model/trace.h"
#include "targets/occurrences.h"
#include "targets/reception.h"
#include "validate/target.h"

#define COMPRESSIONS "gzip zstd"
#define REFUSES "refuses the file"
#define MISTAKES "does not take the file for a pprof"
#define ABORTS "aborts on the mapping"

enum {
    SHORTEST_PROFILE = 10,
    STRING_TABLE = 6,
    WIDEST_NUMBER = (1 << 24) - 1, /* of a field that its decoder does not skip */
};

/* ---- The profile as a whole ---- */

static bool fits_a_profile(const pl_wire_field *field)
{
    /* By number: m has a length, n is a number, and l may be either. */
    static const char kinds[] = "?mmmmmmnnnnmnln";
    if (field->number >= sizeof kinds - 1)
        return field->number > WIDEST_NUMBER;
    char kind = kinds[field->number];
    return field->type == PL_WIRE_BYTES ? kind != 'n'
                                        : field->type == PL_WIRE_VARINT && kind != 'm';
}

/* Its decoder stops, without an error, at field 0 and at whatever it cannot read. */
static const char *refusal_of_payload(pl_str payload)
{
    if (payload.size < SHORTEST_PROFILE)
        return MISTAKES;
    bool has_strings = false;
    for (pl_wire_field field; pl_take_field(&payload, &field) && field.number != 0;) {
        if (!fits_a_profile(&field))
            return MISTAKES;
        has_strings |= field.number == STRING_TABLE;
    }
    return has_strings ? NULL : REFUSES " for want of a string table";
}

static const char *refusal(const pl_document *document, pl_arena *scratch)
{
    (void)scratch;
    if (!pl_arrives_whole(document, COMPRESSIONS) ||
        pl_has_damage(document, PL_DAMAGE_RESERVED_FLAG))
        return REFUSES;
    const char *reason = refusal_of_payload(
        (pl_str){document->payload.data, document->payload.size + document->padding.size});
    const pl_mappings *mappings = &document->datasets->mappings;
    PL_EACH_ENTRY (row, *mappings)
        if (!reason && mappings->id[row] != 0 && mappings->limit[row] < mappings->start[row])
            return ABORTS;
    return reason;
}

/* ---- Single faults ---- */

static bool is_unpacked(const pl_occurrence *occurrence)
{
    return pl_arrives_whole(occurrence->document, COMPRESSIONS);
}

static bool has_value_from(const pl_dataset *data, uint32_t sample, uint32_t first)
{
    for (uint32_t column = first; column < data->samples.values[sample].count; column++)
        if (pl_sample_value(data, sample, column) != 0)
            return true;
    return false;
}

static bool has_weight(const pl_occurrence *occurrence)
{
    return has_value_from(occurrence->data, occurrence->place.row, 0);
}

static bool has_surplus(const pl_occurrence *occurrence)
{
    const pl_dataset *data = occurrence->data;
    return has_value_from(data, occurrence->place.row, data->sample_types.count);
}

static bool is_of_a_mapping(const pl_occurrence *occurrence)
{
    return occurrence->place.table == PL_MAPPINGS ||
           occurrence->place.column == PL_LOCATION_MAPPING;
}

static bool ends_import(const pl_occurrence *occurrence)
{
    const pl_document *document = occurrence->document;
    return pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) ||
           (document->import && document->import->notes[PL_TRACE_UNPARSED_PACKET].count > 0);
}

#define OF_TRACE .format = PL_FORMAT_PERFETTO
#define DROPS_STACK "drops the samples, or their stacks if they are perf samples"
#define DROPS_FRAME "drops the frame, and the sample if none is left"
#define SKIPS_ENTRIES "skips entries without an id, and so their frames or names"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"trace/refused", PL_REJECTS, .effect = REFUSES, OF_TRACE},
    {"trace/nothing-chosen", PL_ACCEPTED, .effect = "reads the whole trace", OF_TRACE},
    {"trace/no-build-id", PL_ACCEPTED, .effect = "shows the frames by address", OF_TRACE},
    {"trace/unmatched-symbols", PL_LOSES, .effect = "shows the frames without them", OF_TRACE,
     .when = "they come before the samples"},
    {"trace/unmatched-symbols", PL_ACCEPTED, .effect = "passes over them", OF_TRACE},
    {"trace/heap-cut-short", PL_ACCEPTED, .effect = "shows all that was recorded", OF_TRACE},
    {"trace/lost-samples", PL_ACCEPTED, .effect = "shows all that was recorded", OF_TRACE},
    {"trace/missing-packet", PL_ACCEPTED, .effect = "shows the dumps that are there", OF_TRACE},
    {"trace/empty-callstack", PL_LOSES, .effect = DROPS_STACK, OF_TRACE},
    {"trace/zero-source-path", PL_LOSES, .effect = DROPS_STACK, OF_TRACE},
    {"trace", PL_LOSES, .effect = "leaves the data out", OF_TRACE},
    {"index", PL_LOSES, .effect = DROPS_STACK, OF_TRACE},
    {"strings/out-of-range", PL_ACCEPTED, .effect = "shows the path up to there", OF_TRACE,
     .when = PL_WHEN_IN_TRACE "it is a part of a path"},
    {"strings/out-of-range", PL_LOSES, .effect = DROPS_STACK, OF_TRACE},
    {"input/not-a-profile", PL_ACCEPTED, .effect = "shows what else it has", OF_TRACE},
    {"input/truncated", PL_LOSES, .effect = "shows the packets before the cut", OF_TRACE,
     .applies = is_unpacked},
    {"input/bad-wire", PL_REJECTS, .effect = REFUSES, OF_TRACE, .applies = ends_import},
    {"input/bad-wire", PL_LOSES, .effect = "misreads the packet, without a warning", OF_TRACE},

    {"input/wrapping", PL_ACCEPTED, .effect = "unpacks it", .applies = is_unpacked},
    {"input/trailing-bytes", PL_ACCEPTED, .effect = "stops reading there",
     .when = "white space or zeros follow the protobuf"},
    {"input/concatenated", PL_LOSES, .effect = "reads one profile, and mixes up the tables"},
    {"input/not-a-profile", PL_REJECTS, .effect = MISTAKES},
    {"input/limit", PL_REJECTS, .effect = "may read it, but nothing was checked"},
    {"input", PL_REJECTS, .effect = REFUSES},
    {"input/truncated", PL_LOSES, .effect = "shows what is left, without a warning"},
    {"input/bad-wire", PL_LOSES, .effect = "misreads or skips the rest, without a warning"},

    {"index/dangling-location", PL_LOSES, .effect = DROPS_FRAME},
    {"index/zero-reference", PL_LOSES, .effect = DROPS_FRAME, .applies = pl_is_at_a_frame},
    {"index/zero-reference", PL_ACCEPTED, .effect = "passes over the line"},
    {"index/dangling-function", PL_ACCEPTED, .effect = "passes over the line"},
    {"index/dangling-mapping", PL_ACCEPTED, .effect = "gives the frame an [unknown] mapping"},
    {"index/duplicate-id", PL_ACCEPTED, .effect = "takes the last entry"},
    {"index", PL_ACCEPTED, .effect = "gives the frames an [unknown] mapping",
     .applies = is_of_a_mapping},
    {"index/zero-id", .verdict = PL_ACCEPTED,
     .when = "it is a blank first entry that stands for none, as in OTLP"},
    {"index/zero-id", PL_LOSES, .effect = SKIPS_ENTRIES},
    {"index/ids-unset", PL_LOSES, .effect = SKIPS_ENTRIES},
    {"index/off-by-one", PL_LOSES, .effect = "gives every frame its neighbour's data",
     .when = "--reference confirms it"},

    {"strings/table-missing", PL_REJECTS, .effect = REFUSES},
    {"strings/out-of-range", PL_ACCEPTED, .effect = "reads no string there"},
    {"strings/zero-not-empty", PL_ACCEPTED, .effect = "takes the indices as they are written"},
    {"strings/lost", PL_ACCEPTED, .effect = "shows it without names"},
    {"strings/invalid-utf8", PL_ACCEPTED, .effect = "takes the bytes as they are"},

    {"mapping/inverted-range", .verdict = PL_ACCEPTED,
     .when = "it ends where it starts, and that is not 0"},
    {"mapping/inverted-range", PL_REJECTS, .effect = ABORTS},

    {"sample/empty-stack", PL_LOSES, .effect = "drops the sample", .drops = PL_DROPS_ITS_SAMPLES,
     .applies = has_weight},
    {"sample/value-count", PL_LOSES, .effect = "drops the surplus values", .applies = has_surplus},
    {"sample/value-count", PL_ACCEPTED, .effect = "pairs values with types as far as both go"},
    {"sample/no-types", PL_LOSES, .effect = "drops every value", .applies = pl_dataset_has_samples},
    {"sample/no-types", PL_ACCEPTED, .effect = "shows an empty profile"},
    {"sample/duplicate-type", PL_ACCEPTED, .effect = "shows both columns"},

    {"label", PL_ACCEPTED, .effect = "reads no labels"},
    {"time", PL_ACCEPTED, .effect = "reads no times"},
    {0},
};

const pl_target pl_target_perfetto = {
    .name = "perfetto",
    .title = "Perfetto",
    .revision = "google/perfetto ec5d16b14b",
    .pprof = COMPRESSIONS,
    .trace = COMPRESSIONS,
    .refusal = refusal,
    .reactions = reactions,
};
