/* The importer of Perfetto's traces: the walk over packets, and what is done at their end. */
#include "proto/importer.h"

#include "proto/perfetto/trace.h"

static void note_damage(pl_trace *trace, pl_damage_kind kind, uint64_t offset, const char *format,
                        ...) PL_PRINTF(4, 5);

static void note_damage(pl_trace *trace, pl_damage_kind kind, uint64_t offset, const char *format,
                        ...)
{
    pl_damage *damage = pl_note_damage(trace->document, kind, (size_t)offset);
    if (!damage)
        return;
    va_list arguments;
    va_start(arguments, format);
    damage->description = pl_vformat(trace->reader->arena, format, arguments);
    va_end(arguments);
    if (kind == PL_DAMAGE_OVER_LIMIT)
        damage->advice = "if the trace is sound, raise --max-size";
}

static void note_bad_packet(pl_trace *trace, pl_trace_place place, bool is_fatal,
                            const char *subject, const char *what)
{
    bool is_first = !pl_has_damage(trace->document, PL_DAMAGE_BAD_FIELD);
    note_damage(trace, PL_DAMAGE_BAD_FIELD, place.offset, "in %s, %s %s",
                is_first ? pl_position_in_trace(&place, trace->arena).path : "", subject, what);
    if (is_fatal)
        pl_take_note(trace->document->import, PL_TRACE_UNPARSED_PACKET);
}

/* Notes it if not. */
static bool is_well_formed(pl_trace *trace, pl_str bytes)
{
    pl_trace_flaw flaw = pl_find_trace_flaw(&pl_trace_packet, bytes);
    if (flaw.at)
        note_bad_packet(trace, pl_place_in_packet(trace, flaw.at, NULL, 0), flaw.is_outermost,
                        flaw.field ? flaw.field : "a field", flaw.what);
    return !flaw.at;
}

static bool find_compressed(pl_str packet, pl_wire_field *field)
{
    while (pl_take_field(&packet, field))
        if (field->number == PL_PACKET_DEFLATED || field->number == PL_PACKET_ZSTD)
            return true;
    return false;
}

static void read_compressed(pl_trace *trace, const pl_wire_field *field)
{
    pl_trace_place outer = pl_place_in_packet(trace, field->content, NULL, 0);
    const char *name = pl_trace_field_of(&pl_trace_packet, field->number)->name;
    if (trace->compressed == 0)
        trace->compressed = (uint8_t)field->number;
    if (trace->compressed != field->number)
        pl_note_in_trace(trace, PL_TRACE_REFUSED, &outer, 1,
                         "the trace has packets compressed with both deflate and zstd");

    size_t limit = trace->reader->limits.size;
    pl_packets packets = {.source = pl_unpack_packets(&trace->unpacker, field), .limit = limit};
    pl_packet_status status;
    while ((status = pl_next_packet(&packets)) == PL_AT_PACKET && packets.offset <= limit) {
        trace->place = outer;
        trace->place.compressed = (uint8_t)field->number;
        trace->place.inner = (uint32_t)(packets.count - 1);
        trace->packet = packets.source->window.data;
        trace->packet_count++;
        pl_wire_field nested;
        if (!is_well_formed(trace, packets.bytes))
            continue;
        if (find_compressed(packets.bytes, &nested))
            note_bad_packet(trace, trace->place, true, "the packet", "is compressed twice");
        else
            pl_read_packet(trace, packets.bytes);
    }
    if (status == PL_AT_PACKET || status == PL_AT_OVERSIZE)
        note_damage(trace, PL_DAMAGE_OVER_LIMIT, outer.offset,
                    "packet[%" PRIu64 "] unpacks to more than the limit of %zu bytes", outer.packet,
                    limit);
    else if (packets.source->has_ended && !pl_is_whole(packets.source->state))
        note_bad_packet(trace, outer, true, name, "cannot be unpacked to its end");
    else if (status != PL_AT_END)
        note_bad_packet(trace, outer, true, name, "holds something other than whole packets");
}

static void note_end(pl_trace *trace, const pl_packets *packets, pl_packet_status status)
{
    uint64_t count = packets->count;
    if (status == PL_AT_PADDING)
        note_damage(trace, PL_DAMAGE_PADDING, packets->offset,
                    "the last packet is followed by white space or zeros");
    else if (status == PL_AT_CUT)
        note_damage(trace, PL_DAMAGE_PAYLOAD_CUT, packets->offset,
                    "the trace ends inside packet[%" PRIu64 "]", count);
    else if (status == PL_AT_OVERSIZE)
        note_damage(trace, PL_DAMAGE_OVER_LIMIT, packets->offset,
                    "packet[%" PRIu64 "] is larger than the limit of %zu bytes", count,
                    packets->limit);
    else if (status == PL_AT_GARBAGE)
        note_damage(trace, PL_DAMAGE_BAD_FRAMING, packets->offset,
                    "no packet starts where packet[%" PRIu64 "] should", count);
}

