#include "lib/anonymize/leftovers.h"

#include "base/wire.h"
#include "lib/anonymize/words.h"

enum {
    WINDOW = 8,
    LONGEST_NEEDLE = 64,
    SHORTEST_HEX_NEEDLE = 16, /* that will not be within a stand-in by chance */
};

static bool is_printable(uint8_t byte)
{
    return byte >= ' ' && byte < PL_FILLER;
}

/* Without regard to case, in which the words of a protocol vary. */
static uint64_t key_at(const uint8_t *window)
{
    return pl_read_fixed64(window) | UINT64_C(0x2020202020202020);
}

static bool add(pl_needles *needles, const uint8_t *window, pl_needle needle)
{
    uint32_t next = (uint32_t)needles->list.count + 1;
    if (pl_map_add(&needles->by_window, key_at(window), next) != next)
        return false;
    PL_PUSH(needles->by_window.arena, needles->list) = needle;
    return true;
}

static void allow(pl_needles *needles, pl_str word)
{
    for (size_t at = 0; at + WINDOW <= word.size; at++)
        add(needles, word.data + at, (pl_needle){0});
}

/* Numbers are kept, and a stack can be any few bytes that rise or repeat. */
static bool is_telling(const uint8_t *window)
{
    size_t letters = 0;
    size_t leaps = 0;
    for (size_t i = 0; i < WINDOW; i++) {
        if (!is_printable(window[i]))
            return false;
        letters += window[i] >= 'A';
        leaps += i > 0 && (window[i] > window[i - 1] + 1 || window[i] + 1 < window[i - 1]);
    }
    return letters > 1 && leaps > 2;
}

static void seek(pl_needles *needles, pl_str text)
{
    if (text.size < SHORTEST_HEX_NEEDLE && pl_str_is_hex(text))
        return;
    for (size_t at = 0; at + WINDOW <= text.size; at++) {
        size_t start = at - PL_MIN(at, LONGEST_NEEDLE - WINDOW);
        pl_needle needle = {pl_str_head(pl_str_skip(text, start), LONGEST_NEEDLE), at - start};
        if (is_telling(text.data + at) && add(needles, text.data + at, needle))
            return;
    }
}

pl_needles pl_make_needles(const pl_stand_ins *all, const pl_numbering *fields)
{
    const char *const *lists[] = {pl_known_words, pl_protocol_words, pl_route_paths};
    pl_needles needles = {.by_window = pl_map_new(all->texts.arena, all->entries.count)};
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++)
        for (const char *const *word = lists[i]; *word; word++)
            allow(&needles, pl_str_of(*word));
    for (size_t i = 0; i < fields->keys.count; i++)
        allow(&needles, fields->keys.items[i]);
    for (size_t i = 0; i < all->entries.count; i++)
        if (!all->entries.items[i].is_kept)
            seek(&needles, all->texts.keys.items[i]);
    return needles;
}

bool pl_has_needle(const pl_needles *needles, pl_str bytes)
{
    for (size_t end = 0, run = 0; end < bytes.size; end++) {
        run = is_printable(bytes.data[end]) ? run + 1 : 0;
        if (run < WINDOW)
            continue;
        size_t at = end + 1 - WINDOW;
        uint32_t number = pl_map_get(&needles->by_window, key_at(bytes.data + at));
        const pl_needle *needle = number > 0 ? &needles->list.items[number - 1] : NULL;
        if (needle && needle->text.size > 0 && needle->window <= at &&
            pl_str_equal(pl_str_head(pl_str_skip(bytes, at - needle->window), needle->text.size),
                         needle->text))
            return true;
    }
    return false;
}
