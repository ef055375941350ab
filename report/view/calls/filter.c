#include "report/view/calls/filter.h"

#include "base/demangle.h"

enum {
    STAYS = 1,
    GOES,
};

pl_frame_filters pl_new_frame_filters(const pl_lexicon *words, pl_arena *arena)
{
    return (pl_frame_filters){
        .words = words, .numbers = pl_map_new(arena, 0), .verdicts = pl_map_new(arena, 0)};
}

static pl_frame_filter compile(pl_frame_filters *filters, uint32_t drop, uint32_t keep)
{
    if (!filters->matcher)
        filters->matcher = pl_new_matcher(filters->numbers.arena);
    const pl_str *texts = filters->words->texts.items;
    pl_frame_filter filter = {pl_compile_pattern(filters->matcher, texts[drop]),
                              keep ? pl_compile_pattern(filters->matcher, texts[keep]) : NULL};
    if (keep && !filter.keep)
        filter.drop = NULL;
    filters->has_unusable |= !filter.drop;
    return filter;
}

uint32_t pl_find_frame_filter(pl_frame_filters *filters, uint32_t drop, uint32_t keep)
{
    if (drop == 0)
        return 0;
    uint64_t key = (uint64_t)drop << 32 | keep;
    uint32_t number = pl_map_get(&filters->numbers, key);
    if (number == 0 && filters->list.count == PL_MOST_FRAME_FILTERS) {
        filters->has_unusable = true;
        return 0;
    }
    if (number == 0) {
        pl_frame_filter filter = compile(filters, drop, keep);
        PL_PUSH(filters->numbers.arena, filters->list) = filter;
        number = pl_map_add(&filters->numbers, key, (uint32_t)filters->list.count);
    }
    return filters->list.items[number - 1].drop ? number : 0;
}

/* What pprof matches: a name without the leading dot of PowerPC, and without its arguments. */
static pl_str simplify(pl_str name)
{
    name = pl_str_skip(name, pl_str_starts_with(name, "."));
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] != '(')
            continue;
        pl_str rest = pl_str_skip(name, i);
        bool is_call_operator =
            pl_str_ends_with(pl_str_head(name, i), "operator") && pl_str_starts_with(rest, "()");
        if (!is_call_operator && !pl_str_starts_with(rest, "(anonymous namespace)"))
            return pl_str_head(name, i);
    }
    return name;
}

static bool is_dropped(pl_frame_filters *filters, pl_frame_filter filter, pl_str name)
{
    pl_match dropped = pl_match_text(filters->matcher, filter.drop, name);
    pl_match kept = dropped == PL_MATCH && filter.keep
                        ? pl_match_text(filters->matcher, filter.keep, name)
                        : PL_NO_MATCH;
    filters->has_given_up |= dropped == PL_TOO_COSTLY || kept == PL_TOO_COSTLY;
    return dropped == PL_MATCH && kept == PL_NO_MATCH;
}

bool pl_drops_function(pl_frame_filters *filters, uint32_t filter, uint32_t symbol,
                       pl_arena *scratch)
{
    if (symbol == 0)
        return false;
    uint64_t key = (uint64_t)filter << 32 | symbol;
    uint32_t verdict = pl_map_get(&filters->verdicts, key);
    if (verdict == 0) {
        pl_str name =
            pl_demangle(filters->words->texts.items[symbol], PL_WITHOUT_PARAMETERS, scratch);
        verdict =
            is_dropped(filters, filters->list.items[filter - 1], simplify(name)) ? GOES : STAYS;
        pl_map_add(&filters->verdicts, key, verdict);
    }
    return verdict == GOES;
}
