/* The stacks of a C++ server's threads. */
#include "proto/legacy/parser.h"

static bool is_at_end_of_threads(const pl_legacy_parser *p)
{
    return pl_is_at_memory_map(p) || pl_str_starts_with(p->line, "---- no stack trace for");
}

/* Even one whose start is damaged, which pprof takes for a line of the block before. */
static bool is_at_thread(const pl_legacy_parser *p)
{
    return pl_str_ends_with(p->line, ") stack: ---");
}

static bool next_line_of_block(pl_legacy_parser *p)
{
    if (!pl_next_line(p) || pl_str_starts_with(p->line, "---") || is_at_thread(p))
        return false;
    if (!pl_is_at_memory_map(p))
        return true;
    pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "only \"---\" ends a thread for pprof");
    return false;
}

static bool is_in_word(int byte)
{
    return pl_is_digit(byte) || pl_is_letter(byte);
}

/* Only a line's first word is sure to be meant as an address: a function's name may follow. */
static bool starts_with_bad_address(pl_str line)
{
    pl_eat(&line, "PC:");
    pl_eat_white(&line);
    return pl_eat(&line, "0x") && (pl_eat_while(&line, pl_is_lower_hex).size == 0 ||
                                   pl_eat_while(&line, is_in_word).size > 0);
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
        } else if (p->has_newline && starts_with_bad_address(p->line)) {
            pl_note_line(p, PL_LEGACY_STRAY_TEXT, "the frame has something that is no address");
        }
    }
    if (is_spoilt || (!is_as_before && pl_latest_sample(p)->stack.count > 0))
        return;
    p->legacy->samples.count--;
    if (--p->samples.count > 0)
        pl_latest_sample(p)->values[0]++;
}

/* From its header, which pprof may not have seen as one. */
static void read_block(pl_legacy_parser *p, bool is_seen)
{
    static const char problem[] = "the line is not \"--- Thread ID (name: NAME/TID) stack: ---\"";
    if (pl_is_thread_header(p->line)) {
        if (!is_seen)
            pl_note_line(p, PL_LEGACY_PPROF_IGNORES, "pprof overlooks a thread's header");
        read_thread(p);
        return;
    }
    if (!is_seen)
        pl_note_line(p, PL_LEGACY_MISREAD_ROW, problem);
    else if (p->has_newline)
        pl_reject_row(p, problem);
    while (next_line_of_block(p))
        continue;
}

/* Returns whether pprof stops at the same line. */
static bool pass_preamble(pl_legacy_parser *p)
{
    while (pl_next_line(p) && !pl_is_at_memory_map(p) && !pl_str_starts_with(p->raw, "-"))
        if (is_at_thread(p))
            return false;
    return true;
}

void pl_read_threadz(pl_legacy_parser *p)
{
    pl_add_type(p, pl_str_of("thread"), pl_str_of("count"));
    pl_set_period(p, pl_str_of("thread"), "count", 1);
    p->may_repeat_leaf = true;
    bool is_seen = pl_is_thread_header(p->line) || pass_preamble(p);
    while (p->raw.data && !is_at_end_of_threads(p)) {
        read_block(p, is_seen);
        is_seen = pl_str_starts_with(p->line, "---");
    }
    if (!p->raw.data && p->document->import->notes[PL_LEGACY_SECOND_HEADER].count == 0)
        pl_note_cut(p, pl_format(p->arena, "the threads end at line %zu, with no memory map",
                                 p->origin.line));
    pl_step_back(p, 1);
    pl_seek_memory_map(p);
}
