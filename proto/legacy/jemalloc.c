/* jemalloc's heap profiles, with the values and addresses that jeprof gives them. Each stack is a
 * line "@ ADDRESSES", then its totals after "t*:", then those of each thread. */
#include "proto/legacy/parser.h"

typedef enum stage {
    IN_SUMMARY,
    AFTER_STACK,
    AFTER_TOTALS,
    AFTER_BAD_ROW,
} stage;

typedef struct dump {
    int64_t period;
    stage stage;
    pl_str stack; /* the line */
    pl_legacy_origin stack_origin;
    bool stack_has_newline;
    /* jeprof rounds only its sums. Carrying each column's fraction on keeps those. */
    double fractions[PL_LEGACY_MOST_VALUES];
    bool has_allocations;
} dump;

static bool unsample(int64_t pair[2], int64_t period, double fractions[2])
{
    if (pair[0] == 0 || pair[1] == 0 || period == 0)
        return true;
    double factor = pl_unsampling_factor(pair[0], pair[1], period);
    for (size_t i = 0; i < 2; i++) {
        double exact = (double)pair[i] * factor + fractions[i];
        if (!pl_truncate(exact, &pair[i]))
            return false;
        fractions[i] = exact - (double)pair[i];
    }
    return true;
}

/* In the order of the sample types, with allocations first. */
static bool eat_values(pl_str *text, int64_t values[4])
{
    pl_str numbers[4];
    if (!pl_eat_heap_pairs(text, numbers))
        return false;
    for (size_t i = 0; i < 4; i++)
        if (!pl_parse_decimal(numbers[i ^ 2], &values[i]) || values[i] < 0)
            return false;
    return true;
}

/* Makes the line of the latest stack the one in hand, or puts the other one back. */
static void swap_lines(pl_legacy_parser *p, dump *d)
{
    pl_str line = p->line;
    pl_legacy_origin origin = p->origin;
    bool has_newline = p->has_newline;
    p->has_newline = d->stack_has_newline;
    d->stack_has_newline = has_newline;
    p->line = d->stack;
    p->origin = d->stack_origin;
    d->stack = line;
    d->stack_origin = origin;
}

static void reject(pl_legacy_parser *p, dump *d, const char *problem)
{
    pl_reject_row(p, problem);
    d->stage = AFTER_BAD_ROW;
}

static void read_totals(pl_legacy_parser *p, dump *d, pl_str text)
{
    int64_t raw[4];
    if (!eat_values(&text, raw) || text.size > 0) {
        reject(p, d, "the row is not \"t*: N: BYTES [N: BYTES]\"");
        return;
    }
    if (d->stage == IN_SUMMARY || d->stage == AFTER_BAD_ROW) {
        d->stage = AFTER_TOTALS;
        return;
    }
    int64_t values[4] = {raw[0], raw[1], raw[2], raw[3]};
    if (!unsample(values, d->period, d->fractions) ||
        !unsample(values + 2, d->period, d->fractions + 2)) {
        reject(p, d, "once unsampled, a number does not fit 64 bits");
        return;
    }
    d->has_allocations |= raw[0] != 0 || raw[1] != 0;
    if (d->stage == AFTER_TOTALS) {
        pl_add_sample(p, values, PL_COUNT_OF(values));
        pl_spoil_sample(p, "no stack comes before these totals");
        return;
    }
    swap_lines(p, d);
    pl_add_sample(p, values, PL_COUNT_OF(values));
    const int64_t *sized = raw[2] != 0 ? raw + 2 : raw;
    pl_add_object_size(p, sized[0], sized[1]);
    pl_read_stack(p, (pl_str){0}, pl_str_skip(p->line, 1));
    swap_lines(p, d);
    d->stage = AFTER_TOTALS;
}

static void close_stack(pl_legacy_parser *p, dump *d)
{
    if (d->stage != AFTER_STACK)
        return;
    bool is_at_end = !p->raw.data;
    swap_lines(p, d);
    if (is_at_end)
        pl_note_cut(p, pl_format(p->arena, "the text ends before the totals of line %zu's stack",
                                 p->origin.line));
    else
        pl_note_line(p, PL_LEGACY_MISREAD_ROW, "no totals follow this stack");
    swap_lines(p, d);
}

/* A thread's share, or a key of a later release. */
static void pass_detail(pl_legacy_parser *p, dump *d)
{
    pl_str rest = p->line;
    pl_str key = pl_eat_while(&rest, pl_is_in_lower_word);
    bool is_thread = pl_eat(&key, "t") && key.size > 0 && pl_is_digit(key.data[0]);
    int64_t values[4];
    if (key.size == 0 || pl_is_digit(p->line.data[0]) || !pl_eat(&rest, ":")) {
        /* Text between a stack and its totals does not part them. */
        bool keeps_stack = d->stage == AFTER_STACK && !pl_str_contains(p->line, "[");
        reject(p, d, "the row is neither a stack nor its numbers");
        if (keeps_stack)
            d->stage = AFTER_STACK;
    } else if (is_thread && !eat_values(&rest, values)) {
        if (p->has_newline)
            pl_note_line(p, PL_LEGACY_STRAY_TEXT,
                         "a thread's share is not \"N: BYTES [N: BYTES]\"");
        else
            reject(p, d, "the row is not \"tN: N: BYTES [N: BYTES]\"");
    }
}

void pl_read_jemalloc(pl_legacy_parser *p)
{
    dump d = {0};
    if (!pl_parse_decimal(pl_str_skip(p->line, strlen("heap_v2/")), &d.period) || d.period < 0) {
        pl_note_line(p, PL_LEGACY_BAD_HEADER, "the header is not \"heap_v2/PERIOD\"");
        d.period = 0;
    }
    while (pl_next_row(p) && !pl_is_at_memory_map(p)) {
        pl_str rest = p->line;
        if (pl_eat(&rest, "@")) {
            close_stack(p, &d);
            d.stage = AFTER_STACK;
            d.stack = p->line;
            d.stack_origin = p->origin;
            d.stack_has_newline = p->has_newline;
        } else if (pl_eat(&rest, "t*:")) {
            read_totals(p, &d, rest);
        } else {
            pass_detail(p, &d);
        }
    }
    close_stack(p, &d);
    pl_step_back(p, 1);
    pl_read_memory_map(p);

    pl_set_period(p, pl_str_of("space"), "bytes", d.period);
    if (d.has_allocations) {
        pl_add_type(p, pl_str_of("alloc_objects"), pl_str_of("count"));
        pl_add_type(p, pl_str_of("alloc_space"), pl_str_of("bytes"));
    }
    pl_add_type(p, pl_str_of("inuse_objects"), pl_str_of("count"));
    pl_add_type(p, pl_str_of("inuse_space"), pl_str_of("bytes"));
    p->first_value = d.has_allocations ? 0 : 2;
}
