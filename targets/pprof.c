/* go tool pprof: the library's parser, and what the command does before it shows anything. */
#include "base/hash.h"
#include "base/map.h"
#include "targets/go_parser.h"

#define REFUSES "refuses the file"

enum {
    LONGEST_NAME = 256,    /* that is compared in full */
    LONGEST_HEADER = 4096, /* of a legacy profile */
};

/* ---- The profile as a whole ---- */

/* A label that has a string is never asked for its unit. */
static bool looks_up(const pl_dataset *data, pl_place place)
{
    return place.column != PL_ATTRIBUTE_UNIT || data->attributes.text[place.row] == PL_UNSET;
}

/* The command keeps only the columns whose names no other has. */
static bool keeps_a_column(const pl_dataset *data, pl_arena *scratch)
{
    pl_map firsts = pl_map_new(scratch, data->sample_types.count);
    bool *is_shared = PL_NEW(scratch, bool, data->sample_types.count);
    PL_EACH_ROW (row, data->sample_types) {
        pl_str name = pl_text(data, data->sample_types.name[row]);
        uint64_t hash = pl_hash_bytes(firsts.seed, pl_str_head(name, LONGEST_NAME));
        uint32_t first = pl_map_add(&firsts, pl_hash_number(hash, name.size), row + 1) - 1;
        is_shared[row] = is_shared[first] = first != row;
    }
    PL_EACH_ROW (row, data->sample_types)
        if (!is_shared[row])
            return true;
    return false;
}

static const char *refusal(const pl_document *document, pl_arena *scratch)
{
    const pl_dataset *data = document->datasets;
    if (!pl_go_frames(document) || pl_has_damage(document, PL_DAMAGE_BAD_FIELD) ||
        pl_has_damage(document, PL_DAMAGE_RESTARTED) ||
        !pl_go_finds_valid(data, looks_up, scratch) ||
        !pl_all_lead_somewhere(data, PL_FRAME_LOCATION, 1) ||
        !pl_all_lead_somewhere(data, PL_LINE_FUNCTION, 1) || !keeps_a_column(data, scratch))
        return REFUSES;
    PL_EACH_ENTRY (mapping, data->mappings)
        if (pl_text(data, data->mappings.build_id[mapping]).size == 1)
            return "crashes on a build id of one byte";
    return NULL;
}

/* ---- Legacy formats, which are known by their headers alone ---- */

/* gperftools' words 0 and 3, in either size and byte order. */
static bool has_binary_header(pl_str bytes)
{
    for (size_t word = 4; word <= 8 && bytes.size >= 5 * word; word += 4) {
        pl_str second = pl_str_head(pl_str_skip(bytes, word), word);
        bool is_little = second.data[0] == 3 && pl_str_is_zeros(pl_str_skip(second, 1));
        bool is_big = second.data[word - 1] == 3 && pl_str_is_zeros(pl_str_head(second, word - 1));
        if (pl_str_is_zeros(pl_str_head(bytes, word)) && (is_little || is_big))
            return true;
    }
    return false;
}

static pl_str first_line(pl_str text)
{
    const uint8_t *end = text.size > 0 ? memchr(text.data, '\n', text.size) : NULL;
    return end ? pl_str_between(text.data, end) : text;
}

static bool is_blank_or_comment(pl_str line)
{
    size_t at = 0;
    while (at < line.size && line.data[at] <= ' ')
        at++;
    return at == line.size || line.data[at] == '#';
}

static bool has_text_header(pl_str text)
{
    pl_str line = first_line(text);
    if ((pl_str_contains(line, "heap profile:") && pl_str_contains(line, "@")) ||
        pl_str_starts_with(line, "--- contention") || pl_str_starts_with(line, "--- mutex:") ||
        pl_str_starts_with(line, "--- heapz 1 ---"))
        return true;

    /* The other kinds may have comments first. */
    while (text.size > 0 && is_blank_or_comment(line)) {
        text = pl_str_skip(text, PL_MIN(line.size + 1, text.size));
        line = first_line(text);
    }
    return pl_str_contains(line, " profile: total ") || pl_str_contains(line, "--- threadz ") ||
           (pl_str_contains(line, "--- Thread ") && pl_str_contains(line, ") stack: ---"));
}

static bool is_legacy(const pl_occurrence *occurrence)
{
    pl_str head = pl_str_head(occurrence->document->payload, LONGEST_HEADER);
    return pl_go_unpacks(occurrence->document) &&
           (has_binary_header(head) || has_text_header(head));
}

/* ---- Single faults ---- */

static bool is_never_looked_up(const pl_occurrence *occurrence)
{
    return !looks_up(occurrence->data, occurrence->place);
}

static uint32_t count_nameless_types(const pl_dataset *data)
{
    uint32_t nameless = 0;
    PL_EACH_ROW (row, data->sample_types)
        nameless += pl_is_blank(data, data->sample_types.name[row]);
    return nameless;
}

static bool has_nameless_twins(const pl_occurrence *occurrence)
{
    return count_nameless_types(occurrence->data) > 1;
}

static bool is_error(const pl_occurrence *occurrence)
{
    return occurrence->kind->severity == PROFLINT_ERROR;
}

static bool has_one_type(const pl_occurrence *occurrence)
{
    return occurrence->data->sample_types.count == 1;
}

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/not-a-profile", PL_ACCEPTED, .applies = is_legacy,
     .effect = "reads this legacy format; proflint has checked only its header"},
    {"input/bad-wire", PL_ACCEPTED, .effect = "skips the field",
     .when = "a field's number is out of range, as that of zeros within a payload is"},
    {"input/limit", PL_REJECTS, .effect = "may read it, but nothing was checked"},
    {"input", PL_REJECTS, .effect = REFUSES},

    {"index/dangling-mapping", PL_ACCEPTED, .effect = "reads the location without a mapping"},
    {"index", PL_REJECTS, .effect = REFUSES, .applies = is_error},

    {"strings/invalid-utf8", PL_ACCEPTED, .effect = "shows the bytes as they are"},
    {"strings/out-of-range", PL_ACCEPTED, .applies = is_never_looked_up},
    {"strings/lost", PL_ACCEPTED, .effect = "shows one nameless column", .applies = has_one_type},
    {"strings", PL_REJECTS, .effect = REFUSES, .applies = is_error},
    {"strings/blank-sample-type", PL_LOSES, .effect = "drops the nameless columns",
     .applies = has_nameless_twins},

    {"sample", PL_REJECTS, .effect = REFUSES, .applies = is_error},
    {"sample/duplicate-type", PL_LOSES, .effect = "drops both columns"},
    {"sample/bad-frame-filter", PL_ACCEPTED, .effect = "drops no frame at all"},
    {"sample/unknown-default-type", PL_ACCEPTED, .effect = "opens the last column"},
    {"sample/total-overflow", PL_LOSES, .effect = "shows a total that has wrapped around"},

    {"mapping/short-build-id", PL_REJECTS, .effect = "crashes"},

    {"label/string-and-number", PL_LOSES, .effect = "drops the number"},
    {"label/vanishing", PL_LOSES, .effect = "drops the label"},
    {0},
};

const pl_target pl_target_pprof = {
    .name = "pprof",
    .title = "go tool pprof",
    .revision = "google/pprof b9395ee and Go 1.26.3",
    .pprof = "gzip",
    .refusal = refusal,
    .reactions = reactions,
};
