/* Heap dumps. A dump may take several packets, and its samples are running totals, of which the
 * tallies get what has been added since the last dump. */
#include "proto/perfetto/trace.h"

enum {
    DUMP_PID = 1,
    DUMP_SAMPLES = 2,
    DUMP_REJECTED = 4,
    DUMP_DISCONNECTED = 6,
    DUMP_OVERRAN = 7,
    DUMP_CORRUPTED = 8,
    DUMP_TIME = 9,
    DUMP_GUARDRAIL = 10,
    DUMP_HEAP = 11,
    DUMP_INTERVAL = 12,
    DUMP_FIRST_INTERVAL = 13,
    DUMP_CLIENT_ERROR = 14,
    CLIENT_TIMEOUT = 1,

    SAMPLE_CALLSTACK = 1,
    SAMPLE_ALLOCATED = 2,
    SAMPLE_FREED = 3,
    SAMPLE_ALLOCATIONS = 5,
    SAMPLE_FREES = 6,
    SAMPLE_PEAK = 8,
    SAMPLE_PEAK_COUNT = 9,
};

static void note_mishaps(pl_trace *trace, const pl_low_fields *dump, const pl_trace_place *place)
{
    static const struct {
        unsigned field;
        pl_trace_note kind;
        const char *event;
    } mishaps[] = {
        {DUMP_OVERRAN, PL_TRACE_BUFFER_OVERRAN, "filled its buffer faster than heapprofd read it"},
        {DUMP_CORRUPTED, PL_TRACE_BUFFER_CORRUPTED, "had its buffer corrupted"},
        {DUMP_GUARDRAIL, PL_TRACE_HEAP_GUARDRAIL, "took heapprofd past a limit of CPU or memory"},
        {DUMP_REJECTED, PL_TRACE_REJECTED_CONCURRENT, "was being profiled by another session"},
        {DUMP_CLIENT_ERROR, PL_TRACE_CLIENT_ERROR, "stopped recording after an error"},
        {DUMP_DISCONNECTED, PL_TRACE_DISCONNECTED, "ended or disconnected before the trace did"},
    };
    bool has_timed_out = pl_number_at(dump, DUMP_CLIENT_ERROR) == CLIENT_TIMEOUT;
    for (size_t i = 0; i < PL_COUNT_OF(mishaps); i++)
        if (pl_number_at(dump, mishaps[i].field) != 0 ||
            (has_timed_out && mishaps[i].field == DUMP_OVERRAN))
            pl_note_in_trace(trace, mishaps[i].kind, place, 1, "process %" PRIu32 " %s",
                             (uint32_t)pl_number_at(dump, DUMP_PID), mishaps[i].event);
}

static pl_heap_totals totals_of(const pl_low_fields *sample, const pl_low_fields *dump)
{
    if (!pl_is_present(sample, SAMPLE_PEAK))
        return (pl_heap_totals){
            pl_number_at(sample, SAMPLE_ALLOCATED), pl_number_at(sample, SAMPLE_FREED),
            pl_number_at(sample, SAMPLE_ALLOCATIONS), pl_number_at(sample, SAMPLE_FREES)};
    /* Producers from before they wrote this interval got the count wrong. */
    bool has_count = pl_number_at(dump, DUMP_FIRST_INTERVAL) > 0;
    return (pl_heap_totals){.allocated = pl_number_at(sample, SAMPLE_PEAK),
                            .allocations = has_count ? pl_number_at(sample, SAMPLE_PEAK_COUNT) : 0};
}

static void read_dump(pl_trace *trace, pl_profiler *profiler, pl_str message, pl_trace_place place)
{
    pl_low_fields dump;
    pl_gather_fields(&dump, message);
    note_mishaps(trace, &dump, &place);

    pl_str heap = pl_bytes_at(&dump, DUMP_HEAP);
    pl_track_key key = {.sampler = PL_HEAP_SAMPLER};
    key.process = pl_process_of(trace, (uint32_t)pl_number_at(&dump, DUMP_PID));
    key.kind = pl_trace_word(trace, heap.size > 0 ? heap : pl_str_of("unknown"), &place);
    key.clock = pl_clock_of(trace, PL_MONOTONIC_COARSE, 0);
    pl_waiting_sample waiting = {
        .time = (int64_t)pl_number_at(&dump, DUMP_TIME),
        .track = pl_track_of(trace, key, &place),
    };
    pl_extend_track(&trace->tracks.items[waiting.track], waiting.time);
    trace->tracks.items[waiting.track].interval = pl_number_at(&dump, DUMP_INTERVAL);

    pl_repeats samples = pl_repeats_of(message, DUMP_SAMPLES);
    for (pl_str bytes; pl_next_bytes(&samples, &bytes);) {
        pl_low_fields sample;
        pl_gather_fields(&sample, bytes);
        waiting.callstack = pl_number_at(&sample, SAMPLE_CALLSTACK);
        waiting.totals = totals_of(&sample, &dump);
        waiting.place = pl_place_in_packet(trace, bytes.data, place.list, place.item);
        PL_PUSH(trace->arena, profiler->waiting) = waiting;
    }
}

