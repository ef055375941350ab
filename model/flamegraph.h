/* A Parca flame graph: a call tree, and what its response says beside it.
 *
 * Nodes are numbered depth first, and the root is 0. Node n is stack n, which has frame n - 1, and
 * sample n holds its own value, even if that is 0: what is left of its cumulative value once its
 * children's are taken. A comparison has the same for the difference, as a second value. No fix
 * may add, remove or reorder nodes. */
#ifndef PL_MODEL_FLAMEGRAPH_H
#define PL_MODEL_FLAMEGRAPH_H

#include "model/document.h"

typedef enum pl_flamegraph_note {
    PL_FLAMEGRAPH_OTHER_REPORT,
    PL_FLAMEGRAPH_OLD_SHAPE,
    PL_FLAMEGRAPH_HELD, /* inside a client's own JSON */
    PL_FLAMEGRAPH_NO_ROOT,
    PL_FLAMEGRAPH_BAD_PACKING, /* of a pprof that the response carries */
} pl_flamegraph_note;

/* The numbers that sum a graph up. Each may be left out, and is then 0. */
typedef enum pl_figure_name {
    PL_RESPONSE_TOTAL,
    PL_GRAPH_TOTAL,
    PL_UNTRIMMED_TOTAL,
    PL_TRIMMED,
    PL_FIGURE_COUNT,
} pl_figure_name;

typedef struct pl_stated_figure {
    int64_t value;
    pl_position position;
} pl_stated_figure;

typedef struct pl_flamegraph {
    pl_dataset data;
    /* How many rows of each dictionary table were read from the file's own. Those after them hold
     * what it has inline, and the names of the sample types. */
    uint32_t listed[PL_TABLE_COUNT];
    int64_t root_value; /* cumulative, as read. A total that equals it follows the root. */
    pl_stated_figure figures[PL_FIGURE_COUNT];
} pl_flamegraph;

static inline bool pl_is_call_tree(const pl_dataset *data)
{
    return pl_has(data, PL_STACK_PARENT);
}

/* Only for a call tree, where its document holds it. */
static inline const pl_flamegraph *pl_flamegraph_of(const pl_dataset *data)
{
    assert(pl_is_call_tree(data));
    return (const pl_flamegraph *)data;
}

static inline pl_flamegraph *pl_editable_flamegraph(pl_dataset *data)
{
    assert(pl_is_call_tree(data));
    return (pl_flamegraph *)data;
}

static inline uint32_t pl_parent_of(const pl_dataset *data, uint32_t node)
{
    return (uint32_t)data->stacks.parent[node];
}

/* Not for the root. */
static inline pl_ref pl_location_of_node(const pl_dataset *data, uint32_t node)
{
    return data->frames.location[node - 1];
}

/* The row of the line that a node stands for; PL_NO_ROW if its location has no such line. */
static inline uint32_t pl_line_of_node(const pl_dataset *data, uint32_t node)
{
    pl_span lines = data->locations.lines[pl_row_of(pl_location_of_node(data, node))];
    uint64_t line = data->stacks.line[node];
    return line < lines.count ? lines.start + (uint32_t)line : PL_NO_ROW;
}

/* Whether a row of a call tree's dictionary is an entry of the file's own tables. */
static inline bool pl_is_listed(const pl_dataset *data, pl_table table, uint32_t row)
{
    return pl_origin(data, table, row) < pl_flamegraph_of(data)->listed[table];
}

/* Whether a string, function or location of a call tree is as trimming leaves one: empty. It is
 * false for any other dataset. */
bool pl_is_blanked(const pl_dataset *data, pl_table table, uint32_t row);

/* Whether a row of a call tree is blanked, or no entry of the file's tables at all. */
static inline bool pl_is_never_waste(const pl_dataset *data, pl_table table, uint32_t row)
{
    return pl_is_call_tree(data) &&
           (!pl_is_listed(data, table, row) || pl_is_blanked(data, table, row));
}

/* Each node's cumulative value of one sample type. Sums wrap, as they do in Parca. */
int64_t *pl_cumulative_values(const pl_dataset *data, uint32_t type, pl_arena *arena);

#endif
