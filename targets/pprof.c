/* go tool pprof: the library's parser, and what the command does before it shows anything. */
#include "base/hash.h"
#include "base/map.h"
#include "model/legacy.h"
#include "targets/go_parser.h"
#include "targets/occurrences.h"

#define REFUSES "refuses the file"

enum {
    LONGEST_NAME = 256, /* that is compared in full */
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

/* ---- Legacy formats ---- */

static bool overlooks_cut(const pl_occurrence *occurrence)
{
    const pl_legacy *legacy = pl_legacy_of(occurrence->document);
    return legacy && legacy->is_cut_overlooked && pl_go_unpacks(occurrence->document);
}

/* For the other kinds a second header starts a section that is skipped, or passes for a row. */
static bool minds_second_header(const pl_occurrence *occurrence)
{
    return pl_legacy_of(occurrence->document)->kind == PL_LEGACY_COUNTS;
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

static bool has_one_type(const pl_occurrence *occurrence)
{
    return occurrence->data->sample_types.count == 1;
}

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input/truncated", PL_LOSES, .effect = "makes up the rest of the last record",
     .applies = overlooks_cut},
    {"input/bad-wire", PL_ACCEPTED, .effect = "skips the field",
     .when = "a field's number is out of range, as that of zeros within a payload is"},
    {"input/limit", PL_REJECTS, .effect = "may read it, but nothing was checked"},
    {"input", PL_REJECTS, .effect = REFUSES},

    {"legacy/bad-row", PL_LOSES, .effect = "shows wrong totals without a word",
     .when = "its numbers cannot be read, and its reader does not say so"},
    {"legacy/bad-row", PL_LOSES, .effect = "reads the row as far as it makes sense",
     .when = "it has other text too"},
    {"legacy/bad-header", PL_REJECTS, .effect = REFUSES, .applies = minds_second_header},
    {"legacy/bad-header", PL_LOSES, .effect = "ignores the second profile, or adds it to the first",
     .when = "another profile follows"},
    {"legacy/bad-header", PL_LOSES, .effect = "leaves out the rows on the header's line",
     .when = "its line does not end"},
    {"legacy", PL_REJECTS, .effect = REFUSES, .applies = pl_is_an_error},

    {"index/dangling-mapping", PL_ACCEPTED, .effect = "reads the location without a mapping"},
    {"index", PL_REJECTS, .effect = REFUSES, .applies = pl_is_an_error},

    {"strings/invalid-utf8", PL_ACCEPTED, .effect = "shows the bytes as they are"},
    {"strings/out-of-range", PL_ACCEPTED, .applies = is_never_looked_up},
    {"strings/lost", PL_ACCEPTED, .effect = "shows one nameless column", .applies = has_one_type},
    {"strings", PL_REJECTS, .effect = REFUSES, .applies = pl_is_an_error},
    {"strings/blank-sample-type", PL_LOSES, .effect = "drops the nameless columns",
     .applies = has_nameless_twins},

    {"sample", PL_REJECTS, .effect = REFUSES, .applies = pl_is_an_error},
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
    .legacy = "gzip",
    .refusal = refusal,
    .reactions = reactions,
};
