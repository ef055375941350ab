/* A call tree as a pprof: a sample for each node with a value of its own.
 *
 * Parca makes a node of each line of a location, outermost first. A run of such nodes becomes one
 * location again. Where merging or trimming has left only a part of the run, the location has just
 * those lines, so that every stack shows the frames that the graph does. */
#include "base/map.h"
#include "proto/encode.h"
#include "proto/parca/response.h"
#include "proto/pprof/pprof.h"

/* The run that ends in a node. */
typedef struct run {
    uint32_t caller;     /* the node above it */
    uint32_t line_count; /* 0 for a location without lines */
    pl_ref location;     /* in the pprof, once it is needed */
} run;

typedef struct converter {
    const pl_dataset *tree;
    pl_dataset *pprof;
    run *runs;
    pl_ref *copies[PL_TABLE_COUNT]; /* of strings, functions and mappings, as they are needed */
    pl_map locations;               /* by the lines that they have */
} converter;

/* It recurses once, from an entry to its strings. */
static pl_ref copy_entry(converter *c, pl_table table, pl_ref ref)
{
    uint32_t from = pl_row_of(ref);
    if (from == PL_UNSET || (table == PL_STRINGS && pl_is_blank(c->tree, from)))
        return PL_UNSET;
    if (c->copies[table][from])
        return c->copies[table][from];
    uint32_t to = c->copies[table][from] = pl_extend_table(c->pprof, table, 1).start;
    PL_EACH_COLUMN (column, table) {
        size_t width = pl_columns[column].width;
        if (!pl_has(c->pprof, column))
            continue;
        if (pl_columns[column].type == PL_CELL_REF) {
            pl_ref string = copy_entry(c, PL_STRINGS, pl_refs(c->tree, column)[from]);
            pl_refs(c->pprof, column)[to] = string;
        } else {
            memcpy((uint8_t *)pl_cells(c->pprof, column) + to * width,
                   (const uint8_t *)pl_cells(c->tree, column) + from * width, width);
        }
    }
    return to;
}

static run *find_runs(const pl_dataset *tree, pl_arena *arena)
{
    run *runs = PL_NEW(arena, run, tree->stacks.count);
    PL_EACH_ENTRY (node, tree->stacks) {
        uint32_t parent = pl_parent_of(tree, node);
        bool has_line = pl_line_of_node(tree, node) != PL_NO_ROW;
        bool goes_on = has_line && runs[parent].line_count > 0 &&
                       pl_location_of_node(tree, parent) == pl_location_of_node(tree, node) &&
                       tree->stacks.line[parent] == tree->stacks.line[node] + 1;
        runs[node] = goes_on ? (run){runs[parent].caller, runs[parent].line_count + 1, PL_UNSET}
                             : (run){parent, has_line, PL_UNSET};
    }
    return runs;
}

static pl_ref location_of_run(converter *c, uint32_t node)
{
    const pl_dataset *tree = c->tree;
    pl_dataset *pprof = c->pprof;
    uint32_t from = pl_row_of(pl_location_of_node(tree, node));
    pl_span lines = {pl_line_of_node(tree, node), c->runs[node].line_count};
    uint64_t key = (uint64_t)lines.count << 32 | (lines.count > 0 ? lines.start : from);
    pl_ref to = pl_map_add(&c->locations, key, pprof->locations.count);
    if (to < pprof->locations.count)
        return to;

    pl_extend_table(pprof, PL_LOCATIONS, 1);
    pprof->locations.mapping[to] = copy_entry(c, PL_MAPPINGS, tree->locations.mapping[from]);
    pprof->locations.address[to] = tree->locations.address[from];
    pprof->locations.is_folded[to] = tree->locations.is_folded[from];
    pprof->locations.lines[to] = (pl_span){pprof->lines.count, lines.count};
    for (uint32_t i = 0; i < lines.count; i++) {
        uint32_t line = pl_extend_table(pprof, PL_LINES, 1).start;
        pprof->lines.function[line] =
            copy_entry(c, PL_FUNCTIONS, tree->lines.function[lines.start + i]);
        pprof->lines.line[line] = tree->lines.line[lines.start + i];
    }
    return to;
}

