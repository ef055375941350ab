#include "base/hash.h"
#include "base/utf8.h"
#include "repair/edit.h"

enum {
    LONGEST_NAME = 128, /* beyond which a name is not hashed or copied */
};

enum {
    SOME_LEFT,
    NONE_LEFT,
};

/* For each of the types, the first row with the same name. */
static const uint32_t *find_namesakes(const pl_dataset *data, pl_span rows, pl_arena *arena)
{
    uint32_t *firsts = PL_NEW(arena, uint32_t, rows.count);
    pl_map seen = pl_map_new(arena, rows.count);
    PL_EACH_ITEM (row, rows) {
        pl_str name = pl_text(data, data->sample_types.name[row]);
        uint32_t first = row;
        for (uint64_t key = pl_hash_number(
                 pl_hash_bytes(seen.seed, pl_str_head(name, LONGEST_NAME)), name.size);
             !pl_is_broken(data->sample_types.name[row]); key++) {
            first = pl_map_add(&seen, key, row + 1) - 1;
            if (pl_str_equal(name, pl_text(data, data->sample_types.name[first])))
                break;
        }
        firsts[row - rows.start] = first;
    }
    return firsts;
}

static bool has_unique_name(pl_span rows, const uint32_t *firsts, pl_arena *arena)
{
    bool *is_shared = PL_NEW(arena, bool, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        if (firsts[i] != rows.start + i)
            is_shared[i] = is_shared[firsts[i] - rows.start] = true;
    return memchr(is_shared, false, rows.count) != NULL;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        pl_span rows = data->profiles.sample_types[profile];
        if (rows.count < 2 || !pl_follows(data, PL_READ_BY_PPROF))
            continue;
        const uint32_t *firsts = find_namesakes(data, rows, check->scratch);
        unsigned kind = has_unique_name(rows, firsts, check->scratch) ? SOME_LEFT : NONE_LEFT;
        for (uint32_t i = 0; i < rows.count; i++) {
            pl_ref name = data->sample_types.name[rows.start + i];
            if (firsts[i] != rows.start + i && !pl_is_blank(data, name) &&
                pl_flag_hint(check, kind, pl_at(PL_SAMPLE_TYPE_NAME, rows.start + i), i + 1))
                pl_say(check, "two sample types are named \"%s\"", pl_quote(check, name));
        }
    }
}

static void add_number(pl_editor *edit, pl_hit hit)
{
    pl_buffer name = {.arena = edit->scratch};
    pl_str stem = pl_str_head(pl_text(edit->data, edit->data->sample_types.name[hit.place.row]),
                              LONGEST_NAME);
    pl_append(&name, pl_str_head(stem, pl_utf8_valid_prefix(stem)));
    pl_append_format(&name, "_%" PRIu64, hit.hint);
    pl_set_text(edit, hit.place, pl_buffer_bytes(&name));
}

#define REMEDY "add the column's number to the later name"

/* clang-format off */
const pl_rule pl_rule_sample_duplicate_type = {
    .id = "sample/duplicate-type",
    .origin = PROFLINT_CONSUMER,
    .summary = "two sample types with one name",
    .explanation =
        "go tool pprof chooses columns by name, and drops every column whose name occurs twice, "
        "whatever the units. The first keeps its name; a second column named cpu becomes cpu_2.",
    .stage = PL_STAGE_SCALES,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [SOME_LEFT] = {
            .when = "another type has a name of its own",
            .severity = PROFLINT_WARNING,
            .traits = PL_HIDES_DATA,
            .effect = "go tool pprof drops both columns",
            .fix = PL_SAFE(add_number, REMEDY),
        },
        [NONE_LEFT] = {
            .when = "no column would be left",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(add_number, REMEDY),
        },
    },
};
