#include "wrap/mangling.h"

#include "base/utf8.h"
#include "wrap/code_pages.h"

enum {
    SURE_MARKS = 3, /* so many are no chance */
    MOST_TRANSLATIONS = 2,
    UTF16_EVIDENCE = 16, /* bytes */
    GLANCE = 256,
    LONGEST_CHARACTER = 4,
    ASCII_END = 0x80,
    REPLACEMENT = 0xfffd,
};

static const char bom[] = "\xef\xbb\xbf";

/* ---- Newlines ---- */

/* How many CRLF there are; 0 if an LF stands alone. */
static size_t count_translated_newlines(pl_str bytes)
{
    size_t count = 0;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size;
         at < end && (at = memchr(at, '\n', (size_t)(end - at))); at++, count++)
        if (at == bytes.data || at[-1] != '\r')
            return 0;
    return count;
}

static pl_str restore_newlines(pl_str bytes, pl_arena *arena)
{
    uint8_t *restored = pl_alloc(arena, bytes.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] != '\r' || i + 1 == bytes.size || bytes.data[i + 1] != '\n')
            restored[size++] = bytes.data[i];
    return (pl_str){restored, size};
}

/* ---- UTF-16 ---- */

/* Where the high byte of each unit is: 0 or 1. -1 unless there is a mark, or it starts in ASCII. */
static int utf16_order(pl_str bytes)
{
    if (pl_str_starts_with(bytes, "\xff\xfe") || pl_str_starts_with(bytes, "\xfe\xff"))
        return bytes.data[0] == 0xff;
    if (bytes.size < UTF16_EVIDENCE)
        return -1;
    int high = bytes.data[0] != 0;
    for (size_t i = 0; i < UTF16_EVIDENCE; i++)
        if ((bytes.data[i] == 0) != ((int)(i % 2) == high))
            return -1;
    return high;
}

pl_str pl_decode_utf16(pl_str bytes, pl_arena *arena)
{
    int order = utf16_order(bytes);
    if (order < 0)
        return (pl_str){0};
    size_t high = (size_t)order;
    pl_buffer text = {.arena = arena};
    pl_buffer_reserve(&text, bytes.size / 2);
    uint32_t lead = 0; /* of a surrogate pair */
    for (size_t i = 0; i + 1 < bytes.size; i += 2) {
        uint32_t unit = (uint32_t)bytes.data[i + high] << 8 | bytes.data[i + 1 - high];
        bool is_lead = unit >> 10 == 0x36;
        bool is_trail = unit >> 10 == 0x37;
        if ((lead != 0) != is_trail)
            pl_append_character(&text, REPLACEMENT);
        else if (is_trail)
            pl_append_character(&text, 0x10000 + ((lead & 0x3ff) << 10 | (unit & 0x3ff)));
        if (!is_lead && !is_trail && (unit != 0xfeff || i > 0))
            pl_append_character(&text, unit);
        lead = is_lead ? unit : 0;
    }
    return pl_buffer_bytes(&text);
}

/* ---- Guessing ---- */

static bool has_control_bytes(pl_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] < '\t')
            return true;
    return false;
}

/* Binary data is seldom valid UTF-8 for long, unless it is all ASCII. */
static bool is_recoded(pl_str bytes)
{
    pl_str head = pl_str_head(bytes, GLANCE);
    if (pl_utf8_valid_prefix(head) + LONGEST_CHARACTER <= head.size ||
        pl_utf8_valid_prefix(bytes) < bytes.size)
        return false;
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] >= ASCII_END)
            return has_control_bytes(bytes);
    return false;
}

static bool has_lost_high_bytes(pl_str bytes)
{
    return pl_str_starts_with(bytes, "\x1f?\x08") || pl_str_starts_with(bytes, "\x1f\x0b\x08");
}

bool pl_may_be_mangled(pl_str bytes)
{
    return utf16_order(bytes) >= 0 || has_lost_high_bytes(bytes) || is_recoded(bytes) ||
           ((pl_str_starts_with(bytes, bom) || count_translated_newlines(bytes) > 0) &&
            has_control_bytes(bytes));
}

