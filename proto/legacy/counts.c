/* Go's goroutine, threadcreate and custom profiles, as debug=1 writes them. */
#include "proto/legacy/parser.h"

/* Where Go has no stack, as for most threads, its comment is of one frame at 0. */
static bool is_stack_unknown(const pl_legacy_parser *p)
{
    pl_str rest = p->rest;
    pl_str next = pl_eat_line(&rest);
    if (pl_str_starts_with(next, "# labels: "))
        next = pl_eat_line(&rest);
    return pl_eat(&next, "#") && pl_str_is(pl_trim_white(next), "0x0");
}

/* Returns what is wrong with it, or NULL. */
static const char *read_stack(pl_legacy_parser *p, pl_str text)
{
    bool is_exact = p->line.size == p->raw.size;
    if (text.size == 0 && !is_stack_unknown(p))
        return "the row has no addresses";
    if (text.size == 0)
        pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "Go had no stack for a row");
    while (text.size > 0) {
        pl_str gap = pl_eat_while(&text, pl_is_white);
        uint64_t address;
        if (gap.size == 0 || !pl_eat(&text, "0x") ||
            !pl_parse_unsigned(pl_eat_while(&text, pl_is_lower_hex), 16, &address))
            return "the stack has something that is no address";
        is_exact &= pl_str_is(gap, " ");
        pl_add_address(p, address);
    }
    if (!is_exact)
        pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "the row has extra white space");
    return NULL;
}

/* Returns its count; -1 if it has none. */
static int64_t read_row(pl_legacy_parser *p)
{
    pl_str rest = p->line;
    int64_t count;
    if (!pl_parse_literal(pl_eat_while(&rest, pl_is_digit), &count) || !pl_eat(&rest, " @") ||
        (!p->has_newline && rest.size == 0)) {
        pl_reject_row(p, "the row is not \"N @ ADDRESSES\"");
        return -1;
    }
    pl_add_sample(p, &count, 1);
    const char *problem = read_stack(p, rest);
    if (problem)
        pl_spoil_sample(p, problem);
    return count;
}

void pl_read_counts(pl_legacy_parser *p)
{
    pl_legacy_origin header = p->origin;
    pl_str rest = p->line;
    pl_str name = pl_eat_while(&rest, pl_is_visible);
    pl_add_type(p, name, pl_str_of("count"));
    pl_set_period(p, name, "count", 1);
    if (p->line.size != p->raw.size)
        pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "the header has extra white space");

    int64_t total = 0;
    pl_eat(&rest, " profile: total ");
    pl_parse_decimal(rest, &total);
    int64_t missing = total;
    while (pl_next_row(p) && !pl_str_starts_with(p->raw, "---")) {
        if (pl_is_at_memory_map(p)) {
            pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "only \"---\" ends the rows for pprof");
            break;
        }
        int64_t count = read_row(p);
        missing = count < 0 ? 0 : missing - PL_MIN(missing, count);
    }
    pl_step_back(p, 0);
    pl_seek_memory_map(p);

    p->origin = header;
    if (missing > 0 && !pl_is_stream_broken(p->document))
        pl_note_here(p, PL_LEGACY_SHORT_TOTAL,
                     "the header's total is %" PRId64 ", but the rows add up to %" PRId64, total,
                     total - missing);
}
