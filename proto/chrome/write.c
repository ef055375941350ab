#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "proto/chrome/chrome.h"
#include "proto/chrome/ids.h"
#include "proto/json/text.h"

enum {
    LONGEST_FRAME = 1023,
    CHUNK_SIZE = 64 << 10,
    NANOSECONDS_PER_TICK = 1000,
};

/* A thread's consecutive samples on one stack. */
typedef struct run {
    const pl_event *first; /* NULL if there is none */
    const pl_event *last;
    uint64_t id;
} run;

typedef struct writer {
    pl_output *output;
    const pl_timeline *timeline;
    bool strips_args;
    pl_chrome_ids ids;
    pl_buffer out;
    pl_buffer line;
    pl_buffer valid;
    pl_str *frames[2]; /* escaped, once needed; by whether the sample is streamed */
    bool has_events;
    uint64_t last_id;
} writer;

static void spill(writer *w, size_t least)
{
    if (w->out.size < least)
        return;
    pl_write(w->output, pl_buffer_bytes(&w->out));
    w->out.size = 0;
}

static void put_string(writer *w, pl_buffer *out, pl_str text)
{
    w->valid.size = 0;
    pl_append_valid(&w->valid, text);
    pl_json_quote(out, pl_buffer_bytes(&w->valid));
}

static void start_event(writer *w)
{
    spill(w, CHUNK_SIZE);
    pl_append_text(&w->out, w->has_events ? ",\n{\"args\":" : "{\"args\":");
    w->has_events = true;
}

static void put_name(writer *w, const char *kind, pl_chrome_id id, pl_str name)
{
    if (name.size == 0)
        return;
    start_event(w);
    pl_append_text(&w->out, "{\"name\":");
    put_string(w, &w->out, name);
    pl_append_format(&w->out,
                     "},\"cat\":\"__metadata\",\"name\":\"%s\",\"ph\":\"M\",\"pid\":%" PRId32
                     ",\"tid\":%" PRId32 ",\"ts\":0}",
                     kind, id.pid, id.tid);
}

