/* A trace while it is being read. Packets go by once; what is kept of them is what a profile needs:
 * distinct strings, frames and stacks, and a tally for each stack of each thread or heap.
 *
 * Numbers from a pl_numbering count from 1, so 0 is always none. */
#ifndef PL_PROTO_PERFETTO_TRACE_H
#define PL_PROTO_PERFETTO_TRACE_H

#include <inttypes.h>

#include "base/buffer.h"
#include "base/numbering.h"
#include "model/timeline.h"
#include "model/trace.h"
#include "proto/perfetto/perfetto.h"

typedef PL_VECTOR(pl_trace_place) pl_trace_places;

/* ---- Stacks ---- */

/* A binary, wherever and however often it is mapped. */
typedef struct pl_module {
    uint32_t path;     /* a word */
    uint32_t build_id; /* a word, as it is shown */
} pl_module;

typedef struct pl_call_site {
    uint64_t address;
    uint32_t module;
    uint32_t name; /* a word */
    uint32_t file; /* a word */
    uint32_t line;
    uint64_t is_unknown; /* it stands for a frame that cannot be resolved */
} pl_call_site;

typedef struct pl_symbol {
    uint32_t name; /* a word */
    uint32_t file; /* a word */
    uint32_t line;
} pl_symbol;

/* The number of a stack; or this bit over a position in the list of deferred ones. */
#define PL_DEFERRED ((uint32_t)1 << 31)

/* A callstack that could not be resolved when it was first used. What it lacks may yet come. */
typedef struct pl_deferred_stack {
    uint64_t id;
    uint64_t samples;
    uint64_t streamed; /* of those */
    pl_trace_place place;
    uint32_t stack; /* once its sequence's state has ended */
} pl_deferred_stack;

/* ---- Sequences ---- */

typedef struct pl_interned {
    size_t start; /* in the tables' bytes */
    size_t size;
    pl_trace_place place;
    uint32_t number;     /* of its word, module, site or stack, once it is resolved */
    pl_trace_note fault; /* the first that breaks it */
    bool is_waiting;     /* it lacked something, and is not tried again before the state ends */
} pl_interned;

/* They keep their memory when they are emptied. */
typedef struct pl_interned_tables {
    pl_map by_id[PL_INTERNED_TABLE_COUNT]; /* 1 more than a position in `entries` */
    PL_VECTOR(pl_interned) entries;
    pl_buffer bytes;
    bool is_legacy;
} pl_interned_tables;

typedef struct pl_heap_totals {
    uint64_t allocated;
    uint64_t freed;
    uint64_t allocations;
    uint64_t frees;
} pl_heap_totals;

/* A sample of a dump whose last packet is still to come. */
typedef struct pl_waiting_sample {
    uint64_t callstack;
    pl_heap_totals totals;
    int64_t time;
    uint32_t track;
    pl_trace_place place;
} pl_waiting_sample;

/* The part of a sequence's state that only profilers have. */
typedef struct pl_profiler {
    pl_interned_tables interned;
    pl_interned_tables legacy; /* Android 10's, which last for one dump */
    pl_map deferred_by_id;
    PL_VECTOR(uint32_t) deferred;
    PL_VECTOR(pl_waiting_sample) waiting;
    pl_trace_place last_dump; /* its packet, while that says `continued` */
    bool is_continued;
    uint64_t next_index;
    uint64_t epoch; /* running totals last for one; no two profilers share any */
} pl_profiler;

typedef struct pl_sequence {
    uint32_t id;
    bool is_valid;
    bool was_valid;
    uint32_t clock_id; /* 0 without a default */
    uint32_t timebase; /* 0 without a default */
    uint32_t pid;      /* of its thread */
    int64_t tid;
    int64_t streaming_time;
    pl_profiler *profiler; /* NULL until it is needed */
} pl_sequence;

/* ---- Clocks ---- */

typedef struct pl_clock_link {
    int64_t own;
    int64_t parent;
} pl_clock_link;

typedef struct pl_clock {
    uint32_t id;
    bool is_incremental;
    int64_t unit;
    int64_t last;
    PL_VECTOR(uint32_t) readings;
    /* Once all snapshots are in: */
    bool is_linked;
    uint32_t parent; /* the next clock on the way to the trace's */
    uint32_t depth;
    PL_VECTOR(pl_clock_link) links; /* by its own time */
} pl_clock;

