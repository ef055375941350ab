#include "proto/chrome/ids.h"

#include "base/map.h"

typedef struct substitutes {
    pl_map real;
    uint32_t next;
} substitutes;

static uint32_t take_substitute(substitutes *from)
{
    while (pl_map_get(&from->real, from->next))
        from->next--;
    return from->next--;
}

/* `id` if nothing in `scope` has had it. */
static int32_t claim(pl_map *taken, substitutes *from, int32_t scope, int64_t id)
{
    uint32_t claimant = (uint32_t)taken->count + 1;
    uint64_t key = (uint64_t)(uint32_t)scope << 32 | (uint32_t)id;
    bool is_free = pl_map_add(taken, key, claimant) == claimant;
    return (int32_t)(is_free ? (uint32_t)id : take_substitute(from));
}

pl_chrome_ids pl_assign_chrome_ids(const pl_timeline *timeline, pl_arena *arena)
{
    size_t process_count = timeline->processes.count;
    size_t thread_count = timeline->threads.count;
    substitutes from = {pl_map_new(arena, process_count + thread_count), UINT32_MAX};
    for (size_t i = 0; i < process_count; i++)
        pl_map_add(&from.real, (uint32_t)timeline->processes.items[i].pid, 1);
    for (size_t i = 0; i < thread_count; i++)
        pl_map_add(&from.real, (uint32_t)timeline->threads.items[i].tid, 1);

    pl_chrome_ids ids = {PL_NEW(arena, pl_chrome_id, process_count),
                         PL_NEW(arena, pl_chrome_id, thread_count)};
    pl_map taken = pl_map_new(arena, process_count);
    for (size_t i = 0; i < process_count; i++)
        ids.processes[i].pid = claim(&taken, &from, 0, timeline->processes.items[i].pid);
    pl_map_reset(&taken, thread_count);
    for (size_t i = 0; i < thread_count; i++) {
        const pl_thread *thread = &timeline->threads.items[i];
        int32_t pid = thread->process == PL_NO_PROCESS ? 0 : ids.processes[thread->process].pid;
        ids.threads[i] = (pl_chrome_id){pid, claim(&taken, &from, pid, thread->tid)};
    }
    return ids;
}
