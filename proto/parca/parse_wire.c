/* The binary encoding. While a message is open, its `value` is the offset at which it ends. */
#include <inttypes.h>

#include "proto/parca/fields.h"

typedef struct parser {
    pl_parca_fields *fields;
    pl_document *document;
    const uint8_t *start;
    size_t at;
    uint32_t cut; /* the innermost message that runs past the end of the payload */
} parser;

static void note_bad_field(const parser *p, const pl_wire_field *wire, const char *problem)
{
    pl_damage *damage = pl_note_damage(p->document, PL_DAMAGE_BAD_FIELD, p->at);
    if (!damage)
        return;
    pl_arena *arena = p->document->import->arena;
    pl_parca_kind kind = pl_parca_open_kind(p->fields);
    const char *name = pl_parca_member_of(kind, wire->number)->name;
    damage->description =
        pl_format(arena, "field %" PRIu64 "%s of a %s %s", wire->number,
                  name ? pl_format(arena, " (%s)", name) : "", pl_parca_schema[kind].name, problem);
}

static void note_cut(const parser *p, const pl_wire_field *wire)
{
    size_t size = p->fields->source.size;
    if (pl_has_damage(p->document, PL_DAMAGE_PAYLOAD_CUT))
        return;
    pl_damage *damage = pl_note_damage(p->document, PL_DAMAGE_PAYLOAD_CUT, size);
    const char *name = pl_parca_member_of(pl_parca_open_kind(p->fields), wire->number)->name;
    damage->description =
        pl_format(p->document->import->arena, "the response ends after %zu bytes, inside %s%s",
                  size, name ? "its " : "a field", name ? name : "");
    damage->advice = "run the query again, and save the whole response";
}

static void open_message(parser *p, const pl_wire_field *wire, size_t end)
{
    pl_parca_open(p->fields, (unsigned)wire->number, p->at, p->document);
    p->fields->items[p->fields->open].value = end;
    p->at = (size_t)(wire->content - p->start);
}

static pl_json_scalar value_of(const pl_parca_member *member, const pl_wire_field *wire)
{
    switch (member->scalar) {
    case PL_STRING:
    case PL_BYTES:
        return (pl_json_scalar){.bytes = pl_field_bytes(wire)};
    case PL_UINT32:
        return (pl_json_scalar){.number = (uint32_t)wire->value};
    case PL_BOOL:
        return (pl_json_scalar){.number = wire->value != 0};
    default:
        return (pl_json_scalar){.number = wire->value};
    }
}

static void take_field(parser *p, const pl_wire_field *wire, size_t end)
{
    const pl_parca_member *member = pl_parca_member_of(pl_parca_open_kind(p->fields), wire->number);
    unsigned number = member->name ? (unsigned)wire->number : 0;
    if (wire->number == 0 || wire->number > PL_GREATEST_FIELD) {
        note_bad_field(p, wire, "has a number that protobuf does not allow");
    } else if (member->name && wire->type != pl_parca_wire_type(member)) {
        note_bad_field(p, wire, "has the wrong wire type");
    } else if (member->kind) {
        open_message(p, wire, end);
        return;
    } else if (!member->name || member->is_opaque) {
        pl_parca_add_verbatim(p->fields, number, (pl_str){p->start + p->at, end - p->at},
                              p->document);
    } else {
        pl_parca_add_scalar(p->fields, number, p->at, value_of(member, wire));
    }
    p->at = end;
}

/* A message that is cut short is entered all the same, for the dump. Returns whether to go on. */
static bool take_cut_field(parser *p, const pl_wire_field *wire)
{
    note_cut(p, wire);
    bool has_length = wire->type == PL_WIRE_BYTES && wire->value > 0;
    if (!has_length || !pl_parca_member_of(pl_parca_open_kind(p->fields), wire->number)->kind)
        return false;
    open_message(p, wire, p->fields->source.size);
    p->cut = p->fields->open;
    return true;
}

/* Returns whether to go on. */
static bool step(parser *p)
{
    uint32_t open = p->fields->open;
    size_t end = (size_t)p->fields->items[open].value;
    if (p->at == end) {
        pl_parca_close(p->fields);
        return open != PL_PARCA_TOP;
    }

    const uint8_t *next = p->start + p->at;
    pl_wire_field wire;
    pl_wire_status status = pl_read_field(&next, p->start + end, &wire);
    if (status == PL_WIRE_OK) {
        take_field(p, &wire, (size_t)(next - p->start));
        return true;
    }
    if (status == PL_WIRE_CUT && open == p->cut)
        return take_cut_field(p, &wire);
    note_bad_field(p, &wire,
                   status == PL_WIRE_CUT        ? "runs past the end of its message"
                   : status == PL_WIRE_BAD_TYPE ? "has no valid wire type"
                                                : "has a malformed varint");
    return false;
}

void pl_parse_parca_wire(pl_parca_fields *fields, pl_parca_kind top, pl_document *document)
{
    pl_parca_begin(fields, top, document);
    fields->items[PL_PARCA_TOP].value = fields->source.size;
    parser p = {fields, document, fields->source.data, 0, PL_PARCA_TOP};
    while (step(&p))
        continue;
    pl_parca_end(fields, p.at);
}
