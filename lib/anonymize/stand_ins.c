#include "lib/anonymize/stand_ins.h"

#include "base/hash.h"
#include "base/re2_syntax.h"
#include "base/utf8.h"
#include "lib/anonymize/words.h"

enum {
    HOLE = 0, /* in a mould, where the serial number and the padding go */
    SHORTEST_HEX = 8,
    PADDING_RUN = 4,
    HEX_TRIES = 64,
};

#define CONSONANTS "bcdfghjklmnprstvw"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

pl_str pl_stand_in(pl_stand_ins *all, pl_str text, unsigned uses)
{
    if (text.size == 0)
        return text;
    if (all->are_chosen) {
        uint32_t number = pl_find_number(&all->texts, text);
        return number > 0 ? all->entries.items[number - 1].stand_in : (pl_str){0};
    }
    uint32_t number = pl_number(&all->texts, text);
    if (number > all->entries.count)
        PL_PUSH(all->texts.arena, all->entries) = (pl_text_entry){0};
    all->entries.items[number - 1].uses |= uses;
    return text;
}

/* ---- Moulds: the traits of a text, with holes for all else ---- */

typedef struct mould {
    uint8_t *bytes;
    size_t start; /* of the holes */
    size_t end;
} mould;

static void put_first(mould *m, const char *trait)
{
    for (; *trait && m->start < m->end; trait++)
        m->bytes[m->start++] = (uint8_t)*trait;
}

static void put_last(mould *m, const char *trait)
{
    for (size_t left = strlen(trait); left > 0 && m->start < m->end;)
        m->bytes[--m->end] = (uint8_t)trait[--left];
}

static bool has_one_outside(pl_str text, const char *set)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == 0 || !strchr(set, text.data[i]))
            return true;
    return false;
}

static const char *prefix_of(pl_str text, unsigned uses)
{
    static const char *const marks[] = {"//", "/", "__", "["};
    for (const char *const *known = pl_known_prefixes; uses == PL_USE_WORD && *known; known++)
        if (pl_str_starts_with(text, *known))
            return *known;
    for (size_t i = 0; i < PL_COUNT_OF(marks) && !(uses & PL_USE_PATTERN); i++)
        if (pl_str_starts_with(text, marks[i]))
            return marks[i];
    return pl_is_digit(text.data[0]) ? "0" : "";
}

static const char *suffix_of(pl_str text)
{
    if (pl_str_ends_with(text, ".so") || pl_str_contains(text, ".so."))
        return ".so";
    if (pl_str_ends_with(text, ".go"))
        return ".go";
    if (pl_str_ends_with(text, ".jl"))
        return ".jl";
    return text.data[0] == '[' && pl_str_ends_with(text, "]") ? "]" : "";
}

/* Which kinds of punctuation there are is kept, but not where or how often: that would be enough
 * to know a public function by. */
static mould mould_of(pl_str text, unsigned uses, pl_arena *arena)
{
    mould m = {pl_alloc_zeroed(arena, text.size, 1), 0, text.size};
    bool is_pattern = uses & PL_USE_PATTERN;
    put_first(&m, prefix_of(text, uses));
    const char *suffix = suffix_of(text);
    put_last(&m, suffix);
    size_t valid = pl_utf8_valid_prefix(text);
    bool is_plain_so_far = valid == text.size && *suffix != ']';
    if (valid < text.size)
        put_last(&m, (const char[]){(char)text.data[valid], 0});
    if (is_pattern && pl_find_re2_error(text))
        put_last(&m, "(");
    else if (!is_pattern && pl_str_contains(text, ":\\"))
        put_last(&m, ":\\");
    else if (is_plain_so_far && has_one_outside(text, NAME_CHARACTERS "./-:,"))
        put_last(&m, (const char[]){PL_FILLER, 0});
    for (const char *mark = "./-:,"; *mark; mark++)
        if (memchr(text.data, *mark, text.size) && !memchr(m.bytes, *mark, text.size))
            put_last(&m, (const char[]){*mark, 0});
    return m;
}

/* ---- Choosing ---- */

typedef struct chooser {
    const pl_stand_ins *all;
    pl_arena *arena;
    pl_numbering words;
    pl_numbering taken;
    pl_numbering series; /* a mould with a way to fill it */
    PL_VECTOR(uint64_t) next_serials;
    pl_buffer key;
    uint8_t padding;
    uint64_t hex_serial;
} chooser;

