#include "report/view/calls/builder.h"

#include "report/view/calls/attributes.h"
#include "transform/convert.h"

enum {
    MOST_WALKED_LINES = 32, /* where a location has more, the node that they lead to is kept */
};

/* What has been worked out under one filter. */
typedef struct memo {
    uint32_t stamp; /* the filter's number plus 1; 0 if nothing has */
    uint32_t value;
} memo;

/* The work on one dataset. */
typedef struct planting {
    pl_tree_builder *builder;
    const pl_dataset *data;
    pl_frame_source source;
    uint32_t filter;              /* of the profile in hand, or 0 */
    memo *stack_nodes;            /* for each stack */
    memo *kept_lines;             /* for each location: how many stay, from the outermost */
    bool *is_tallied;             /* for each stack; NULL if none is to be */
    PL_VECTOR(uint32_t) distinct; /* frames of the stack in hand */
    pl_map shortcuts;             /* by node and location */
} planting;

pl_tree_builder *pl_start_tree(pl_merging merging, pl_keeping keeping, const char *value,
                               pl_arena *arena)
{
    pl_tree_builder *builder = PL_NEW(arena, pl_tree_builder, 1);
    builder->arena = arena;
    builder->keeping = keeping;
    builder->value = value;
    builder->frames = pl_new_frame_store(&builder->tree, merging, arena);
    builder->filters = pl_new_frame_filters(&builder->frames.words, arena);
    builder->type_keys = pl_new_lexicon(arena);
    builder->children = pl_map_new(arena, 0);
    builder->weights = pl_map_new(arena, 0);
    PL_PUSH(arena, builder->tree.nodes) = (pl_call_node){0};
    return builder;
}

/* ---- Stacks ---- */

static uint32_t child_of(pl_tree_builder *builder, uint32_t parent, uint32_t frame)
{
    /* A new stack's nodes are made in a row, so most nodes are followed by their first child. */
    size_t count = builder->tree.nodes.count;
    const pl_call_node *next = &builder->tree.nodes.items[parent + 1];
    if (parent + 1 < count && next->parent == parent && next->frame == frame)
        return parent + 1;

    if (count > PL_MAX_ROWS)
        pl_pool_fail(builder->arena->pool, PL_OVER_BUDGET);
    uint32_t child = (uint32_t)count;
    if (child != parent + 1)
        child = pl_map_add(&builder->children, (uint64_t)parent << 32 | frame, child);
    if (child == count)
        PL_PUSH(builder->arena, builder->tree.nodes) = (pl_call_node){parent, frame};
    return child;
}

static uint32_t count_kept_lines(planting *p, uint32_t location)
{
    pl_span lines = p->data->locations.lines[location];
    memo *kept = &p->kept_lines[location];
    if (kept->stamp == p->filter + 1)
        return kept->value;
    *kept = (memo){p->filter + 1, 0};
    for (; kept->value < lines.count; kept->value++) {
        uint32_t symbol = pl_symbol_at(&p->source, lines.start + lines.count - 1 - kept->value);
        if (pl_drops_function(&p->builder->filters, p->filter, symbol, p->source.scratch))
            break;
    }
    return kept->value;
}

/* A way down a stack, from its root. */
typedef struct descent {
    pl_span rest; /* of its frames */
    bool is_below_kept;
    uint32_t location; /* in hand */
    pl_span lines;     /* that stay of it */
} descent;

/* As in pprof, a dropped function takes its callees with it, but only below a location that is
 * kept whole: otherwise a pattern that matches the root would leave nothing. */
PL_INLINE bool step_down(planting *p, descent *d)
{
    if (d->rest.count == 0)
        return false;
    d->location = pl_row_of(p->data->frames.location[d->rest.start + --d->rest.count]);
    d->lines = p->data->locations.lines[d->location];
    uint32_t kept = p->filter ? count_kept_lines(p, d->location) : d->lines.count;
    if (kept == d->lines.count) {
        d->is_below_kept = true;
        return true;
    }
    if (kept > 0)
        d->lines = (pl_span){d->lines.start + d->lines.count - kept, kept};
    if (d->is_below_kept)
        d->rest.count = 0;
    return kept > 0 || !d->is_below_kept;
}

/* Counted from the outermost. A location without lines has one. */
PL_INLINE uint32_t frame_in_hand(planting *p, const descent *d, uint32_t index)
{
    return pl_frame_of(&p->source, d->location,
                       d->lines.count > 0 ? d->lines.start + d->lines.count - 1 - index
                                          : PL_NO_ROW);
}

