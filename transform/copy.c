#include "transform/copy.h"

#include "transform/fields.h"

void pl_copy_from(pl_copier *copier, const pl_dataset_site *source)
{
    copier->source = source;
    copier->from = source->data;
    copier->locations = NULL;
    copier->frames_copied = 0;
    if (!copier->copies.arena) {
        copier->copies = pl_map_new(copier->out->arena, 0);
        copier->stacks = pl_map_new(copier->out->arena, 0);
    } else {
        /* Emptying a map takes as long as it is large, so each starts small again. */
        pl_map_reset(&copier->copies, 0);
        pl_map_reset(&copier->stacks, 0);
    }
}

/* Adds the row's copy as the last of its table. */
typedef void row_maker(pl_copier *copier, uint32_t row);

/* Row 0 is copied like any other where the target cannot say "unset". */
static pl_ref copy_row(pl_copier *copier, pl_table table, pl_ref row, row_maker *make)
{
    if (row == PL_UNSET &&
        (table == PL_MAPPINGS || pl_convention_of(copier->out->data, table) == PL_BY_INDEX))
        return PL_UNSET;
    uint64_t key = pl_copy_key(table, row);
    pl_ref copy = pl_map_get(&copier->copies, key);
    if (copy != PL_UNSET)
        return copy;
    make(copier, row);
    return pl_map_add(&copier->copies, key, pl_settle_row(copier->out, table));
}

static void carry_flag(pl_copier *copier, pl_column column, uint32_t row, uint32_t copy)
{
    if (pl_carry_flag(copier, column, row))
        ((bool *)pl_cells(copier->out->data, column))[copy] = true;
}

/* Writes what is left in the list, or reports it as `what`. */
static void place_labels(pl_draft *out, pl_column column, uint32_t copy, const char *what)
{
    if (pl_has(out->data, column))
        pl_spans(out->data, column)[copy] = pl_write_labels(out, PL_LABEL_ATTRIBUTE);
    else
        pl_omit(out->omissions, what, out->list.count);
}

static void make_function(pl_copier *copier, uint32_t row)
{
    const pl_functions *from = &copier->from->functions;
    pl_functions *to = &copier->out->data->functions;
    uint32_t copy = pl_add_row(copier->out, PL_FUNCTIONS);
    to->name[copy] = pl_copy_string(copier, from->name[row]);
    to->system_name[copy] = pl_copy_string(copier, from->system_name[row]);
    to->filename[copy] = pl_copy_string(copier, from->filename[row]);
    to->start_line[copy] = from->start_line[row];
}

static void make_mapping(pl_copier *copier, uint32_t row)
{
    pl_draft *out = copier->out;
    const pl_mappings *from = &copier->from->mappings;
    pl_mappings *to = &out->data->mappings;
    uint32_t copy = pl_add_row(out, PL_MAPPINGS);
    to->start[copy] = from->start[row];
    to->limit[copy] = from->limit[row];
    to->offset[copy] = from->offset[row];
    to->filename[copy] = pl_copy_string(copier, from->filename[row]);

    pl_read_labels(copier, PL_LABEL_ATTRIBUTE, from->labels[row]);
    pl_word build_id = pl_carry_build_id(copier, row);
    if (build_id != 0)
        to->build_id[copy] = pl_string_of(out, build_id);
    carry_flag(copier, PL_MAPPING_HAS_FUNCTIONS, row, copy);
    carry_flag(copier, PL_MAPPING_HAS_FILENAMES, row, copy);
    carry_flag(copier, PL_MAPPING_HAS_LINE_NUMBERS, row, copy);
    carry_flag(copier, PL_MAPPING_HAS_INLINE_FRAMES, row, copy);
    place_labels(out, PL_MAPPING_LABELS, copy, "mapping attributes");
}

static pl_span copy_lines(pl_copier *copier, pl_span lines)
{
    const pl_lines *from = &copier->from->lines;
    pl_lines *to = &copier->out->data->lines;
    pl_span copies = pl_extend_table(copier->out->data, PL_LINES, lines.count);
    PL_EACH_ITEM (copy, copies) {
        uint32_t line = lines.start + (copy - copies.start);
        to->function[copy] = copy_row(copier, PL_FUNCTIONS, from->function[line], make_function);
        to->line[copy] = from->line[line];
        to->column[copy] = from->column[line];
    }
    return copies;
}

static void make_location(pl_copier *copier, uint32_t row)
{
    pl_draft *out = copier->out;
    const pl_locations *from = &copier->from->locations;
    pl_locations *to = &out->data->locations;
    uint32_t copy = pl_add_row(out, PL_LOCATIONS);
    to->mapping[copy] = copy_row(copier, PL_MAPPINGS, from->mapping[row], make_mapping);
    to->address[copy] = from->address[row];
    to->lines[copy] = copy_lines(copier, from->lines[row]);

    pl_read_labels(copier, PL_LABEL_ATTRIBUTE, from->labels[row]);
    pl_word frame_type = pl_carry_text(copier, PL_LOCATION_FRAME_TYPE, row);
    if (frame_type != 0)
        to->frame_type[copy] = pl_string_of(out, frame_type);
    carry_flag(copier, PL_LOCATION_IS_FOLDED, row, copy);
    place_labels(out, PL_LOCATION_LABELS, copy, "location attributes");
}

