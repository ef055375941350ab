/* The chosen CPU samples as events in time. */
#include "proto/perfetto/trace.h"

typedef struct builder {
    const pl_trace *trace;
    pl_timeline *timeline;
    pl_arena *arena;
    pl_str *texts;    /* by word */
    uint32_t *frames; /* these two by their numbers in the trace: 1 more than a position */
    uint32_t *stacks;
} builder;

static pl_str text_of(builder *b, uint32_t word)
{
    pl_str text = pl_trace_text(b->trace, word);
    if (text.size > 0 && !b->texts[word].data)
        b->texts[word] = pl_copy_str(b->arena, text);
    return b->texts[word];
}

static uint32_t frame_of(builder *b, uint32_t number)
{
    if (b->frames[number] != 0)
        return b->frames[number] - 1;
    const pl_trace *trace = b->trace;
    const pl_call_site *site = PL_NUMBERED(pl_call_site, trace->sites, number);
    pl_timed_frame frame = {.name = text_of(b, site->name), .address = site->address};
    pl_span symbols = pl_symbols_of(trace, site);
    if (site->is_unknown)
        frame.symbol = pl_str_of("[unknown]");
    else if (symbols.count > 0)
        frame.symbol = text_of(b, trace->symbols.list.items[symbols.start].name);
    if (site->module != 0) {
        const pl_module *module = PL_NUMBERED(pl_module, trace->modules, site->module);
        frame.mapping = text_of(b, module->path);
        frame.build_id = text_of(b, module->build_id);
    }
    PL_PUSH(b->arena, b->timeline->frames) = frame;
    b->frames[number] = (uint32_t)b->timeline->frames.count;
    return b->frames[number] - 1;
}

static uint32_t stack_of(builder *b, uint32_t number)
{
    if (b->stacks[number] != 0)
        return b->stacks[number] - 1;
    pl_timeline *timeline = b->timeline;
    const uint32_t *sites = PL_NUMBERED(uint32_t, b->trace->stacks, number);
    pl_span steps = {(uint32_t)timeline->steps.count,
                     (uint32_t)(pl_numbered(&b->trace->stacks, number).size / sizeof *sites)};
    for (uint32_t i = 0; i < steps.count; i++) {
        uint32_t frame = frame_of(b, sites[i]);
        PL_PUSH(b->arena, timeline->steps) = frame;
    }
    PL_PUSH(b->arena, timeline->stacks) = steps;
    b->stacks[number] = (uint32_t)timeline->stacks.count;
    return b->stacks[number] - 1;
}

/* With --pid, the other processes stay for their numbers, and lose their names. */
static pl_str name_of(builder *b, const pl_task *task, const pl_task *process)
{
    const pl_trace_choice *choice = &b->trace->reader->trace;
    return text_of(b, !choice->has_pid || (uint64_t)process->id == choice->pid ? task->name : 0);
}

static void add_tasks(builder *b)
{
    const pl_task *processes = b->trace->processes.list.items;
    for (size_t i = 0; i < b->trace->processes.list.count; i++) {
        pl_process process = {processes[i].id, name_of(b, &processes[i], &processes[i])};
        PL_PUSH(b->arena, b->timeline->processes) = process;
    }
    for (size_t i = 0; i < b->trace->threads.list.count; i++) {
        const pl_task *task = &b->trace->threads.list.items[i];
        pl_thread thread = {task->id, task->process, name_of(b, task, &processes[task->process])};
        PL_PUSH(b->arena, b->timeline->threads) = thread;
    }
}

static void add_statistic(builder *b, const char *name, uint64_t count)
{
    pl_timeline *timeline = b->timeline;
    size_t at = 0;
    while (at < timeline->statistics.count &&
           strcmp(timeline->statistics.items[at].name, name) != 0)
        at++;
    if (at == timeline->statistics.count)
        PL_PUSH(b->arena, timeline->statistics) = (pl_statistic){name, 0};
    timeline->statistics.items[at].count += count;
}

void pl_build_trace_timeline(pl_trace *trace)
{
    builder b = {
        .trace = trace,
        .timeline = PL_NEW(trace->reader->arena, pl_timeline, 1),
        .arena = trace->reader->arena,
        .texts = PL_NEW(trace->arena, pl_str, trace->words.keys.count + 1),
        .frames = PL_NEW(trace->arena, uint32_t, trace->sites.keys.count + 1),
        .stacks = PL_NEW(trace->arena, uint32_t, trace->stacks.keys.count + 1),
    };
    pl_timeline *timeline = trace->document->import->timeline = b.timeline;
    timeline->has_symbols = trace->symbols.list.count > 0;
    add_tasks(&b);

    timeline->events.count = timeline->events.capacity = trace->samples.count;
    timeline->events.items = pl_alloc(b.arena, trace->samples.count, sizeof(pl_event));
    for (size_t i = 0; i < trace->samples.count; i++) {
        const pl_timed_sample *sample = &trace->samples.items[i];
        const pl_trace_tally *tally = &trace->tallies.items[sample->tally];
        const pl_track_key *key = &trace->tracks.items[tally->track].key;
        timeline->events.items[i] =
            (pl_event){sample->time, key->thread, stack_of(&b, tally->stack), sample->priority,
                       key->sampler == PL_STREAMING_SAMPLER};
    }
    for (pl_trace_note kind = 0; kind < PL_TRACE_NOTE_COUNT; kind++)
        if (trace->stats[kind] > 0 && pl_stat_name(kind))
            add_statistic(&b, pl_stat_name(kind), trace->stats[kind]);
}
