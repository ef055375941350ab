#include "rules/text_set.h"

#include "base/hash.h"

enum {
    /* Many rows may share one long string, so only its ends are hashed. */
    HASHED_END = 128,
};

uint32_t pl_number_text(pl_text_set *set, pl_str text)
{
    if (text.size == 0)
        return 0;
    if (!set->numbers.arena)
        set->numbers = pl_map_new(set->arena, 0);
    uint64_t key = pl_hash_bytes(set->numbers.seed + text.size, pl_str_head(text, HASHED_END));
    if (text.size > HASHED_END)
        key = pl_hash_bytes(key, (pl_str){text.data + text.size - HASHED_END, HASHED_END});

    for (;; key++) {
        uint32_t number = pl_map_add(&set->numbers, key, (uint32_t)set->texts.count + 1);
        if (number > set->texts.count)
            PL_PUSH(set->arena, set->texts) = text;
        if (pl_str_equal(set->texts.items[number - 1], text))
            return number;
    }
}
