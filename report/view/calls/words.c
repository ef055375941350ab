#include "report/view/calls/words.h"

#include "base/hash.h"

pl_lexicon pl_new_lexicon(pl_arena *arena)
{
    pl_lexicon words = {.numbers = pl_map_new(arena, 0)};
    PL_PUSH(arena, words.texts) = pl_str_of("");
    return words;
}

uint32_t pl_enter_word(pl_lexicon *words, pl_str text)
{
    if (text.size == 0)
        return 0;
    pl_arena *arena = words->numbers.arena;
    uint32_t next = (uint32_t)words->texts.count;
    if (next == UINT32_MAX)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    for (uint64_t key = pl_hash_bytes(words->numbers.seed, text);; key++) {
        uint32_t number = pl_map_add(&words->numbers, key, next);
        if (number == next) {
            pl_str copy = pl_copy_str(arena, text);
            PL_PUSH(arena, words->texts) = copy;
            return next;
        }
        if (pl_str_equal(words->texts.items[number], text))
            return number;
    }
}
