#include "base/utf8.h"

enum {
    EXCERPT_HEAD = 60,
    EXCERPT_TAIL = 36,
    MOST_NEIGHBOURS = 32, /* which are scanned in vain for each that is not ASCII */
};

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The length of the character at `at`, or 0 if it is cut, overlong, a surrogate or too large. */
static size_t decode(const uint8_t *at, size_t available, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = at[0];
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc0 || at[0] >= 0xf8)
        return 0;

    size_t length = 2U + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    if (length > available)
        return 0;
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(at[i]))
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    *character = code;
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

static uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static bool is_ascii(pl_str text)
{
    uint64_t seen = 0;
    if (text.size < sizeof seen) {
        for (size_t i = 0; i < text.size; i++)
            seen |= text.data[i];
    } else {
        size_t last = text.size - sizeof seen;
        for (size_t i = 0; i < last; i += sizeof seen)
            seen |= word_at(text.data + i);
        seen |= word_at(text.data + last);
    }
    return (seen & UINT64_C(0x8080808080808080)) == 0;
}

/* The end of the texts from `from` on that lie in a row, as a string table's do on the wire, with
 * a tag and a one-byte length between each two. */
static uint32_t end_of_neighbours(const pl_str *texts, uint32_t from, uint32_t count)
{
    const size_t gap = 2;
    uint32_t most = from + PL_MIN(count - from, MOST_NEIGHBOURS);
    uint32_t end = from + 1;
    while (end < most &&
           (uintptr_t)texts[end].data == (uintptr_t)texts[end - 1].data + texts[end - 1].size + gap)
        end++;
    return end;
}

uint32_t pl_next_non_ascii(const pl_str *texts, uint32_t from, uint32_t count)
{
    if (from < count && !is_ascii(texts[from]))
        return from;
    while (from < count) {
        uint32_t end = end_of_neighbours(texts, from, count);
        pl_str last = texts[end - 1];
        pl_str all = {texts[from].data,
                      (uintptr_t)last.data - (uintptr_t)texts[from].data + last.size};
        if (PL_LIKELY(is_ascii(all)))
            from = end;
        for (; from < end; from++)
            if (!is_ascii(texts[from]))
                return from;
    }
    return count;
}

size_t pl_utf8_valid_prefix(pl_str text)
{
    if (PL_LIKELY(is_ascii(text)))
        return text.size;
    size_t valid = 0;
    while (valid < text.size) {
        uint32_t character;
        size_t length = decode(text.data + valid, text.size - valid, &character);
        if (length == 0)
            break;
        valid += length;
    }
    return valid;
}

uint32_t pl_take_character(pl_str *text)
{
    uint32_t character;
    size_t length = decode(text->data, text->size, &character);
    *text = pl_str_skip(*text, PL_MAX(length, 1));
    return character;
}

uint8_t *pl_write_character(uint8_t *to, uint32_t character)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (uint8_t)(leads[following] | character >> 6 * following);
    while (following-- > 0)
        *to++ = (uint8_t)(0x80 | (character >> 6 * following & 0x3f));
    return to;
}

/* Escapes invalid bytes, and the characters that `is_unwanted` picks, if given. */
PL_INLINE void append_escaped(pl_buffer *out, pl_str text, bool (*is_unwanted)(uint32_t))
{
    static const uint8_t digits[] = "0123456789abcdef";
    size_t done = 0;
    for (size_t i = 0; i < text.size;) {
        uint32_t character = text.data[i];
        size_t length = character < 0x80 ? 1 : decode(text.data + i, text.size - i, &character);
        if (length > 0 && !(is_unwanted && is_unwanted(character))) {
            i += length;
            continue;
        }
        uint8_t escape[] = {'\\', 'x', digits[text.data[i] >> 4], digits[text.data[i] & 0xf]};
        pl_append(out, (pl_str){text.data + done, i - done});
        pl_append(out, (pl_str){escape, sizeof escape});
        done = ++i;
    }
    pl_append(out, pl_str_skip(text, done));
}

static bool is_backslash(uint32_t character)
{
    return character == '\\';
}

bool pl_is_unprintable(uint32_t character)
{
    if (character < 0xa0)
        return character < 0x20 || character >= 0x7f;
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void pl_append_reversible(pl_buffer *out, pl_str text)
{
    append_escaped(out, text, is_backslash);
}

void pl_append_valid(pl_buffer *out, pl_str text)
{
    append_escaped(out, text, NULL);
}

void pl_append_printable(pl_buffer *out, pl_str text)
{
    append_escaped(out, text, pl_is_unprintable);
}

/* The start of the character that holds byte `index`, which is at least 3. */
static size_t boundary_before(pl_str text, size_t index)
{
    for (int steps = 0; steps < 3 && is_continuation(text.data[index]); steps++)
        index--;
    return index;
}

const char *pl_printable(pl_arena *arena, pl_str text)
{
    pl_buffer out = {.arena = arena};
    pl_append_printable(&out, text);
    return pl_buffer_text(&out);
}

const char *pl_excerpt(pl_arena *arena, pl_str text)
{
    pl_buffer out = {.arena = arena};
    if (text.size <= EXCERPT_HEAD + EXCERPT_TAIL + 8) {
        pl_append_printable(&out, text);
    } else {
        size_t tail = boundary_before(text, text.size - EXCERPT_TAIL);
        pl_append_printable(&out, (pl_str){text.data, boundary_before(text, EXCERPT_HEAD)});
        pl_append_text(&out, "...");
        pl_append_printable(&out, (pl_str){text.data + tail, text.size - tail});
    }
    return pl_buffer_text(&out);
}
