/* What the samples add up to, and the part of that which the user has chosen. */
#include "base/utf8.h"
#include "proto/perfetto/trace.h"

enum {
    MOST_LISTED = 12,
};

const int64_t pl_one_sample[PL_HEAP_VIEWS] = {1};

uint32_t pl_track_of(pl_trace *trace, pl_track_key key, const pl_trace_place *place)
{
    uint32_t number = pl_number(&trace->track_keys, pl_key_of(&key, sizeof key));
    if (number > trace->tracks.count)
        PL_PUSH(trace->arena, trace->tracks) =
            (pl_track){.key = key, .first = INT64_MAX, .last = INT64_MIN, .place = *place};
    return number - 1;
}

uint32_t pl_tally_of(pl_trace *trace, uint32_t track, uint32_t stack, const pl_trace_place *place)
{
    if (trace->tallies.count == PL_MAX_ROWS)
        pl_pool_fail(trace->arena->pool, PL_OVER_BUDGET);
    uint32_t number = pl_map_add(&trace->tally_numbers, (uint64_t)track << 32 | stack,
                                 (uint32_t)trace->tallies.count + 1);
    if (number > trace->tallies.count)
        PL_PUSH(trace->arena, trace->tallies) =
            (pl_trace_tally){.track = track, .stack = stack, .place = *place};
    return number - 1;
}

void pl_extend_track(pl_track *track, int64_t time)
{
    track->first = PL_MIN(track->first, time);
    track->last = PL_MAX(track->last, time);
    track->count++;
}

void pl_add_to_tally(pl_trace_tally *tally, const int64_t values[PL_HEAP_VIEWS])
{
    for (size_t i = 0; i < PL_HEAP_VIEWS; i++)
        tally->values[i] = pl_add_clamped(tally->values[i], values[i]);
    tally->has_samples = true;
}

/* ---- Clocks ---- */

static const char *name_clock(pl_trace *trace, uint32_t id)
{
    static const char *const names[] = {
        NULL,       "REALTIME", "REALTIME_COARSE", "MONOTONIC", "MONOTONIC_COARSE", "MONOTONIC_RAW",
        "BOOTTIME",
    };
    return id < PL_COUNT_OF(names) && names[id] ? names[id]
                                                : pl_format(trace->arena, "clock %" PRIu32, id);
}

/* Returns false, with a note, if the track has no times on the trace's clock. */
static bool convert_times(pl_trace *trace, pl_track *track)
{
    uint32_t clock = track->key.clock;
    pl_trace_note fault = pl_clock_fault(trace, clock);
    if (fault != PL_TRACE_SOUND && track->key.sampler != PL_STREAMING_SAMPLER) {
        pl_note_in_trace(trace, fault, &track->place, track->count,
                         "no clock snapshot links %s to %s, so the %s of process %" PRId64
                         " are left out",
                         name_clock(trace, trace->clocks.list.items[clock].id),
                         name_clock(trace, trace->clocks.primary_id),
                         track->key.sampler == PL_HEAP_SAMPLER ? "heap dumps" : "samples",
                         trace->processes.list.items[track->key.process].id);
        return false;
    }
    track->first = pl_to_trace_time(trace, (pl_instant){track->first, clock});
    track->last = pl_to_trace_time(trace, (pl_instant){track->last, clock});
    return true;
}

/* ---- The choice ---- */

typedef enum criterion {
    BY_PID,
    BY_HEAP,
    BY_TIME,
    CRITERION_COUNT,
} criterion;

static bool meets(const pl_trace *trace, const pl_track *track, criterion which)
{
    const pl_trace_choice *choice = &trace->reader->trace;
    if (which == BY_PID)
        return !choice->has_pid ||
               (uint64_t)trace->processes.list.items[track->key.process].id == choice->pid;
    if (which == BY_HEAP)
        return !choice->heap || (track->key.sampler == PL_HEAP_SAMPLER &&
                                 pl_str_is(pl_trace_text(trace, track->key.kind), choice->heap));
    return !choice->has_time || track->first <= choice->time;
}

static void list_alternative(pl_trace *trace, pl_buffer *list, const pl_track *track,
                             criterion which)
{
    const pl_task *process = &trace->processes.list.items[track->key.process];
    uint32_t name = which == BY_PID ? process->name : track->key.kind;
    if (which == BY_PID)
        pl_append_format(list, "%" PRId64 "%s", process->id, name ? " " : "");
    if (name)
        pl_append_format(list, "\"%s\"", pl_excerpt(trace->arena, pl_trace_text(trace, name)));
}

