/* The stacks of a C++ server's threads. */
#include "proto/legacy/parser.h"

static bool is_at_end_of_threads(const pl_legacy_parser *p)
{
    return pl_is_at_memory_map(p) || pl_str_starts_with(p->line, "---- no stack trace for");
}

static bool next_line_of_block(pl_legacy_parser *p)
{
    if (!pl_next_line(p) || pl_str_starts_with(p->line, "---"))
        return false;
    if (!pl_is_at_memory_map(p))
        return true;
    pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "only \"---\" ends a thread for pprof");
    return false;
}

static void read_thread(pl_legacy_parser *p)
{
    bool is_as_before = false;
    bool is_spoilt = false;
    pl_add_sample(p, &(int64_t){1}, 1);
    while (next_line_of_block(p)) {
        if (pl_str_contains(p->line, "same as previous thread")) {
            is_as_before = true;
        } else if (!is_spoilt && pl_add_addresses(p, p->line) == PL_ADDRESS_TOO_LARGE) {
            p->legacy->samples.items[p->samples.count - 1] = p->origin;
            pl_spoil_sample(p, "an address has more than 64 bits");
            is_spoilt = true;
        }
    }
    if (is_spoilt || (!is_as_before && pl_latest_sample(p)->stack.count > 0))
        return;
    p->legacy->samples.count--;
    if (--p->samples.count > 0)
        pl_latest_sample(p)->values[0]++;
}

void pl_read_threadz(pl_legacy_parser *p)
{
    pl_add_type(p, pl_str_of("thread"), pl_str_of("count"));
    pl_set_period(p, pl_str_of("thread"), "count", 1);
    p->may_repeat_leaf = true;
    if (!pl_is_thread_header(p->line))
        while (pl_next_line(p) && !pl_is_at_memory_map(p) && !pl_str_starts_with(p->raw, "-"))
            continue;

    while (p->raw.data && !is_at_end_of_threads(p)) {
        if (pl_is_thread_header(p->line)) {
            read_thread(p);
            continue;
        }
        if (p->has_newline)
            pl_reject_row(p, "the line is not \"--- Thread ID (name: NAME/TID) stack: ---\"");
        while (next_line_of_block(p))
            continue;
    }
    if (!p->raw.data && p->document->import->notes[PL_LEGACY_SECOND_HEADER].count == 0)
        pl_note_cut(p, pl_format(p->arena, "the threads end at line %zu, with no memory map",
                                 p->origin.line));
    pl_step_back(p, 1);
    pl_seek_memory_map(p);
}