typedef struct guesser {
    pl_arena *arena;
    bool (*accept)(void *context, pl_guess guess);
    void *context;
} guesser;

/* Offers `bytes`, unless nothing has been undone yet, and then them with their newlines restored.
 */
static bool offer(const guesser *g, pl_str bytes, const char *cause)
{
    if (cause && g->accept(g->context, (pl_guess){bytes, cause}))
        return true;
    const char *with_newlines =
        cause ? pl_format(g->arena, "%s, with every LF turned into CRLF", cause)
              : "every LF was turned into CRLF, as a terminal or a transfer in text mode does";
    for (int i = 0; i < MOST_TRANSLATIONS && count_translated_newlines(bytes) > 0; i++) {
        bytes = restore_newlines(bytes, g->arena);
        if (g->accept(g->context, (pl_guess){bytes, with_newlines}))
            return true;
    }
    return false;
}

bool pl_guess_originals(pl_str bytes, pl_arena *arena,
                        bool (*accept)(void *context, pl_guess guess), void *context)
{
    guesser g = {arena, accept, context};
    pl_str text = pl_decode_utf16(bytes, arena);
    const char *encoding = text.data ? "UTF-16" : "UTF-8";
    const char *cause = text.data ? "the file was saved in UTF-16, as by a redirect in PowerShell"
                        : pl_str_starts_with(bytes, bom)
                            ? "a byte order mark was put before the binary data"
                            : NULL;
    if (!text.data)
        text = pl_str_skip(bytes, cause ? strlen(bom) : 0);
    if (offer(&g, text, cause))
        return true;

    for (size_t i = 0; i < PL_CODE_PAGE_COUNT && is_recoded(text); i++) {
        pl_str original = pl_encode_in(&pl_code_pages[i], text, arena);
        if (original.data &&
            offer(&g, original,
                  pl_format(arena, "the bytes were read as text in %s and saved in %s",
                            pl_code_pages[i].name, encoding)))
            return true;
    }
    return false;
}

static size_t count_replacements(pl_str text)
{
    size_t count = 0;
    while (text.size > 0)
        count += pl_take_character(&text) == REPLACEMENT;
    return count;
}

/* gzip, zstd, LZ4, zlib, a CR, or the tag of a field that some producer writes first. */
static bool starts_like_profile(pl_str bytes)
{
    static const char firsts[] = "\x1f\x28\x04\x78\r\x0a\x12\x32\x48\x5a";
    bytes = pl_str_skip(bytes, pl_str_starts_with(bytes, bom) ? strlen(bom) : 0);
    return bytes.size > 0 && bytes.data[0] != 0 && strchr(firsts, bytes.data[0]);
}

const char *pl_explain_mangling(pl_str bytes, pl_arena *arena)
{
    pl_str decoded = pl_decode_utf16(bytes, arena);
    pl_str text = decoded.data ? decoded : bytes;
    size_t replacements = is_recoded(text) ? count_replacements(text) : 0;
    if (replacements < SURE_MARKS && !starts_like_profile(text))
        return NULL;
    if (replacements > 0)
        return pl_format(arena,
                         "the bytes were read as text, and in %zu place%s replaced by U+FFFD",
                         replacements, pl_plural(replacements));
    if (has_lost_high_bytes(text))
        return "the gzip stream was read as ASCII text, which changed every byte past 127";
    if (decoded.data && has_control_bytes(text))
        return "the bytes were read as text and saved in UTF-16, as by a redirect in PowerShell, "
               "which also turns both CR and LF into CRLF";
    if (pl_str_starts_with(text, "\x1f") && is_recoded(text))
        return "the gzip stream was read as text and saved in UTF-8, and does not survive the way "
               "back";
    if (count_translated_newlines(bytes) >= SURE_MARKS && has_control_bytes(bytes))
        return "every LF was turned into CRLF, and turning them back does not give a sound file";
    return NULL;
}
