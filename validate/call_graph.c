#include "validate/call_graph.h"

#include "base/hash.h"
#include "base/map.h"

enum {
    LONGEST_NAME = 256, /* that is compared in full */
};

uint32_t pl_find_sample_type(const pl_dataset *data, const char *name, const char *unit)
{
    PL_EACH_ROW (row, data->sample_types)
        if (pl_str_is(pl_text(data, data->sample_types.name[row]), name) &&
            pl_str_is(pl_text(data, data->sample_types.unit[row]), unit))
            return row;
    return PL_NO_ROW;
}

uint32_t pl_graph_column(const pl_dataset *data)
{
    uint32_t count = pl_find_sample_type(data, "samples", "count");
    uint32_t time = pl_find_sample_type(data, "cpu", "nanoseconds");
    return PL_MIN(count, time);
}

/* ---- Start lines ---- */

/* Sums that wrap around, as Go's do. */
typedef struct weight {
    uint64_t flat;
    uint64_t cumulative;
} weight;

static int64_t start_line_at(const pl_dataset *data, uint32_t line)
{
    return data->functions.start_line[pl_row_of(data->lines.function[line])];
}

static bool may_cancel_out(const pl_dataset *data, uint32_t column)
{
    uint64_t total = 0;
    uint64_t bits = 0;
    PL_EACH_ROW (sample, data->samples) {
        uint64_t value = (uint64_t)pl_sample_value(data, sample, column);
        total += value;
        bits |= value | total;
    }
    return bits > INT64_MAX;
}

static const weight *weigh_locations(const pl_dataset *data, uint32_t column, pl_arena *scratch)
{
    weight *weights = PL_NEW(scratch, weight, data->locations.count);
    PL_EACH_ROW (sample, data->samples) {
        uint64_t value = (uint64_t)pl_sample_value(data, sample, column);
        pl_span frames = pl_graph_frames(data, sample, column);
        if (frames.count == 0)
            continue;
        uint32_t leaf = pl_row_of(data->frames.location[frames.start]);
        uint32_t caller = pl_row_of(data->frames.location[frames.start + frames.count - 1]);
        weights[leaf].flat += value;
        weights[leaf].cumulative += value;
        weights[caller].cumulative += caller != leaf ? value : 0;
    }
    return weights;
}

/* Lines are one node if they agree in all that this hashes. */
static uint64_t key_of_node(const pl_dataset *data, uint32_t location, uint32_t line, uint64_t seed)
{
    pl_str name = pl_text(data, data->functions.name[pl_row_of(data->lines.function[line])]);
    uint64_t key = pl_hash_number(pl_hash_bytes(seed, pl_str_head(name, LONGEST_NAME)), name.size);
    key = pl_hash_number(key, data->locations.address[location]);
    key = pl_hash_number(key, (uint64_t)data->lines.line[line]);
    return pl_hash_number(key, (uint64_t)start_line_at(data, line));
}

static bool has_weighty_node(const pl_dataset *data, const weight *locations, pl_arena *scratch)
{
    pl_map firsts = pl_map_new(scratch, data->lines.count);
    weight *nodes = PL_NEW(scratch, weight, data->lines.count);
    uint32_t *last_seen_in = PL_NEW(scratch, uint32_t, data->lines.count);
    PL_EACH_ENTRY (location, data->locations) {
        pl_span lines = data->locations.lines[location];
        PL_EACH_ITEM (line, lines) {
            uint32_t node =
                pl_map_add(&firsts, key_of_node(data, location, line, firsts.seed), line + 1) - 1;
            if (last_seen_in[node] == location)
                continue;
            last_seen_in[node] = location;
            nodes[node].flat += line == lines.start ? locations[location].flat : 0;
            nodes[node].cumulative += locations[location].cumulative;
        }
    }
    PL_EACH_ROW (node, data->lines)
        if ((nodes[node].flat | nodes[node].cumulative) != 0 && start_line_at(data, node) != 0)
            return true;
    return false;
}

bool pl_has_start_lines(const pl_dataset *data)
{
    PL_EACH_ENTRY (function, data->functions)
        if (data->functions.start_line[function] != 0)
            return true;
    return false;
}

bool pl_graph_has_start_line(const pl_dataset *data, uint32_t column, pl_arena *scratch)
{
    if (!pl_has_start_lines(data))
        return false;
    if (may_cancel_out(data, column))
        return has_weighty_node(data, weigh_locations(data, column, scratch), scratch);

    bool *is_seen = PL_NEW(scratch, bool, data->locations.count);
    PL_EACH_ROW (sample, data->samples) {
        pl_span frames = pl_graph_frames(data, sample, column);
        PL_EACH_ITEM (frame, frames) {
            uint32_t location = pl_row_of(data->frames.location[frame]);
            if (is_seen[location])
                continue;
            is_seen[location] = true;
            PL_EACH_ITEM (line, data->locations.lines[location])
                if (start_line_at(data, line) != 0)
                    return true;
        }
    }
    return false;
}

/* ---- Calls ---- */

const bool *pl_graph_call_sites(const pl_dataset *data, uint32_t column, pl_arena *scratch)
{
    enum {
        LEAF = 1,
        CALLER = 2,
    };
    uint8_t *roles = PL_NEW(scratch, uint8_t, data->locations.count);
    PL_EACH_ROW (sample, data->samples) {
        pl_span frames = pl_graph_frames(data, sample, column);
        PL_EACH_ITEM (frame, frames)
            roles[pl_row_of(data->frames.location[frame])] |= frame == frames.start ? LEAF : CALLER;
    }

    bool *calls = PL_NEW(scratch, bool, data->lines.count);
    PL_EACH_ENTRY (location, data->locations) {
        pl_span lines = data->locations.lines[location];
        PL_EACH_ITEM (line, lines)
            calls[line] = roles[location] & (line == lines.start ? CALLER : LEAF | CALLER);
    }
    return calls;
}

bool pl_has_go_file(const pl_dataset *data)
{
    PL_EACH_ENTRY (function, data->functions)
        if (pl_is_in_go_file(data, function))
            return true;
    return false;
}

const bool *pl_compiled_functions(const pl_dataset *data, pl_arena *scratch)
{
    bool has_go_file = pl_has_go_file(data);
    bool *is_compiled = PL_NEW(scratch, bool, data->functions.count);
    PL_EACH_ENTRY (function, data->functions)
        is_compiled[function] = pl_is_compiled(data, function, has_go_file);
    return is_compiled;
}
