/* The view `folded`: "root;...;leaf VALUE" for each distinct stack, as `LC_ALL=C sort` has them. */
#include <stdlib.h>

#include "base/utf8.h"
#include "report/view/amount.h"
#include "report/view/calls/words.h"
#include "report/view/view.h"

#define NO_STACK "[no stack]"

/* What a node adds to the text of its callers: "name VALUE" and a newline for its own line, or
 * "name;" for the lines of its callees. Those of siblings may have to come between the two. */
typedef struct piece {
    pl_str name;
    const char *ending; /* NULL for the semicolon */
    uint32_t node;
    uint32_t depth;
} piece;

typedef struct folding {
    const pl_call_tree *tree;
    pl_arena *arena;
    pl_weighing weighing;
    pl_str *names; /* of the frames, escaped; made on first use */
    uint32_t *first_child;
    uint32_t *next_sibling;
    PL_VECTOR(piece) pending; /* the next is last */
} folding;

static pl_str escape(pl_str name, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    const uint8_t *semicolon;
    while (name.size > 0 && (semicolon = memchr(name.data, ';', name.size))) {
        pl_append_printable(&out, pl_str_between(name.data, semicolon));
        pl_append_text(&out, "\\x3b");
        name = pl_str_skip(name, (size_t)(semicolon + 1 - name.data));
    }
    pl_append_printable(&out, name);
    return pl_buffer_bytes(&out);
}

/* Whether a line that starts with it would be read as a comment, or lose a space. */
static bool misleads_as_root(pl_str name)
{
    return pl_str_is(name, "#") || pl_str_starts_with(name, "# ") || pl_str_starts_with(name, " ");
}

static pl_str name_of(folding *f, uint32_t node)
{
    pl_str *name = &f->names[f->tree->nodes.items[node].frame];
    if (name->size == 0)
        *name = node == PL_ROOT ? pl_str_of(NO_STACK)
                                : escape(pl_frame_at(f->tree, node)->name, f->arena);
    if (f->tree->nodes.items[node].parent != PL_ROOT || !misleads_as_root(*name))
        return *name;
    pl_buffer out = {.arena = f->arena};
    pl_append_format(&out, "\\x%02x", name->data[0]);
    pl_append(&out, pl_str_skip(*name, 1));
    return pl_buffer_bytes(&out);
}

static const char *ending_of(const piece *p)
{
    return p->ending ? p->ending : ";";
}

/* From `index` on, which is at most one past its end; 0 there. */
static int byte_at(const piece *p, size_t index)
{
    return index < p->name.size ? p->name.data[index] : ending_of(p)[index - p->name.size];
}

static int compare_backwards(const void *left, const void *right)
{
    const piece *a = right;
    const piece *b = left;
    size_t index = PL_MIN(a->name.size, b->name.size);
    int order = pl_compare_text(pl_str_head(a->name, index), pl_str_head(b->name, index));
    for (; order == 0 && (byte_at(a, index) || byte_at(b, index)); index++)
        order = byte_at(a, index) - byte_at(b, index);
    return order ? order : PL_COMPARE(a->node, b->node);
}

static void push_line(folding *f, uint32_t node, uint32_t depth)
{
    if (pl_is_zero(f->weighing.flat[node]))
        return;
    piece line = {name_of(f, node),
                  pl_format(f->arena, " %s\n", pl_exact_figure(f->weighing.flat[node]).text), node,
                  depth};
    PL_PUSH(f->arena, f->pending) = line;
}

static void push_children(folding *f, uint32_t parent, uint32_t depth)
{
    size_t start = f->pending.count;
    if (parent == PL_ROOT)
        push_line(f, PL_ROOT, depth);
    for (uint32_t node = f->first_child[parent]; node; node = f->next_sibling[node]) {
        push_line(f, node, depth);
        piece stem = {name_of(f, node), NULL, node, depth};
        if (f->first_child[node])
            PL_PUSH(f->arena, f->pending) = stem;
    }
    if (f->pending.count > start + 1)
        qsort(f->pending.items + start, f->pending.count - start, sizeof(piece), compare_backwards);
}

static void draw(pl_page *page, const pl_portrait *portrait)
{
    const pl_call_tree *tree = portrait->tree;
    pl_arena *arena = portrait->arena;
    if (tree->types.count == 0)
        return;
    folding f = {
        .tree = tree,
        .arena = arena,
        .weighing = pl_weigh_tree(tree, portrait->type, arena),
        .names = PL_NEW(arena, pl_str, tree->frames.count),
        .first_child = PL_NEW(arena, uint32_t, tree->nodes.count),
        .next_sibling = PL_NEW(arena, uint32_t, tree->nodes.count),
    };
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        if (!f.weighing.is_live[node])
            continue;
        f.next_sibling[node] = f.first_child[tree->nodes.items[node].parent];
        f.first_child[tree->nodes.items[node].parent] = node;
    }

    pl_str *callers = pl_alloc(arena, tree->nodes.count, sizeof *callers);
    push_children(&f, PL_ROOT, 0);
    while (f.pending.count > 0) {
        piece next = f.pending.items[--f.pending.count];
        if (!next.ending) {
            callers[next.depth] = next.name;
            push_children(&f, next.node, next.depth + 1);
            continue;
        }
        for (size_t i = 0; i < next.depth; i++) {
            pl_append(&page->text, callers[i]);
            pl_put(page, ";");
            pl_spill(page);
        }
        pl_append(&page->text, next.name);
        pl_put(page, next.ending);
        pl_spill(page);
    }
}

const pl_view pl_folded_view = {
    .name = "folded",
    .draw = draw,
    .merging = PL_MERGE_BY_NAME,
    .keeping = PL_KEEP_ONE_TYPE,
};
