#include "rules/counterparts.h"

#include "base/hash.h"

/* ---- Mappings ---- */

/* Mappings that look alike, whatever address they were loaded at. */
typedef struct shape {
    uint32_t own_count;
    uint32_t their_count;
    uint32_t next; /* the reference's next one to match */
    uint32_t last;
    bool names_differ;
} shape;

static uint64_t shape_key(const pl_dataset *data, uint32_t mapping)
{
    uint64_t size = data->mappings.limit[mapping] - data->mappings.start[mapping];
    return pl_hash_number(pl_hash_number(pl_hash_seed(), size), data->mappings.offset[mapping]);
}

static bool name_the_same(const pl_dataset *data, uint32_t a, uint32_t b)
{
    const pl_mappings *mappings = &data->mappings;
    return pl_str_equal(pl_text(data, mappings->filename[a]),
                        pl_text(data, mappings->filename[b])) &&
           pl_str_equal(pl_text(data, mappings->build_id[a]), pl_text(data, mappings->build_id[b]));
}

pl_ref *pl_match_mappings(const pl_dataset *data, const pl_dataset *reference, pl_arena *arena)
{
    pl_ref *matches = PL_NEW(arena, pl_ref, data->mappings.count);
    if (!reference)
        return matches;

    pl_map firsts = pl_map_new(arena, reference->mappings.count);
    shape *shapes = PL_NEW(arena, shape, reference->mappings.count);
    uint32_t *successors = PL_NEW(arena, uint32_t, reference->mappings.count);
    PL_EACH_ENTRY (row, reference->mappings) {
        if (!pl_has_range(reference, row))
            continue;
        uint32_t first = pl_map_add(&firsts, shape_key(reference, row), row);
        shape *group = &shapes[first];
        successors[group->last] = row;
        group->next = first;
        group->last = row;
        group->their_count++;
        group->names_differ |= !name_the_same(reference, first, row);
    }
    PL_EACH_ENTRY (row, data->mappings)
        shapes[pl_map_get(&firsts, shape_key(data, row))].own_count++;

    PL_EACH_ENTRY (row, data->mappings) {
        uint32_t first = pl_map_get(&firsts, shape_key(data, row));
        shape *group = &shapes[first];
        if (group->own_count == group->their_count) {
            matches[row] = group->next;
            group->next = successors[group->next];
        } else if ((!group->names_differ && group->own_count < group->their_count) ||
                   (row == 1 && first == 1)) {
            matches[row] = first;
        }
    }
    return matches;
}

/* ---- Functions ---- */

static bool function_agrees(const pl_dataset *data, pl_ref own, const pl_dataset *reference,
                            uint32_t theirs)
{
    if (pl_is_broken(own))
        return true;
    pl_ref name = data->functions.name[own];
    return data->functions.start_line[own] == reference->functions.start_line[theirs] &&
           (pl_is_broken(name) ||
            pl_str_equal(pl_text(data, name),
                         pl_text(reference, reference->functions.name[theirs])));
}

static bool lines_agree(const pl_dataset *data, pl_span own, const pl_dataset *reference,
                        pl_span theirs)
{
    if (own.count != theirs.count)
        return false;
    for (uint32_t i = 0; i < own.count; i++)
        if (data->lines.line[own.start + i] != reference->lines.line[theirs.start + i] ||
            !function_agrees(data, data->lines.function[own.start + i], reference,
                             pl_row_of(reference->lines.function[theirs.start + i])))
            return false;
    return true;
}

/* Where a location would be in the reference's run of the program. */
static uint64_t address_there(const pl_dataset *data, uint32_t location,
                              const pl_dataset *reference, const pl_ref *mappings)
{
    uint32_t mapping = pl_row_of(data->locations.mapping[location]);
    uint64_t address = data->locations.address[location];
    if (mappings[mapping] == PL_UNSET || !pl_holds(data, mapping, address))
        return address;
    return address - data->mappings.start[mapping] + reference->mappings.start[mappings[mapping]];
}

pl_map pl_match_functions(const pl_dataset *data, const pl_dataset *reference, pl_arena *arena)
{
    pl_map functions = pl_map_new(arena, 0);
    if (!reference)
        return functions;
    pl_map by_address = pl_map_new(arena, reference->locations.count);
    PL_EACH_ENTRY (row, reference->locations)
        if (reference->locations.address[row] != 0 && reference->locations.lines[row].count > 0)
            pl_map_add(&by_address, reference->locations.address[row], row);

    const pl_ref *mappings = pl_match_mappings(data, reference, arena);
    int64_t lead = 0;
    PL_EACH_ENTRY (row, data->locations) {
        uint32_t twin = pl_map_get(&by_address, address_there(data, row, reference, mappings));
        pl_span own = data->locations.lines[row];
        pl_span theirs = reference->locations.lines[twin];
        if (twin == PL_UNSET || own.count == 0)
            continue;
        bool agrees = lines_agree(data, own, reference, theirs);
        lead += agrees ? 1 : -1;
        for (uint32_t i = 0; agrees && i < own.count; i++) {
            uint32_t function = pl_row_of(reference->lines.function[theirs.start + i]);
            if (function != PL_UNSET)
                pl_map_add(&functions,
                           pl_written(data, PL_FUNCTIONS, data->lines.function[own.start + i]),
                           function);
        }
    }
    return lead > 0 ? functions : pl_map_new(arena, 0);
}
