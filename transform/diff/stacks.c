/* Mappings, frames and stacks. What a broken reference stands for has a marker as its name. */
#include "model/flamegraph.h"
#include "transform/diff/source.h"

#define KEY_FOLDED "pprof.location.is_folded"

static bool is_true(const pl_diff *diff, pl_diff_scalar scalar)
{
    return scalar.kind != PL_ANY_INT && pl_str_is(pl_diff_text(diff, scalar.content), "true");
}

/* The attributes that are left in the list, which only OTLP can hold. */
static uint32_t close_attributes(pl_diff_source *s, const char *what)
{
    if (!s->diff->is_all_otlp) {
        pl_omit(s->diff->uncompared, what, s->listed.count);
        s->listed.count = 0;
    }
    return pl_diff_close_set(s);
}

/* The flags only tell a viewer whether to symbolize, so they count as part of the header. */
static void read_flags(pl_diff_source *s, uint32_t row, uint64_t file)
{
    static const struct {
        pl_column column;
        const char *key;
    } flags[] = {
        {PL_MAPPING_HAS_FUNCTIONS, PL_KEY_HAS_FUNCTIONS},
        {PL_MAPPING_HAS_FILENAMES, PL_KEY_HAS_FILENAMES},
        {PL_MAPPING_HAS_LINE_NUMBERS, PL_KEY_HAS_LINE_NUMBERS},
        {PL_MAPPING_HAS_INLINE_FRAMES, PL_KEY_HAS_INLINE_FRAMES},
    };
    for (size_t i = 0; i < PL_COUNT_OF(flags); i++) {
        bool is_listed = is_true(s->diff, pl_diff_take_label(s, flags[i].key));
        if (is_listed || ((const bool *)pl_cells(s->data, flags[i].column))[row])
            pl_diff_note_fact(s, strrchr(flags[i].key, '.') + 1,
                              file ? (uint32_t)file
                                   : pl_diff_marker(s->diff, "<no file>", (pl_str){0}));
    }
}

static uint32_t read_build_id(pl_diff_source *s, uint32_t row)
{
    static const char *const keys[] = {
        PL_KEY_BUILD_ID "gnu",       PL_KEY_BUILD_ID "go",    PL_KEY_BUILD_ID "htlhash",
        PL_KEY_BUILD_ID "profiling", PL_KEY_BUILD_ID "other",
    };
    uint32_t id = pl_diff_read_word(s, s->data->mappings.build_id[row]);
    for (size_t i = 0; i < PL_COUNT_OF(keys) && id == 0; i++) {
        pl_diff_scalar scalar = pl_diff_take_label(s, keys[i]);
        id = scalar.kind == PL_ANY_INT ? 0 : (uint32_t)scalar.content;
    }
    return id;
}

static uint32_t make_mapping(pl_diff_source *s, uint32_t row)
{
    const pl_mappings *from = &s->data->mappings;
    pl_diff_mapping mapping = {from->start[row], from->limit[row], from->offset[row],
                               .file = pl_diff_read_word(s, from->filename[row])};
    pl_diff_list_labels(s, PL_LABEL_ATTRIBUTE, from->labels[row]);
    mapping.build_id = read_build_id(s, row);
    read_flags(s, row, mapping.file);
    mapping.labels = close_attributes(s, "mapping attributes");
    return pl_diff_atom(&s->diff->mappings, &mapping, sizeof mapping);
}

static uint32_t read_mapping(pl_diff_source *s, pl_ref ref)
{
    if (!pl_is_broken(ref))
        return ref == PL_UNSET ? 0 : pl_diff_recall(s, PL_MAPPINGS, ref, make_mapping);
    pl_diff_mapping missing = {.file = pl_diff_missing(s->diff, s->data, "mapping", ref)};
    return pl_diff_atom(&s->diff->mappings, &missing, sizeof missing);
}

/* A line with neither a function nor a number says nothing, and counts as none. */
static uint32_t add_line(pl_diff *diff, uint64_t outer, const pl_diff_line *line)
{
    uint32_t number = pl_diff_atom(&diff->lines, line, sizeof *line);
    return number ? pl_diff_extend(&diff->inlinings, (uint32_t)outer, number) : (uint32_t)outer;
}

static uint32_t read_line(pl_diff_source *s, uint64_t outer, uint32_t row)
{
    const pl_functions *from = &s->data->functions;
    pl_ref function = s->data->lines.function[row];
    pl_diff_line line = {.line = s->data->lines.line[row], .column = s->data->lines.column[row]};
    if (pl_is_broken(function)) {
        line.name = pl_diff_missing(s->diff, s->data, "function", function);
    } else {
        line.start_line = from->start_line[function];
        line.name = pl_diff_read_word(s, from->name[function]);
        line.system_name = pl_diff_read_word(s, from->system_name[function]);
        line.file = pl_diff_read_word(s, from->filename[function]);
    }
    return add_line(s->diff, outer, &line);
}

static uint32_t number_frame(pl_diff *diff, pl_diff_frame frame)
{
    return pl_diff_atom(&diff->frames, &frame, sizeof frame);
}

