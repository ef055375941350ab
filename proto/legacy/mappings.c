/* pprof's corrections to a memory map, and its choice of a mapping for each address. */

#include "base/sort.h"
#include "proto/legacy/parser.h"

enum {
    USUAL_MAIN_START = 0x400000,
};

#define NO_MAPPING UINT32_MAX

/* ---- Corrections ---- */

static bool agree(pl_str a, pl_str b)
{
    return a.size == 0 || b.size == 0 || pl_str_equal(a, b);
}

static bool is_continued_by(const pl_legacy_mapping *a, const pl_legacy_mapping *b)
{
    return a->limit == b->start && agree(a->file, b->file) && agree(a->build_id, b->build_id) &&
           (a->offset == 0 || b->offset == 0 || a->offset + (a->limit - a->start) == b->offset);
}

static size_t merge_neighbours(pl_legacy_mapping *mappings, size_t count)
{
    size_t kept = 1;
    for (const pl_legacy_mapping *next = mappings + 1; next < mappings + count; next++) {
        pl_legacy_mapping *last = &mappings[kept - 1];
        if (!is_continued_by(last, next)) {
            mappings[kept++] = *next;
            continue;
        }
        last->limit = next->limit;
        last->file = next->file.size > 0 ? next->file : last->file;
        last->build_id = next->build_id.size > 0 ? next->build_id : last->build_id;
    }
    return kept;
}

static bool may_be_main(pl_str file)
{
    if (pl_str_ends_with(file, "(deleted)"))
        file.size -= strlen("(deleted)");
    if (file.size == 0 || file.data[0] == '[')
        return false;
    while (pl_eat_through(&file, ".so"))
        if (file.size == 0 || (file.size > 1 && (file.data[0] == '.' || file.data[0] == '_') &&
                               pl_is_digit(file.data[1])))
            return false;
    return true;
}

static void correct(pl_legacy_parser *p)
{
    pl_legacy_mapping *mappings = p->mappings.items;
    size_t count = merge_neighbours(mappings, p->mappings.count);
    for (size_t i = 0; i < count; i++) {
        if (may_be_main(mappings[i].file)) {
            pl_legacy_mapping first = mappings[0];
            mappings[0] = mappings[i];
            mappings[i] = first;
            break;
        }
    }
    if (count > 1 && pl_str_starts_with(mappings[0].file, "/anon_hugepage") &&
        mappings[0].limit == mappings[1].start)
        memmove(mappings, mappings + 1, --count * sizeof *mappings);
    if (mappings[0].start - mappings[0].offset == USUAL_MAIN_START) {
        mappings[0].start = USUAL_MAIN_START;
        mappings[0].offset = 0;
    }
    p->mappings.count = count;
}

/* ---- The first of the ranges that cover an address ---- */

/* A segment tree over the stretches between sorted bounds. Ranges may overlap, and come later. */
typedef struct cover {
    const uint64_t *bounds;
    size_t count;
    uint32_t *firsts; /* by node; leaf i is node count + i */
} cover;

static cover new_cover(const uint64_t *bounds, size_t count, pl_arena *arena)
{
    uint32_t *firsts = pl_alloc(arena, 2 * count, sizeof *firsts);
    memset(firsts, 0xff, 2 * count * sizeof *firsts);
    return (cover){bounds, count, firsts};
}

/* That of the last bound up to `address`. The first bound is 0. */
static size_t leaf_of(const cover *c, uint64_t address)
{
    size_t low = 0;
    for (size_t high = c->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(c->bounds[middle] <= address ? &low : &high) = middle;
    }
    return c->count + low;
}

static void add_range(cover *c, uint64_t start, uint64_t limit, uint32_t mapping)
{
    for (size_t low = leaf_of(c, start), high = leaf_of(c, limit); low < high;
         low = (low + 1) / 2, high /= 2) {
        if (low % 2)
            c->firsts[low] = PL_MIN(c->firsts[low], mapping);
        if (high % 2)
            c->firsts[high - 1] = PL_MIN(c->firsts[high - 1], mapping);
    }
}

static uint32_t first_cover(const cover *c, uint64_t address)
{
    uint32_t first = NO_MAPPING;
    for (size_t node = leaf_of(c, address); node > 0; node /= 2)
        first = PL_MIN(first, c->firsts[node]);
    return first;
}

/* ---- Choosing ---- */

typedef struct space {
    pl_legacy_mapping *mappings;
    cover ranges;
    cover heads;     /* what comes before each range in its file, which some maps leave out */
    bool has_strays; /* pprof's mapping for those then catches all, and none is extended any more */
} space;

static space new_space(pl_legacy_mapping *mappings, size_t count, pl_arena *arena)
{
    size_t bound_count = 3 * count + 1;
    uint64_t *bounds = PL_NEW(arena, uint64_t, bound_count);
    for (size_t i = 0; i < count; i++) {
        bounds[3 * i] = mappings[i].start - mappings[i].offset;
        bounds[3 * i + 1] = mappings[i].start;
        bounds[3 * i + 2] = mappings[i].limit;
    }
    pl_sort_64(bounds, bound_count);
    space s = {mappings, new_cover(bounds, bound_count, arena),
               new_cover(bounds, bound_count, arena), false};
    for (uint32_t i = 0; i < count; i++) {
        add_range(&s.ranges, mappings[i].start, mappings[i].limit, i);
        add_range(&s.heads, mappings[i].start - mappings[i].offset, mappings[i].start, i);
    }
    return s;
}

static uint32_t choose(space *s, uint64_t address)
{
    uint32_t index = first_cover(&s->ranges, address);
    if (index != NO_MAPPING || s->has_strays)
        return index;
    index = first_cover(&s->heads, address);
    s->has_strays = index == NO_MAPPING || s->mappings[index].offset == 0;
    if (s->has_strays)
        return NO_MAPPING;
    pl_legacy_mapping *extended = &s->mappings[index];
    extended->start -= extended->offset;
    extended->offset = 0;
    add_range(&s->ranges, extended->start, extended->limit, index);
    return index;
}

static void add_mapping(pl_legacy_parser *p, const pl_legacy_mapping *mapping)
{
    pl_mappings *table = &p->data->mappings;
    uint32_t row = pl_extend_table(p->data, PL_MAPPINGS, 1).start;
    table->id[row] = row;
    table->start[row] = mapping->start;
    table->limit[row] = mapping->limit;
    table->offset[row] = mapping->offset;
    table->filename[row] = pl_legacy_string(p, mapping->file);
    table->build_id[row] = pl_legacy_string(p, mapping->build_id);
}

void pl_map_locations(pl_legacy_parser *p)
{
    if (p->mappings.count > 0)
        correct(p);
    uint32_t count = (uint32_t)p->mappings.count;
    space s = new_space(p->mappings.items, count, p->arena);
    pl_locations *locations = &p->data->locations;
    PL_EACH_ENTRY (row, *locations) {
        if (locations->address[row] == 0)
            continue;
        uint32_t index = choose(&s, locations->address[row]);
        locations->mapping[row] = PL_MIN(index, count) + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        add_mapping(p, &p->mappings.items[i]);
        PL_PUSH(p->document->import->arena, p->legacy->mappings) = p->mappings.items[i].origin;
    }
    if (s.has_strays)
        add_mapping(p, &(pl_legacy_mapping){.limit = UINT64_MAX});
}
