/* go build -pgo, which has go tool preprofile read the file. */
#include "base/wire.h"
#include "targets/go_parser.h"
#include "targets/occurrences.h"
#include "validate/call_graph.h"

#define FAILS "fails the build"
#define CRASHES "crashes, which fails the build"

enum {
    LONGEST_RUN = 64, /* of empty stacks, that a search steps over */
};

/* ---- The wire ---- */

/* The fields that its parser knows, from 1 on: n is a number, l a list of them, s a string, and a
 * digit the message of that position. It skips the later ones, whatever their wire type. */
static const char *const messages[] = {
    "12456snnnn1nln", /* Profile, without doc_url */
    "nn",             /* ValueType */
    "ll3",            /* Sample */
    "nnn",            /* Label, without num_unit */
    "nnnnnnnnnn",     /* Mapping */
    "nnn1",           /* Location, without is_folded; a Line, without column, is two numbers */
    "nnnnn",          /* Function */
};

static bool is_packed_list(pl_str bytes)
{
    uint64_t number;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;)
        if (pl_read_varint(&at, end, &number) != PL_WIRE_OK)
            return false;
    return true;
}

static bool decodes(pl_str bytes, const char *fields);

static bool takes(const pl_wire_field *field, char kind)
{
    if (field->type != PL_WIRE_BYTES)
        return field->type == PL_WIRE_VARINT && (kind == 'n' || kind == 'l');
    if (kind == 'l')
        return is_packed_list(pl_field_bytes(field));
    return kind == 's' || (kind != 'n' && decodes(pl_field_bytes(field), messages[kind - '0']));
}

static bool decodes(pl_str bytes, const char *fields)
{
    size_t known = strlen(fields);
    for (pl_wire_field field; pl_take_field(&bytes, &field);)
        if (field.number - 1 < known && !takes(&field, fields[field.number - 1]))
            return false;
    return bytes.size == 0;
}

/* ---- The profile as a whole ---- */

static bool looks_up(const pl_dataset *data, pl_place place)
{
    (void)data;
    return place.column != PL_ATTRIBUTE_UNIT && place.column != PL_PROFILE_DOC_URL;
}

static bool reads_lost_location(const pl_dataset *data, uint32_t column)
{
    PL_EACH_ROW (sample, data->samples) {
        pl_span frames = pl_graph_frames(data, sample, column);
        PL_EACH_ITEM (frame, frames)
            if (pl_row_of(data->frames.location[frame]) == PL_UNSET)
                return true;
    }
    return false;
}

static const char *refusal(const pl_document *document, pl_arena *scratch)
{
    const pl_dataset *data = document->datasets;
    if (!pl_go_frames(document) ||
        (pl_has_damage(document, PL_DAMAGE_BAD_FIELD) &&
         !decodes(document->payload, messages[0])) ||
        !pl_go_finds_valid(data, looks_up, scratch))
        return FAILS;
    if (data->samples.count == 0)
        return NULL;

    uint32_t column = pl_graph_column(data);
    if (column == PL_NO_ROW)
        return FAILS " for want of samples/count or cpu/nanoseconds";
    if (!pl_all_lead_somewhere(data, PL_FRAME_LOCATION, 1) && reads_lost_location(data, column))
        return CRASHES;
    return pl_graph_has_start_line(data, column, scratch) ? NULL : FAILS " for want of start lines";
}

/* Other profilers copy the sample types of Go's, and some watch Go programs from outside. */
static bool is_go_cpu_profile(const pl_document *document)
{
    const pl_dataset *data = document->datasets;
    uint32_t time = pl_find_sample_type(data, "cpu", "nanoseconds");
    bool has_runtime_types = data->sample_types.count == 2 && time == 1 &&
                             pl_find_sample_type(data, "samples", "count") == 0;
    if (data->samples.count == 0)
        return has_runtime_types && document->is_streamed;
    return time != PL_NO_ROW && pl_has_go_file(data) &&
           (has_runtime_types || pl_has_start_lines(data));
}

/* ---- Single faults ---- */