static pl_diff_frame frame_of(const pl_diff *diff, uint32_t number)
{
    return *(const pl_diff_frame *)pl_diff_object(&diff->frames, number);
}

static uint32_t missing_frame(pl_diff_source *s, const char *what, pl_ref broken)
{
    pl_diff_line line = {.name = pl_diff_missing(s->diff, s->data, what, broken)};
    return number_frame(s->diff, (pl_diff_frame){.lines = add_line(s->diff, 0, &line)});
}

static uint32_t read_location_labels(pl_diff_source *s, uint32_t row)
{
    const pl_locations *from = &s->data->locations;
    pl_diff_list_labels(s, PL_LABEL_ATTRIBUTE, from->labels[row]);
    bool is_folded = is_true(s->diff, pl_diff_take_label(s, KEY_FOLDED)) || from->is_folded[row];
    uint32_t type = pl_diff_read_word(s, from->frame_type[row]);
    if (type != 0) {
        pl_diff_take_label(s, PL_KEY_FRAME_TYPE);
        pl_diff_list_text(s, pl_diff_word(s->diff, pl_str_of(PL_KEY_FRAME_TYPE)), type);
    }
    uint32_t labels = close_attributes(s, "location attributes");
    if (!is_folded)
        return labels;
    pl_diff_list_flag(s, KEY_FOLDED);
    return pl_diff_unite(s, pl_diff_close_set(s), labels);
}

/* In a call tree it is without its lines, which are the nodes'. */
static uint32_t make_frame(pl_diff_source *s, uint32_t row)
{
    const pl_locations *from = &s->data->locations;
    pl_diff_frame frame = {from->address[row], .mapping = read_mapping(s, from->mapping[row])};
    frame.labels = read_location_labels(s, row);
    pl_span lines = from->lines[row];
    for (uint32_t i = pl_is_call_tree(s->data) ? 0 : lines.count; i-- > 0;)
        frame.lines = read_line(s, frame.lines, lines.start + i);
    return number_frame(s->diff, frame);
}

static uint32_t read_frame(pl_diff_source *s, pl_ref location)
{
    return pl_is_broken(location) ? missing_frame(s, "location", location)
                                  : pl_diff_recall(s, PL_LOCATIONS, location, make_frame);
}

/* A run of nodes for the lines of one location is one frame, as in the tree's pprof. */
static uint32_t follow_node(pl_diff_source *s, uint32_t node, uint32_t above)
{
    const pl_dataset *tree = s->data;
    pl_diff *diff = s->diff;
    uint32_t parent = pl_parent_of(tree, node);
    uint32_t line = pl_line_of_node(tree, node);
    uint32_t number = read_frame(s, pl_location_of_node(tree, node));
    if (line == PL_NO_ROW)
        return pl_diff_extend(&diff->stacks, above, number);
    if (parent != 0 && pl_line_of_node(tree, parent) == line + 1 &&
        pl_location_of_node(tree, parent) == pl_location_of_node(tree, node)) {
        number = diff->stacks.links.items[above].item;
        above = diff->stacks.links.items[above].previous;
    }
    pl_diff_frame frame = frame_of(diff, number);
    frame.lines = read_line(s, frame.lines, line);
    return pl_diff_extend(&diff->stacks, above, number_frame(diff, frame));
}

static uint32_t read_node(pl_diff_source *s, uint32_t node)
{
    if (!s->atoms[PL_STACKS]) {
        uint32_t *stacks = PL_NEW(s->scratch, uint32_t, s->data->stacks.count);
        stacks[0] = 1;
        PL_EACH_ENTRY (each, s->data->stacks)
            stacks[each] = follow_node(s, each, stacks[pl_parent_of(s->data, each)] - 1) + 1;
        s->atoms[PL_STACKS] = stacks;
    }
    return s->atoms[PL_STACKS][node] - 1;
}

static uint32_t make_stack(pl_diff_source *s, uint32_t row)
{
    pl_span frames = s->data->stacks.frames[row];
    uint64_t slice = pl_diff_both(frames.start, frames.count);
    uint32_t known = s->data->has_slices ? pl_map_get(&s->slices, slice) : 0;
    if (known)
        return known - 1;
    pl_diff_spend(s->diff, frames.count);
    uint32_t stack = 0;
    for (uint32_t i = frames.count; i-- > 0;)
        stack = pl_diff_extend(&s->diff->stacks, stack,
                               read_frame(s, s->data->frames.location[frames.start + i]));
    if (s->data->has_slices)
        pl_map_add(&s->slices, slice, stack + 1);
    return stack;
}

uint32_t pl_diff_read_stack(pl_diff_source *s, pl_ref stack)
{
    if (pl_is_broken(stack))
        return pl_diff_extend(&s->diff->stacks, 0, missing_frame(s, "stack", stack));
    return pl_is_call_tree(s->data) ? read_node(s, stack)
                                    : pl_diff_recall(s, PL_STACKS, stack, make_stack);
}
