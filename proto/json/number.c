#include "proto/json/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAFE_DIGITS = 19,      /* any number of this many fits 64 bits */
    DECIDING_DIGITS = 768, /* past these, all that matters to a double is whether any is not 0 */
};

/* An exponent beyond this outweighs the digits of any text. */
#define GREATEST_EXPONENT INT64_C(1000000000000000)

/* The digits of `whole` and `fraction` as one integer, times ten to the `exponent`. */
typedef struct decimal {
    bool is_negative;
    pl_str whole;
    pl_str fraction;
    int64_t exponent;
} decimal;

static bool take(pl_str *text, char character)
{
    if (text->size == 0 || text->data[0] != (uint8_t)character)
        return false;
    *text = (pl_str){text->data + 1, text->size - 1};
    return true;
}

static bool take_digits(pl_str *text, pl_str *digits)
{
    size_t count = 0;
    while (count < text->size && pl_is_digit(text->data[count]))
        count++;
    if (count == 0)
        return false;
    *digits = pl_str_head(*text, count);
    *text = (pl_str){text->data + count, text->size - count};
    return true;
}

static bool take_exponent(pl_str *text, int64_t *exponent)
{
    bool is_negative = !take(text, '+') && take(text, '-');
    pl_str digits;
    if (!take_digits(text, &digits))
        return false;
    int64_t value = 0;
    for (size_t i = 0; i < digits.size && value < GREATEST_EXPONENT; i++)
        value = 10 * value + (digits.data[i] - '0');
    *exponent = is_negative ? -value : value;
    return true;
}

static bool read_decimal(pl_str text, decimal *number)
{
    *number = (decimal){.is_negative = take(&text, '-')};
    if (!take_digits(&text, &number->whole))
        return false;
    if (take(&text, '.') && !take_digits(&text, &number->fraction))
        return false;
    if ((take(&text, 'e') || take(&text, 'E')) && !take_exponent(&text, &number->exponent))
        return false;
    number->exponent -= (int64_t)number->fraction.size;
    return text.size == 0;
}

static size_t digit_count(const decimal *number)
{
    return number->whole.size + number->fraction.size;
}

static unsigned digit_at(const decimal *number, size_t index)
{
    size_t point = number->whole.size;
    return (index < point ? number->whole.data[index] : number->fraction.data[index - point]) -
           (unsigned)'0';
}

static bool push_digit(uint64_t *value, unsigned digit)
{
    if (*value > (UINT64_MAX - digit) / 10)
        return false;
    *value = 10 * *value + digit;
    return true;
}

static bool read_any_integer(pl_str text, pl_json_integer *integer)
{
    decimal number;
    if (!read_decimal(text, &number))
        return false;
    uint64_t value = 0;
    int64_t whole_digits = (int64_t)digit_count(&number) + number.exponent;
    for (size_t i = 0; i < digit_count(&number); i++) {
        unsigned digit = digit_at(&number, i);
        if ((int64_t)i < whole_digits ? !push_digit(&value, digit) : digit != 0)
            return false;
    }
    for (int64_t i = 0; i < number.exponent && value != 0; i++)
        if (!push_digit(&value, 0))
            return false;
    *integer = (pl_json_integer){value, number.is_negative && value != 0};
    return true;
}

bool pl_json_read_integer(pl_str text, pl_json_integer *integer)
{
    if (PL_UNLIKELY(text.size == 0 || text.size > SAFE_DIGITS))
        return read_any_integer(text, integer);
    uint64_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (PL_UNLIKELY(!pl_is_digit(text.data[i])))
            return read_any_integer(text, integer);
        value = 10 * value + (text.data[i] - (unsigned)'0');
    }
    *integer = (pl_json_integer){.magnitude = value};
    return true;
}

/* strtod() is given no decimal point, which is the one thing that it takes from the locale. */
static double magnitude_of(const decimal *number)
{
    char text[DECIDING_DIGITS + 32];
    size_t size = 0;
    int64_t exponent = number->exponent;
    bool is_inexact = false;
    for (size_t i = 0; i < digit_count(number); i++) {
        unsigned digit = digit_at(number, i);
        if (size == DECIDING_DIGITS) {
            is_inexact |= digit != 0;
            exponent++;
        } else if (size > 0 || digit != 0) {
            text[size++] = (char)('0' + digit);
        }
    }
    snprintf(text + size, sizeof text - size, "%de%" PRId64, is_inexact, exponent - 1);
    return strtod(text, NULL);
}

bool pl_json_read_double(pl_str text, double *value)
{
    decimal number;
    if (read_decimal(text, &number)) {
        double magnitude = magnitude_of(&number);
        *value = number.is_negative ? -magnitude : magnitude;
        return magnitude <= DBL_MAX;
    }
    if (pl_str_is(text, "NaN")) {
        *value = (double)NAN;
        return true;
    }
    *value = take(&text, '-') ? -HUGE_VAL : HUGE_VAL;
    return pl_str_is(text, "Infinity");
}

void pl_json_append_integer(pl_buffer *out, pl_json_integer integer)
{
    uint8_t text[sizeof "-18446744073709551615"];
    uint8_t *end = text + sizeof text;
    uint8_t *at = end;
    do {
        *--at = (uint8_t)('0' + integer.magnitude % 10);
        integer.magnitude /= 10;
    } while (integer.magnitude > 0);
    if (integer.is_negative)
        *--at = '-';
    pl_append(out, pl_str_between(at, end));
}

/* The locale's decimal point, which may be several bytes, becomes a full stop. */
static void append_rounded(pl_buffer *out, double value, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*g", digits, value);
    size_t point = strspn(text, "0123456789+-e");
    pl_append(out, pl_str_head(pl_str_of(text), point));
    if (text[point] == '\0')
        return;
    pl_append_text(out, ".");
    pl_append_text(out, text + point + strcspn(text + point, "0123456789"));
}

void pl_json_append_double(pl_buffer *out, double value)
{
    if (isnan(value)) {
        pl_append_text(out, "\"NaN\"");
        return;
    }
    if (isinf(value)) {
        pl_append_text(out, value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
        return;
    }
    size_t start = out->size;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        out->size = start;
        append_rounded(out, value, digits);
        double again;
        if (pl_json_read_double((pl_str){out->data + start, out->size - start}, &again) &&
            again == value)
            return;
    }
}
