/* Bytes as text: base64 and hex. */
#ifndef PL_BASE_BASE64_H
#define PL_BASE_BASE64_H

#include "base/buffer.h"

/* Appends `bytes` in the standard alphabet, padded. */
void pl_append_base64(pl_buffer *out, pl_str bytes);

/* Appends what `text` encodes, in the standard or the URL alphabet, padded or not. If it is not
 * base64, nothing is appended. */
bool pl_decode_base64(pl_buffer *out, pl_str text);

/* Appends two lower-case digits for each byte. */
void pl_append_hex(pl_buffer *out, pl_str bytes);

/* Appends what `text` encodes, in either case. If it is not pairs of digits, nothing is appended.
 */
bool pl_decode_hex(pl_buffer *out, pl_str text);

/* The value of a hex digit, or -1. */
static inline int pl_hex_digit(uint8_t character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#endif