static uint32_t follow_frames(planting *p, pl_span frames)
{
    uint32_t node = PL_ROOT;
    for (descent d = {.rest = frames}; step_down(p, &d);) {
        uint64_t key = (uint64_t)node << 32 | d.location;
        bool is_long = d.lines.count > MOST_WALKED_LINES;
        uint32_t known = is_long ? pl_map_get(&p->shortcuts, key) : 0;
        for (uint32_t i = 0; !known && i < PL_MAX(d.lines.count, 1); i++)
            node = child_of(p->builder, node, frame_in_hand(p, &d, i));
        if (is_long)
            node = known ? known : pl_map_add(&p->shortcuts, key, node);
    }
    return node;
}

static uint32_t node_of_stack(planting *p, uint32_t stack)
{
    memo *node = &p->stack_nodes[stack];
    if (node->stamp != p->filter + 1)
        *node = (memo){p->filter + 1, follow_frames(p, p->data->stacks.frames[stack])};
    return node->value;
}

/* Where the stacks are the nodes of a tree already. Such a format has no filters. */
static void graft_tree(planting *p)
{
    const pl_dataset *data = p->data;
    PL_EACH_ENTRY (stack, data->stacks) {
        uint64_t parent = data->stacks.parent[stack];
        uint32_t node = parent < stack ? p->stack_nodes[parent].value : PL_ROOT;
        PL_EACH_ITEM (frame, data->stacks.frames[stack]) {
            uint32_t location = pl_row_of(data->frames.location[frame]);
            pl_span lines = data->locations.lines[location];
            uint64_t index = data->stacks.line[stack];
            uint32_t line = index < lines.count ? lines.start + (uint32_t)index : PL_NO_ROW;
            node = child_of(p->builder, node, pl_frame_of(&p->source, location, line));
        }
        p->stack_nodes[stack] = (memo){1, node};
    }
}

/* ---- Tallies ---- */

PL_INLINE void note_frame(planting *p, uint32_t frame)
{
    pl_tree_builder *builder = p->builder;
    while (PL_UNLIKELY(frame >= builder->last_seen.count)) {
        PL_PUSH(builder->arena, builder->last_seen) = 0;
        PL_PUSH(builder->arena, builder->tree.tallies) = (pl_tally){0};
    }
    if (builder->last_seen.items[frame] != builder->tallied_stacks)
        PL_PUSH(p->source.scratch, p->distinct) = frame;
    builder->last_seen.items[frame] = builder->tallied_stacks;
}

/* Adds a value straight to the frames of its stack, which is several times as fast as finding its
 * node. It declines wherever that would repeat work which a node saves. */
static bool tally(planting *p, uint32_t stack, int64_t value)
{
    pl_tree_builder *builder = p->builder;
    if (!p->is_tallied || p->is_tallied[stack])
        return false;
    p->is_tallied[stack] = true;
    p->distinct.count = 0;
    builder->tallied_stacks++;
    uint32_t leaf = 0;
    for (descent d = {.rest = p->data->stacks.frames[stack]}; step_down(p, &d);) {
        if (d.lines.count > MOST_WALKED_LINES)
            return false;
        for (uint32_t i = 0; i < PL_MAX(d.lines.count, 1); i++) {
            leaf = frame_in_hand(p, &d, i);
            note_frame(p, leaf);
        }
    }
    if (leaf == 0)
        return false;

    pl_tally *tallies = builder->tree.tallies.items;
    for (size_t i = 0; i < p->distinct.count; i++) {
        pl_tally *entry = &tallies[p->distinct.items[i]];
        if (entry->type != builder->type)
            *entry = (pl_tally){.type = builder->type};
        pl_sum_add(&entry->cumulative, value);
    }
    pl_sum_add(&tallies[leaf].flat, value);
    return true;
}

/* ---- Values ---- */

/* The choice only ever moves to a new type, so no value that it needs has gone by. */
static void add_type(pl_tree_builder *builder, pl_str name, pl_str unit)
{
    PL_PUSH(builder->arena, builder->tree.types) = (pl_call_type){.name = name, .unit = unit};
    if (builder->is_found)
        return;
    builder->type = builder->tree.types.count - 1;
    builder->is_found = builder->value
                            ? pl_is_chosen_type(pl_str_of(builder->value), name, unit)
                            : name.size > 0 && pl_str_equal(builder->declared_type, name);
}

/* The tree's type for each of a profile's. Namesakes within one profile stay apart. */
static const uint32_t *find_types(planting *p, pl_span types)
{
    pl_tree_builder *builder = p->builder;
    uint32_t *found = pl_alloc(p->source.scratch, types.count, sizeof *found);
    pl_map seen = types.count > 1 ? pl_map_new(p->source.scratch, types.count) : (pl_map){0};
    for (uint32_t i = 0; i < types.count; i++) {
        uint32_t key[] = {pl_word_at(&p->source, p->data->sample_types.name[types.start + i]),
                          pl_word_at(&p->source, p->data->sample_types.unit[types.start + i]), 0};
        if (types.count > 1 && pl_map_add(&seen, (uint64_t)key[0] << 32 | key[1], i + 1) != i + 1)
            key[2] = i;
        found[i] =
            pl_enter_word(&builder->type_keys, (pl_str){(const uint8_t *)key, sizeof key}) - 1;
        const pl_str *texts = builder->frames.words.texts.items;
        if (found[i] == builder->tree.types.count)
            add_type(builder, texts[key[0]], texts[key[1]]);
    }
    return found;
}

