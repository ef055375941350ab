#include "transform/diff/atoms.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FREE_STEPS = 1 << 26,
};

/* A word's first byte. */
#define OF_INPUT "i"
#define OF_OURS "o"

static pl_diff_chains new_chains(pl_arena *arena)
{
    pl_diff_chains chains = {.by_content = pl_map_new(arena, 0)};
    PL_PUSH(arena, chains.links) = (pl_diff_link){0};
    return chains;
}

pl_diff *pl_start_diff(bool is_all_otlp, pl_omissions *uncompared, pl_arena *arena)
{
    pl_diff *diff = PL_NEW(arena, pl_diff, 1);
    diff->arena = diff->key.arena = arena;
    diff->is_all_otlp = is_all_otlp;
    diff->uncompared = uncompared;
    diff->credit = FREE_STEPS;
    pl_numbering *numberings[] = {
        &diff->words, &diff->scalars, &diff->labels, &diff->label_sets, &diff->mappings,
        &diff->lines, &diff->frames,  &diff->types,  &diff->facts,      &diff->change_numbers,
    };
    for (size_t i = 0; i < PL_COUNT_OF(numberings); i++)
        numberings[i]->arena = arena;
    diff->inlinings = new_chains(arena);
    diff->stacks = new_chains(arena);
    diff->label_keys = pl_map_new(arena, 0);
    diff->row_numbers = pl_map_new(arena, 0);
    diff->cell_numbers = pl_map_new(arena, 0);
    PL_PUSH(arena, diff->fact_sides) = 0;
    PL_PUSH(arena, diff->columns) = (pl_diff_column){0};
    PL_PUSH(arena, diff->rows) = (pl_diff_row){0};
    PL_PUSH(arena, diff->cells) = (pl_diff_cell){0};
    return diff;
}

void pl_diff_spend(pl_diff *diff, uint64_t steps)
{
    if (steps > diff->credit)
        pl_pool_fail(diff->arena->pool, PL_OVER_BUDGET);
    diff->credit -= steps;
}

static uint32_t number_word(pl_diff *diff, const char *origin, const char *prefix, pl_str text)
{
    pl_diff_spend(diff, text.size);
    diff->key.size = 0;
    pl_append_text(&diff->key, origin);
    pl_append_text(&diff->key, prefix);
    pl_append(&diff->key, text);
    return pl_number(&diff->words, pl_buffer_bytes(&diff->key));
}

uint32_t pl_diff_word(pl_diff *diff, pl_str text)
{
    return text.size > 0 ? number_word(diff, OF_INPUT, "", text) : 0;
}

uint32_t pl_diff_marker(pl_diff *diff, const char *prefix, pl_str text)
{
    return number_word(diff, OF_OURS, prefix, text);
}

uint32_t pl_diff_missing(pl_diff *diff, const pl_dataset *data, const char *what, pl_ref broken)
{
    char text[64];
    snprintf(text, sizeof text, "<missing %s %" PRIu64 ">", what, pl_unpack(&data->wide, broken));
    return pl_diff_marker(diff, text, (pl_str){0});
}

pl_str pl_diff_text(const pl_diff *diff, uint64_t word)
{
    return word ? pl_str_skip(pl_numbered(&diff->words, (uint32_t)word), 1) : (pl_str){0};
}

bool pl_diff_is_marker(const pl_diff *diff, uint64_t word)
{
    return word && pl_str_starts_with(pl_numbered(&diff->words, (uint32_t)word), OF_OURS);
}

uint32_t pl_diff_atom(pl_numbering *numbering, const void *object, size_t size)
{
    pl_str key = pl_key_of(object, size);
    return pl_str_is_zeros(key) ? 0 : pl_number(numbering, key);
}

const void *pl_diff_object(const pl_numbering *numbering, uint64_t number)
{
    static const union {
        pl_diff_line line; /* the largest */
        pl_diff_mapping mapping;
        pl_diff_frame frame;
        pl_diff_scalar scalar;
    } blank;
    return number ? (const void *)pl_numbered(numbering, (uint32_t)number).data : &blank;
}

uint32_t pl_diff_number_list(pl_numbering *numbering, const uint32_t *items, size_t count)
{
    return count > 0 ? pl_number(numbering, pl_key_of(items, count * sizeof *items)) : 0;
}

pl_diff_slice pl_diff_list_of(const pl_numbering *numbering, uint32_t number)
{
    size_t size = number ? pl_numbered(numbering, number).size : 0;
    return (pl_diff_slice){pl_diff_object(numbering, number), size / sizeof(uint32_t)};
}

int pl_diff_next_key(const pl_diff *diff, pl_diff_slice a, size_t i, pl_diff_slice b, size_t k)
{
    if (i == a.count || k == b.count)
        return i == a.count ? 1 : -1;
    return PL_COMPARE(pl_diff_key_of(diff, a.items[i]), pl_diff_key_of(diff, b.items[k]));
}

/* The number that the next item of a vector gets. */
static uint32_t next_number(pl_arena *arena, size_t count)
{
    if (count > PL_MAX_ROWS)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    return (uint32_t)count;
}

uint32_t pl_diff_extend(pl_diff_chains *chains, uint32_t list, uint32_t item)
{
    /* A new list's links are made in a row, so only branches need the map. */
    pl_arena *arena = chains->by_content.arena;
    uint32_t fresh = next_number(arena, chains->links.count);
    const pl_diff_link *next = &chains->links.items[list + 1];
    if (list + 1 < fresh && next->previous == list && next->item == item)
        return list + 1;
    uint32_t link = list + 1 == fresh
                        ? fresh
                        : pl_map_add(&chains->by_content, pl_diff_both(list, item), fresh);
    uint32_t length = chains->links.items[list].length + 1;
    if (link == fresh)
        PL_PUSH(arena, chains->links) = (pl_diff_link){list, item, length};
    return link;
}

uint32_t pl_diff_row_of(pl_diff *diff, uint32_t stack, uint32_t labels)
{
    uint32_t fresh = next_number(diff->arena, diff->rows.count);
    uint32_t row = pl_map_add(&diff->row_numbers, pl_diff_both(stack, labels), fresh);
    if (row == fresh)
        PL_PUSH(diff->arena, diff->rows) = (pl_diff_row){stack, labels, 0};
    return row;
}

pl_diff_cell *pl_diff_cell_of(pl_diff *diff, uint32_t row, uint32_t type)
{
    uint32_t fresh = next_number(diff->arena, diff->cells.count);
    uint32_t cell = pl_map_add(&diff->cell_numbers, pl_diff_both(row, type), fresh);
    if (cell == fresh) {
        PL_PUSH(diff->arena, diff->cells) =
            (pl_diff_cell){.type = type, .next = diff->rows.items[row].cells};
        diff->rows.items[row].cells = cell;
    }
    return &diff->cells.items[cell];
}

pl_diff_change *pl_diff_change_of(pl_diff *diff, pl_diff_kind kind, uint32_t a, uint32_t b)
{
    uint32_t key[] = {kind, a, b};
    uint32_t number = pl_diff_number_list(&diff->change_numbers, key, PL_COUNT_OF(key));
    if (number > diff->changes.count) {
        uint32_t row = next_number(diff->arena, diff->rows.count);
        PL_PUSH(diff->arena, diff->rows) = (pl_diff_row){0};
        PL_PUSH(diff->arena, diff->changes) = (pl_diff_change){kind, {a, b}, .row = row};
    }
    return &diff->changes.items[number - 1];
}
