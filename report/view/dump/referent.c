#include "report/view/dump/referent.h"

#include "model/attribute.h"
#include "model/link.h"

enum {
    LONGEST_TEXT = 100,
    LONGEST_NAME_IN_LIST = 48,
    MOST_FRAMES = 3,
    LONGEST_ID = 16,
    LONGEST_VALUE = 1024, /* of those that are looked into, since that takes time by their size */
};

static void put_string(const pl_resolver *r, pl_ref string, size_t most)
{
    if (pl_is_broken(string)) {
        pl_put(r->page, "<string ");
        pl_put_signed(r->page, pl_written(r->data, PL_STRINGS, string));
        pl_put(r->page, ">");
    } else {
        pl_put_quoted(r->page, pl_text(r->data, string), most);
    }
}

static pl_ref name_of(const pl_dataset *data, uint32_t function)
{
    pl_ref name = data->functions.name[function];
    return pl_is_blank(data, name) ? data->functions.system_name[function] : name;
}

static bool has_function(const pl_dataset *data, uint32_t location)
{
    return pl_leaf_function(data, location) != PL_UNSET;
}

static void put_location(const pl_resolver *r, uint32_t row)
{
    uint64_t address = r->data->locations.address[row];
    if (has_function(r->data, row)) {
        pl_put(r->page, " ");
        put_string(r, name_of(r->data, pl_leaf_function(r->data, row)), LONGEST_TEXT);
    }
    if (address != 0) {
        pl_put(r->page, " at ");
        pl_put_address(r->page, address);
    }
}

static void put_frame(const pl_resolver *r, pl_ref location)
{
    if (pl_is_broken(location)) {
        pl_put(r->page, "<location ");
        pl_put_signed(r->page, pl_written(r->data, PL_LOCATIONS, location));
        pl_put(r->page, ">");
    } else if (has_function(r->data, location)) {
        put_string(r, name_of(r->data, pl_leaf_function(r->data, location)), LONGEST_NAME_IN_LIST);
    } else {
        pl_put_address(r->page, r->data->locations.address[location]);
    }
}

static void put_stack(const pl_resolver *r, uint32_t row)
{
    pl_span frames = r->data->stacks.frames[row];
    for (uint32_t i = 0; i < PL_MIN(frames.count, MOST_FRAMES); i++) {
        pl_put(r->page, i > 0 ? " < " : " ");
        put_frame(r, r->data->frames.location[frames.start + i]);
    }
    if (frames.count > MOST_FRAMES) {
        pl_put(r->page, " < ");
        pl_put_unsigned(r->page, frames.count - MOST_FRAMES);
        pl_put(r->page, " more");
    }
}

static void put_attribute(const pl_resolver *r, uint32_t row)
{
    pl_put(r->page, " ");
    pl_put_quoted(r->page, pl_attribute_key(r->data, row), LONGEST_TEXT);
    pl_put(r->page, " = ");
    pl_value value = pl_attribute_value(r->data, row);
    pl_any any = value.bytes.size <= LONGEST_VALUE ? pl_resolve_any(r->data, value) : (pl_any){0};
    if (any.kind == PL_ANY_STRING)
        pl_put_quoted(r->page, any.content, LONGEST_TEXT);
    else if (any.kind == PL_ANY_INT)
        pl_put_signed(r->page, any.number);
    else if (any.kind == PL_ANY_BOOL)
        pl_put(r->page, any.number ? "true" : "false");
    else
        pl_put(r->page, value.bytes.size > 0 ? "..." : "nothing");
}

static void put_link(const pl_resolver *r, uint32_t row)
{
    pl_put(r->page, " trace ");
    pl_put_hex(r->page, pl_str_head(r->data->links.trace_id[row], LONGEST_ID));
    pl_put(r->page, " span ");
    pl_put_hex(r->page, pl_str_head(r->data->links.span_id[row], LONGEST_ID));
}

