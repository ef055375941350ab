/* The lines of a Perfetto trace. Interned ids are looked up in what their sequence has defined up
 * to the end of the packet, whether or not its state is valid. */
#include "proto/perfetto/perfetto.h"

#include <inttypes.h>

#include "base/numbering.h"
#include "report/view/dump/imports.h"
#include "report/view/dump/raw.h"
#include "report/view/dump/value.h"

enum {
    LONGEST_REFERENT = 100,
    MOST_STEPS = 3,    /* frames of a stack, and parts at the end of a path */
    MOST_GLANCE = 256, /* bytes of an entry that are read for a reference to it */
};

typedef struct lister {
    pl_listing *listing;
    pl_page *page;
    pl_arena *arena;
    const uint8_t *payload;
    const pl_trace_state *state;
    pl_unpacker unpacker;
    size_t outer_offset; /* of the compressed field in hand, or PL_NO_OFFSET */

    uint64_t sequence;
    pl_numbering keys;         /* a sequence, a table and an id */
    PL_VECTOR(pl_str) entries; /* by key: its latest definition */
} lister;

/* ---- References ---- */

static void define(lister *l, pl_interned_table table, pl_str entry)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, entry);
    uint64_t key[] = {l->sequence, table, pl_number_at(&fields, PL_ENTRY_ID)};
    uint32_t number = pl_number(&l->keys, pl_key_of(key, sizeof key));
    if (table <= PL_INTERNED_STRINGS)
        entry = pl_bytes_at(&fields, PL_ENTRY_TEXT);
    if (number > l->entries.count)
        PL_PUSH(l->arena, l->entries) = (pl_str){0};
    pl_str *kept = &l->entries.items[number - 1];
    if (l->outer_offset == PL_NO_OFFSET || !entry.data)
        *kept = entry;
    else if (!pl_str_equal(*kept, entry))
        *kept = pl_copy_str(l->arena, entry);
}

static void define_all(lister *l, pl_str packet)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, packet);
    l->sequence = pl_number_at(&fields, PL_PACKET_SEQUENCE);
    for (pl_wire_field outer; pl_take_field(&packet, &outer);) {
        const pl_trace_message *message =
            pl_trace_field_of(&pl_trace_packet, outer.number)->message;
        if (!message || outer.type != PL_WIRE_BYTES)
            continue;
        pl_str payload = pl_field_bytes(&outer);
        for (pl_wire_field wire; pl_take_field(&payload, &wire);) {
            const pl_trace_field *field = pl_trace_field_of(message, wire.number);
            if (field->message && field->table && wire.type == PL_WIRE_BYTES &&
                !pl_find_trace_flaw(field->message, pl_field_bytes(&wire)).at)
                define(l, field->table, pl_field_bytes(&wire));
        }
    }
}

/* NULL if there is none. */
static const pl_str *find(const lister *l, pl_interned_table table, uint64_t id)
{
    uint64_t key[] = {l->sequence, table, id};
    uint32_t number = pl_find_number(&l->keys, pl_key_of(key, sizeof key));
    if (number == 0 && table < PL_INTERNED_STRINGS)
        return find(l, PL_INTERNED_STRINGS, id);
    return number ? &l->entries.items[number - 1] : NULL;
}

static void put_path(const lister *l, pl_str mapping)
{
    const pl_str *last[MOST_STEPS];
    size_t count = 0;
    pl_repeats parts = pl_repeats_of(pl_str_head(mapping, MOST_GLANCE), PL_MAP_PATH);
    for (uint64_t id; pl_next_number(&parts, &id);)
        last[count++ % MOST_STEPS] = find(l, PL_INTERNED_PATHS, id);
    pl_put(l->page, count > MOST_STEPS ? "\"..." : "\"");
    for (size_t i = count - PL_MIN(count, MOST_STEPS); i < count; i++) {
        pl_str part = last[i % MOST_STEPS] ? *last[i % MOST_STEPS] : pl_str_of("?");
        pl_put(l->page, pl_str_starts_with(part, "/") ? "" : "/");
        pl_put_escaped(l->page, part, LONGEST_REFERENT);
    }
    pl_put(l->page, "\"");
}

