/* Heap profiles in text, of gperftools, tcmalloc and Go. */
#include "proto/legacy/parser.h"

typedef struct heap {
    bool is_sampled;
    bool has_allocations; /* beside what is in use */
    int64_t period;
} heap;

static bool differs(pl_str allocated, pl_str in_use)
{
    return !pl_str_equal(allocated, in_use) && !pl_str_is(allocated, "0");
}

/* Returns what is wrong with it, or NULL. */
static const char *read_header(pl_str line, heap *h)
{
    pl_str totals[4];
    pl_eat_through(&line, "heap profile:");
    bool has_totals = pl_eat_heap_pairs(&line, totals);
    if (has_totals && (pl_eat(&line, " @ growth") || pl_eat(&line, " @ fragmentation")))
        return NULL;
    pl_eat_spaces(&line);
    if (!has_totals || !pl_eat(&line, "@"))
        return "the header is not \"heap profile: N: BYTES [N: BYTES] @ KIND\"";
    h->has_allocations = differs(totals[2], totals[0]) || differs(totals[3], totals[1]);

    pl_eat_spaces(&line);
    pl_str kind = pl_eat_while(&line, pl_is_in_lower_word);
    if (pl_str_is(kind, "heapprofile"))
        return NULL;
    if (!pl_str_is_one_of(kind, (const char *const[]){"heap", "heap_v2", "heapz_v2", NULL}))
        return "the header names no known kind of heap profile";
    pl_eat(&line, "/");
    pl_str digits = pl_eat_while(&line, pl_is_digit);
    h->period = 0;
    if (digits.size > 0 && !pl_parse_decimal(digits, &h->period))
        return "the sampling period does not fit 64 bits";
    h->period /= pl_str_is(kind, "heap") ? 2 : 1;
    h->is_sampled = true;
    return NULL;
}

static const char *parse_pair(const pl_str numbers[2], int64_t pair[2])
{
    if (!pl_parse_decimal(numbers[0], &pair[0]) || !pl_parse_decimal(numbers[1], &pair[1]))
        return "a number does not fit 64 bits";
    return pair[0] == 0 && pair[1] != 0 ? "the row has bytes in no objects" : NULL;
}

static void read_values(pl_legacy_parser *p, const heap *h, const pl_str numbers[4], pl_str before,
                        pl_str after)
{
    /* Allocations come first, so that pprof opens the bytes in use. */
    int64_t raw[4] = {0};
    const char *problem = parse_pair(numbers, raw + 2);
    if (!problem && h->has_allocations)
        problem = parse_pair(numbers + 2, raw);
    if (problem) {
        pl_reject_row(p, problem);
        return;
    }
    int64_t values[4] = {raw[0], raw[1], raw[2], raw[3]};
    if (h->is_sampled && !(pl_unsample(values, h->period) && pl_unsample(values + 2, h->period))) {
        pl_note_line(p, PL_LEGACY_MISREAD_ROW, "once unsampled, a number does not fit 64 bits");
        return;
    }
    pl_add_sample(p, values, PL_COUNT_OF(values));
    const int64_t *sized = raw[2] != 0 ? raw + 2 : raw;
    pl_add_object_size(p, sized[0], sized[1]);
    pl_read_stack(p, before, after);
}

/* Like pprof, it looks for the numbers anywhere in the line. */
static void read_row(pl_legacy_parser *p, const heap *h)
{
    for (pl_str start = p->line; start.size > 0; pl_eat_to_next_number(&start)) {
        pl_str rest = start;
        pl_str numbers[4];
        if (!pl_eat_heap_pairs(&rest, numbers) || !pl_eat(&rest, " @"))
            continue;
        pl_str before = pl_str_between(p->line.data, start.data);
        if (before.size == 0 || !pl_stop_at_header(p))
            read_values(p, h, numbers, before, rest);
        return;
    }
    pl_reject_row(p, "the row is not \"N: BYTES [N: BYTES] @ ADDRESSES\"");
}

void pl_read_heap(pl_legacy_parser *p)
{
    heap h = {.period = 1};
    const char *problem = read_header(p->line, &h);
    if (problem)
        pl_note_line(p, PL_LEGACY_BAD_HEADER, problem);
    pl_set_period(p, pl_str_of("space"), "bytes", h.period);
    if (h.has_allocations) {
        pl_add_type(p, pl_str_of("alloc_objects"), pl_str_of("count"));
        pl_add_type(p, pl_str_of("alloc_space"), pl_str_of("bytes"));
    }
    pl_add_type(p, pl_str_of(h.has_allocations ? "inuse_objects" : "objects"), pl_str_of("count"));
    pl_add_type(p, pl_str_of(h.has_allocations ? "inuse_space" : "space"), pl_str_of("bytes"));
    p->first_value = h.has_allocations ? 0 : 2;

    while (pl_next_row(p) && !pl_is_at_memory_map(p))
        read_row(p, &h);
    pl_step_back(p, 0);
    pl_read_memory_map(p);
}
