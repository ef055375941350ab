/* Tables are numbered from the strings upwards. A row's key holds the numbers of what it refers to,
 * so each row is hashed once, and a stack costs four bytes a frame. */
#include "transform/delta/identity.h"

#include "base/sort.h"
#include "model/attribute.h"
#include "transform/any.h"

typedef struct naming {
    pl_identities *all;
    const pl_dataset *data;
    const pl_identified *rows;
    bool are_locations_numbers; /* each is its own, so that frames are keys as they stand */
} naming;

/* ---- Keys ---- */

static uint32_t *add_words(pl_identities *all, size_t count)
{
    void *words = pl_buffer_reserve(&all->key, count * sizeof(uint32_t));
    all->key.size += count * sizeof(uint32_t);
    return words;
}

static void add_word(pl_identities *all, uint32_t word)
{
    *add_words(all, 1) = word;
}

static void add_wide(pl_identities *all, uint64_t number)
{
    memcpy(add_words(all, 2), &number, sizeof number);
}

static uint32_t number_at(const naming *n, pl_table table, pl_ref ref)
{
    return n->rows->numbers[table][pl_row_of(ref)];
}

static void add_ref(const naming *n, pl_table table, pl_ref ref)
{
    add_word(n->all, number_at(n, table, ref));
}