static void read_packets(pl_trace *trace, pl_source *source)
{
    pl_packets packets = {.source = source, .limit = trace->reader->limits.size};
    pl_packet_status status = PL_AT_END;
    while (!pl_has_damage(trace->document, PL_DAMAGE_OVER_LIMIT) &&
           (status = pl_next_packet(&packets)) == PL_AT_PACKET) {
        trace->place = (pl_trace_place){.packet = packets.count - 1, .offset = packets.offset};
        trace->packet = source->window.data;
        pl_wire_field field;
        if (!is_well_formed(trace, packets.bytes))
            continue;
        if (find_compressed(packets.bytes, &field)) {
            read_compressed(trace, &field);
        } else {
            trace->packet_count++;
            pl_read_packet(trace, packets.bytes);
        }
    }
    note_end(trace, &packets, status);
}

static bool is_damaged(const pl_document *document, const pl_source *source)
{
    return pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) ||
           pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) ||
           pl_has_damage(document, PL_DAMAGE_BAD_FIELD) || pl_is_stream_broken(document) ||
           !pl_is_whole(source->state);
}

static void note_no_profile(pl_trace *trace)
{
    note_damage(trace, PL_DAMAGE_FOREIGN, PL_NO_OFFSET,
                "this Perfetto trace has no heap profile and no CPU samples in its %" PRIu64
                " packet%s%s%s%s",
                trace->packet_count, pl_plural(trace->packet_count),
                trace->unread ? "; it has " : "", trace->unread ? trace->unread : "",
                trace->unread ? ", which is not read" : "");
    trace->document->damage[PL_DAMAGE_FOREIGN].advice =
        "record it with the data source android.heapprofd or linux.perf";
}

static const char *describe_form(const pl_trace *trace)
{
    if (trace->has_heaps && trace->has_cpu_samples)
        return "Perfetto trace with heap dumps and CPU samples";
    if (trace->has_heaps)
        return "Perfetto trace with heap dumps";
    return trace->has_cpu_samples ? "Perfetto trace with CPU samples" : "Perfetto trace";
}

static void finish(pl_trace *trace, const pl_source *source)
{
    pl_document *document = trace->document;
    document->import->form = describe_form(trace);
    if (pl_has_damage(document, PL_DAMAGE_OVER_LIMIT))
        return;
    if (!trace->has_heaps && !trace->has_cpu_samples) {
        if (!is_damaged(document, source))
            note_no_profile(trace);
        return;
    }
    for (size_t i = 0; i < trace->sequences.count; i++)
        pl_end_state(trace, &trace->sequences.items[i]);
    pl_match_symbols(trace);
    pl_link_clocks(trace);
    if (!pl_settle_tallies(trace))
        return;
    pl_build_trace_dataset(trace);
    if (trace->reader->wants_timeline)
        pl_build_trace_timeline(trace);
}

static pl_trace *new_trace(const pl_reader *reader, pl_document *document)
{
    pl_arena *arena = reader->scratch;
    pl_trace *trace = PL_NEW(arena, pl_trace, 1);
    *trace = (pl_trace){
        .reader = reader,
        .document = document,
        .arena = arena,
        .unpacker = {.arena = arena, .codecs = reader->codecs},
        .sequence_numbers = pl_map_new(arena, 0),
        .clocks = {.by_id = pl_map_new(arena, 0)},
        .processes = {.keys = {.arena = arena}, .by_track = pl_map_new(arena, 0)},
        .threads = {.keys = {.arena = arena}, .by_track = pl_map_new(arena, 0)},
        .words = {.arena = arena},
        .modules = {.arena = arena},
        .sites = {.arena = arena},
        .stacks = {.arena = arena},
        .symbols = {.addresses = {.arena = arena}},
        .timebases = {.arena = arena},
        .track_keys = {.arena = arena},
        .tally_numbers = pl_map_new(arena, 0),
        .total_keys = {.arena = arena},
        .text = {.arena = arena},
    };
    PL_PUSH(arena, trace->clocks.list) = (pl_clock){.unit = 1};
    return trace;
}

static void read_stream(const pl_reader *reader, pl_document *document, pl_source *source)
{
    pl_trace_state *state = document->import->state = PL_NEW(reader->arena, pl_trace_state, 1);
    state->codecs = reader->codecs;
    state->limit = reader->limits.size;
    pl_trace *trace = new_trace(reader, document);
    read_packets(trace, source);
    finish(trace, source);
    pl_arena_clear(reader->scratch);
}

static void read_payload(const pl_reader *reader, pl_document *document)
{
    pl_source source = pl_memory_source(document->payload);
    read_stream(reader, document, &source);
}

/* Rows that no one packet gave have no position. */
static pl_position locate(const pl_document *document, pl_place place, pl_arena *arena)
{
    const pl_trace_state *state = document->import->state;
    if (place.row >= state->places[place.table].count ||
        state->places[place.table].items[place.row].payload == 0)
        return (pl_position){"", PL_NO_OFFSET};
    return pl_position_in_trace(&state->places[place.table].items[place.row], arena);
}

const pl_importer pl_perfetto_importer = {
    .format = PL_FORMAT_PERFETTO,
    .recognises = pl_is_trace,
    .read = read_payload,
    .read_stream = read_stream,
    .locate = locate,
};
