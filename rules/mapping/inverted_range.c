#include "repair/edit.h"

enum {
    LIMIT_IS_SIZE,
    SWAPPED,
    UNEXPLAINED,
    EMPTY,
};

/* The addresses that a mapping's locations have, other than 0. */
typedef struct extent {
    uint64_t least;
    uint64_t greatest; /* 0 if there are none */
} extent;

static const extent *measure_extents(const pl_dataset *data, pl_arena *arena)
{
    extent *extents = PL_NEW(arena, extent, data->mappings.count);
    PL_EACH_ENTRY (row, data->locations) {
        uint64_t address = data->locations.address[row];
        extent *seen = &extents[pl_row_of(data->locations.mapping[row])];
        if (address != 0 && (seen->greatest == 0 || address < seen->least))
            seen->least = address;
        seen->greatest = PL_MAX(seen->greatest, address);
    }
    return extents;
}

static unsigned explain(uint64_t start, uint64_t limit, extent seen)
{
    if (seen.greatest == 0 || limit == 0)
        return UNEXPLAINED;
    if (seen.least >= start && seen.greatest - start < limit && limit <= UINT64_MAX - start)
        return LIMIT_IS_SIZE;
    return seen.least >= limit && seen.greatest < start ? SWAPPED : UNEXPLAINED;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const extent *extents = NULL;
    PL_EACH_ENTRY (row, data->mappings) {
        uint64_t start = data->mappings.start[row];
        uint64_t limit = data->mappings.limit[row];
        if (start == limit && start != 0 && pl_flag(check, EMPTY, pl_at(PL_MAPPING_LIMIT, row)))
            pl_say(check, "the mapping starts and ends at 0x%" PRIx64, start);
        if (start <= limit)
            continue;
        if (!extents)
            extents = measure_extents(data, check->scratch);
        if (pl_flag(check, explain(start, limit, extents[row]), pl_at(PL_MAPPING_LIMIT, row)))
            pl_say(check, "the mapping's limit 0x%" PRIx64 " is below its start 0x%" PRIx64, limit,
                   start);
    }
}

static void add_start(pl_editor *edit, pl_hit hit)
{
    edit->data->mappings.limit[hit.place.row] += edit->data->mappings.start[hit.place.row];
}

static void swap(pl_editor *edit, pl_hit hit)
{
    pl_mappings *mappings = &edit->data->mappings;
    uint64_t start = mappings->limit[hit.place.row];
    mappings->limit[hit.place.row] = mappings->start[hit.place.row];
    mappings->start[hit.place.row] = start;
}

static void clear(pl_editor *edit, pl_hit hit)
{
    edit->data->mappings.start[hit.place.row] = 0;
    edit->data->mappings.limit[hit.place.row] = 0;
}

#define EFFECT "no address lies in the mapping, and Perfetto aborts on it"

/* clang-format off */
const pl_rule pl_rule_mapping_inverted_range = {
    .id = "mapping/inverted-range",
    .origin = PROFLINT_SPEC,
    .summary = "a mapping that ends before it starts",
    .explanation =
        "The limit is the address just past the mapping. Producers write a size there, or swap "
        "the two. The mapping's addresses show which, if they all fit one reading. Clearing the "
        "range changes no sample, but loses the load address that a symbolizer would need.",
    .stage = PL_STAGE_SCALES,
    .needs = PL_TABLE_BIT(PL_MAPPINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [LIMIT_IS_SIZE] = {
            .when = "the addresses fit if the limit is a size",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(add_start, "read the limit as a size, and add the start to it"),
        },
        [SWAPPED] = {
            .when = "they fit if the two are swapped",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(swap, "swap the start and the limit"),
        },
        [UNEXPLAINED] = {
            .when = "they fit neither, or there are none",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_LOSSY(clear, "clear the range"),
        },
        [EMPTY] = {
            .when = "it ends where it starts, and that is not 0",
            .severity = PROFLINT_NOTE,
            .effect = "no address lies in the mapping, and profcheck refuses it",
            .fix = PL_LOSSY(clear, "clear the range"),
        },
    },
};
