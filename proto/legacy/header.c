#include "proto/legacy/header.h"

#include "proto/legacy/scan.h"
#include "wrap/lines.h"

enum {
    LONGEST_HEADER = 1024,
    UTF16_GLANCE = 1024, /* characters */
};

pl_legacy_words pl_legacy_words_of(pl_str bytes)
{
    static const pl_legacy_words forms[] = {{4, false}, {4, true}, {8, false}, {8, true}};
    for (const pl_legacy_words *form = forms; form < forms + PL_COUNT_OF(forms); form++)
        if (bytes.size >= PL_LEGACY_HEADER_WORDS * form->size && bytes.data[0] == 0 &&
            pl_legacy_word(*form, bytes, 0) == 0 && pl_legacy_word(*form, bytes, 1) == 3 &&
            pl_legacy_word(*form, bytes, 2) <= 1 && pl_legacy_word(*form, bytes, 4) == 0)
            return *form;
    return (pl_legacy_words){0};
}

bool pl_is_thread_header(pl_str line)
{
    if (!pl_eat_through(&line, "--- Thread ") || pl_eat_while(&line, pl_is_any_hex).size == 0 ||
        !pl_eat(&line, " (name: "))
        return false;
    while (pl_eat_through(&line, "/"))
        if (pl_eat_while(&line, pl_is_digit).size > 0 && pl_eat(&line, ") stack: ---"))
            return true;
    return false;
}

/* A log may have put something before it. */
static bool is_heap_header(pl_str line)
{
    pl_str rest = line;
    pl_str numbers[4];
    if (!pl_eat_through(&rest, "heap profile:"))
        return false;
    if (pl_eat_heap_pairs(&rest, numbers))
        return true;
    pl_eat_spaces(&rest);
    return pl_str_starts_with(line, "heap profile:") && rest.size > 0 && pl_is_digit(rest.data[0]);
}

static bool is_count_header(pl_str line)
{
    return pl_eat_while(&line, pl_is_visible).size > 0 && pl_eat(&line, " profile: total ") &&
           pl_eat_while(&line, pl_is_digit).size > 0 && line.size == 0;
}

static bool is_threadz_header(pl_str line)
{
    return pl_eat_through(&line, "--- threadz ") && pl_eat_while(&line, pl_is_digit).size > 0 &&
           pl_eat(&line, " ---");
}

pl_legacy_kind pl_legacy_kind_of(pl_str line)
{
    line = pl_trim_white(line);
    if (is_heap_header(line))
        return PL_LEGACY_HEAP;
    if (pl_str_starts_with(line, "heap_v2/"))
        return PL_LEGACY_JEMALLOC;
    if (is_count_header(line))
        return PL_LEGACY_COUNTS;
    if (is_threadz_header(line) || pl_is_thread_header(line))
        return PL_LEGACY_THREADZ;
    if (pl_str_starts_with(line, "--- contentionz ") || pl_str_starts_with(line, "--- mutex:") ||
        pl_str_starts_with(line, "--- contention:"))
        return PL_LEGACY_CONTENTION;
    return pl_str_is(line, "--- heapz 1 ---") ? PL_LEGACY_JAVA_HEAP : PL_LEGACY_NONE;
}

static bool is_in_line(int byte)
{
    return byte != '\n' && pl_is_text_byte(byte);
}

/* A control byte ends the search, so protobuf costs a few bytes. */
static bool starts_with_text_header(pl_str text)
{
    pl_eat(&text, PL_BYTE_ORDER_MARK);
    for (pl_eat_white(&text); pl_eat(&text, "#"); pl_eat_white(&text))
        pl_eat_while(&text, is_in_line);
    text = pl_str_head(text, LONGEST_HEADER);
    pl_str line = pl_eat_while(&text, is_in_line);
    bool may_quote_one = line.size > 0 && strchr("{[<\"", line.data[0]) &&
                         (line.data[0] != '[' || memchr(line.data, '"', line.size));
    return (text.size == 0 || text.data[0] == '\n') && !may_quote_one &&
           pl_legacy_kind_of(line) != PL_LEGACY_NONE;
}

static bool starts_with_utf16_header(pl_str bytes)
{
    if (bytes.size < 2)
        return false;
    size_t high = bytes.data[0] != 0 && bytes.data[0] != 0xfe;
    if (!pl_eat(&bytes, high ? "\xff\xfe" : "\xfe\xff") && bytes.data[high] != 0)
        return false;
    uint8_t narrow[UTF16_GLANCE];
    size_t size = PL_MIN(bytes.size / 2, sizeof narrow);
    for (size_t i = 0; i < size; i++)
        narrow[i] = bytes.data[2 * i + high] == 0 ? bytes.data[2 * i + 1 - high] : '?';
    return size > 0 && starts_with_text_header((pl_str){narrow, size});
}

bool pl_recognise_legacy(pl_str head)
{
    return pl_legacy_words_of(head).size > 0 || starts_with_text_header(head) ||
           starts_with_utf16_header(head);
}
