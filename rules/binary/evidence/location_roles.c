#include "rules/binary/evidence/location_roles.h"

#include <math.h>

#include "model/flamegraph.h"
#include "model/legacy.h"

typedef struct frame_mark {
    double weight_step; /* from the frame before */
    bool is_first;
    bool is_last;
} frame_mark;

static bool link_caller(const pl_dataset *data, pl_location_role *roles, uint32_t callee,
                        uint32_t caller)
{
    bool is_near = data->locations.mapping[callee] == data->locations.mapping[caller];
    if (is_near && roles[callee].caller == PL_UNSET && caller != callee)
        roles[callee].caller = caller;
    return is_near;
}

static void link_tree(const pl_dataset *data, pl_location_role *roles)
{
    PL_EACH_ENTRY (node, data->stacks) {
        uint32_t parent = pl_parent_of(data, node);
        uint32_t location = pl_row_of(pl_location_of_node(data, node));
        roles[location].is_leaf |=
            node < data->samples.count && pl_sample_value(data, node, 0) != 0;
        if (parent != 0)
            link_caller(data, roles, location, pl_row_of(pl_location_of_node(data, parent)));
    }
}

/* Stacks may overlap, so only their ends are marked. */
static const frame_mark *mark_frames(const pl_dataset *data, pl_arena *arena)
{
    frame_mark *marks = PL_NEW(arena, frame_mark, (size_t)data->frames.count + 1);
    PL_EACH_ROW (sample, data->samples) {
        pl_span frames = pl_sample_frames(data, sample);
        if (frames.count == 0)
            continue;
        double weight = fmin(fmax(fabs((double)pl_sample_value(data, sample, 0)), 1), UINT32_MAX);
        marks[frames.start].is_first = true;
        marks[frames.start].weight_step += weight;
        marks[frames.start + frames.count - 1].is_last = true;
        marks[frames.start + frames.count].weight_step -= weight;
    }
    return marks;
}

const pl_location_role *pl_find_roles(const pl_document *document, const pl_dataset *data,
                                      pl_arena *arena)
{
    pl_location_role *roles = PL_NEW(arena, pl_location_role, data->locations.count);
    if (pl_is_call_tree(data)) {
        link_tree(data, roles);
        return roles;
    }
    const pl_legacy *legacy = pl_legacy_of(document);
    bool do_leaves_call = legacy && legacy->kind == PL_LEGACY_HEAP;
    const frame_mark *marks = mark_frames(data, arena);
    double weight = 0;
    PL_EACH_ROW (frame, data->frames) {
        weight += marks[frame].weight_step;
        if (weight < 1)
            continue;
        uint32_t location = pl_row_of(data->frames.location[frame]);
        pl_location_role *role = &roles[location];
        role->weight += weight;
        if (marks[frame].is_first || frame == 0) {
            role->is_leaf = true;
            role->is_caller |= do_leaves_call;
            role->is_sure_caller |= do_leaves_call && !marks[frame].is_last;
            continue;
        }
        uint32_t callee = pl_row_of(data->frames.location[frame - 1]);
        bool is_near = link_caller(data, roles, callee, location);
        /* An unwinder may repeat the leaf, and a producer an address for each inlined call. */
        bool is_repeat = data->locations.address[callee] - data->locations.address[location] <= 1;
        role->is_caller |= !is_repeat;
        role->is_sure_caller |=
            !is_repeat && !marks[frame].is_last && (is_near || marks[frame - 1].is_first);
    }
    return roles;
}
