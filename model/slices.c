#include "model/slices.h"

#include "base/map.h"

/* Without a list, OTLP 1.3 slices the location table itself. */
static pl_span list_every_location(pl_dataset *data)
{
    pl_span list = {data->frames.count, data->locations.count - 1};
    pl_reserve_rows(data, PL_FRAMES, list.count);
    for (uint32_t position = 0; position < list.count; position++)
        data->frames.location[data->frames.count++] = position;
    return list;
}

uint64_t pl_resolve_slices(pl_dataset *data)
{
    uint64_t total = 0;
    bool has_own_lists = false;
    PL_EACH_ROW (profile, data->profiles) {
        pl_span list = data->profiles.frames[profile];
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_ref stack = data->samples.stack[sample];
            pl_span slice = {(uint32_t)(data->stacks.slice[stack] >> 32),
                             (uint32_t)data->stacks.slice[stack]};
            has_own_lists |= data->stacks.frames[stack].count > 0;
            if (slice.count == 0 || data->stacks.frames[stack].count > 0)
                continue;
            if (list.count == 0 && pl_follows(data, PL_NO_PRESENCE))
                list = list_every_location(data);

            if (slice.count > list.count || slice.start > list.count - slice.count) {
                data->samples.stack[sample] =
                    PL_BROKEN | pl_pack(data->arena, &data->wide, data->stacks.slice[stack]);
            } else {
                data->stacks.frames[stack] = (pl_span){list.start + slice.start, slice.count};
                total += slice.count;
            }
        }
    }
    data->has_slices = total > 0 || !has_own_lists;
    return total;
}

/* Whether the profiles' lists are sound and still hold every stack, so that the producer's own
 * sharing of frames can be kept. If so, the slices are brought up to date. */
static bool keep_lists(pl_dataset *data)
{
    if (pl_next_outside(data->frames.location, 0, data->frames.count, 1, PL_BROKEN) <
        data->frames.count)
        return false;
    PL_EACH_ROW (profile, data->profiles) {
        pl_span list = data->profiles.frames[profile];
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            uint32_t stack = pl_row_of(data->samples.stack[sample]);
            pl_span frames = data->stacks.frames[stack];
            if (frames.count > 0 && (frames.start < list.start ||
                                     frames.start + frames.count > list.start + list.count))
                return false;
            data->stacks.slice[stack] =
                frames.count > 0 ? (uint64_t)(frames.start - list.start) << 32 | frames.count : 0;
        }
    }
    return true;
}

void pl_gather_frames(pl_dataset *data, pl_arena *scratch)
{
    if (!pl_has(data, PL_STACK_SLICE))
        return;
    if (!data->has_slices) {
        memset(data->stacks.slice, 0, data->stacks.count * sizeof *data->stacks.slice);
        memset(data->profiles.frames, 0, data->profiles.count * sizeof *data->profiles.frames);
        return;
    }

    if (keep_lists(data))
        return;

    /* Both tables start afresh; their old columns stay readable in the arena. */
    const pl_ref *old_frames = data->frames.location;
    const pl_span *old_stacks = data->stacks.frames;
    data->frames.count = data->stacks.count = 0;
    data->state[PL_FRAMES] = data->state[PL_STACKS] = (pl_table_state){0};
    pl_reserve_rows(data, PL_STACKS, (size_t)data->samples.count + 1);
    data->stacks.count = 1;

    pl_map stacks = pl_map_new(scratch, 0);
    PL_EACH_ROW (profile, data->profiles) {
        uint32_t first = data->frames.count;
        pl_map_reset(&stacks, data->profiles.samples[profile].count);
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_span old = old_stacks[pl_row_of(data->samples.stack[sample])];
            pl_ref stack = old.count == 0
                               ? PL_UNSET
                               : pl_map_add(&stacks, (uint64_t)old.start << 32 | old.count,
                                            data->stacks.count);
            data->samples.stack[sample] = stack;
            if (stack < data->stacks.count)
                continue;

            pl_reserve_rows(data, PL_FRAMES, old.count);
            memcpy(data->frames.location + data->frames.count, old_frames + old.start,
                   old.count * sizeof *old_frames);
            data->stacks.frames[stack] = (pl_span){data->frames.count, old.count};
            data->stacks.slice[stack] = (uint64_t)(data->frames.count - first) << 32 | old.count;
            data->frames.count += old.count;
            data->stacks.count++;
        }
        data->profiles.frames[profile] = (pl_span){first, data->frames.count - first};
    }
}