typedef struct pl_clock_reading {
    uint32_t clock;
    uint32_t snapshot;
    int64_t time;
} pl_clock_reading;

typedef struct pl_clocks {
    pl_map by_id;
    PL_VECTOR(pl_clock) list; /* the first stands for the trace's own, whichever that is */
    PL_VECTOR(pl_clock_reading) readings;
    PL_VECTOR(pl_span) snapshots;
    uint32_t primary_id; /* 0 until a snapshot names it */
} pl_clocks;

typedef struct pl_instant {
    int64_t time; /* in nanoseconds */
    uint32_t clock;
} pl_instant;

enum {
    PL_REALTIME = 1,
    PL_MONOTONIC = 3,
    PL_MONOTONIC_COARSE = 4,
    PL_BOOTTIME = 6,
};

/* ---- Processes and threads ---- */

typedef struct pl_task {
    int64_t id;
    uint32_t process; /* of a thread */
    uint32_t name;    /* a word */
    uint8_t name_rank;
    bool has_track;
} pl_task;

typedef struct pl_tasks {
    pl_numbering keys;
    PL_VECTOR(uint32_t) current; /* by key: the latest task that has it */
    PL_VECTOR(pl_task) list;
    pl_map by_track; /* 1 more than a position in the list */
} pl_tasks;

/* ---- Tallies ---- */

typedef enum pl_sampler {
    PL_HEAP_SAMPLER,
    PL_PERF_SAMPLER,
    PL_STREAMING_SAMPLER,
} pl_sampler;

/* The samples or dumps of one thread or heap, on one clock. */
typedef struct pl_track_key {
    uint32_t sampler;
    uint32_t process;
    uint32_t thread; /* unless it is a heap's */
    uint32_t kind;   /* the heap's name as a word, or the timebase */
    uint32_t clock;
} pl_track_key;

typedef struct pl_track {
    pl_track_key key;
    int64_t first; /* on its own clock until the trace has ended */
    int64_t last;
    uint64_t count;    /* of samples, or of a heap's dumps and their continuations */
    uint64_t interval; /* of a heap's sampling */
    pl_trace_place place;
    bool is_chosen;
} pl_track;

enum {
    PL_UNRELEASED_SIZE,
    PL_ALLOCATED_SIZE,
    PL_UNRELEASED_COUNT,
    PL_ALLOCATED_COUNT,
    PL_HEAP_VIEWS,
};

typedef struct pl_trace_tally {
    uint32_t track;
    uint32_t stack;
    int64_t values[PL_HEAP_VIEWS]; /* CPU samples are counted in the first */
    pl_trace_place place;
    bool has_samples;
} pl_trace_tally;

/* Kept only where times matter: for a timeline, or for a choice by time. */
typedef struct pl_timed_sample {
    int64_t time;
    uint32_t tally;
    int32_t priority;
} pl_timed_sample;

typedef struct pl_timed_change {
    int64_t time;
    uint32_t tally;
    int64_t values[PL_HEAP_VIEWS];
} pl_timed_change;

typedef struct pl_running_totals {
    pl_heap_totals totals;
    uint32_t stack;
} pl_running_totals;

typedef struct pl_timebase {
    uint64_t period; /* 0 if it varies or is not known */
    uint32_t name;   /* a word */
    uint32_t is_time;
} pl_timebase;

/* ---- Symbols ---- */

typedef struct pl_symbol_packet {
    uint32_t module;
    bool is_early;
    pl_span addresses; /* of `listed` */
    pl_trace_place place;
} pl_symbol_packet;

typedef struct pl_symbol_set {
    pl_span symbols; /* innermost first */
    bool is_matched;
} pl_symbol_set;

typedef struct pl_symbols {
    pl_numbering addresses; /* a module and an address */
    PL_VECTOR(pl_symbol_set) sets;
    PL_VECTOR(pl_symbol) list;
    PL_VECTOR(uint32_t) listed;
    PL_VECTOR(pl_symbol_packet) packets;
} pl_symbols;

/* ---- The whole ---- */

