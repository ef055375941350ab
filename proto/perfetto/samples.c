/* CPU samples: traced_perf's, and those that Chrome streams. Each weighs 1. */
#include "proto/perfetto/trace.h"

enum {
    DEFAULTS_PERF = 12,
    DEFAULTS_CLOCK = 58,
    PERF_TIMEBASE = 1,
    TIMEBASE_PERIOD = 1,
    TIMEBASE_FREQUENCY = 2,
    TIMEBASE_TRACEPOINT = 3,
    TIMEBASE_COUNTER = 4,
    TIMEBASE_RAW_EVENT = 5,
    TIMEBASE_NAME = 10,
    TRACEPOINT_NAME = 1,
    CPU_CLOCK = 1,
    TASK_CLOCK = 3,

    PERF_CPU = 1,
    PERF_PID = 2,
    PERF_TID = 3,
    PERF_CALLSTACK = 4,
    PERF_LOST = 17,
    PERF_SKIPPED = 18,
    PERF_EVENT = 19,
    EVENT_STOP_REASON = 1,
    STOP_GUARDRAIL = 1,
    SKIP_READ = 1,
    SKIP_UNWIND = 2,
    SKIP_ENQUEUE = 3,

    STREAMING_CALLSTACKS = 1,
    STREAMING_DELTAS = 2,
    STREAMING_PRIORITY = 3,

    NANOSECONDS_PER_MICROSECOND = 1000,
    NANOSECONDS_PER_SECOND = 1000000000,
};

static const char *name_counter(uint64_t counter)
{
    static const char *const names[] = {
        "unknown_counter",
        "cpu_clock",
        "page_faults",
        "task_clock",
        "context_switches",
        "cpu_migrations",
        "minor_faults",
        "major_faults",
        "alignment_faults",
        "emulation_faults",
        "cpu_cycles",
        "instructions",
        "cache_references",
        "cache_misses",
        "branch_instructions",
        "branch_misses",
        "bus_cycles",
        "stalled_cycles_frontend",
        "stalled_cycles_backend",
        "ref_cycles",
        "dummy",
    };
    return names[counter < PL_COUNT_OF(names) ? counter : 0];
}

static uint32_t number_timebase(pl_trace *trace, pl_str name, uint64_t period, bool is_time)
{
    pl_timebase timebase = {period, pl_trace_word(trace, name, &trace->place), is_time};
    return pl_number(&trace->timebases, pl_key_of(&timebase, sizeof timebase));
}

static uint32_t read_timebase(pl_trace *trace, pl_str message)
{
    pl_low_fields fields;
    pl_low_fields tracepoint;
    pl_gather_fields(&fields, message);
    pl_gather_fields(&tracepoint, pl_bytes_at(&fields, TIMEBASE_TRACEPOINT));
    bool is_other_event =
        pl_is_present(&fields, TIMEBASE_TRACEPOINT) || pl_is_present(&fields, TIMEBASE_RAW_EVENT);
    uint64_t counter = pl_is_present(&fields, TIMEBASE_COUNTER) || is_other_event
                           ? pl_number_at(&fields, TIMEBASE_COUNTER)
                           : CPU_CLOCK;
    bool is_time = counter == CPU_CLOCK || counter == TASK_CLOCK;

    pl_str name = pl_bytes_at(&fields, TIMEBASE_NAME);
    if (name.size == 0)
        name = pl_bytes_at(&tracepoint, TRACEPOINT_NAME);
    if (name.size == 0)
        name = pl_str_of(is_other_event ? "raw_event" : name_counter(counter));
    uint64_t frequency = pl_number_at(&fields, TIMEBASE_FREQUENCY);
    return number_timebase(trace, name,
                           is_time && frequency > 0 ? NANOSECONDS_PER_SECOND / frequency
                                                    : pl_number_at(&fields, TIMEBASE_PERIOD),
                           is_time);
}

void pl_read_defaults(pl_trace *trace, pl_sequence *sequence, pl_str payload)
{
    sequence->clock_id = sequence->timebase = 0;
    for (pl_wire_field field; pl_take_field(&payload, &field);) {
        if (field.number == DEFAULTS_CLOCK)
            sequence->clock_id = (uint32_t)field.value;
        if (field.number != DEFAULTS_PERF)
            continue;
        pl_low_fields perf;
        pl_gather_fields(&perf, pl_field_bytes(&field));
        sequence->timebase = read_timebase(trace, pl_bytes_at(&perf, PERF_TIMEBASE));
    }
}

static uint32_t track_of_thread(pl_trace *trace, pl_track_key key, uint32_t pid, int64_t tid)
{
    key.thread = pl_thread_of(trace, pid, tid);
    key.process = trace->threads.list.items[key.thread].process;
    return pl_track_of(trace, key, &trace->place);
}

static void count_sample(pl_trace *trace, uint32_t track, uint32_t stack, int64_t time,
                         int32_t priority)
{
    pl_extend_track(&trace->tracks.items[track], time);
    uint32_t tally = pl_tally_of(trace, track, stack, &trace->place);
    if (trace->reader->wants_timeline || trace->reader->trace.has_time)
        PL_PUSH(trace->arena, trace->samples) = (pl_timed_sample){time, tally, priority};
    else
        pl_add_to_tally(&trace->tallies.items[tally], pl_one_sample);
}

