#include "validate/finding.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "model/attribute.h"
#include "model/flamegraph.h"
#include "model/link.h"

enum {
    MOST_ITEMS = 6, /* of a list in one line */
};

typedef struct describer {
    pl_finding *finding;
    pl_arena *arena;
    const pl_dataset *data;
} describer;

void pl_add_detail(pl_finding *finding, pl_arena *arena, const char *label, const char *text)
{
    if (finding->shown.detail_count == PL_MAX_DETAILS || *text == '\0')
        return;
    proflint_detail *detail = PL_NEW(arena, proflint_detail, 1);
    *detail = (proflint_detail){label, text};
    finding->details[finding->shown.detail_count++] = detail;
}

static const char *copy_text(const char *text, pl_arena *arena)
{
    return text ? pl_format(arena, "%s", text) : NULL;
}

pl_finding *pl_copy_finding(const pl_finding *finding, pl_arena *arena)
{
    pl_finding *copy = pl_alloc_copy(arena, finding, 1, 1, sizeof *copy);
    proflint_finding *shown = &copy->shown;
    memset(&copy->sites, 0, sizeof copy->sites);
    copy->subjects = (pl_subjects){0};
    copy->blame = NULL;
    shown->message = copy_text(shown->message, arena);
    shown->remedy = copy_text(shown->remedy, arena);
    shown->needs = copy_text(shown->needs, arena);
    if (finding->consequences) {
        copy->consequences = PL_NEW(arena, pl_consequences, 1);
        pl_add_consequences(copy->consequences, finding->consequences, arena);
    }
    shown->details = copy->details;
    shown->detail_count = 0;
    for (size_t i = 0; i < finding->shown.detail_count; i++)
        pl_add_detail(copy, arena, finding->details[i]->label,
                      copy_text(finding->details[i]->text, arena));
    return copy;
}

static void add(const describer *d, const char *label, const char *text)
{
    pl_add_detail(d->finding, d->arena, label, text);
}

static const char *string_at(const describer *d, pl_ref ref)
{
    if (pl_is_broken(ref))
        return pl_format(d->arena, "<string %" PRId64 ">",
                         (int64_t)pl_written(d->data, PL_STRINGS, ref));
    return pl_excerpt(d->arena, pl_text(d->data, ref));
}

static const char *type_at(const describer *d, uint32_t row)
{
    const pl_value_types *types = &d->data->sample_types;
    const char *name = string_at(d, types->name[row]);
    const char *unit = string_at(d, types->unit[row]);
    return pl_format(d->arena, "%s/%s", *name ? name : "\"\"", *unit ? unit : "\"\"");
}

static const char *value_at(const describer *d, uint32_t row)
{
    return pl_format(d->arena, "%" PRId64, d->data->values.value[row]);
}

static const char *function_at(const describer *d, uint32_t function)
{
    const char *name = string_at(d, d->data->functions.name[function]);
    return *name ? name : string_at(d, d->data->functions.system_name[function]);
}

static const char *frame_at(const describer *d, uint32_t row)
{
    pl_ref location = d->data->frames.location[row];
    if (location == PL_UNSET || pl_is_broken(location))
        return pl_format(d->arena, "<location %" PRId64 ">",
                         (int64_t)pl_written(d->data, PL_LOCATIONS, location));
    const char *name = function_at(d, pl_leaf_function(d->data, location));
    uint64_t address = d->data->locations.address[location];
    return *name ? name : address ? pl_format(d->arena, "0x%" PRIx64, address) : "?";
}

/* A few items of a list, with `focus` among them. */
static const char *join(const describer *d, pl_span list, uint32_t focus, const char *separator,
                        const char *(*item_at)(const describer *, uint32_t))
{
    uint32_t end = list.start + list.count;
    uint32_t first = focus - list.start < MOST_ITEMS - 1 ? list.start : focus - 2;
    uint32_t stop = PL_MIN(end, first + MOST_ITEMS);
    pl_buffer text = {.arena = d->arena};
    if (first > list.start)
        pl_append_format(&text, "...%s", separator);
    for (uint32_t row = first; row < stop; row++)
        pl_append_format(&text, "%s%s", row > first ? separator : "", item_at(d, row));
    if (stop < end)
        pl_append_format(&text, "%s... (%" PRIu32 " in all)", separator, list.count);
    return pl_buffer_text(&text);
}

static void describe_types(const describer *d, uint32_t profile)
{
    pl_span types = d->data->profiles.sample_types[profile];
    add(d, "types", join(d, types, types.start, ", ", type_at));
}

static const char *node_at(const describer *d, uint32_t node)
{
    uint32_t line = pl_line_of_node(d->data, node);
    const char *name =
        line != PL_NO_ROW ? function_at(d, pl_row_of(d->data->lines.function[line])) : "";
    return *name ? name : frame_at(d, node - 1);
}

static void describe_node(const describer *d, uint32_t node)
{
    pl_buffer text = {.arena = d->arena};
    for (size_t shown = 0; node != 0 && shown <= MOST_ITEMS; node = pl_parent_of(d->data, node)) {
        pl_append_text(&text, shown > 0 ? " < " : "");
        pl_append_text(&text, shown++ < MOST_ITEMS ? node_at(d, node) : "...");
    }
    add(d, "stack", pl_buffer_text(&text));
}