static pl_str cut_between_characters(pl_str text, size_t size)
{
    size_t least = size - 3;
    while (size > least && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return pl_str_head(text, size);
}

/* A frame's line as it stands inside a JSON string. */
static pl_str describe_frame(writer *w, const pl_timed_frame *frame, bool is_streamed)
{
    pl_str name = frame->symbol.size > 0 || is_streamed ? frame->symbol : frame->name;
    pl_buffer *line = &w->line;
    line->size = 0;
    pl_append(line, pl_str_head(name, LONGEST_FRAME + 1));
    if (name.size == 0)
        pl_append_format(line, "0x%" PRIx64, frame->address);
    pl_append_text(line, " - ");
    pl_append(line, pl_str_head(frame->mapping, LONGEST_FRAME));
    pl_append_text(line, " [");
    pl_append(line, pl_str_head(frame->build_id, LONGEST_FRAME));
    pl_append_text(line, "]\n");

    pl_buffer quoted = {.arena = line->arena};
    put_string(w, &quoted, cut_between_characters(pl_buffer_bytes(line), LONGEST_FRAME));
    return (pl_str){quoted.data + 1, quoted.size - 2};
}

static void put_args(writer *w, const pl_event *event)
{
    const pl_timeline *timeline = w->timeline;
    pl_append_text(&w->out, "{\"frames\":\"");
    PL_EACH_ITEM (step, timeline->stacks.items[event->stack]) {
        uint32_t frame = timeline->steps.items[step];
        pl_str *text = &w->frames[event->is_streamed][frame];
        if (!text->data)
            *text = describe_frame(w, &timeline->frames.items[frame], event->is_streamed);
        pl_append(&w->out, *text);
        spill(w, CHUNK_SIZE);
    }
    pl_append_format(&w->out, "\",\"process_priority\":%" PRId32 ",\"thread_id\":%" PRId32 "}",
                     event->priority, w->ids.threads[event->thread].tid);
}

static void put_event(writer *w, const pl_event *event, char phase, uint64_t id)
{
    start_event(w);
    if (w->strips_args)
        pl_append_text(&w->out, "\"__stripped__\"");
    else if (phase == 'e')
        pl_append_text(&w->out, "{}");
    else
        put_args(w, event);
    /* A viewer nests a sample under its run only if that began earlier. */
    int64_t tick = event->time / NANOSECONDS_PER_TICK - (phase == 'b');
    pl_chrome_id thread = w->ids.threads[event->thread];
    pl_append_format(&w->out,
                     ",\"cat\":\"disabled-by-default-cpu_profiler\",\"id\":\"0x%" PRIx64
                     "\",\"name\":\"StackCpuSampling\",\"ph\":\"%c\",\"pid\":%" PRId32
                     ",\"s\":\"t\",\"tid\":%" PRId32 ",\"ts\":%" PRId64 ",\"tts\":1}",
                     id, phase, thread.pid, thread.tid, tick);
}

static void end_run(writer *w, run *ended)
{
    if (ended->first && ended->first != ended->last) {
        put_event(w, ended->first, 'b', ended->id);
        put_event(w, ended->last, 'e', ended->id);
    }
    *ended = (run){0};
}

static int compare_times(const void *a, const void *b)
{
    const pl_event *first = *(const pl_event *const *)a;
    const pl_event *second = *(const pl_event *const *)b;
    return first->time != second->time ? PL_COMPARE(first->time, second->time)
                                       : PL_COMPARE(first, second);
}

static void put_samples(writer *w, pl_arena *arena)
{
    const pl_timeline *timeline = w->timeline;
    size_t count = timeline->events.count;
    const pl_event **events = PL_NEW(arena, const pl_event *, count + 1);
    for (size_t i = 0; i < count; i++)
        events[i] = &timeline->events.items[i];
    qsort(events, count, sizeof(const pl_event *), compare_times);

    run *runs = PL_NEW(arena, run, timeline->threads.count);
    for (size_t i = 0; i < count; i++) {
        const pl_event *event = events[i];
        run *open = &runs[event->thread];
        if (open->first && open->first->stack == event->stack && timeline->has_symbols &&
            timeline->stacks.items[event->stack].count > 0) {
            open->last = event;
        } else {
            end_run(w, open);
            *open = (run){event, event, ++w->last_id};
        }
        put_event(w, event, 'n', open->id);
    }
    for (size_t i = 0; i < timeline->threads.count; i++)
        end_run(w, &runs[i]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const pl_statistic *)a)->name, ((const pl_statistic *)b)->name);
}

static void put_statistics(writer *w, pl_arena *arena)
{
    size_t count = w->timeline->statistics.count;
    pl_statistic *sorted =
        pl_alloc_copy(arena, w->timeline->statistics.items, count, count + 1, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 0; i < count; i++)
        pl_append_format(&w->out, "%s\"%s\":%" PRIu64, i > 0 ? "," : "", sorted[i].name,
                         sorted[i].count);
}

void pl_write_chrome_json(pl_output *output, const pl_timeline *timeline, bool strips_args,
                          pl_arena *arena)
{
    writer w = {
        .output = output,
        .timeline = timeline,
        .strips_args = strips_args,
        .ids = pl_assign_chrome_ids(timeline, arena),
        .out = {.arena = arena},
        .line = {.arena = arena},
        .valid = {.arena = arena},
        .frames = {PL_NEW(arena, pl_str, timeline->frames.count),
                   PL_NEW(arena, pl_str, timeline->frames.count)},
    };
    pl_append_text(&w.out, "{\"traceEvents\":[\n");
    for (size_t i = 0; i < timeline->threads.count; i++)
        put_name(&w, "thread_name", w.ids.threads[i], timeline->threads.items[i].name);
    for (size_t i = 0; i < timeline->processes.count; i++)
        put_name(&w, "process_name", w.ids.processes[i], timeline->processes.items[i].name);
    put_samples(&w, arena);
    pl_append_text(&w.out, "],\"metadata\":\n{\"trace_processor_stats\":{");
    put_statistics(&w, arena);
    pl_append_text(&w.out, "}}}\n");
    spill(&w, 0);
}
