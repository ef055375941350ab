/* Collecting samples and their stacks. */
#include <math.h>

#include "proto/legacy/parser.h"

enum {
    FEWEST_WITNESSES = 8, /* of how long the addresses are */
};

void pl_add_sample(pl_legacy_parser *p, const int64_t *values, size_t count)
{
    pl_legacy_sample sample = {.stack = {(uint32_t)p->addresses.count, 0},
                               .labels = {p->data->labels.count, 0}};
    memcpy(sample.values, values, count * sizeof *values);
    PL_PUSH(p->arena, p->samples) = sample;
    PL_PUSH(p->document->import->arena, p->legacy->samples) = p->origin;
    p->go = (pl_go_block){.has_row = true};
}

void pl_add_address(pl_legacy_parser *p, uint64_t address)
{
    if (p->addresses.count == PL_MAX_ROWS)
        pl_pool_fail(p->arena->pool, PL_OVER_BUDGET);
    PL_PUSH(p->arena, p->addresses) = address;
    pl_latest_sample(p)->stack.count++;
}

void pl_add_label(pl_legacy_parser *p, pl_str key, pl_str text, int64_t number)
{
    pl_dataset *data = p->data;
    uint32_t attribute = pl_extend_table(p->data, PL_ATTRIBUTES, 1).start;
    uint32_t label = pl_extend_table(p->data, PL_LABELS, 1).start;
    data->attributes.key[attribute] = pl_legacy_string(p, key);
    data->attributes.text[attribute] = pl_legacy_string(p, text);
    data->attributes.number[attribute] = number;
    data->labels.attribute[label] = attribute;
    pl_latest_sample(p)->labels.count++;
}

void pl_spoil_sample(pl_legacy_parser *p, const char *problem)
{
    pl_latest_sample(p)->stack.count = 0;
    PL_PUSH(p->document->import->arena, p->legacy->stackless) =
        (pl_legacy_stackless){(uint32_t)p->samples.count - 1, problem, p->line};
}

/* ---- Stacks ---- */

pl_addresses pl_add_addresses(pl_legacy_parser *p, pl_str text)
{
    pl_addresses found = PL_ONLY_ADDRESSES;
    for (pl_eat_spaces(&text); text.size > 0; pl_eat_spaces(&text)) {
        pl_str digits = {0};
        uint64_t address;
        if (pl_eat(&text, "0x"))
            digits = pl_eat_while(&text, pl_is_lower_hex);
        else
            text = pl_str_skip(text, 1);
        if (digits.size == 0)
            found = PL_MORE_THAN_ADDRESSES;
        else if (pl_parse_unsigned(digits, 16, &address))
            pl_add_address(p, address);
        else
            return PL_ADDRESS_TOO_LARGE;
    }
    return found;
}

static bool is_in_stack(int byte)
{
    return byte == ' ' || byte == 'x' || pl_is_lower_hex(byte);
}

static int count_digits(uint64_t address)
{
    int digits = 0;
    for (; address > 0; address >>= 4)
        digits++;
    return digits;
}

/* Writers end each row with a newline, but an editor or a shell may take the last one off. */
static bool ends_in_part_of_address(const pl_legacy_parser *p)
{
    if (p->has_newline || p->is_java || pl_latest_sample(p)->stack.count == 0 ||
        p->addresses.count <= FEWEST_WITNESSES)
        return false;
    const uint64_t *last = &p->addresses.items[p->addresses.count - 1];
    for (const uint64_t *other = p->addresses.items; other < last; other++)
        if (*other == *last || (*other > 1 && count_digits(*other) <= count_digits(*last)))
            return false;
    return true;
}

void pl_read_stack(pl_legacy_parser *p, pl_str before, pl_str after)
{
    pl_addresses found = pl_add_addresses(p, pl_eat_while(&after, is_in_stack));
    pl_eat_white(&after);
    if (found == PL_ADDRESS_TOO_LARGE)
        pl_spoil_sample(p, "an address has more than 64 bits");
    else if (found == PL_MORE_THAN_ADDRESSES || (after.size > 0 && after.data[0] != '#'))
        pl_note_line(p, PL_LEGACY_STRAY_TEXT, "the stack has something that is no address");
    else if (before.size > 0 && !pl_str_ends_with(before, "] ")) /* as a log's prefix does */
        pl_note_line(p, PL_LEGACY_STRAY_TEXT, "something comes before the row's numbers");
    else if (ends_in_part_of_address(p))
        pl_note_line(p, PL_LEGACY_SHORT_ADDRESS, "the text seems to be cut inside an address");
}

void pl_step_back(pl_legacy_parser *p, uint32_t first)
{
    for (size_t sample = 0; sample < p->samples.count; sample++) {
        pl_span stack = p->samples.items[sample].stack;
        for (uint32_t frame = first; frame < stack.count; frame++)
            p->addresses.items[stack.start + frame]--;
    }
}

/* ---- Unsampling ---- */

bool pl_truncate(double real, int64_t *number)
{
    if (!(real >= -0x1p63 && real < 0x1p63))
        return false;
    *number = (int64_t)real;
    return true;
}

/* Sampling is a Poisson process over bytes. expm1() would be more exact, but the peers' last digits
 * are the ones to match. */
double pl_unsampling_factor(int64_t count, int64_t size, int64_t period)
{
    double mean_size = (double)size / (double)count;
    return 1 / (1 - exp(-mean_size / (double)period));
}

bool pl_unsample(int64_t pair[2], int64_t period)
{
    if (pair[0] == 0 || pair[1] == 0) {
        pair[0] = pair[1] = 0;
        return true;
    }
    if (period <= 1)
        return true;
    double factor = pl_unsampling_factor(pair[0], pair[1], period);
    return pl_truncate((double)pair[0] * factor, &pair[0]) &&
           pl_truncate((double)pair[1] * factor, &pair[1]);
}

void pl_add_object_size(pl_legacy_parser *p, int64_t count, int64_t size)
{
    /* A label of 0 does not survive being written. */
    if (count != 0 && size != INT64_MIN && size / count != 0)
        pl_add_label(p, pl_str_of("bytes"), (pl_str){0}, size / count);
}