static void put_frame(const lister *l, pl_str frame)
{
    pl_low_fields fields;
    pl_gather_fields(&fields, pl_str_head(frame, MOST_GLANCE));
    const pl_str *name = find(l, PL_INTERNED_NAMES, pl_number_at(&fields, PL_SITE_NAME));
    if (name && name->size > 0)
        pl_put_quoted(l->page, *name, LONGEST_REFERENT);
    else
        pl_put_address(l->page, pl_number_at(&fields, PL_SITE_ADDRESS));
}

static void put_callstack(const lister *l, pl_str callstack)
{
    pl_repeats frames = pl_repeats_of(pl_str_head(callstack, MOST_GLANCE), PL_CALLSTACK_FRAMES);
    size_t count = 0;
    uint64_t id;
    for (; count < MOST_STEPS && pl_next_number(&frames, &id); count++) {
        const pl_str *frame = find(l, PL_INTERNED_FRAMES, id);
        pl_put(l->page, count > 0 ? " > " : "");
        if (frame)
            put_frame(l, *frame);
        else
            pl_put(l->page, "?");
    }
    if (count == 0 || pl_next_number(&frames, &id))
        pl_put(l->page, count == 0 ? "no frames" : " > ...");
}

static void put_referent(const lister *l, pl_interned_table table, uint64_t id)
{
    const pl_str *entry = find(l, table, id);
    pl_put(l->page, " -> ");
    if (!entry)
        pl_put(l->page, id == 0 ? "none" : "not defined");
    else if (table == PL_INTERNED_CALLSTACKS)
        put_callstack(l, *entry);
    else if (table == PL_INTERNED_FRAMES)
        put_frame(l, *entry);
    else if (table == PL_INTERNED_MAPPINGS)
        put_path(l, *entry);
    else
        pl_put_quoted(l->page, *entry, LONGEST_REFERENT);
}

/* ---- Fields ---- */

static size_t offset_of(const lister *l, const uint8_t *at)
{
    return l->outer_offset != PL_NO_OFFSET ? l->outer_offset : (size_t)(at - l->payload);
}

static void put_number(const lister *l, const pl_trace_field *field, uint64_t number)
{
    if (field->type == PL_TYPE_SIGNED)
        pl_put_signed(l->page, number);
    else if (field->type == PL_TYPE_ADDRESS)
        pl_put_address(l->page, number);
    else
        pl_put_unsigned(l->page, number);
    if (field->table)
        put_referent(l, field->table, number);
}

static void put_value(const lister *l, const pl_trace_field *field, const pl_wire_field *wire)
{
    pl_str bytes = pl_field_bytes(wire);
    if (!pl_trace_field_takes(field, wire->type)) {
        pl_put_untyped(l->page, wire);
        pl_put(l->page, " (wrong wire type)");
    } else if (field->type <= PL_TYPE_UNREAD && wire->type == PL_WIRE_BYTES) {
        pl_append_format(&l->page->text, "%zu byte%s (not read)", bytes.size,
                         pl_plural(bytes.size));
    } else if (field->type <= PL_TYPE_UNREAD) {
        pl_put_untyped(l->page, wire);
        pl_put(l->page, " (not read)");
    } else if (field->type == PL_TYPE_BYTES) {
        pl_put_quoted(l->page, bytes, bytes.size);
    } else if (wire->type == PL_WIRE_VARINT) {
        put_number(l, field, wire->value);
    } else {
        for (uint64_t number; pl_take_varint(&bytes, &number); pl_spill(l->page)) {
            put_number(l, field, number);
            pl_put(l->page, bytes.size > 0 ? ", " : "");
        }
    }
}