typedef struct pl_trace {
    const pl_reader *reader;
    pl_document *document;
    pl_arena *arena; /* for all that follows */

    pl_trace_place place;  /* of the packet or payload in hand */
    const uint8_t *packet; /* its first byte, which is at place.offset unless it was compressed */
    pl_unpacker unpacker;
    uint8_t compressed; /* the field that the first compressed packets were in */
    uint64_t packet_count;
    bool has_heaps;
    bool has_cpu_samples;
    const char *unread; /* the first kind of profile that is not read */
    uint64_t stats[PL_TRACE_NOTE_COUNT];

    pl_map sequence_numbers;
    PL_VECTOR(pl_sequence) sequences;
    uint64_t epochs;
    pl_clocks clocks;
    pl_instant latest;
    pl_tasks processes;
    pl_tasks threads;

    pl_numbering words;
    pl_trace_places word_places;
    pl_numbering modules;
    pl_trace_places module_places;
    PL_VECTOR(bool) is_mapped; /* by module: symbols alone may have named it */
    pl_numbering sites;
    pl_trace_places site_places;
    pl_numbering stacks; /* arrays of sites, root first */
    PL_VECTOR(pl_deferred_stack) deferred;
    pl_symbols symbols;

    pl_numbering timebases;
    pl_numbering track_keys;
    PL_VECTOR(pl_track) tracks;
    pl_map tally_numbers;
    PL_VECTOR(pl_trace_tally) tallies;
    pl_numbering total_keys;
    PL_VECTOR(pl_running_totals) totals;
    PL_VECTOR(pl_timed_sample) samples;
    PL_VECTOR(pl_timed_change) changes;

    pl_buffer text;            /* working space */
    PL_VECTOR(uint32_t) steps; /* the same */
} pl_trace;

static inline int64_t pl_add_clamped(int64_t a, int64_t b)
{
    if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b)
        return b > 0 ? INT64_MAX : INT64_MIN;
    return a + b;
}

static inline int64_t pl_subtract_clamped(int64_t a, int64_t b)
{
    return b == INT64_MIN ? pl_add_clamped(pl_add_clamped(a, INT64_MAX), 1) : pl_add_clamped(a, -b);
}

/* `unit` is positive. */
static inline int64_t pl_scale_clamped(int64_t number, int64_t unit)
{
    if (unit > 1 && (number > INT64_MAX / unit || number < INT64_MIN / unit))
        return number > 0 ? INT64_MAX : INT64_MIN;
    return number * unit;
}

/* A key that was numbered, as the object that it was made from. */
#define PL_NUMBERED(type, numbering, number) \
    ((const type *)(const void *)pl_numbered(&(numbering), number).data)

/* ---- packet.c ---- */

/* Reads one that has no flaw and is not compressed, and starts at trace->packet. */
void pl_read_packet(pl_trace *trace, pl_str bytes);

/* ---- notes.c ---- */

/* The place of a field's content in the packet in hand, as its payload or an item of that. */
pl_trace_place pl_place_in_packet(const pl_trace *trace, const uint8_t *content, const char *list,
                                  uint32_t item);
pl_position pl_position_in_trace(const pl_trace_place *place, pl_arena *arena);

/* Notes `count` occurrences, and adds the name of Perfetto's stat to the message. */
void pl_note_in_trace(pl_trace *trace, pl_trace_note kind, const pl_trace_place *place,
                      uint64_t count, const char *format, ...) PL_PRINTF(5, 6);

/* Whether a note's message would be kept, and so is worth preparing. */
bool pl_keeps_note(const pl_trace *trace, pl_trace_note kind);

/* NULL if Perfetto does not count it. */
const char *pl_stat_name(pl_trace_note kind);

/* ---- sequence.c ---- */

/* Valid until the next call. */
pl_sequence *pl_sequence_of(pl_trace *trace, uint32_t id);
pl_profiler *pl_profiler_of(pl_trace *trace, pl_sequence *sequence);

/* Settles what waits on the sequence's state, and empties that. */
void pl_end_state(pl_trace *trace, pl_sequence *sequence);

/* Whether the payload, of field `number` of a packet, has entries of any table. */
bool pl_has_entries(unsigned number, pl_str payload);

/* Adds the entries of the payload in hand. Of two with one id, the first stays. */
void pl_add_entries(pl_trace *trace, pl_interned_tables *tables, pl_str payload);
void pl_empty_tables(pl_interned_tables *tables);

/* NULL if there is none. */
pl_interned *pl_find_entry(const pl_interned_tables *tables, pl_interned_table table, uint64_t id);

/* ---- stacks.c ---- */

/* A number for text; 0 for the empty one. */
uint32_t pl_trace_word(pl_trace *trace, pl_str text, const pl_trace_place *place);
pl_str pl_trace_text(const pl_trace *trace, uint32_t word);