/* One that no text has a run of, so that no text can turn up within a stand-in. */
static uint8_t choose_padding(const pl_numbering *texts)
{
    bool has_run[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < texts->keys.count; i++) {
        pl_str text = texts->keys.items[i];
        for (size_t at = 1, run = 1; at < text.size; at++) {
            run = text.data[at] == text.data[at - 1] ? run + 1 : 1;
            has_run[text.data[at]] |= run >= PADDING_RUN;
        }
    }
    const char *letter = "xzqyXZQY";
    while (letter[1] && has_run[(uint8_t)*letter])
        letter++;
    return (uint8_t)*letter;
}

static bool take(chooser *c, pl_str candidate, bool may_be_a_text)
{
    if (pl_find_number(&c->taken, candidate) || pl_find_number(&c->words, candidate) ||
        (!may_be_a_text && pl_find_number(&c->all->texts, candidate)))
        return false;
    pl_number_in_place(&c->taken, candidate);
    return true;
}

/* Returns false if the number does not fit the holes. */
static bool fill(mould m, uint64_t serial, const char *digits, uint8_t padding)
{
    size_t base = strlen(digits);
    memset(m.bytes + m.start, padding, m.end - m.start);
    for (size_t at = m.start; at < m.end && serial > 0; at++, serial /= base)
        m.bytes[at] = (uint8_t)digits[--serial % base];
    return serial == 0;
}

/* Later ways have more room, for the inputs with thousands of names of two or three letters. */
static bool cast(chooser *c, mould m, pl_str text)
{
    static const struct {
        const char *digits;
        bool may_be_a_text;
    } ways[] = {{CONSONANTS, false}, {NAME_CHARACTERS, false}, {NAME_CHARACTERS, true}};
    pl_str candidate = {m.bytes, text.size};
    for (size_t way = 0; way < PL_COUNT_OF(ways); way++) {
        memset(m.bytes + m.start, HOLE, m.end - m.start);
        c->key.size = 0;
        pl_append(&c->key, candidate);
        pl_append(&c->key, pl_key_of(&way, sizeof way));
        uint32_t series = pl_number(&c->series, pl_buffer_bytes(&c->key));
        if (series > c->next_serials.count)
            PL_PUSH(c->arena, c->next_serials) = m.start < m.end;
        uint64_t *serial = &c->next_serials.items[series - 1];
        while (fill(m, (*serial)++, ways[way].digits, c->padding))
            if ((m.start == m.end || !pl_str_equal(candidate, text)) &&
                take(c, candidate, ways[way].may_be_a_text))
                return true;
    }
    return false;
}

/* Its digits are scattered, since ids that differ in few bits are not like real ones. */
static pl_str choose_hex(chooser *c, size_t size)
{
    uint8_t *digits = pl_alloc(c->arena, size, 1);
    for (int tries = 0; tries < HEX_TRIES; tries++) {
        uint64_t seed = pl_hash_number(0, ++c->hex_serial);
        for (size_t i = 0; i < size; i++)
            digits[i] = (uint8_t) "0123456789abcdef"[pl_hash_number(seed, i) % 16];
        if (take(c, (pl_str){digits, size}, false))
            return (pl_str){digits, size};
    }
    return (pl_str){0};
}

static pl_str choose(chooser *c, pl_str text, unsigned uses)
{
    if (text.size >= SHORTEST_HEX && pl_str_is_hex(text))
        return choose_hex(c, text.size);
    mould m = mould_of(text, uses, c->arena);
    bool is_cast = cast(c, m, text) || cast(c, (mould){m.bytes, 0, text.size}, text);
    return (pl_str){m.bytes, is_cast ? text.size : 0};
}

bool pl_choose_stand_ins(pl_stand_ins *all)
{
    pl_arena *arena = all->texts.arena;
    chooser c = {
        all,
        arena,
        .words = {.arena = arena},
        .taken = {.arena = arena},
        .series = {.arena = arena},
        .key = {.arena = arena},
        .padding = choose_padding(&all->texts),
    };
    for (const char *const *word = pl_known_words; *word; word++)
        pl_number_in_place(&c.words, pl_str_of(*word));

    for (size_t i = 0; i < all->entries.count; i++) {
        pl_text_entry *entry = &all->entries.items[i];
        pl_str text = all->texts.keys.items[i];
        bool is_word = (entry->uses & PL_USE_WORD) && pl_find_number(&c.words, text);
        bool is_null_id = text.size >= SHORTEST_HEX && !has_one_outside(text, "0");
        entry->is_kept = is_null_id || (is_word && !(entry->uses & PL_USE_NAME));
        all->kept_count += entry->is_kept;
        all->lost_word_count += is_word && !entry->is_kept;
        entry->stand_in = entry->is_kept ? text : choose(&c, text, entry->uses);
        if (entry->stand_in.size == 0)
            return false;
    }
    all->are_chosen = true;
    return true;
}
