#include "lib/expect/stacks.h"

#include "base/utf8.h"
#include "report/view/amount.h"
#include "report/view/calls/pattern.h"

enum {
    ASTRAY = UINT8_MAX, /* the progress of a stack that has the wrong root */
    SHOWN_AT_ROOT = 3,
    SHOWN_AT_LEAF = 4,
};

/* For each frame, a bit for each pattern that its name matches. */
static const uint32_t *match_frames(const pl_call_tree *tree, pl_wanted_stack wanted,
                                    pl_stack_match *result, pl_arena *arena)
{
    uint32_t *bits = PL_NEW(arena, uint32_t, tree->frames.count);
    pl_matcher *matcher = pl_new_matcher(arena);
    for (size_t i = 0; i < wanted.count && result->too_costly.size == 0; i++) {
        const char *fault;
        const pl_pattern *pattern = pl_compile_search(matcher, wanted.patterns[i], &fault);
        pl_match outcome = PL_NO_MATCH;
        bool is_matched = false;
        for (size_t frame = 1; frame < tree->frames.count && outcome != PL_TOO_COSTLY; frame++) {
            outcome = pl_match_text(matcher, pattern, tree->frames.items[frame].name);
            bits[frame] |= (uint32_t)(outcome == PL_MATCH) << i;
            is_matched |= outcome == PL_MATCH;
        }
        if (outcome == PL_TOO_COSTLY)
            result->too_costly = wanted.patterns[i];
        if (!is_matched && result->unmatched.size == 0)
            result->unmatched = wanted.patterns[i];
    }
    return bits;
}

/* A node's progress is how many patterns its stack has met. To take each at the first frame that
 * matches it is never a mistake, so there is no going back. The leaf's is never taken. */
static const bool *match_nodes(const pl_call_tree *tree, pl_wanted_stack wanted,
                               const uint32_t *bits, pl_arena *arena)
{
    bool *is_match = PL_NEW(arena, bool, tree->nodes.count);
    uint8_t *progress = PL_NEW(arena, uint8_t, tree->nodes.count);
    size_t last = wanted.count - 1;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        pl_call_node node = tree->nodes.items[i];
        uint8_t before = progress[node.parent];
        bool is_next = before <= last && (bits[node.frame] >> before & 1);
        bool is_leaf = is_next && wanted.ends_at_leaf && before == last;
        progress[i] = (uint8_t)(before + (is_next && !is_leaf));
        is_match[i] = is_leaf || progress[i] == wanted.count;
        if (wanted.starts_at_root && progress[i] == 0)
            progress[i] = ASTRAY;
    }
    return is_match;
}

pl_stack_match pl_match_stacks(const pl_call_tree *tree, size_t type, pl_wanted_stack wanted,
                               pl_arena *arena)
{
    pl_stack_match result = {0};
    const uint32_t *bits = match_frames(tree, wanted, &result, arena);
    result.is_match = match_nodes(tree, wanted, bits, arena);
    for (size_t i = 0; i < tree->types.items[type].weights.count; i++) {
        pl_weight weight = tree->types.items[type].weights.items[i];
        pl_sum_add_sum(&result.weight.whole, pl_absolute(weight.value));
        if (result.is_match[weight.node])
            pl_sum_add_sum(&result.weight.part, pl_absolute(weight.value));
    }
    return result;
}

pl_wanted_stack pl_reverse_stack(pl_wanted_stack wanted, pl_arena *arena)
{
    pl_str *patterns = PL_NEW(arena, pl_str, wanted.count);
    for (size_t i = 0; i < wanted.count; i++)
        patterns[i] = wanted.patterns[wanted.count - 1 - i];
    return (pl_wanted_stack){patterns, wanted.count, wanted.ends_at_leaf, wanted.starts_at_root};
}

const char *pl_describe_wanted_stack(pl_wanted_stack wanted, pl_arena *arena)
{
    pl_buffer text = {.arena = arena};
    for (size_t i = 0; i < wanted.count; i++)
        pl_append_format(&text, "%s%s%s\"%s\"", i > 0 ? " > " : "",
                         i == 0 && wanted.starts_at_root ? "root " : "",
                         i + 1 == wanted.count && wanted.ends_at_leaf ? "leaf " : "",
                         pl_excerpt(arena, wanted.patterns[i]));
    return pl_buffer_text(&text);
}

const char *pl_describe_stack(const pl_call_tree *tree, uint32_t node, pl_arena *arena)
{
    size_t depth = 0;
    for (uint32_t at = node; at != PL_ROOT; at = tree->nodes.items[at].parent)
        depth++;
    const char *text = depth > 0 ? "" : "(no frames)";
    for (size_t i = 0; i < depth; i++, node = tree->nodes.items[node].parent) {
        bool is_shown = i < SHOWN_AT_LEAF || depth - i <= SHOWN_AT_ROOT ||
                        depth == SHOWN_AT_LEAF + SHOWN_AT_ROOT + 1;
        if (is_shown || i == SHOWN_AT_LEAF)
            text = pl_format(arena, "%s%s%s",
                             is_shown ? pl_excerpt(arena, pl_frame_at(tree, node)->name) : "...",
                             i > 0 ? " > " : "", text);
    }
    return text;
}
