/* Clocks. A snapshot reads several at one moment, and so links them. Each clock is converted along
 * the shortest chain of such links to the trace's own. */
#include <stdlib.h>

#include "proto/perfetto/trace.h"

enum {
    SNAPSHOT_CLOCKS = 1,
    SNAPSHOT_PRIMARY = 2,
    CLOCK_NUMBER = 1,
    CLOCK_TIME = 2,
    CLOCK_IS_INCREMENTAL = 3,
    CLOCK_UNIT = 4,

    FIRST_PRIVATE = 64,
    LAST_PRIVATE = 127,
    LONGEST_CHAIN = 8,
};

uint32_t pl_clock_of(pl_trace *trace, uint32_t id, uint32_t sequence_id)
{
    pl_clocks *clocks = &trace->clocks;
    if (id == 0)
        return 0;
    bool is_private = id >= FIRST_PRIVATE && id <= LAST_PRIVATE;
    uint64_t key = (uint64_t)(is_private ? sequence_id : 0) << 32 | id;
    uint32_t clock = pl_map_add(&clocks->by_id, key, (uint32_t)clocks->list.count);
    if (clock < clocks->list.count)
        return clock;
    PL_PUSH(trace->arena, clocks->list) = (pl_clock){.id = id, .unit = 1};
    if (is_private && sequence_id == 0)
        pl_note_in_trace(trace, PL_TRACE_REFUSED, &trace->place, 1,
                         "clock %" PRIu32 " is private to a sequence, and the packet is on none",
                         id);
    return clock;
}

static void add_reading(pl_trace *trace, pl_str message, uint32_t sequence_id)
{
    pl_clocks *clocks = &trace->clocks;
    pl_low_fields fields;
    pl_gather_fields(&fields, message);
    uint32_t number =
        pl_clock_of(trace, (uint32_t)pl_number_at(&fields, CLOCK_NUMBER), sequence_id);
    if (number == 0)
        return;
    if (clocks->readings.count == PL_MAX_ROWS)
        pl_pool_fail(trace->arena->pool, PL_OVER_BUDGET);

    pl_clock *clock = &clocks->list.items[number];
    clock->unit = PL_MAX((int64_t)pl_number_at(&fields, CLOCK_UNIT), 1);
    clock->is_incremental = pl_number_at(&fields, CLOCK_IS_INCREMENTAL) != 0;
    clock->last = pl_scale_clamped((int64_t)pl_number_at(&fields, CLOCK_TIME), clock->unit);
    PL_PUSH(trace->arena, clock->readings) = (uint32_t)clocks->readings.count;
    PL_PUSH(trace->arena, clocks->readings) =
        (pl_clock_reading){number, (uint32_t)clocks->snapshots.count, clock->last};
}

void pl_read_snapshot(pl_trace *trace, pl_str payload, uint32_t sequence_id)
{
    pl_clocks *clocks = &trace->clocks;
    pl_low_fields fields;
    pl_gather_fields(&fields, payload);
    if (clocks->primary_id == 0)
        clocks->primary_id = (uint32_t)pl_number_at(&fields, SNAPSHOT_PRIMARY);

    pl_span span = {(uint32_t)clocks->readings.count, 0};
    pl_repeats readings = pl_repeats_of(payload, SNAPSHOT_CLOCKS);
    for (pl_str reading; pl_next_bytes(&readings, &reading);)
        add_reading(trace, reading, sequence_id);
    span.count = (uint32_t)clocks->readings.count - span.start;
    if (span.count > 0)
        PL_PUSH(trace->arena, clocks->snapshots) = span;
}

pl_instant pl_read_clock(pl_trace *trace, uint32_t clock, uint64_t timestamp)
{
    pl_clock *state = &trace->clocks.list.items[clock];
    int64_t time = pl_scale_clamped((int64_t)timestamp, state->unit);
    if (state->is_incremental)
        time = state->last = pl_add_clamped(state->last, time);
    return (pl_instant){time, clock};
}

static int compare_links(const void *left, const void *right)
{
    const pl_clock_link *a = left;
    const pl_clock_link *b = right;
    return a->own != b->own ? PL_COMPARE(a->own, b->own) : PL_COMPARE(a->parent, b->parent);
}

