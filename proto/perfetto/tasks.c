/* Processes and threads, told apart as trace_processor does: a thread belongs to one process, and a
 * second track for a pid or tid means that the system has used the number again. */
#include "proto/perfetto/trace.h"

enum {
    TREE_PROCESSES = 1,
    TREE_THREADS = 2,
    TREE_PID = 1,
    TREE_COMMAND = 3,
    TREE_TID = 1,
    TREE_THREAD_NAME = 2,
    TREE_THREAD_PID = 3,

    PID = 1,
    PROCESS_COMMAND = 2,
    PROCESS_NAME = 6,
    TID = 2,
    THREAD_NAME = 5,
    THREAD_TIME = 6,
    TRACK_UUID = 1,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,

    NANOSECONDS_PER_MICROSECOND = 1000,
};

/* The system's name for a process counts for more than its own; for a thread, less. */
enum {
    WEAK_NAME,
    STRONG_NAME,
};

static uint32_t *current_task(pl_trace *trace, pl_tasks *tasks, int64_t id, uint32_t process)
{
    int64_t key[] = {id, process};
    uint32_t number = pl_number(&tasks->keys, pl_key_of(key, sizeof key));
    if (number > tasks->current.count) {
        PL_PUSH(trace->arena, tasks->current) = (uint32_t)tasks->list.count;
        PL_PUSH(trace->arena, tasks->list) = (pl_task){.id = id, .process = process};
    }
    return &tasks->current.items[number - 1];
}

uint32_t pl_process_of(pl_trace *trace, uint32_t pid)
{
    return *current_task(trace, &trace->processes, pid, PL_NO_PROCESS);
}

uint32_t pl_thread_of(pl_trace *trace, uint32_t pid, int64_t tid)
{
    return *current_task(trace, &trace->threads, tid, pl_process_of(trace, pid));
}

static void give_name(pl_trace *trace, pl_tasks *tasks, uint32_t number, pl_str name, uint8_t rank)
{
    pl_task *task = &tasks->list.items[number];
    if (name.size == 0 || rank < task->name_rank)
        return;
    task->name = pl_trace_word(trace, name, &trace->place);
    task->name_rank = rank;
}

/* Some processes write all their arguments into the first. */
static pl_str program_of(pl_str message, unsigned number)
{
    pl_repeats command = pl_repeats_of(message, number);
    pl_str program = {0};
    pl_str argument;
    if (!pl_next_bytes(&command, &program) || pl_next_bytes(&command, &argument))
        return program;
    const uint8_t *space = memchr(program.data, ' ', program.size);
    return space ? pl_str_between(program.data, space) : program;
}

void pl_read_process_tree(pl_trace *trace, pl_str payload)
{
    pl_low_fields fields;
    pl_repeats processes = pl_repeats_of(payload, TREE_PROCESSES);
    for (pl_str process; pl_next_bytes(&processes, &process);) {
        pl_gather_fields(&fields, process);
        if (pl_is_present(&fields, TREE_COMMAND))
            give_name(trace, &trace->processes,
                      pl_process_of(trace, (uint32_t)pl_number_at(&fields, TREE_PID)),
                      program_of(process, TREE_COMMAND), STRONG_NAME);
    }
    pl_repeats threads = pl_repeats_of(payload, TREE_THREADS);
    for (pl_str thread; pl_next_bytes(&threads, &thread);) {
        pl_gather_fields(&fields, thread);
        give_name(trace, &trace->threads,
                  pl_thread_of(trace, (uint32_t)pl_number_at(&fields, TREE_THREAD_PID),
                               (uint32_t)pl_number_at(&fields, TREE_TID)),
                  pl_bytes_at(&fields, TREE_THREAD_NAME), WEAK_NAME);
    }
}

/* The task that a descriptor is about. `uuid` is that of its track, or NULL. */
static uint32_t described_task(pl_trace *trace, pl_tasks *tasks, int64_t id, uint32_t process,
                               const uint64_t *uuid)
{
    uint32_t *current = current_task(trace, tasks, id, process);
    if (!uuid)
        return *current;
    uint32_t known = pl_map_get(&tasks->by_track, *uuid);
    if (known != 0 && tasks->list.items[known - 1].id == id)
        return known - 1;
    if (known == 0 && tasks->list.items[*current].has_track) {
        *current = (uint32_t)tasks->list.count;
        PL_PUSH(trace->arena, tasks->list) = (pl_task){.id = id, .process = process};
    }
    tasks->list.items[*current].has_track = true;
    pl_map_add(&tasks->by_track, *uuid, *current + 1);
    return *current;
}

static void read_process(pl_trace *trace, pl_str message, const uint64_t *uuid)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, message);
    pl_str name = pl_bytes_at(&fields, PROCESS_NAME);
    uint32_t process = described_task(trace, &trace->processes,
                                      (uint32_t)pl_number_at(&fields, PID), PL_NO_PROCESS, uuid);
    give_name(trace, &trace->processes, process,
              name.size > 0 ? name : program_of(message, PROCESS_COMMAND), WEAK_NAME);
}

static void read_thread(pl_trace *trace, pl_sequence *sequence, pl_str message,
                        const uint64_t *uuid)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, message);
    uint32_t pid = (uint32_t)pl_number_at(&fields, PID);
    int64_t tid = (int64_t)pl_number_at(&fields, TID);
    uint32_t thread = described_task(trace, &trace->threads, tid, pl_process_of(trace, pid), uuid);
    give_name(trace, &trace->threads, thread, pl_bytes_at(&fields, THREAD_NAME), STRONG_NAME);
    if (!sequence->is_valid)
        return;
    sequence->pid = pid;
    sequence->tid = tid;
    sequence->streaming_time =
        pl_scale_clamped((int64_t)pl_number_at(&fields, THREAD_TIME), NANOSECONDS_PER_MICROSECOND);
}

void pl_read_process(pl_trace *trace, pl_str payload)
{
    read_process(trace, payload, NULL);
}

void pl_read_thread(pl_trace *trace, pl_sequence *sequence, pl_str payload)
{
    read_thread(trace, sequence, payload, NULL);
}

void pl_read_track(pl_trace *trace, pl_sequence *sequence, pl_str payload)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, payload);
    const uint64_t *uuid = pl_is_present(&fields, TRACK_UUID) ? &fields.value[TRACK_UUID] : NULL;
    bool is_thread = pl_is_present(&fields, TRACK_THREAD);
    if (pl_is_present(&fields, TRACK_PROCESS))
        read_process(trace, pl_bytes_at(&fields, TRACK_PROCESS), is_thread ? NULL : uuid);
    if (is_thread)
        read_thread(trace, sequence, pl_bytes_at(&fields, TRACK_THREAD), uuid);
}
