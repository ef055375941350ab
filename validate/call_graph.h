/* What Go's compiler makes of a pprof. It reads the two innermost locations of each sample that has
 * weight, and knows a call by its caller's name and its distance from the caller's start line. */
#ifndef PL_VALIDATE_CALL_GRAPH_H
#define PL_VALIDATE_CALL_GRAPH_H

#include "model/table.h"

enum {
    PL_GRAPH_DEPTH = 2,
};

/* The tables that the graph is made from. */
#define PL_GRAPH_TABLES                                                                    \
    (PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_SAMPLES) | \
     PL_TABLE_BIT(PL_LOCATIONS) | PL_TABLE_BIT(PL_LINES) | PL_TABLE_BIT(PL_FUNCTIONS))

/* The first sample type of these names; PL_NO_ROW if there is none. */
uint32_t pl_find_sample_type(const pl_dataset *data, const char *name, const char *unit);

/* The column that weighs the graph; PL_NO_ROW if none can. */
uint32_t pl_graph_column(const pl_dataset *data);

/* The frames of a sample that are read: none if it has no weight. */
static inline pl_span pl_graph_frames(const pl_dataset *data, uint32_t sample, uint32_t column)
{
    pl_span frames = pl_sample_frames(data, sample);
    frames.count =
        pl_sample_value(data, sample, column) != 0 ? PL_MIN(frames.count, PL_GRAPH_DEPTH) : 0;
    return frames;
}

bool pl_has_start_lines(const pl_dataset *data);

/* Whether a node with a start line is left with any weight, as the compiler demands. */
bool pl_graph_has_start_line(const pl_dataset *data, uint32_t column, pl_arena *scratch);

/* For each line, whether the graph has a call from it. */
const bool *pl_graph_call_sites(const pl_dataset *data, uint32_t column, pl_arena *scratch);

static inline bool pl_is_in_go_file(const pl_dataset *data, uint32_t function)
{
    return pl_str_ends_with(pl_text(data, data->functions.filename[function]), ".go");
}

bool pl_has_go_file(const pl_dataset *data);

/* Whether the compiler may meet a function: not assembly, nor the C of cgo. Where no file name
 * shows which are Go, all may be. */
static inline bool pl_is_compiled(const pl_dataset *data, uint32_t function, bool has_go_file)
{
    return !has_go_file || pl_is_in_go_file(data, function);
}

/* The same for each function. */
const bool *pl_compiled_functions(const pl_dataset *data, pl_arena *scratch);

#endif
