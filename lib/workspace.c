#include "lib/workspace.h"

enum {
    MEMORY_PER_INPUT_BYTE = 8,
    LEAST_MEMORY = 64 << 20,
};

void pl_workspace_init(pl_workspace *space)
{
    *space = (pl_workspace){
        .lasting = {.pool = &space->pool},
        .cache = {.arena = &space->lasting, .json_places = {.arena = &space->lasting}},
        .plans = {.arena = &space->lasting},
        .reader =
            {
                .arena = &space->record,
                .payload = &space->payload,
                .model = &space->model,
                .scratch = &space->scratch,
                .codecs = &space->codecs,
                .cache = &space->cache,
                .path = pl_choose_code_path(),
            },
    };
}

size_t pl_memory_budget(pl_limits limits)
{
    size_t largest = (SIZE_MAX - LEAST_MEMORY) / MEMORY_PER_INPUT_BYTE;
    return PL_MIN(limits.size, largest) * MEMORY_PER_INPUT_BYTE + LEAST_MEMORY;
}

void pl_workspace_reset(pl_workspace *space, pl_limits limits)
{
    pl_arena *arenas[] = {&space->result, &space->input,   &space->record, &space->payload,
                          &space->model,  &space->product, &space->held,   &space->scratch};
    for (size_t i = 0; i < PL_COUNT_OF(arenas); i++) {
        arenas[i]->pool = &space->pool;
        pl_arena_clear(arenas[i]);
    }
    pl_pool_trim(&space->pool);

    space->pool.budget = pl_memory_budget(limits);
    space->reader.limits = limits;
}

void pl_workspace_release(pl_workspace *space)
{
    pl_workspace_reset(space, (pl_limits){0});
    pl_arena_clear(&space->lasting);
    pl_pool_release(&space->pool);
    pl_codecs_release(&space->codecs);
    pl_codecs_release(&space->stream_codecs);
}