static void add_weight(planting *p, uint32_t number, uint32_t stack, int64_t value)
{
    pl_tree_builder *builder = p->builder;
    if ((builder->keeping != PL_KEEP_ALL_TYPES && number != builder->type) ||
        tally(p, stack, value))
        return;
    uint32_t node = node_of_stack(p, stack);
    pl_call_type *type = &builder->tree.types.items[number];
    uint32_t position = pl_map_add(&builder->weights, (uint64_t)number << 32 | node,
                                   (uint32_t)type->weights.count + 1);
    if (position > type->weights.count)
        PL_PUSH(builder->arena, type->weights) = (pl_weight){.node = node};
    pl_sum_add(&type->weights.items[position - 1].value, value);
}

static void add_sample(planting *p, uint32_t sample, const uint32_t *types, uint32_t type_count)
{
    pl_entries entries = pl_entries_of(p->data, sample, type_count);
    bool is_of_base = pl_is_of_diff_base(p->data, sample);
    for (uint32_t i = 0; i < entries.count && i * entries.stride < type_count; i++) {
        int64_t value = pl_entry(&entries, i);
        if (value == 0)
            continue;
        pl_call_type *type = &p->builder->tree.types.items[types[i * entries.stride]];
        pl_sum_add(&type->total, value);
        pl_sum_add_magnitude(&type->magnitude, value);
        pl_sum_add_magnitude(&type->base_magnitude, is_of_base ? value : 0);
        add_weight(p, types[i * entries.stride], pl_row_of(p->data->samples.stack[sample]), value);
    }
}

/* Many profiles may share one long pattern, which is then read only once. */
static uint32_t word_of_pattern(planting *p, pl_map *known, pl_str pattern)
{
    uint32_t word = pattern.size > 0 ? pl_map_get(known, (uintptr_t)pattern.data) : 0;
    if (word != 0 || pattern.size == 0)
        return word;
    return pl_map_add(known, (uintptr_t)pattern.data,
                      pl_enter_word(&p->builder->frames.words, pattern));
}

/* What a profile's samples are to be read with. */
typedef struct header {
    const uint32_t *types;
    uint32_t filter;
} header;

static const header *read_headers(planting *p)
{
    const pl_dataset *data = p->data;
    header *headers = PL_NEW(p->source.scratch, header, data->profiles.count);
    pl_map patterns = pl_map_new(p->source.scratch, 0);
    PL_EACH_ROW (profile, data->profiles) {
        uint32_t drop = word_of_pattern(p, &patterns, pl_drop_frames_of(data, profile));
        uint32_t keep = word_of_pattern(p, &patterns, pl_keep_frames_of(data, profile));
        headers[profile].filter = pl_find_frame_filter(&p->builder->filters, drop, keep);
        headers[profile].types = find_types(p, data->profiles.sample_types[profile]);
    }
    return headers;
}

/* Profiles go filter by filter, so that nothing has to be worked out twice under one. */
static void add_dataset(planting *p)
{
    const pl_dataset *data = p->data;
    const header *headers = read_headers(p);
    if (pl_has(data, PL_STACK_PARENT))
        graft_tree(p);
    else if (p->builder->keeping == PL_KEEP_RANKS)
        p->is_tallied = PL_NEW(p->source.scratch, bool, data->stacks.count);

    for (p->filter = 0; p->filter <= p->builder->filters.list.count; p->filter++) {
        pl_map_reset(&p->shortcuts, 0);
        PL_EACH_ROW (profile, data->profiles) {
            if (headers[profile].filter != p->filter)
                continue;
            PL_EACH_ITEM (sample, data->profiles.samples[profile])
                add_sample(p, sample, headers[profile].types,
                           data->profiles.sample_types[profile].count);
        }
    }
}

void pl_add_to_tree(pl_tree_builder *builder, const pl_document *document,
                    const pl_originals *originals, pl_arena *scratch)
{
    if (builder->tree.types.count == 0) {
        uint32_t word = pl_enter_word(&builder->frames.words, pl_default_type_of(document));
        builder->declared_type = builder->frames.words.texts.items[word];
    }
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        add_dataset(&(planting){
            .builder = builder,
            .data = data,
            .source = pl_open_frame_source(&builder->frames, data, originals, scratch),
            .stack_nodes = PL_NEW(scratch, memo, data->stacks.count),
            .kept_lines = PL_NEW(scratch, memo, data->locations.count),
            .shortcuts = pl_map_new(scratch, 0),
        });
        pl_arena_clear(scratch);
    }
}