/* Whatever their order. */
static void add_attributes(const naming *n, const pl_ref *attributes, pl_span list)
{
    add_word(n->all, list.count);
    uint32_t *words = add_words(n->all, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        words[i] = number_at(n, PL_ATTRIBUTES, attributes[list.start + i]);
    pl_sort_32(words, list.count);
}

/* Numbers the key, and starts the next. */
static uint32_t settle(pl_identities *all, pl_table table)
{
    all->of[table].arena = all->arena;
    uint32_t number = pl_number(&all->of[table], pl_buffer_bytes(&all->key));
    all->key.size = 0;
    return number;
}

static uint32_t number_text(pl_identities *all, pl_str text)
{
    all->of[PL_STRINGS].arena = all->arena;
    return text.size > 0 ? pl_number(&all->of[PL_STRINGS], text) : 0;
}

static uint32_t number_value(pl_identities *all, const pl_dataset *data, pl_value value)
{
    if (value.bytes.size == 0)
        return 0;
    pl_buffer whole = {.arena = all->arena};
    if (value.embedded.count > 0)
        pl_append_value(&whole, data, value, true);
    all->value.size = 0;
    pl_append_canonical(&all->value, whole.size > 0 ? pl_buffer_bytes(&whole) : value.bytes);
    return number_text(all, pl_buffer_bytes(&all->value));
}

/* ---- Rows ---- */

static uint32_t number_string(const naming *n, uint32_t row)
{
    pl_str text = n->data->strings.text[row];
    return text.size > 0 ? pl_number_in_place(&n->all->of[PL_STRINGS], text) : 0;
}

static uint32_t number_attribute(const naming *n, uint32_t row)
{
    const pl_attributes *attributes = &n->data->attributes;
    if (attributes->inline_key[row].size > 0)
        add_word(n->all, number_text(n->all, attributes->inline_key[row]));
    else
        add_ref(n, PL_STRINGS, attributes->key[row]);
    add_ref(n, PL_STRINGS, attributes->text[row]);
    add_ref(n, PL_STRINGS, attributes->unit[row]);
    add_wide(n->all, (uint64_t)attributes->number[row]);
    add_word(n->all, number_value(n->all, n->data, pl_attribute_value(n->data, row)));
    return settle(n->all, PL_ATTRIBUTES);
}

static uint32_t number_function(const naming *n, uint32_t row)
{
    const pl_functions *functions = &n->data->functions;
    add_ref(n, PL_STRINGS, functions->name[row]);
    add_ref(n, PL_STRINGS, functions->system_name[row]);
    add_ref(n, PL_STRINGS, functions->filename[row]);
    add_wide(n->all, (uint64_t)functions->start_line[row]);
    return settle(n->all, PL_FUNCTIONS);
}

/* A part of a binary is known by its build id, or else its file. Anonymous memory has only its size
 * to tell it from the next. */
static uint32_t number_mapping(const naming *n, uint32_t row)
{
    const pl_dataset *data = n->data;
    uint32_t label = pl_find_label(data, data->mappings.labels[row], PL_KEY_BUILD_ID);
    uint32_t attribute =
        label == PL_NO_ROW ? 0 : number_at(n, PL_ATTRIBUTES, data->labels.attribute[label]);
    uint32_t build_id = number_at(n, PL_STRINGS, data->mappings.build_id[row]);
    pl_str file = pl_text(data, data->mappings.filename[row]);
    add_word(n->all, attribute);
    add_word(n->all, build_id);
    add_wide(n->all, data->mappings.offset[row]);
    if (attribute == 0 && build_id == 0) {
        add_ref(n, PL_STRINGS, data->mappings.filename[row]);
        if (file.size == 0 || pl_str_starts_with(file, "[") || pl_str_starts_with(file, "//"))
            add_wide(n->all, data->mappings.limit[row] - data->mappings.start[row]);
    }
    return settle(n->all, PL_MAPPINGS);
}

static uint32_t number_location(const naming *n, uint32_t row)
{
    const pl_dataset *data = n->data;
    uint32_t mapping = pl_row_of(data->locations.mapping[row]);
    uint64_t address = data->locations.address[row];
    bool is_inside = pl_holds(data, mapping, address);
    add_ref(n, PL_MAPPINGS, mapping);
    add_wide(n->all, is_inside ? address - data->mappings.start[mapping] : address);
    add_word(n->all, (uint32_t)is_inside << 1 | data->locations.is_folded[row]);
    add_ref(n, PL_STRINGS, data->locations.frame_type[row]);
    add_attributes(n, data->labels.attribute, data->locations.labels[row]);
    PL_EACH_ITEM (line, data->locations.lines[row]) {
        add_ref(n, PL_FUNCTIONS, data->lines.function[line]);
        add_wide(n->all, (uint64_t)data->lines.line[line]);
        add_wide(n->all, (uint64_t)data->lines.column[line]);
    }
    return settle(n->all, PL_LOCATIONS);
}

static uint32_t number_stack(const naming *n, uint32_t row)
{
    pl_span frames = n->data->stacks.frames[row];
    if (frames.count == 0)
        return 0;
    const pl_ref *locations = n->data->frames.location + frames.start;
    if (n->are_locations_numbers)
        return pl_number_in_place(&n->all->of[PL_STACKS],
                                  pl_key_of(locations, frames.count * sizeof *locations));
    const uint32_t *numbers = n->rows->numbers[PL_LOCATIONS];
    uint32_t *words = add_words(n->all, frames.count);
    for (uint32_t i = 0; i < frames.count; i++)
        words[i] = numbers[pl_row_of(locations[i])];
    return settle(n->all, PL_STACKS);
}

static uint32_t number_link(const naming *n, uint32_t row)
{
    if (pl_is_blank_row(n->data, PL_LINKS, row))
        return 0;
    add_word(n->all, number_text(n->all, n->data->links.trace_id[row]));
    add_word(n->all, number_text(n->all, n->data->links.span_id[row]));
    return settle(n->all, PL_LINKS);
}

static uint32_t number_old_label(const naming *n, uint32_t row)
{
    const pl_old_labels *labels = &n->data->old_labels;
    add_ref(n, PL_STRINGS, labels->key[row]);
    add_ref(n, PL_STRINGS, labels->text[row]);
    add_ref(n, PL_STRINGS, labels->unit[row]);
    add_wide(n->all, (uint64_t)labels->number[row]);
    return settle(n->all, PL_OLD_LABELS);
}

/* The number of all that a sample has besides its stack; 0 for nothing. */
static uint32_t number_context(const naming *n, uint32_t row)
{
    const pl_samples *samples = &n->data->samples;
    pl_span old = samples->old_labels[row];
    if (samples->labels[row].count == 0 && old.count == 0 &&
        number_at(n, PL_LINKS, samples->link[row]) == 0)
        return 0;
    add_ref(n, PL_LINKS, samples->link[row]);
    add_attributes(n, n->data->labels.attribute, samples->labels[row]);
    if (old.count > 0) {
        uint32_t *words = add_words(n->all, old.count);
        memcpy(words, n->rows->numbers[PL_OLD_LABELS] + old.start, old.count * sizeof *words);
        pl_sort_32(words, old.count);
    }
    return settle(n->all, PL_LABELS);
}

/* Most stacks have one context, so the first that a stack meets is kept beside it, unhashed. Those
 * samples have the even numbers. */
static uint32_t number_sample(const naming *n, uint32_t row)
{
    uint32_t stack = number_at(n, PL_STACKS, n->data->samples.stack[row]);
    uint32_t context = number_context(n, row) + 1;
    uint32_t *first = &n->all->first_contexts.items[stack];
    *first = *first != 0 ? *first : context;
    if (*first == context)
        return 2 * stack;
    add_word(n->all, stack);
    add_word(n->all, context);
    return 2 * settle(n->all, PL_SAMPLES) - 1;
}

PL_INLINE const uint32_t *number_table(const naming *n, pl_table table,
                                       uint32_t (*number_row)(const naming *, uint32_t))
{
    uint32_t count = pl_row_count(n->data, table);
    /* Two snapshots have most rows in common. Labels are many, but few are distinct. */
    n->all->of[table].arena = n->all->arena;
    if (table != PL_ATTRIBUTES && table != PL_SAMPLES)
        pl_expect_keys(&n->all->of[table], count);

    uint32_t *numbers = pl_alloc(n->all->arena, (size_t)count + 1, sizeof *numbers);
    numbers[0] = 0;
    for (uint32_t row = pl_tables[table].is_dictionary; row < count; row++)
        numbers[row] = number_row(n, row);
    return numbers;
}

pl_identified pl_identify(pl_identities *identities, const pl_dataset *data)
{
    identities->key.arena = identities->value.arena = identities->arena;
    pl_identified rows = {.data = data};
    naming n = {identities, data, &rows, false};
    rows.numbers[PL_STRINGS] = number_table(&n, PL_STRINGS, number_string);
    rows.numbers[PL_ATTRIBUTES] = number_table(&n, PL_ATTRIBUTES, number_attribute);
    rows.numbers[PL_FUNCTIONS] = number_table(&n, PL_FUNCTIONS, number_function);
    rows.numbers[PL_MAPPINGS] = number_table(&n, PL_MAPPINGS, number_mapping);
    rows.numbers[PL_LOCATIONS] = number_table(&n, PL_LOCATIONS, number_location);
    n.are_locations_numbers = true;
    PL_EACH_ENTRY (row, data->locations)
        n.are_locations_numbers &= rows.numbers[PL_LOCATIONS][row] == row;
    rows.numbers[PL_STACKS] = number_table(&n, PL_STACKS, number_stack);
    while (identities->first_contexts.count <= identities->of[PL_STACKS].keys.count)
        PL_PUSH(identities->arena, identities->first_contexts) = 0;
    rows.numbers[PL_LINKS] = number_table(&n, PL_LINKS, number_link);
    rows.numbers[PL_OLD_LABELS] = number_table(&n, PL_OLD_LABELS, number_old_label);
    rows.numbers[PL_SAMPLES] = number_table(&n, PL_SAMPLES, number_sample);

    identities->of[PL_RESOURCES].arena = identities->of[PL_PAIRS].arena = identities->arena;
    pl_expect_keys(&identities->of[PL_RESOURCES], data->resources.count);
    pl_expect_keys(&identities->of[PL_PAIRS], data->resources.count);
    return rows;
}

uint32_t pl_identify_pairs(pl_identities *identities, const pl_dataset *data, pl_span pairs)
{
    uint32_t *numbers = pl_alloc(identities->arena, pairs.count, sizeof *numbers);
    PL_EACH_ITEM (pair, pairs) {
        add_word(identities, number_text(identities, pl_pair_key(data, pair)));
        add_word(identities, number_value(identities, data, pl_pair_value(data, pair)));
        numbers[pair - pairs.start] = settle(identities, PL_PAIRS);
    }
    pl_sort_32(numbers, pairs.count);
    memcpy(add_words(identities, pairs.count), numbers, pairs.count * sizeof *numbers);
    return settle(identities, PL_RESOURCES);
}

uint32_t pl_identify_header(pl_identities *identities, const pl_identified *rows, uint32_t profile)
{
    const pl_dataset *data = rows->data;
    add_word(identities, pl_identify_pairs(identities, data, data->profiles.pairs[profile]));
    add_attributes(&(naming){identities, data, rows, false}, data->header_labels.attribute,
                   data->profiles.labels[profile]);
    return settle(identities, PL_PROFILES);
}