typedef PL_VECTOR(uint32_t) clock_queue;

/* Links the clocks of one snapshot to that of `known`, unless they have a shorter way. */
static void follow_snapshot(pl_trace *trace, pl_clock_reading known, clock_queue *queue)
{
    pl_clocks *clocks = &trace->clocks;
    uint32_t depth = clocks->list.items[known.clock].depth + 1;
    PL_EACH_ITEM (item, clocks->snapshots.items[known.snapshot]) {
        pl_clock_reading reading = clocks->readings.items[item];
        pl_clock *clock = &clocks->list.items[reading.clock];
        if (!clock->is_linked && depth <= LONGEST_CHAIN) {
            clock->is_linked = true;
            clock->parent = known.clock;
            clock->depth = depth;
            PL_PUSH(trace->arena, *queue) = reading.clock;
        }
        if (clock->parent == known.clock)
            PL_PUSH(trace->arena, clock->links) = (pl_clock_link){reading.time, known.time};
    }
    /* Each snapshot is followed once. */
    clocks->snapshots.items[known.snapshot].count = 0;
}

void pl_link_clocks(pl_trace *trace)
{
    pl_clocks *clocks = &trace->clocks;
    if (clocks->primary_id == 0)
        clocks->primary_id = PL_BOOTTIME;
    clock_queue queue = {0};
    uint32_t primary = pl_clock_of(trace, clocks->primary_id, 0);
    PL_PUSH(trace->arena, queue) = primary;
    clocks->list.items[0].is_linked = clocks->list.items[primary].is_linked = true;
    for (size_t next = 0; next < queue.count; next++) {
        pl_clock *clock = &clocks->list.items[queue.items[next]];
        for (size_t i = 0; i < clock->readings.count; i++)
            follow_snapshot(trace, clocks->readings.items[clock->readings.items[i]], &queue);
        if (clock->links.count > 1)
            qsort(clock->links.items, clock->links.count, sizeof(pl_clock_link), compare_links);
    }
}

pl_trace_note pl_clock_fault(const pl_trace *trace, uint32_t clock)
{
    const pl_clocks *clocks = &trace->clocks;
    if (clocks->list.items[clock].is_linked)
        return PL_TRACE_SOUND;
    if (clocks->list.items[clock].readings.count == 0)
        return PL_TRACE_UNKNOWN_CLOCK;
    return clocks->list.items[pl_map_get(&clocks->by_id, clocks->primary_id)].readings.count == 0
               ? PL_TRACE_UNKNOWN_TRACE_CLOCK
               : PL_TRACE_UNLINKED_CLOCK;
}

/* The latest that is not after `time`, or else the first. */
static pl_clock_link link_at(const pl_clock *clock, int64_t time)
{
    size_t low = 0;
    for (size_t high = clock->links.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (clock->links.items[middle].own <= time)
            low = middle;
        else
            high = middle;
    }
    return clock->links.items[low];
}

int64_t pl_to_trace_time(const pl_trace *trace, pl_instant instant)
{
    const pl_clock *clocks = trace->clocks.list.items;
    int64_t time = instant.time;
    for (const pl_clock *clock = &clocks[instant.clock]; clock->parent != 0;
         clock = &clocks[clock->parent]) {
        pl_clock_link link = link_at(clock, time);
        time = pl_add_clamped(pl_subtract_clamped(time, link.own), link.parent);
    }
    return time;
}

int64_t pl_date_of(const pl_trace *trace, int64_t time)
{
    /* A device without a network counts its days from 1970. */
    static const int64_t year_2010 = INT64_C(1262304000000000000);
    uint32_t number = pl_map_get(&trace->clocks.by_id, PL_REALTIME);
    const pl_clock *clock = &trace->clocks.list.items[number];
    if (number == 0 || !clock->is_linked)
        return 0;
    int64_t offset = pl_subtract_clamped(
        clock->last, pl_to_trace_time(trace, (pl_instant){clock->last, number}));
    int64_t date = pl_add_clamped(time, offset);
    return date >= year_2010 ? date : 0;
}
