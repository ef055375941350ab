#include "transform/diff/describe.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "model/any_value.h"

enum {
    LONGEST_WORD = 1024,
    MOST_PARTS = 64, /* frames of a stack, labels of a set, values of a label, lines of a frame */
};

typedef struct writer {
    const pl_diff *diff;
    pl_arena *arena;
    pl_diff_item item;
} writer;

const char *pl_diff_spell(const pl_diff *diff, uint64_t word, pl_arena *arena)
{
    pl_str text = pl_diff_text(diff, word);
    pl_buffer out = {.arena = arena};
    pl_append_printable(&out, pl_str_head(text, LONGEST_WORD));
    pl_append_text(&out, text.size > LONGEST_WORD ? "..." : "");
    return pl_buffer_text(&out);
}

static const char *spell(const writer *w, uint64_t word)
{
    return pl_diff_spell(w->diff, word, w->arena);
}

/* ---- Labels ---- */

static void append_scalar(const writer *w, pl_buffer *out, uint32_t number)
{
    static const char *const kinds[] = {
        [PL_ANY_NOTHING] = "null", [PL_ANY_DOUBLE] = " (double)", [PL_ANY_BYTES] = " (bytes)"};
    const pl_diff_scalar *scalar = pl_diff_object(&w->diff->scalars, number);
    if (scalar->kind == PL_ANY_INT) {
        pl_append_format(out, "%" PRId64, (int64_t)scalar->content);
    } else {
        bool is_quoted =
            scalar->kind == PL_ANY_STRING && !pl_diff_is_marker(w->diff, scalar->content);
        const char *kind = scalar->kind < PL_COUNT_OF(kinds) ? kinds[scalar->kind] : NULL;
        pl_append_format(out, is_quoted ? "\"%s\"%s" : "%s%s", spell(w, scalar->content),
                         kind ? kind : "");
    }
    if (scalar->unit)
        pl_append_format(out, " %s", spell(w, scalar->unit));
}

static const char *values_of(const writer *w, uint32_t number)
{
    if (number == 0)
        return NULL;
    pl_diff_slice label = pl_diff_list_of(&w->diff->labels, number);
    pl_buffer out = {.arena = w->arena};
    for (size_t i = 1; i < label.count && i <= MOST_PARTS; i++) {
        pl_append_text(&out, i > 1 ? ", " : "");
        append_scalar(w, &out, label.items[i]);
    }
    pl_append_text(&out, label.count > MOST_PARTS + 1 ? ", ..." : "");
    return pl_buffer_text(&out);
}

/* ---- Frames ---- */

static void append_line(const writer *w, pl_buffer *out, uint32_t number)
{
    const pl_diff_line *line = pl_diff_object(&w->diff->lines, number);
    uint64_t name = line->name ? line->name : line->system_name;
    pl_append_text(out, name ? spell(w, name) : "<no name>");
    if (line->file)
        pl_append_format(out, " %s", spell(w, line->file));
    if (line->line)
        pl_append_format(out, "%s%" PRId64, line->file ? ":" : " line ", line->line);
}

/* Its innermost line, or else its address and binary. */
static const char *frame_text(const writer *w, uint32_t number)
{
    const pl_diff_frame *frame = pl_diff_object(&w->diff->frames, number);
    const pl_diff_mapping *mapping = pl_diff_object(&w->diff->mappings, frame->mapping);
    pl_buffer out = {.arena = w->arena};
    if (frame->lines)
        append_line(w, &out, w->diff->inlinings.links.items[frame->lines].item);
    if (frame->address || !frame->lines)
        pl_append_format(&out, "%s0x%" PRIx64, frame->lines ? " " : "", frame->address);
    if (!frame->lines && mapping->file)
        pl_append_format(&out, " in %s", spell(w, mapping->file));
    return pl_buffer_text(&out);
}

pl_diff_item pl_diff_describe_row(const pl_diff *diff, uint32_t row, pl_arena *arena)
{
    writer w = {diff, arena, {0}};
    const pl_diff_link *links = diff->stacks.links.items;
    uint32_t stack = diff->rows.items[row].stack;
    w.item.depth = links[stack].length;
    for (; stack != 0 && w.item.frames.count < MOST_PARTS; stack = links[stack].previous)
        PL_PUSH(arena, w.item.frames) = frame_text(&w, links[stack].item);
    pl_diff_slice set = pl_diff_list_of(&diff->label_sets, diff->rows.items[row].labels);
    for (size_t i = 0; i < set.count && i < MOST_PARTS; i++)
        PL_PUSH(arena, w.item.labels) =
            pl_format(arena, "%s=%s", spell(&w, pl_diff_key_of(diff, set.items[i])),
                      values_of(&w, set.items[i]));
    return w.item;
}