/* Returns whether the message tells of something other than a sample. */
static bool note_event(pl_trace *trace, const pl_low_fields *sample)
{
    uint64_t lost = pl_number_at(sample, PERF_LOST);
    if (lost > 0) {
        pl_note_in_trace(trace, PL_TRACE_LOST_RECORDS, &trace->place, PL_MIN(lost, UINT32_MAX),
                         "the kernel lost %" PRIu64 " record%s on CPU %" PRIu32, lost,
                         pl_plural(lost), (uint32_t)pl_number_at(sample, PERF_CPU));
        return true;
    }
    pl_low_fields event;
    pl_gather_fields(&event, pl_bytes_at(sample, PERF_EVENT));
    if (pl_number_at(&event, EVENT_STOP_REASON) == STOP_GUARDRAIL)
        pl_note_in_trace(trace, PL_TRACE_PERF_GUARDRAIL, &trace->place, 1,
                         "the profiler passed its limit of memory, and stopped");
    return pl_is_present(sample, PERF_EVENT);
}

static void note_skip(pl_trace *trace, uint64_t reason, uint32_t pid)
{
    if (reason == SKIP_READ || reason == SKIP_UNWIND)
        pl_note_in_trace(trace, PL_TRACE_SKIPPED_SAMPLE, &trace->place, 1,
                         "the stack of process %" PRIu32 " could not be %s", pid,
                         reason == SKIP_READ ? "read" : "unwound");
    else if (reason == SKIP_ENQUEUE)
        pl_note_in_trace(trace, PL_TRACE_UNQUEUED_SAMPLE, &trace->place, 1,
                         "the unwinder had no room for a stack of process %" PRIu32, pid);
}

void pl_read_perf_sample(pl_trace *trace, pl_sequence *sequence, pl_str payload, pl_instant when)
{
    pl_low_fields sample;
    pl_gather_fields(&sample, payload);
    if (note_event(trace, &sample))
        return;
    uint32_t pid = (uint32_t)pl_number_at(&sample, PERF_PID);
    note_skip(trace, pl_number_at(&sample, PERF_SKIPPED), pid);

    if (sequence->timebase == 0)
        sequence->timebase = read_timebase(trace, (pl_str){0});
    pl_track_key key = {
        .sampler = PL_PERF_SAMPLER, .kind = sequence->timebase, .clock = when.clock};
    uint32_t track = track_of_thread(trace, key, pid, (uint32_t)pl_number_at(&sample, PERF_TID));
    uint32_t stack =
        pl_is_present(&sample, PERF_CALLSTACK)
            ? pl_use_stack(trace, pl_profiler_of(trace, sequence),
                           pl_number_at(&sample, PERF_CALLSTACK), PL_PERF_SAMPLER, &trace->place)
            : pl_unknown_stack(trace, &trace->place);
    count_sample(trace, track, stack, when.time, 0);
}

/* Returns false, with a note, if the time is negative. */
static bool advance(pl_trace *trace, pl_sequence *sequence, uint64_t microseconds)
{
    sequence->streaming_time =
        pl_add_clamped(sequence->streaming_time,
                       pl_scale_clamped((int64_t)microseconds, NANOSECONDS_PER_MICROSECOND));
    if (sequence->streaming_time < 0)
        pl_note_in_trace(trace, PL_TRACE_NEGATIVE_TIME, &trace->place, 1,
                         "the deltas add up to a time of %" PRId64 " ns", sequence->streaming_time);
    return sequence->streaming_time >= 0;
}

void pl_read_streaming_samples(pl_trace *trace, pl_sequence *sequence, pl_str payload)
{
    if (!advance(trace, sequence, 0))
        return;
    pl_low_fields fields;
    pl_gather_fields(&fields, payload);
    pl_track_key key = {.sampler = PL_STREAMING_SAMPLER};
    key.kind = number_timebase(trace, pl_str_of("chrome"), 0, true);
    key.clock = pl_clock_of(trace, PL_MONOTONIC, 0);
    uint32_t track = track_of_thread(trace, key, sequence->pid, sequence->tid);
    pl_profiler *profiler = pl_profiler_of(trace, sequence);

    pl_repeats callstacks = pl_repeats_of(payload, STREAMING_CALLSTACKS);
    pl_repeats deltas = pl_repeats_of(payload, STREAMING_DELTAS);
    uint64_t id;
    for (uint64_t delta; pl_next_number(&deltas, &delta);) {
        if (!advance(trace, sequence, delta))
            return;
        if (pl_next_number(&callstacks, &id))
            count_sample(trace, track,
                         pl_use_stack(trace, profiler, id, PL_STREAMING_SAMPLER, &trace->place),
                         sequence->streaming_time,
                         (int32_t)pl_number_at(&fields, STREAMING_PRIORITY));
    }
    uint64_t timeless = 0;
    while (pl_next_number(&callstacks, &id))
        timeless++;
    if (timeless > 0)
        pl_note_in_trace(trace, PL_TRACE_FEW_DELTAS, &trace->place, 1,
                         "the packet has no time delta for its last %" PRIu64 " sample%s", timeless,
                         pl_plural(timeless));
}