static void list_rest(lister *l, pl_str rest, size_t depth)
{
    if (l->outer_offset == PL_NO_OFFSET) {
        pl_list_hex(l->listing, rest, offset_of(l, rest.data), depth);
        return;
    }
    pl_start_line(l->listing, l->outer_offset, depth);
    pl_append_format(&l->page->text, "%zu byte%s that cannot be decoded", rest.size,
                     pl_plural(rest.size));
    pl_end_line(l->listing);
}

static uint64_t list_packets(lister *l, pl_source *source, size_t depth);

static bool is_compressed(const lister *l, const pl_trace_message *message,
                          const pl_wire_field *wire)
{
    return message == &pl_trace_packet && l->outer_offset == PL_NO_OFFSET &&
           wire->type == PL_WIRE_BYTES &&
           (wire->number == PL_PACKET_DEFLATED || wire->number == PL_PACKET_ZSTD);
}

/* It recurses only as deep as the schema nests, within one level of compression. */
static void list_message(lister *l, const pl_trace_message *message, pl_str bytes, size_t depth)
{
    uint64_t counts[PL_LOW_FIELDS] = {0}; /* no repeated field has a higher number */
    const uint8_t *start = bytes.data;
    for (pl_wire_field wire; pl_take_field(&bytes, &wire); start = bytes.data) {
        const pl_trace_field *field = pl_trace_field_of(message, wire.number);
        pl_start_line(l->listing, offset_of(l, start), depth);
        if (field->name)
            pl_put(l->page, field->name);
        else
            pl_append_format(&l->page->text, "field %" PRIu64, wire.number);
        if (field->is_repeated)
            pl_append_format(&l->page->text, "[%" PRIu64 "]", counts[wire.number]++);

        if (is_compressed(l, message, &wire)) {
            pl_end_line(l->listing);
            l->outer_offset = offset_of(l, wire.content);
            list_packets(l, pl_unpack_packets(&l->unpacker, &wire), depth + 1);
            l->outer_offset = PL_NO_OFFSET;
        } else if (field->message && wire.type == PL_WIRE_BYTES) {
            pl_put(l->page, wire.value == 0 ? ": empty" : "");
            pl_end_line(l->listing);
            list_message(l, field->message, pl_field_bytes(&wire), depth + 1);
        } else {
            pl_put(l->page, ": ");
            put_value(l, field, &wire);
            pl_end_line(l->listing);
        }
    }
    if (bytes.size > 0)
        list_rest(l, bytes, depth);
}

/* Returns the offset at which the packets end. */
static uint64_t list_packets(lister *l, pl_source *source, size_t depth)
{
    pl_packets packets = {.source = source, .limit = l->state->limit};
    while (pl_next_packet(&packets) == PL_AT_PACKET && packets.offset <= packets.limit) {
        pl_start_line(l->listing, offset_of(l, source->window.data), depth);
        pl_append_format(&l->page->text, "packet[%" PRIu64 "]%s", packets.count - 1,
                         packets.bytes.size == 0 ? ": empty" : "");
        pl_end_line(l->listing);
        define_all(l, packets.bytes);
        list_message(l, &pl_trace_packet, packets.bytes, depth + 1);
    }
    return packets.offset;
}

void pl_list_perfetto(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    const pl_trace_state *state = document->import->state;
    lister l = {
        .listing = listing,
        .page = listing->page,
        .arena = arena,
        .payload = document->payload.data,
        .state = state,
        .unpacker = {.arena = arena, .codecs = state->codecs},
        .outer_offset = PL_NO_OFFSET,
        .keys = {.arena = arena},
    };
    pl_source source = pl_memory_source(document->payload);
    pl_str rest = pl_str_skip(document->payload, (size_t)list_packets(&l, &source, 0));
    if (rest.size > 0)
        list_rest(&l, rest, 0);
}
