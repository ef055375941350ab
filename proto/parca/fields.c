#include "proto/parca/fields.h"

#include <inttypes.h>

#include "base/utf8.h"

enum {
    MOST_STEPS = 64, /* of a path */
};

uint32_t pl_parca_find(const pl_parca_fields *fields, uint32_t message, unsigned number)
{
    uint32_t found = PL_PARCA_ABSENT;
    PL_EACH_PARCA_FIELD (at, fields, message)
        if (pl_parca_is(fields, at, number))
            found = at;
    return found;
}

pl_position pl_parca_position(const pl_parca_fields *fields, uint32_t at, pl_arena *arena)
{
    if (at == PL_PARCA_ABSENT)
        return (pl_position){"", PL_NO_OFFSET};
    uint32_t steps[MOST_STEPS];
    size_t count = 0;
    uint32_t step = at;
    for (; step != PL_PARCA_TOP && count < MOST_STEPS; step = fields->items[step].parent)
        steps[count++] = step;

    pl_buffer path = {.arena = arena};
    pl_append_text(&path, step == PL_PARCA_TOP ? "" : "..");
    while (count-- > 0) {
        const pl_parca_member *member = pl_parca_member_at(fields, steps[count]);
        pl_append_format(&path, "%s%s", path.size > 0 ? "." : "", member->name);
        if (member->is_repeated)
            pl_append_format(&path, "[%" PRIu32 "]", fields->items[steps[count]].index);
    }
    return (pl_position){pl_buffer_text(&path), fields->items[at].offset};
}

/* ---- Parsing ---- */

static pl_parca_field *add(pl_parca_fields *fields, unsigned number, size_t offset)
{
    pl_parca_field field = {
        .offset = (uint32_t)offset,
        .parent = fields->open,
        .end = (uint32_t)fields->count + 1,
        .owner = fields->count > 0 ? (uint8_t)pl_parca_open_kind(fields) : 0,
        .number = (uint8_t)number,
    };
    PL_PUSH(fields->arena, *fields) = field;
    return &fields->items[fields->count - 1];
}

static void enter(pl_parca_fields *fields, pl_parca_kind kind)
{
    fields->open = (uint32_t)fields->count - 1;
    fields->items[fields->open].kind = (uint8_t)kind;
    PL_PUSH(fields->arena, fields->seen) = 0;
}

void pl_parca_begin(pl_parca_fields *fields, pl_parca_kind top, const pl_document *document)
{
    fields->source = document->payload;
    add(fields, 0, 0);
    add(fields, 0, 0);
    enter(fields, top);
}

void pl_parca_add_scalar(pl_parca_fields *fields, unsigned number, size_t offset,
                         pl_json_scalar value)
{
    pl_parca_field *field = add(fields, number, offset);
    field->size = (uint32_t)value.bytes.size;
    if (field->size > 0)
        field->bytes = value.bytes.data;
    else
        field->value = value.number;
}

static const char *name_unknown(const pl_parca_fields *fields, pl_str whole, pl_arena *arena)
{
    if (fields->is_json) {
        const uint8_t *quote = memchr(whole.data + 1, '"', whole.size - 1);
        return pl_format(arena, "\"%s\"", pl_excerpt(arena, pl_str_between(whole.data + 1, quote)));
    }
    pl_wire_field wire = {0};
    pl_take_field(&whole, &wire);
    return pl_format(arena, "%" PRIu64, wire.number);
}

void pl_parca_add_verbatim(pl_parca_fields *fields, unsigned number, pl_str whole,
                           pl_document *document)
{
    size_t offset = (size_t)(whole.data - fields->source.data);
    pl_parca_add_scalar(fields, number, offset, (pl_json_scalar){.bytes = whole});
    fields->items[fields->count - 1].is_verbatim = true;

    pl_arena *arena = document->import->arena;
    pl_damage *damage =
        number == 0 ? pl_note_damage(document, PL_DAMAGE_UNKNOWN_FIELD, offset) : NULL;
    if (damage)
        damage->description = pl_format(arena, "a %s has the unknown field %s",
                                        pl_parca_schema[pl_parca_open_kind(fields)].name,
                                        name_unknown(fields, whole, arena));
}

/* Protobuf would merge the two, which adds the nodes of one graph to the tables of another. */
static void note_second(const pl_parca_fields *fields, const pl_parca_member *member, size_t offset,
                        pl_document *document)
{
    bool is_graph = member->kind == PL_PARCA_GRAPH || member->kind == PL_PARCA_ROOT;
    pl_damage_kind kind = fields->is_json ? PL_DAMAGE_JSON_VALUE : PL_DAMAGE_BAD_FIELD;
    pl_damage *damage = pl_note_damage(document, is_graph ? PL_DAMAGE_RESTARTED : kind, offset);
    if (damage)
        damage->description =
            is_graph ? "a second flame graph follows the first"
                     : pl_format(document->import->arena, "a %s has its %s twice",
                                 pl_parca_schema[pl_parca_open_kind(fields)].name, member->name);
}

void pl_parca_open(pl_parca_fields *fields, unsigned number, size_t offset, pl_document *document)
{
    const pl_parca_member *member = pl_parca_member_of(pl_parca_open_kind(fields), number);
    uint16_t *seen = &fields->seen.items[fields->seen.count - 1];
    if (!member->is_repeated && (*seen >> number & 1))
        note_second(fields, member, offset, document);
    *seen |= (uint16_t)(1U << number);
    add(fields, number, offset);
    enter(fields, member->kind);
}

void pl_parca_close(pl_parca_fields *fields)
{
    uint32_t message = fields->open;
    fields->items[message].end = (uint32_t)fields->count;
    uint32_t items[PL_PARCA_NUMBERS] = {0};
    PL_EACH_PARCA_FIELD (at, fields, message)
        if (!fields->items[at].is_verbatim)
            fields->items[at].index = items[fields->items[at].number]++;
    fields->open = fields->items[message].parent;
    fields->seen.count--;
}

void pl_parca_end(pl_parca_fields *fields, size_t size_read)
{
    while (fields->open != PL_PARCA_ABSENT)
        pl_parca_close(fields);
    fields->size_read = size_read;
}