uint32_t pl_module_of(pl_trace *trace, pl_str path, pl_str raw_build_id,
                      const pl_trace_place *place);

/* The stack of one [unknown] frame. */
uint32_t pl_unknown_stack(pl_trace *trace, const pl_trace_place *place);

/* The stack that a sample names. It may be deferred. */
uint32_t pl_use_stack(pl_trace *trace, pl_profiler *profiler, uint64_t id, pl_sampler sampler,
                      const pl_trace_place *place);

bool pl_is_stack_sound(const pl_trace *trace, uint32_t stack);

/* Resolves the Android 10 entries that a payload has just added. */
void pl_resolve_legacy(pl_trace *trace, pl_profiler *profiler, pl_str payload);
void pl_resolve_deferred(pl_trace *trace, pl_profiler *profiler);

static inline uint32_t pl_settled_stack(const pl_trace *trace, uint32_t stack)
{
    return stack & PL_DEFERRED ? trace->deferred.items[stack & ~PL_DEFERRED].stack : stack;
}

/* ---- symbols.c ---- */

void pl_read_symbols(pl_trace *trace, pl_str payload, bool has_time);

/* Notes the symbols that fit no frame, and the binaries that no symbols could fit. */
void pl_match_symbols(pl_trace *trace);

pl_span pl_symbols_of(const pl_trace *trace, const pl_call_site *site);

/* ---- clocks.c ---- */

/* Id 0 gives the trace's own. */
uint32_t pl_clock_of(pl_trace *trace, uint32_t id, uint32_t sequence_id);
void pl_read_snapshot(pl_trace *trace, pl_str payload, uint32_t sequence_id);

/* A timestamp as it is written, which advances an incremental clock. */
pl_instant pl_read_clock(pl_trace *trace, uint32_t clock, uint64_t timestamp);

/* Call it once all snapshots are in, and before the next two. */
void pl_link_clocks(pl_trace *trace);

/* Why a clock's times cannot be converted; PL_TRACE_SOUND if they can. */
pl_trace_note pl_clock_fault(const pl_trace *trace, uint32_t clock);

/* The time itself if its clock is not linked. */
int64_t pl_to_trace_time(const pl_trace *trace, pl_instant instant);

/* A time on the trace's clock in nanoseconds since 1970; 0 if no snapshot tells. */
int64_t pl_date_of(const pl_trace *trace, int64_t time);

/* ---- tasks.c ---- */

/* Positions in the lists, from 0. */
uint32_t pl_process_of(pl_trace *trace, uint32_t pid);
uint32_t pl_thread_of(pl_trace *trace, uint32_t pid, int64_t tid);

void pl_read_process_tree(pl_trace *trace, pl_str payload);
void pl_read_process(pl_trace *trace, pl_str payload);
void pl_read_thread(pl_trace *trace, pl_sequence *sequence, pl_str payload);
void pl_read_track(pl_trace *trace, pl_sequence *sequence, pl_str payload);

/* ---- heaps.c and samples.c ---- */

void pl_read_heap_dumps(pl_trace *trace, pl_profiler *profiler, pl_str payload);
void pl_abandon_dump(pl_trace *trace, pl_profiler *profiler);

void pl_read_defaults(pl_trace *trace, pl_sequence *sequence, pl_str payload);
void pl_read_perf_sample(pl_trace *trace, pl_sequence *sequence, pl_str payload, pl_instant when);
void pl_read_streaming_samples(pl_trace *trace, pl_sequence *sequence, pl_str payload);

/* ---- tallies.c ---- */

/* These give positions from 0. */
uint32_t pl_track_of(pl_trace *trace, pl_track_key key, const pl_trace_place *place);
uint32_t pl_tally_of(pl_trace *trace, uint32_t track, uint32_t stack, const pl_trace_place *place);

/* Counts a sample or a dump. */
void pl_extend_track(pl_track *track, int64_t time);
void pl_add_to_tally(pl_trace_tally *tally, const int64_t values[PL_HEAP_VIEWS]);

extern const int64_t pl_one_sample[PL_HEAP_VIEWS];

/* Brings all times to the trace's clock, and leaves samples only in the tallies that the reader
 * chooses. Returns false, with a note, if its choice matches nothing. */
bool pl_settle_tallies(pl_trace *trace);

/* ---- What comes of it ---- */

void pl_build_trace_dataset(pl_trace *trace);
void pl_build_trace_timeline(pl_trace *trace);

#endif