static bool is_plainly_empty(const pl_occurrence *occurrence)
{
    return pl_go_unpacks(occurrence->document);
}

static bool is_never_looked_up(const pl_occurrence *occurrence)
{
    return !looks_up(occurrence->data, occurrence->place);
}

static bool is_of_a_line(const pl_occurrence *occurrence)
{
    return occurrence->place.table == PL_LINES;
}

/* Frames lie in the order of their stacks, but an empty stack does not say where. After a long run
 * of those this errs on the side of a crash, and refusal() has the last word. */
static bool is_too_deep(const pl_occurrence *occurrence)
{
    const pl_stacks *stacks = &occurrence->data->stacks;
    uint32_t frame = occurrence->place.row;
    for (uint32_t low = 0, high = stacks->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t probe = middle;
        while (stacks->frames[probe].count == 0 && probe + 1 < PL_MIN(high, middle + LONGEST_RUN))
            probe++;
        pl_span frames = stacks->frames[probe];
        if (frames.count == 0 || frame < frames.start)
            high = middle;
        else if (frame - frames.start >= frames.count)
            low = probe + 1;
        else
            return frame - frames.start >= PL_GRAPH_DEPTH;
    }
    return false;
}

static bool has_no_samples(const pl_occurrence *occurrence)
{
    return occurrence->data->samples.count == 0;
}

#define OPTIMISES_NOTHING "builds, and optimises nothing"
#define STOPS_SHORT "reads only the two innermost locations"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/empty", PL_ACCEPTED, .effect = OPTIMISES_NOTHING, .applies = is_plainly_empty},
    {"input/bad-wire", PL_ACCEPTED, .effect = "skips the field",
     .when = "a field's number is out of range, as that of zeros within a payload is"},
    {"input/limit", PL_REJECTS, .effect = "may read it, but nothing was checked"},
    {"input", PL_REJECTS, .effect = FAILS},

    {"index/dangling-mapping", PL_ACCEPTED, .effect = "has no use for mappings"},
    {"index/zero-reference", PL_ACCEPTED, .effect = "passes over the line",
     .applies = is_of_a_line},
    {"index/zero-reference", PL_ACCEPTED, .effect = STOPS_SHORT, .applies = is_too_deep},
    {"index/zero-reference", PL_REJECTS, .effect = CRASHES},
    {"index/dangling-location", PL_ACCEPTED, .effect = STOPS_SHORT, .applies = is_too_deep},
    {"index/dangling-location", PL_REJECTS, .effect = CRASHES},
    {"index/dangling-location", PL_ACCEPTED, .effect = "skips samples without weight"},
    {"index", PL_REJECTS, .effect = FAILS, .applies = pl_is_an_error},
    {"index/off-by-one", PL_LOSES, .effect = "optimises the wrong calls",
     .when = "--reference confirms it"},

    {"strings/invalid-utf8", PL_ACCEPTED, .effect = "takes the bytes as they are"},
    {"strings/out-of-range", PL_ACCEPTED, .effect = "does not read the field",
     .applies = is_never_looked_up},
    {"strings/lost", PL_ACCEPTED, .effect = OPTIMISES_NOTHING, .applies = has_no_samples},
    {"strings/blank-sample-type", .verdict = PL_ACCEPTED},
    {"strings", PL_REJECTS, .effect = FAILS, .applies = pl_is_an_error},

    {"sample/no-types", PL_ACCEPTED, .effect = OPTIMISES_NOTHING, .applies = has_no_samples},
    {"sample/duplicate-type", PL_ACCEPTED, .effect = "takes the first column that it can use"},
    {"sample", PL_REJECTS, .effect = FAILS, .applies = pl_is_an_error},

    {"label", PL_ACCEPTED, .effect = "has no use for labels"},
    {0},
};

const pl_target pl_target_pgo = {
    .name = "pgo",
    .title = "go build -pgo",
    .revision = "Go 1.26.3",
    .pprof = "gzip",
    .suits = is_go_cpu_profile,
    .refusal = refusal,
    .reactions = reactions,
};