static pl_running_totals *running_totals(pl_trace *trace, const pl_profiler *profiler,
                                         const pl_waiting_sample *sample, uint32_t stack)
{
    uint64_t key[] = {profiler->epoch, sample->track, sample->callstack};
    uint32_t number = pl_number(&trace->total_keys, pl_key_of(key, sizeof key));
    if (number > trace->totals.count)
        PL_PUSH(trace->arena, trace->totals) = (pl_running_totals){.stack = stack};
    pl_running_totals *running = &trace->totals.items[number - 1];
    /* Android 10's tables can give an id to another stack in the next dump. */
    if (running->stack != stack && pl_is_stack_sound(trace, stack) &&
        pl_is_stack_sound(trace, running->stack))
        running->totals = (pl_heap_totals){0};
    running->stack = stack;
    return running;
}

/* Notes the first total that has fallen, if one has. Perfetto reads them as signed. */
static bool has_fallen(pl_trace *trace, const pl_waiting_sample *sample, pl_heap_totals before)
{
    const struct {
        const char *name;
        uint64_t before;
        uint64_t now;
    } totals[] = {
        {"bytes allocated", before.allocated, sample->totals.allocated},
        {"bytes freed", before.freed, sample->totals.freed},
        {"allocations", before.allocations, sample->totals.allocations},
        {"frees", before.frees, sample->totals.frees},
    };
    for (size_t i = 0; i < PL_COUNT_OF(totals); i++) {
        if ((int64_t)totals[i].now >= (int64_t)totals[i].before)
            continue;
        pl_note_in_trace(trace, PL_TRACE_SHRINKING_TOTAL, &sample->place, 1,
                         "the %s at callstack %" PRIu64 " fall from %" PRId64 " to %" PRId64,
                         totals[i].name, sample->callstack, (int64_t)totals[i].before,
                         (int64_t)totals[i].now);
        return true;
    }
    return false;
}

static void commit(pl_trace *trace, pl_profiler *profiler, const pl_waiting_sample *sample)
{
    uint32_t stack =
        pl_use_stack(trace, profiler, sample->callstack, PL_HEAP_SAMPLER, &sample->place);
    pl_running_totals *running = running_totals(trace, profiler, sample, stack);
    pl_heap_totals before = running->totals;
    pl_heap_totals now = sample->totals;
    if (has_fallen(trace, sample, before))
        return;
    running->totals = now;

    /* ART reports what it allocates, and not what its collector frees. */
    uint32_t heap = trace->tracks.items[sample->track].key.kind;
    bool counts_frees = !pl_str_is(pl_trace_text(trace, heap), "com.android.art");
    int64_t size = (int64_t)(now.allocated - before.allocated);
    int64_t count = (int64_t)(now.allocations - before.allocations);
    int64_t freed = counts_frees ? (int64_t)(now.freed - before.freed) : 0;
    int64_t frees = counts_frees ? (int64_t)(now.frees - before.frees) : 0;
    if ((size | count | freed | frees) == 0)
        return;
    pl_timed_change change = {
        .time = sample->time,
        .tally = pl_tally_of(trace, sample->track, stack, &sample->place),
        .values = {[PL_UNRELEASED_SIZE] = size - freed,
                   [PL_ALLOCATED_SIZE] = size,
                   [PL_UNRELEASED_COUNT] = count - frees,
                   [PL_ALLOCATED_COUNT] = count},
    };
    if (trace->reader->trace.has_time)
        PL_PUSH(trace->arena, trace->changes) = change;
    else
        pl_add_to_tally(&trace->tallies.items[change.tally], change.values);
}

void pl_read_heap_dumps(pl_trace *trace, pl_profiler *profiler, pl_str payload)
{
    pl_low_fields packet;
    pl_gather_fields(&packet, payload);
    uint64_t index = pl_number_at(&packet, PL_PROFILE_INDEX);
    if (index != profiler->next_index)
        pl_note_in_trace(trace, PL_TRACE_MISSING_PACKET, &trace->place, 1,
                         "the packet has index %" PRIu64 ", where %" PRIu64 " is due", index,
                         profiler->next_index);
    profiler->next_index = index + 1;

    pl_add_entries(trace, &profiler->legacy, payload);
    pl_resolve_legacy(trace, profiler, payload);
    pl_repeats dumps = pl_repeats_of(payload, PL_PROFILE_DUMPS);
    uint32_t count = 0;
    for (pl_str dump; pl_next_bytes(&dumps, &dump);)
        read_dump(trace, profiler, dump,
                  pl_place_in_packet(trace, dump.data, "process_dumps", count++));

    profiler->is_continued = pl_number_at(&packet, PL_PROFILE_CONTINUED) != 0;
    profiler->last_dump = trace->place;
    if (profiler->is_continued)
        return;
    for (size_t i = 0; i < profiler->waiting.count; i++)
        commit(trace, profiler, &profiler->waiting.items[i]);
    profiler->waiting.count = 0;
    pl_empty_tables(&profiler->legacy);
}

void pl_abandon_dump(pl_trace *trace, pl_profiler *profiler)
{
    size_t count = profiler->waiting.count;
    if (profiler->is_continued)
        pl_note_in_trace(trace, PL_TRACE_UNFINISHED_DUMP, &profiler->last_dump, 1,
                         "the packet says that its dump is continued, but no other follows; the "
                         "dump has %zu sample%s (heapprofd_non_finalized_profile)",
                         count, pl_plural(count));
    profiler->is_continued = false;
    profiler->waiting.count = 0;
}