static void add_sample(converter *c, uint32_t node)
{
    pl_dataset *pprof = c->pprof;
    uint32_t stack = pl_extend_table(pprof, PL_STACKS, 1).start;
    pl_span frames = {pprof->frames.count, 0};
    for (uint32_t at = node; at != 0; at = c->runs[at].caller, frames.count++) {
        if (c->runs[at].location == PL_UNSET)
            c->runs[at].location = location_of_run(c, at);
        uint32_t frame = pl_extend_table(pprof, PL_FRAMES, 1).start;
        pprof->frames.location[frame] = c->runs[at].location;
    }
    pprof->stacks.frames[stack] = frames;

    uint32_t sample = pl_extend_table(pprof, PL_SAMPLES, 1).start;
    pprof->samples.stack[sample] = stack;
    pprof->samples.values[sample] = (pl_span){pprof->values.count, pprof->sample_types.count};
    PL_EACH_ROW (type, pprof->sample_types) {
        uint32_t value = pl_extend_table(pprof, PL_VALUES, 1).start;
        pprof->values.value[value] = pl_sample_value(c->tree, node, type);
    }
}

static bool has_own_value(const pl_dataset *tree, uint32_t node)
{
    return pl_sample_value(tree, node, 0) != 0 || pl_sample_value(tree, node, 1) != 0;
}

/* Stacks spelt out can take space by the square of the depth, so all of it is asked for at once:
 * what is over the memory limit then fails before any work is done. */
static void reserve_frames(const converter *c, pl_arena *arena)
{
    uint32_t *depths = PL_NEW(arena, uint32_t, c->tree->stacks.count);
    uint64_t frames = 0;
    PL_EACH_ENTRY (node, c->tree->stacks) {
        depths[node] = depths[c->runs[node].caller] + 1;
        frames += has_own_value(c->tree, node) ? depths[node] : 0;
    }
    pl_reserve_rows(c->pprof, PL_FRAMES, (size_t)PL_MIN(frames, UINT32_MAX));
}

pl_str pl_call_tree_as_pprof(const pl_dataset *tree, const pl_dialect *pprof, pl_arena *arena)
{
    pl_dataset data;
    converter c = {tree, &data, find_runs(tree, arena), .locations = pl_map_new(arena, 0)};
    pl_init_dataset(&data, pprof, arena);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (!pl_tables[table].is_dictionary)
            continue;
        pl_append_row(&data, table);
        data.state[table].renumber = true;
        c.copies[table] = PL_NEW(arena, pl_ref, pl_row_count(tree, table));
    }
    reserve_frames(&c, arena);

    PL_EACH_ROW (type, tree->sample_types) {
        pl_extend_table(&data, PL_SAMPLE_TYPES, 1);
        data.sample_types.name[type] = copy_entry(&c, PL_STRINGS, tree->sample_types.name[type]);
        data.sample_types.unit[type] = copy_entry(&c, PL_STRINGS, tree->sample_types.unit[type]);
    }
    PL_EACH_ENTRY (mapping, tree->mappings)
        copy_entry(&c, PL_MAPPINGS, mapping);
    PL_EACH_ROW (node, tree->stacks)
        if (has_own_value(tree, node))
            add_sample(&c, node);

    pl_extend_table(&data, PL_PROFILES, 1);
    data.profiles.sample_types[0] = (pl_span){0, data.sample_types.count};
    data.profiles.samples[0] = (pl_span){0, data.samples.count};
    data.profiles.default_type[0] = copy_entry(&c, PL_STRINGS, tree->profiles.default_type[0]);
    return pl_encode(&data, &pl_pprof_layout, data.frames.count, arena);
}