/* `frame` is the one to show, or PL_NO_ROW for the leaf. */
static void describe_stack(const describer *d, uint32_t stack, uint32_t frame)
{
    if (pl_is_call_tree(d->data)) {
        describe_node(d, stack);
        return;
    }
    pl_span frames = d->data->stacks.frames[stack];
    add(d, "stack", join(d, frames, frame == PL_NO_ROW ? frames.start : frame, " < ", frame_at));
}

static void describe_sample(const describer *d, uint32_t sample)
{
    pl_span values = d->data->samples.values[sample];
    describe_types(d, pl_first_user(d->data, PL_PROFILE_SAMPLES, sample));
    add(d, "values", join(d, values, values.start, ", ", value_at));
    describe_stack(d, pl_row_of(d->data->samples.stack[sample]), PL_NO_ROW);
}

static void describe_pair(const describer *d, pl_str key, pl_value value)
{
    static const char *const kinds[] = {
        [PL_ANY_NOTHING] = "nothing", [PL_ANY_DOUBLE] = "a double",
        [PL_ANY_ARRAY] = "an array",  [PL_ANY_PAIRS] = "a list of pairs",
        [PL_ANY_BYTES] = "bytes",     [PL_ANY_STRING_INDEX] = "a string index"};
    pl_any any = pl_resolve_any(d->data, value);
    const char *shown = kinds[any.kind];
    if (any.kind == PL_ANY_STRING)
        shown = pl_format(d->arena, "\"%s\"", pl_excerpt(d->arena, any.content));
    else if (any.kind == PL_ANY_INT)
        shown = pl_format(d->arena, "%" PRId64, (int64_t)any.number);
    else if (any.kind == PL_ANY_BOOL)
        shown = any.number ? "true" : "false";
    add(d, "attribute", pl_format(d->arena, "\"%s\" = %s", pl_excerpt(d->arena, key), shown));
}

static void describe_attribute(const describer *d, uint32_t row)
{
    const pl_attributes *attributes = &d->data->attributes;
    if (pl_has(d->data, PL_ATTRIBUTE_VALUE)) {
        describe_pair(d, pl_attribute_key(d->data, row), pl_attribute_value(d->data, row));
        return;
    }
    pl_buffer text = {.arena = d->arena};
    pl_append_format(&text, "\"%s\" =", string_at(d, attributes->key[row]));
    if (attributes->text[row] != PL_UNSET || attributes->number[row] == 0)
        pl_append_format(&text, " \"%s\"", string_at(d, attributes->text[row]));
    if (attributes->number[row] != 0)
        pl_append_format(&text, " %" PRId64, attributes->number[row]);
    if (attributes->unit[row] != PL_UNSET)
        pl_append_format(&text, " %s", string_at(d, attributes->unit[row]));
    add(d, "label", pl_buffer_text(&text));
}

static void describe_mapping(const describer *d, uint32_t row)
{
    const pl_mappings *mappings = &d->data->mappings;
    if (row == PL_UNSET)
        return;
    const char *name = string_at(d, mappings->filename[row]);
    add(d, "mapping",
        pl_format(d->arena, "%s%s0x%" PRIx64 "..0x%" PRIx64, name, *name ? " " : "",
                  mappings->start[row], mappings->limit[row]));
}

static void describe_function(const describer *d, uint32_t row)
{
    add(d, "function", function_at(d, row));
    add(d, "file", string_at(d, d->data->functions.filename[row]));
}

static void describe_location(const describer *d, uint32_t row)
{
    const pl_locations *locations = &d->data->locations;
    if (locations->address[row] != 0)
        add(d, "address", pl_format(d->arena, "0x%" PRIx64, locations->address[row]));
    add(d, "function", function_at(d, pl_leaf_function(d->data, row)));
    describe_mapping(d, pl_row_of(locations->mapping[row]));
}

/* Describes a row. Returns whether that is context enough. */
static bool describe_row(const describer *d, pl_place place, pl_place below)
{
    switch (place.table) {
    case PL_PROFILES:
        if (below.table == PL_SAMPLE_TYPES || place.column == PL_PROFILE_DEFAULT_TYPE)
            describe_types(d, place.row);
        return true;
    case PL_SAMPLES:
        if (below.table == PL_LABELS)
            describe_stack(d, pl_row_of(d->data->samples.stack[place.row]), PL_NO_ROW);
        else
            describe_sample(d, place.row);
        return true;
    case PL_ATTRIBUTES:
        describe_attribute(d, place.row);
        return false;
    case PL_PAIRS:
        describe_pair(d, pl_pair_key(d->data, place.row), pl_pair_value(d->data, place.row));
        return true;
    case PL_STACKS:
        describe_stack(d, place.row, below.table == PL_FRAMES ? below.row : PL_NO_ROW);
        return true;
    case PL_LOCATIONS:
        describe_location(d, place.row);
        return false;
    case PL_MAPPINGS:
        describe_mapping(d, place.row);
        return true;
    case PL_FUNCTIONS:
        describe_function(d, place.row);
        return *function_at(d, place.row) != '\0';
    case PL_STRINGS:
        return place.row == 0;
    default:
        return false;
    }
}

/* Climbs from the place through its first user, and that one's, until a reader would know it. */
void pl_describe_place(pl_finding *finding, pl_arena *arena, pl_users *users, pl_place place)
{
    describer d = {finding, arena, users->data};
    for (pl_place below = PL_NOWHERE;
         place.table != PL_NO_TABLE && !describe_row(&d, place, below);) {
        below = place;
        place = pl_user_of(users, place);
    }
}