/* ---- Changes ---- */

static void add_field(writer *w, const char *name, const char *a, const char *b)
{
    /* An invalid byte and its escape look alike, as do long texts that are cut. */
    if (a && b && strcmp(a, b) == 0)
        b = pl_format(w->arena, "%s (in other bytes)", b);
    if (w->item.fields.count < MOST_PARTS)
        PL_PUSH(w->arena, w->item.fields) = (pl_diff_field){name, {a, b}};
}

static void compare_words(writer *w, const char *name, uint64_t a, uint64_t b)
{
    if (a != b)
        add_field(w, name, a ? spell(w, a) : NULL, b ? spell(w, b) : NULL);
}

static void compare_numbers(writer *w, const char *name, int64_t a, int64_t b)
{
    if (a != b)
        add_field(w, name, pl_format(w->arena, "%" PRId64, a), pl_format(w->arena, "%" PRId64, b));
}

static void compare_addresses(writer *w, const char *name, uint64_t a, uint64_t b)
{
    if (a != b)
        add_field(w, name, pl_format(w->arena, "0x%" PRIx64, a),
                  pl_format(w->arena, "0x%" PRIx64, b));
}

static void compare_labels(writer *w, uint32_t a, uint32_t b)
{
    if (a != b && w->item.fields.count < MOST_PARTS)
        add_field(w, spell(w, pl_diff_key_of(w->diff, a ? a : b)), values_of(w, a),
                  values_of(w, b));
}

static void compare_sets(writer *w, uint32_t set_a, uint32_t set_b)
{
    pl_diff_slice a = pl_diff_list_of(&w->diff->label_sets, set_a);
    pl_diff_slice b = pl_diff_list_of(&w->diff->label_sets, set_b);
    for (size_t i = 0, k = 0; set_a != set_b && (i < a.count || k < b.count);) {
        int order = pl_diff_next_key(w->diff, a, i, b, k);
        compare_labels(w, order <= 0 ? a.items[i] : 0, order >= 0 ? b.items[k] : 0);
        i += order <= 0;
        k += order >= 0;
    }
}

static void compare_mappings(writer *w, uint32_t number_a, uint32_t number_b)
{
    const pl_diff_mapping *a = pl_diff_object(&w->diff->mappings, number_a);
    const pl_diff_mapping *b = pl_diff_object(&w->diff->mappings, number_b);
    compare_words(w, "binary", a->file, b->file);
    compare_words(w, "build_id", a->build_id, b->build_id);
    compare_addresses(w, "memory_start", a->start, b->start);
    compare_addresses(w, "memory_limit", a->limit, b->limit);
    compare_addresses(w, "file_offset", a->offset, b->offset);
    compare_sets(w, a->labels, b->labels);
}

static const char *mapping_text(const writer *w, uint32_t number)
{
    const pl_diff_mapping *m = pl_diff_object(&w->diff->mappings, number);
    const char *file = m->file ? spell(w, m->file) : "<no file>";
    if (number == 0 || (m->start | m->limit) == 0)
        return number ? file : NULL;
    return pl_format(w->arena, "%s 0x%" PRIx64 "-0x%" PRIx64, file, m->start, m->limit);
}

static const char *inlining_text(const writer *w, uint32_t lines)
{
    const pl_diff_link *links = w->diff->inlinings.links.items;
    pl_buffer out = {.arena = w->arena};
    for (size_t i = 0; lines != 0 && i < MOST_PARTS; i++, lines = links[lines].previous) {
        pl_append_text(&out, i > 0 ? " in " : "");
        append_line(w, &out, links[lines].item);
    }
    return out.size > 0 ? pl_buffer_text(&out) : NULL;
}

