#include "base/base64.h"

static const uint8_t alphabet[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void pl_append_base64(pl_buffer *out, pl_str bytes)
{
    uint8_t *at = pl_buffer_reserve(out, (bytes.size + 2) / 3 * 4);
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t count = PL_MIN(bytes.size - i, 3);
        uint32_t group = 0;
        for (size_t j = 0; j < count; j++)
            group |= (uint32_t)bytes.data[i + j] << (16 - 8 * j);
        for (size_t j = 0; j < 4; j++)
            *at++ = j <= count ? alphabet[group >> (18 - 6 * j) & 0x3f] : (uint8_t)'=';
    }
    out->size = (size_t)(at - out->data);
}

/* The value of each digit of either alphabet, and -1 for other bytes. */
static void list_digits(int8_t values[UINT8_MAX + 1])
{
    memset(values, -1, UINT8_MAX + 1);
    for (size_t value = 0; alphabet[value]; value++)
        values[alphabet[value]] = (int8_t)value;
    values['-'] = values['+'];
    values['_'] = values['/'];
}

bool pl_decode_base64(pl_buffer *out, pl_str text)
{
    if (text.size % 4 == 0 && pl_str_ends_with(text, "="))
        text.size -= pl_str_ends_with(text, "==") ? 2 : 1;
    if (text.size % 4 == 1)
        return false;

    int8_t values[UINT8_MAX + 1];
    list_digits(values);
    uint8_t *at = pl_buffer_reserve(out, text.size / 4 * 3 + 2);
    uint32_t group = 0;
    for (size_t i = 0; i < text.size; i++) {
        int8_t digit = values[text.data[i]];
        if (digit < 0)
            return false;
        group = group << 6 | (uint8_t)digit;
        if (i % 4 != 0)
            *at++ = (uint8_t)(group >> (6 - 2 * (i % 4)));
    }
    out->size = (size_t)(at - out->data);
    return true;
}

void pl_append_hex(pl_buffer *out, pl_str bytes)
{
    static const uint8_t digits[] = "0123456789abcdef";
    uint8_t *at = pl_buffer_reserve(out, 2 * bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        *at++ = digits[bytes.data[i] >> 4];
        *at++ = digits[bytes.data[i] & 0xf];
    }
    out->size += 2 * bytes.size;
}

bool pl_decode_hex(pl_buffer *out, pl_str text)
{
    if (text.size % 2 != 0)
        return false;
    uint8_t *at = pl_buffer_reserve(out, text.size / 2);
    for (size_t i = 0; i < text.size; i += 2) {
        int high = pl_hex_digit(text.data[i]);
        int low = pl_hex_digit(text.data[i + 1]);
        if (high < 0 || low < 0)
            return false;
        *at++ = (uint8_t)(high << 4 | low);
    }
    out->size += text.size / 2;
    return true;
}