/* A table that grows step by step leaves as much memory behind as it ends with. */
static void expect_stacks(pl_copier *copier)
{
    pl_draft *out = copier->out;
    const pl_dataset *from = copier->from;
    pl_reserve_rows(out->data, PL_FRAMES, from->frames.count);
    pl_reserve_rows(out->data, PL_STACKS, from->stacks.count);
    pl_expect_keys(&out->rows[PL_STACKS], out->stacks.count + from->stacks.count);
    pl_map_reset(&copier->stacks, from->stacks.count);
}

void pl_copy_tables(pl_copier *copier)
{
    expect_stacks(copier);
    PL_EACH_ENTRY (row, copier->from->mappings)
        copy_row(copier, PL_MAPPINGS, row, make_mapping);
    if (copier->out->merges)
        return;
    PL_EACH_ENTRY (row, copier->from->functions)
        copy_row(copier, PL_FUNCTIONS, row, make_function);
    PL_EACH_ENTRY (row, copier->from->locations)
        copy_row(copier, PL_LOCATIONS, row, make_location);
}

static pl_ref copy_location(pl_copier *copier, pl_ref row)
{
    if (!copier->locations || row >= copier->from->locations.count)
        return copy_row(copier, PL_LOCATIONS, row, make_location);
    if (copier->locations[row] == PL_UNSET)
        copier->locations[row] = copy_row(copier, PL_LOCATIONS, row, make_location);
    return copier->locations[row];
}

/* The number of the draft's stack with these frames, of which there are some. */
static uint32_t copy_frames(pl_copier *copier, pl_span frames)
{
    pl_draft *out = copier->out;
    uint64_t key = (uint64_t)frames.start << 32 | frames.count;
    uint32_t number = pl_map_get(&copier->stacks, key);
    if (number != 0)
        return number;

    copier->frames_copied += frames.count;
    if (!copier->locations && copier->frames_copied > copier->from->locations.count)
        copier->locations = PL_NEW(out->arena, pl_ref, copier->from->locations.count);

    pl_span copies = pl_extend_table(out->data, PL_FRAMES, frames.count);
    pl_ref *locations = out->data->frames.location + copies.start;
    for (uint32_t i = 0; i < frames.count; i++)
        locations[i] = copy_location(copier, copier->from->frames.location[frames.start + i]);
    number =
        pl_number(&out->rows[PL_STACKS], pl_key_of(locations, frames.count * sizeof *locations));
    if (number > out->stacks.count)
        PL_PUSH(out->arena, out->stacks) = copies;
    else
        out->data->frames.count = copies.start;
    return pl_map_add(&copier->stacks, key, number);
}

pl_ref pl_copy_stack(pl_copier *copier, pl_ref stack)
{
    pl_draft *out = copier->out;
    pl_span frames = copier->from->stacks.frames[stack];
    uint32_t number = frames.count > 0 ? copy_frames(copier, frames) : 0;
    if (pl_convention_of(out->data, PL_STACKS) != PL_INLINED && number < out->data->stacks.count)
        return number;
    uint32_t copy = pl_add_row(out, PL_STACKS);
    if (number != 0)
        out->data->stacks.frames[copy] = out->stacks.items[number - 1];
    return copy;
}

pl_ref pl_copy_link(pl_copier *copier, pl_ref link)
{
    pl_draft *out = copier->out;
    if (link == PL_UNSET || pl_is_blank_row(copier->from, PL_LINKS, link))
        return PL_UNSET;
    if (!pl_has(out->data, PL_SAMPLE_LINK)) {
        pl_omit(out->omissions, "links", 1);
        return PL_UNSET;
    }
    uint64_t key = pl_copy_key(PL_LINKS, link);
    pl_ref copy = pl_map_get(&copier->copies, key);
    if (copy != PL_UNSET)
        return copy;

    pl_str trace_id = copier->from->links.trace_id[link];
    pl_str span_id = copier->from->links.span_id[link];
    pl_put_bytes(pl_fresh_bytes(out), 1, trace_id);
    pl_append(&out->bytes, span_id);
    copy = pl_number(&out->rows[PL_LINKS], pl_buffer_bytes(&out->bytes));
    if (copy == out->data->links.count) {
        pl_add_row(out, PL_LINKS);
        out->data->links.trace_id[copy] = pl_keep_text(out, trace_id);
        out->data->links.span_id[copy] = pl_keep_text(out, span_id);
    }
    return pl_map_add(&copier->copies, key, copy);
}
