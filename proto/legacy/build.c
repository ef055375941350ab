/* The dataset of what a parser has collected, with its rows in the order that pprof gives them. */
#include "base/hash.h"
#include "model/link.h"
#include "proto/legacy/parser.h"

pl_ref pl_legacy_string(pl_legacy_parser *p, pl_str text)
{
    if (text.size == 0)
        return PL_UNSET;
    pl_strings *strings = &p->data->strings;
    for (uint64_t key = pl_hash_bytes(p->strings.seed, text);; key++) {
        pl_ref row = pl_map_add(&p->strings, key, strings->count);
        if (row == strings->count) {
            pl_extend_table(p->data, PL_STRINGS, 1);
            strings->text[row] = text;
        }
        if (pl_str_equal(strings->text[row], text))
            return row;
    }
}

void pl_start_legacy(pl_legacy_parser *p)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (table == PL_PROFILES || pl_tables[table].is_dictionary)
            pl_clear_row(p->data, table, pl_extend_table(p->data, table, 1).start);
}

void pl_add_type(pl_legacy_parser *p, pl_str name, pl_str unit)
{
    uint32_t row = pl_extend_table(p->data, PL_SAMPLE_TYPES, 1).start;
    p->data->sample_types.name[row] = pl_legacy_string(p, name);
    p->data->sample_types.unit[row] = pl_legacy_string(p, unit);
    p->data->profiles.sample_types[0].count++;
}

void pl_set_period(pl_legacy_parser *p, pl_str name, const char *unit, int64_t period)
{
    p->data->profiles.period_type[0] = pl_extend_table(p->data, PL_PERIOD_TYPES, 1);
    p->data->period_types.name[0] = pl_legacy_string(p, name);
    p->data->period_types.unit[0] = pl_legacy_string(p, pl_str_of(unit));
    p->data->profiles.period[0] = period;
}

static pl_ref location_at(pl_legacy_parser *p, pl_map *rows, uint64_t address)
{
    pl_locations *locations = &p->data->locations;
    pl_ref row = pl_map_add(rows, address, locations->count);
    if (row == locations->count) {
        pl_extend_table(p->data, PL_LOCATIONS, 1);
        locations->id[row] = row;
        locations->address[row] = address;
    }
    return row;
}

/* The location of a repeated leaf stays, as in pprof, where it may extend a mapping. */
static pl_span add_frames(pl_legacy_parser *p, pl_map *locations, pl_span stack)
{
    pl_frames *frames = &p->data->frames;
    uint32_t start = frames->count;
    PL_EACH_ITEM (i, stack) {
        const uint64_t *address = &p->addresses.items[i];
        pl_ref location = location_at(p, locations, *address);
        if (i != stack.start + 1 || !p->may_repeat_leaf || *address + 1 != address[-1])
            frames->location[frames->count++] = location;
    }
    return (pl_span){start, frames->count - start};
}

static void add_samples(pl_legacy_parser *p)
{
    pl_dataset *data = p->data;
    uint32_t types = data->sample_types.count;
    pl_map locations = pl_map_new(p->arena, 0);
    data->profiles.samples[0] = pl_extend_table(p->data, PL_SAMPLES, p->samples.count);
    pl_extend_table(p->data, PL_STACKS, p->samples.count);
    pl_extend_table(p->data, PL_VALUES, p->samples.count * types);
    pl_reserve_rows(data, PL_FRAMES, p->addresses.count);
    PL_EACH_ROW (row, data->samples) {
        const pl_legacy_sample *sample = &p->samples.items[row];
        data->samples.stack[row] = row + 1;
        data->samples.labels[row] = sample->labels;
        data->samples.values[row] = (pl_span){row * types, types};
        memcpy(&data->values.value[(size_t)row * types], sample->values + p->first_value,
               types * sizeof(int64_t));
        data->stacks.frames[row + 1] = add_frames(p, &locations, sample->stack);
    }
}

static void add_line(pl_legacy_parser *p, pl_map *rows, uint32_t location,
                     const pl_legacy_symbol *symbol)
{
    pl_dataset *data = p->data;
    pl_ref function =
        pl_map_add(rows, (uint64_t)symbol->name << 32 | symbol->file, data->functions.count);
    if (function == data->functions.count) {
        pl_extend_table(p->data, PL_FUNCTIONS, 1);
        data->functions.id[function] = function;
        data->functions.name[function] = data->functions.system_name[function] = symbol->name;
        data->functions.filename[function] = symbol->file;
    }
    uint32_t line = pl_extend_table(p->data, PL_LINES, 1).start;
    data->lines.function[line] = function;
    data->lines.line[line] = symbol->line;
    if (data->locations.lines[location].count++ == 0)
        data->locations.lines[location].start = line;
}

static void name_location(pl_legacy_parser *p, pl_map *functions, uint32_t row)
{
    uint64_t address = p->data->locations.address[row];
    pl_ref unlisted = pl_map_get(&p->unlisted, address);
    /* Go lists the return address itself where it is a function's first, and always did once. */
    if (!p->is_java && !pl_map_get(&p->named, address))
        address++;
    size_t first = pl_map_get(&p->named, address);
    if (first == 0) {
        if (unlisted)
            add_line(p, functions, row, &(pl_legacy_symbol){.name = unlisted});
        return;
    }
    for (size_t i = first - 1; i < p->symbols.count && p->symbols.items[i].address == address; i++)
        add_line(p, functions, row, &p->symbols.items[i]);
    if (p->is_java)
        p->data->locations.address[row] = 0;
}

void pl_build_legacy(pl_legacy_parser *p)
{
    pl_locations *locations = &p->data->locations;
    add_samples(p);
    pl_map functions = pl_map_new(p->arena, 0);
    PL_EACH_ENTRY (row, *locations)
        name_location(p, &functions, row);
    pl_map_locations(p);
    if (p->is_java)
        memset(locations->address, 0, locations->count * sizeof *locations->address);
    pl_set_frame_filters(p);
    pl_link(p->data, p->arena);
}