/* The processes or heaps of the tracks that are still chosen. */
static const char *list_alternatives(pl_trace *trace, criterion which)
{
    pl_buffer list = {.arena = trace->arena};
    pl_map seen = pl_map_new(trace->arena, 0);
    for (uint32_t i = 0; i < trace->tracks.count; i++) {
        const pl_track *track = &trace->tracks.items[i];
        if (!track->is_chosen || (which == BY_HEAP && track->key.sampler != PL_HEAP_SAMPLER) ||
            pl_map_add(&seen, which == BY_PID ? track->key.process : track->key.kind, i + 1) !=
                i + 1 ||
            seen.count > MOST_LISTED)
            continue;
        pl_append_text(&list, seen.count > 1 ? ", " : "");
        list_alternative(trace, &list, track, which);
    }
    if (seen.count > MOST_LISTED)
        pl_append_format(&list, " and %zu more", seen.count - MOST_LISTED);
    return seen.count > 0 ? pl_buffer_text(&list) : "none";
}

static const char *describe_times(pl_trace *trace)
{
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    for (size_t i = 0; i < trace->tracks.count; i++) {
        if (trace->tracks.items[i].is_chosen) {
            first = PL_MIN(first, trace->tracks.items[i].first);
            last = PL_MAX(last, trace->tracks.items[i].last);
        }
    }
    return first > last
               ? "there is none at all"
               : pl_format(trace->arena,
                           "the first is at %" PRId64 " ns, and the last at %" PRId64 " ns", first,
                           last);
}

static void note_mismatch(pl_trace *trace, criterion which)
{
    const pl_trace_choice *choice = &trace->reader->trace;
    pl_trace_note kind = PL_TRACE_NOTHING_CHOSEN;
    const char *owner =
        choice->has_pid ? pl_format(trace->arena, "process %" PRIu64, choice->pid) : "the trace";
    if (which == BY_PID)
        pl_note_in_trace(trace, kind, NULL, 1, "%s has no profile; those that have are: %s", owner,
                         list_alternatives(trace, which));
    else if (which == BY_HEAP)
        pl_note_in_trace(trace, kind, NULL, 1, "%s has no heap \"%s\"; its heaps are: %s", owner,
                         pl_excerpt(trace->arena, pl_str_of(choice->heap)),
                         list_alternatives(trace, which));
    else
        pl_note_in_trace(trace, kind, NULL, 1, "%s has no dump or sample up to %" PRId64 " ns; %s",
                         owner, choice->time, describe_times(trace));
}

static bool narrow(pl_trace *trace, criterion which)
{
    const pl_trace_choice *choice = &trace->reader->trace;
    const bool is_given[] = {choice->has_pid, choice->heap != NULL, choice->has_time};
    bool is_met = !is_given[which];
    for (size_t i = 0; i < trace->tracks.count; i++)
        is_met |= trace->tracks.items[i].is_chosen && meets(trace, &trace->tracks.items[i], which);
    if (!is_met) {
        note_mismatch(trace, which);
        return false;
    }
    for (size_t i = 0; i < trace->tracks.count; i++)
        trace->tracks.items[i].is_chosen &= meets(trace, &trace->tracks.items[i], which);
    return true;
}

/* Converts the time, and adds the values if they are chosen. */
static bool take_timed(pl_trace *trace, uint32_t number, int64_t *time, const int64_t *values)
{
    const pl_trace_choice *choice = &trace->reader->trace;
    pl_trace_tally *tally = &trace->tallies.items[number];
    pl_track *track = &trace->tracks.items[tally->track];
    *time = pl_to_trace_time(trace, (pl_instant){*time, track->key.clock});
    if (!track->is_chosen || (choice->has_time && *time > choice->time))
        return false;
    pl_add_to_tally(tally, values);
    track->last = PL_MAX(track->last, *time);
    return true;
}

bool pl_settle_tallies(pl_trace *trace)
{
    for (size_t i = 0; i < trace->tracks.count; i++) {
        pl_track *track = &trace->tracks.items[i];
        track->is_chosen = track->count > 0 && convert_times(trace, track);
    }
    for (criterion which = 0; which < CRITERION_COUNT; which++)
        if (!narrow(trace, which))
            return false;

    for (size_t i = 0; trace->reader->trace.has_time && i < trace->tracks.count; i++)
        trace->tracks.items[i].last = trace->tracks.items[i].first;
    for (size_t i = 0; i < trace->changes.count; i++) {
        pl_timed_change *change = &trace->changes.items[i];
        take_timed(trace, change->tally, &change->time, change->values);
    }
    size_t kept = 0;
    for (size_t i = 0; i < trace->samples.count; i++) {
        pl_timed_sample sample = trace->samples.items[i];
        if (take_timed(trace, sample.tally, &sample.time, pl_one_sample))
            trace->samples.items[kept++] = sample;
    }
    trace->samples.count = kept;

    for (size_t i = 0; i < trace->tallies.count; i++) {
        pl_trace_tally *tally = &trace->tallies.items[i];
        tally->has_samples &= trace->tracks.items[tally->track].is_chosen;
        tally->stack = pl_settled_stack(trace, tally->stack);
    }
    return true;
}
