#include "proto/legacy/scan.h"

pl_str pl_eat_line(pl_str *text)
{
    pl_str line = *text;
    if (!pl_split_first(*text, '\n', &line, text))
        *text = pl_str_skip(*text, text->size);
    return line;
}

bool pl_eat_through(pl_str *text, const char *literal)
{
    for (pl_str rest = *text, before; pl_split_first(rest, literal[0], &before, &rest);) {
        if (pl_eat(&rest, literal + 1)) {
            *text = rest;
            return true;
        }
    }
    return false;
}

static bool eat_number(pl_str *text, bool may_have_sign, pl_str *number)
{
    pl_eat_spaces(text);
    const uint8_t *start = text->data;
    if (may_have_sign)
        pl_eat(text, "-");
    if (pl_eat_while(text, pl_is_digit).size == 0)
        return false;
    *number = pl_str_between(start, text->data);
    return true;
}

static bool eat_pair(pl_str *text, bool may_have_sign, pl_str numbers[2])
{
    if (!eat_number(text, may_have_sign, &numbers[0]) || !pl_eat(text, ":") ||
        !eat_number(text, may_have_sign, &numbers[1]))
        return false;
    pl_eat_spaces(text);
    return true;
}

bool pl_eat_heap_pairs(pl_str *text, pl_str numbers[4])
{
    pl_str rest = *text;
    if (!eat_pair(&rest, true, numbers) || !pl_eat(&rest, "[") ||
        !eat_pair(&rest, false, numbers + 2) || !pl_eat(&rest, "]"))
        return false;
    *text = rest;
    return true;
}

static bool starts_no_number(int byte)
{
    return byte != '-' && !pl_is_digit(byte);
}

void pl_eat_to_next_number(pl_str *text)
{
    if (pl_eat_while(text, pl_is_digit).size == 0)
        *text = pl_str_skip(*text, 1);
    pl_eat_while(text, starts_no_number);
}

static bool split_at(pl_str text, size_t at, pl_str *before, pl_str *after)
{
    *before = pl_str_head(text, at);
    *after = pl_str_skip(text, at + 1);
    return true;
}

bool pl_split_first(pl_str text, char separator, pl_str *before, pl_str *after)
{
    const uint8_t *at = text.size > 0 ? memchr(text.data, separator, text.size) : NULL;
    return at && split_at(text, (size_t)(at - text.data), before, after);
}

bool pl_split_last(pl_str text, char separator, pl_str *before, pl_str *after)
{
    for (size_t at = text.size; at-- > 0;)
        if (text.data[at] == (uint8_t)separator)
            return split_at(text, at, before, after);
    return false;
}

bool pl_parse_unsigned(pl_str digits, unsigned base, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < digits.size; i++) {
        unsigned byte = digits.data[i];
        unsigned digit = byte <= '9' ? byte - '0' : (byte | ' ') - 'a' + 10;
        if (!pl_is_any_hex((int)byte) || digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *number = sum;
    return digits.size > 0;
}

static bool parse_signed(pl_str text, bool has_prefixes, int64_t *number)
{
    bool is_negative = pl_eat(&text, "-");
    if (!is_negative)
        pl_eat(&text, "+");
    unsigned base = 10;
    if (has_prefixes && pl_str_starts_with(text, "0"))
        base = pl_eat(&text, "0x") || pl_eat(&text, "0X") ? 16 : 8;
    uint64_t magnitude;
    if (!pl_parse_unsigned(text, base, &magnitude) || magnitude > (uint64_t)INT64_MAX + is_negative)
        return false;
    *number = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

bool pl_parse_decimal(pl_str text, int64_t *number)
{
    return parse_signed(text, false, number);
}

bool pl_parse_literal(pl_str text, int64_t *number)
{
    return parse_signed(text, true, number);
}