static void compare_inlinings(writer *w, uint32_t lines_a, uint32_t lines_b)
{
    const pl_diff_link *links = w->diff->inlinings.links.items;
    if (links[lines_a].length != links[lines_b].length) {
        add_field(w, "lines", inlining_text(w, lines_a), inlining_text(w, lines_b));
        return;
    }
    for (; lines_a != lines_b && w->item.fields.count < MOST_PARTS;
         lines_a = links[lines_a].previous, lines_b = links[lines_b].previous) {
        const pl_diff_line *a = pl_diff_object(&w->diff->lines, links[lines_a].item);
        const pl_diff_line *b = pl_diff_object(&w->diff->lines, links[lines_b].item);
        compare_words(w, "function", a->name, b->name);
        compare_words(w, "system_name", a->system_name, b->system_name);
        compare_words(w, "file", a->file, b->file);
        compare_numbers(w, "line", a->line, b->line);
        compare_numbers(w, "column", a->column, b->column);
        compare_numbers(w, "start_line", a->start_line, b->start_line);
    }
}

static void describe_frames(writer *w, uint32_t number_a, uint32_t number_b)
{
    const pl_diff_frame *a = pl_diff_object(&w->diff->frames, number_a);
    const pl_diff_frame *b = pl_diff_object(&w->diff->frames, number_b);
    w->item.subject = frame_text(w, number_a);
    compare_inlinings(w, (uint32_t)a->lines, (uint32_t)b->lines);
    compare_addresses(w, "address", a->address, b->address);
    if (a->mapping && b->mapping)
        compare_mappings(w, a->mapping, b->mapping);
    else if (a->mapping != b->mapping)
        add_field(w, "mapping", mapping_text(w, a->mapping), mapping_text(w, b->mapping));
    compare_sets(w, a->labels, b->labels);
}

pl_diff_item pl_diff_describe_change(const pl_diff *diff, const pl_diff_change *change,
                                     pl_arena *arena)
{
    writer w = {diff, arena, {.stack_count = change->stack_count}};
    uint32_t a = change->atom[PL_DIFF_A];
    uint32_t b = change->atom[PL_DIFF_B];
    if (change->kind == PL_DIFF_LABEL) {
        compare_labels(&w, a, b);
    } else if (change->kind == PL_DIFF_FRAME && a && b) {
        describe_frames(&w, a - 1, b - 1);
    } else if (change->kind == PL_DIFF_FRAME) {
        add_field(&w, "frame", a ? frame_text(&w, a - 1) : NULL, b ? frame_text(&w, b - 1) : NULL);
    } else if (a && b) {
        w.item.subject = mapping_text(&w, a);
        compare_mappings(&w, a, b);
    } else {
        add_field(&w, "mapping", mapping_text(&w, a), mapping_text(&w, b));
    }
    return w.item;
}

/* ---- Headers ---- */

/* The facts of one name that only one side has. */
typedef struct mismatch {
    uint32_t name;
    uint32_t first[PL_DIFF_SIDES];
    uint64_t count[PL_DIFF_SIDES];
} mismatch;

static const char *mismatch_text(const writer *w, const mismatch *m, pl_diff_side side)
{
    if (m->count[side] < 2)
        return m->count[side] ? spell(w, m->first[side]) : NULL;
    return pl_format(w->arena, "%s and %" PRIu64 " more", spell(w, m->first[side]),
                     m->count[side] - 1);
}

pl_diff_list pl_diff_describe_headers(const pl_diff *diff, size_t most, pl_arena *arena)
{
    mismatch *all = PL_NEW(diff->arena, mismatch, diff->fact_sides.count);
    uint32_t count = 0;
    pl_map by_name = pl_map_new(diff->arena, 0);
    for (uint32_t number = 1; number < diff->fact_sides.count; number++) {
        uint8_t sides = diff->fact_sides.items[number];
        if (sides == (1 << PL_DIFF_SIDES) - 1)
            continue;
        const uint32_t *fact = pl_diff_object(&diff->facts, number);
        uint32_t place = pl_map_add(&by_name, fact[0], count + 1);
        if (place > count)
            all[count++].name = fact[0];
        pl_diff_side side = sides == 1 << PL_DIFF_A ? PL_DIFF_A : PL_DIFF_B;
        if (all[place - 1].count[side]++ == 0)
            all[place - 1].first[side] = fact[1];
    }

    pl_diff_list list = {.count = count};
    for (size_t i = 0; i < count && i < most; i++) {
        writer w = {diff, arena, {0}};
        add_field(&w, spell(&w, all[i].name), mismatch_text(&w, &all[i], PL_DIFF_A),
                  mismatch_text(&w, &all[i], PL_DIFF_B));
        PL_PUSH(arena, list.heaviest) = w.item;
    }
    return list;
}