static void put_content(const pl_resolver *r, pl_table table, uint32_t row)
{
    switch (table) {
    case PL_FUNCTIONS:
    case PL_MAPPINGS:
        pl_put(r->page, " ");
        put_string(r,
                   table == PL_MAPPINGS ? r->data->mappings.filename[row] : name_of(r->data, row),
                   LONGEST_TEXT);
        break;
    case PL_LOCATIONS:
        put_location(r, row);
        break;
    case PL_STACKS:
        put_stack(r, row);
        break;
    case PL_ATTRIBUTES:
        put_attribute(r, row);
        break;
    case PL_LINKS:
        put_link(r, row);
        break;
    default:
        break;
    }
}

/* PL_NO_ROW if the number leads nowhere. */
static uint32_t find_row(pl_resolver *r, pl_table table, uint64_t number)
{
    const pl_dataset *data = r->data;
    pl_convention convention = pl_convention_of(data, table);
    if (convention == PL_BY_ID && !data->state[table].ids_are_rows) {
        if (!r->rows_by_id[table].slots)
            r->rows_by_id[table] = pl_rows_by_id(data, table, r->arena);
        uint32_t row = pl_map_get(&r->rows_by_id[table], number);
        return row ? row : PL_NO_ROW;
    }
    uint32_t first = convention == PL_BY_POSITION;
    bool is_there = number < pl_row_count(data, table) - first && !data->state[table].is_missing;
    return is_there ? (uint32_t)number + first : PL_NO_ROW;
}

static bool means_none(const pl_dataset *data, pl_table table, uint64_t number)
{
    if (number != 0 || table == PL_STRINGS)
        return false;
    switch (pl_convention_of(data, table)) {
    case PL_BY_INDEX:
        return pl_is_blank_row(data, table, 0);
    case PL_BY_POSITION:
        return pl_follows(data, PL_NO_PRESENCE) && (table == PL_MAPPINGS || table == PL_LINKS) &&
               pl_row_count(data, table) == 1;
    default:
        return true;
    }
}

void pl_put_referent(pl_resolver *resolver, pl_table table, uint64_t number)
{
    pl_page *page = resolver->page;
    pl_put(page, " -> ");
    if (means_none(resolver->data, table, number)) {
        pl_put(page, "none");
        return;
    }
    uint32_t row = find_row(resolver, table, number);
    if (row == PL_NO_ROW) {
        pl_put(page, "no such ");
        pl_put(page, pl_tables[table].noun);
    } else if (table == PL_STRINGS) {
        put_string(resolver, row, LONGEST_TEXT);
    } else {
        pl_put(page, pl_tables[table].noun);
        pl_put(page, "[");
        pl_put_unsigned(page, row - (pl_convention_of(resolver->data, table) != PL_BY_INDEX));
        pl_put(page, "]");
        put_content(resolver, table, row);
    }
}

void pl_put_sample_stack(const pl_resolver *resolver, uint32_t sample)
{
    const pl_samples *samples = &resolver->data->samples;
    if (sample >= samples->count)
        return;
    if (pl_is_broken(samples->stack[sample])) {
        pl_put(resolver->page, " -> no such stack");
    } else if (pl_sample_frames(resolver->data, sample).count > 0) {
        pl_put(resolver->page, " ->");
        put_stack(resolver, samples->stack[sample]);
    }
}

void pl_put_value_type(const pl_resolver *resolver, uint32_t profile, size_t position)
{
    const pl_dataset *data = resolver->data;
    pl_span types =
        profile < data->profiles.count ? data->profiles.sample_types[profile] : (pl_span){0};
    position = pl_follows(data, PL_EVENT_VALUES) ? 0 : position;
    if (position >= types.count)
        return;
    pl_str name = pl_text(data, data->sample_types.name[types.start + position]);
    pl_str unit = pl_text(data, data->sample_types.unit[types.start + position]);
    if (name.size + unit.size == 0)
        return;
    pl_put(resolver->page, " (");
    pl_put_escaped(resolver->page, name, LONGEST_NAME_IN_LIST);
    pl_put(resolver->page, "/");
    pl_put_escaped(resolver->page, unit, LONGEST_NAME_IN_LIST);
    pl_put(resolver->page, ")");
}
