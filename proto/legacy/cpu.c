/* The binary CPU profiles of gperftools, old Go and Java. */
#include "proto/legacy/parser.h"

enum {
    JAVA_WORD = 2,
    PERIOD_WORD = 3,
    RECORD_WORDS = 2, /* a count and a depth, before the addresses */
    MOST_SIGNAL_FRAMES = 2,
    RECORDS_PER_EXCEPTION = 32,
};

static uint64_t word(const pl_legacy_parser *p, size_t index)
{
    return pl_legacy_word(p->legacy->words, p->rest, index);
}

static void pass_words(pl_legacy_parser *p, size_t count)
{
    p->rest = pl_str_skip(p->rest, count * p->legacy->words.size);
    p->legacy->records_end = p->origin.offset = p->document->payload.size - p->rest.size;
}

/* If it is not, all the rest is given up. */
static bool is_record_whole(pl_legacy_parser *p)
{
    size_t size = p->legacy->words.size;
    if (p->rest.size < RECORD_WORDS * size) {
        pl_note_cut(p, pl_format(p->arena, "the profile ends inside record %zu", p->samples.count));
        return false;
    }
    size_t left = p->rest.size - RECORD_WORDS * size;
    uint64_t depth = word(p, 1);
    size_t whole_words = left / size;
    if (depth <= whole_words)
        return true;
    p->legacy->is_cut_overlooked = depth <= left / sizeof(uint32_t);
    pl_note_cut(p, pl_format(p->arena,
                             "record %zu has %" PRIu64 " frame%s, but the profile ends after %zu",
                             p->samples.count, depth, pl_plural(depth), whole_words));
    return false;
}

static void read_record(pl_legacy_parser *p, int64_t period)
{
    int64_t values[2];
    if (__builtin_mul_overflow(word(p, 0), 1, &values[0]) ||
        __builtin_mul_overflow(values[0], period, &values[1])) {
        pl_note_here(p, PL_LEGACY_MISREAD_ROW,
                     "a record counts %" PRIu64 " samples, whose time does not fit 64 bits",
                     word(p, 0));
        return;
    }
    pl_add_sample(p, values, PL_COUNT_OF(values));
    for (size_t frame = 0, depth = (size_t)word(p, 1); frame < depth; frame++)
        pl_add_address(p, word(p, RECORD_WORDS + frame));
}

static void read_records(pl_legacy_parser *p, int64_t period)
{
    while (p->rest.size > 0) {
        if (!is_record_whole(p)) {
            p->rest = (pl_str){0};
            return;
        }
        bool is_end = word(p, 0) == 0 && word(p, 1) == 1 && word(p, 2) == 0;
        if (!is_end)
            read_record(p, period);
        pass_words(p, RECORD_WORDS + (size_t)word(p, 1));
        if (is_end)
            return;
    }
    if (!pl_is_stream_broken(p->document))
        pl_note_here(p, PL_LEGACY_NO_END_MARKER, "no end marker follows the last record");
}

static uint64_t *second_frame(const pl_legacy_parser *p, size_t sample)
{
    pl_span stack = p->samples.items[sample].stack;
    return stack.count > 1 ? &p->addresses.items[stack.start + 1] : NULL;
}

/* The second frame of most records, if most have the same: Boyer and Moore's vote. */
static uint64_t likeliest_second_frame(const pl_legacy_parser *p)
{
    uint64_t leader = 0;
    size_t lead = 0;
    for (size_t sample = 0; sample < p->samples.count; sample++) {
        const uint64_t *second = second_frame(p, sample);
        if (second && lead == 0)
            leader = *second;
        if (second)
            lead = *second == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* pprof takes a second frame that nearly all records share for the signal handler's. */
static void remove_signal_frame(pl_legacy_parser *p)
{
    uint64_t address = likeliest_second_frame(p);
    size_t count = p->samples.count;
    size_t sharing = 0;
    for (size_t sample = 0; sample < count; sample++) {
        const uint64_t *second = second_frame(p, sample);
        sharing += second && *second == address;
    }
    if (sharing == 0 || sharing < count - count / RECORDS_PER_EXCEPTION)
        return;

    p->origin = p->legacy->samples.items[0];
    pl_note_here(p, PL_LEGACY_SIGNAL_FRAME,
                 "0x%" PRIx64 " is the second frame in %zu of %zu record%s, and is left out",
                 address, sharing, count, pl_plural(count));
    for (size_t sample = 0; sample < count; sample++) {
        uint64_t *second = second_frame(p, sample);
        if (second && *second == address) {
            *second = second[-1];
            p->samples.items[sample].stack.start++;
            p->samples.items[sample].stack.count--;
        }
    }
}

void pl_read_cpu(pl_legacy_parser *p)
{
    pl_import *import = p->document->import;
    pl_legacy_words words = p->legacy->words;
    p->is_java = word(p, JAVA_WORD) == 1;
    import->form = pl_format(import->arena, "%s CPU profile, %zu-bit %s-endian",
                             p->is_java ? "Java" : "gperftools", 8 * words.size,
                             words.is_big_endian ? "big" : "little");
    int64_t period;
    if (__builtin_mul_overflow(word(p, PERIOD_WORD), 1000, &period) || period == 0) {
        pl_note_here(p, PL_LEGACY_BAD_HEADER, "the sampling period is %" PRIu64 " microseconds",
                     word(p, PERIOD_WORD));
        period = 0;
    }
    pl_add_type(p, pl_str_of("samples"), pl_str_of("count"));
    pl_add_type(p, pl_str_of("cpu"), pl_str_of("nanoseconds"));
    pl_set_period(p, pl_str_of("cpu"), "nanoseconds", period);

    pass_words(p, PL_LEGACY_HEADER_WORDS);
    read_records(p, period);
    p->legacy->text_start = p->document->payload.size - p->rest.size;
    if (p->is_java) {
        pl_next_line(p);
        pl_read_java_body(p, NULL);
        return;
    }
    pl_step_back(p, 1);
    for (int i = 0; i < MOST_SIGNAL_FRAMES; i++)
        remove_signal_frame(p);
    p->may_repeat_leaf = true;
    pl_read_memory_map(p);
}
