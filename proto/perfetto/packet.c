/* One packet: what it does to its sequence's state, and who reads its payload. */
#include "proto/perfetto/trace.h"

typedef struct part {
    uint8_t number; /* 0 if the packet has none */
    const uint8_t *start;
    pl_str bytes;
} part;

typedef struct packet {
    uint64_t time;
    uint32_t clock_id;
    uint32_t sequence_id;
    uint64_t flags;
    bool has_time;
    bool has_sequence;
    bool follows_loss;
    part interned;
    part defaults;
    part payloads[4]; /* there should be one, but hand-made traces have several */
    size_t payload_count;
} packet;

static bool is_payload(uint64_t number)
{
    return pl_trace_field_of(&pl_trace_packet, number)->message || number == PL_PACKET_HEAP_GRAPH ||
           number == PL_PACKET_DEOBFUSCATION || number == PL_PACKET_STACK_SAMPLE;
}

static void take_field(packet *p, const pl_wire_field *field, const uint8_t *start)
{
    part found = {(uint8_t)field->number, start, pl_field_bytes(field)};
    switch (field->number) {
    case PL_PACKET_TIME:
        p->time = field->value;
        p->has_time = true;
        break;
    case PL_PACKET_CLOCK:
        p->clock_id = (uint32_t)field->value;
        break;
    case PL_PACKET_SEQUENCE:
        p->sequence_id = (uint32_t)field->value;
        p->has_sequence = true;
        break;
    case PL_PACKET_FLAGS:
        p->flags |= field->value;
        break;
    case PL_PACKET_CLEARED:
        p->flags |= field->value ? PL_FLAG_CLEARED : 0;
        break;
    case PL_PACKET_DROPPED:
        p->follows_loss = field->value != 0;
        break;
    case PL_PACKET_INTERNED:
        p->interned = found;
        break;
    case PL_PACKET_DEFAULTS:
        p->defaults = found;
        break;
    default:
        if (p->payload_count < PL_COUNT_OF(p->payloads) && is_payload(field->number))
            p->payloads[p->payload_count++] = found;
    }
}

static void enter(pl_trace *trace, const part *field)
{
    trace->place = pl_place_in_packet(trace, field->start, NULL, 0);
    trace->place.payload = field->number;
    trace->packet = field->start;
}

static bool is_profile(unsigned number)
{
    return number == PL_PACKET_PROFILE || number == PL_PACKET_PERF || number == PL_PACKET_STREAMING;
}

static const char *why_invalid(const pl_sequence *sequence)
{
    return sequence->was_valid ? "has lost packets" : "lacks the packet that starts it";
}

static void read_tables(pl_trace *trace, pl_sequence *sequence, const packet *p)
{
    enter(trace, &p->interned);
    if (!p->has_sequence)
        pl_note_in_trace(trace, PL_TRACE_TABLES_WITHOUT_SEQUENCE, &trace->place, 1,
                         "the packet has interned data, but no sequence id");
    else if (!sequence->is_valid)
        pl_note_in_trace(trace, PL_TRACE_SKIPPED_TABLES, &trace->place, 1,
                         "the interned data is discarded, since sequence %" PRIu32 " %s",
                         sequence->id, why_invalid(sequence));
    else
        pl_add_entries(trace, &pl_profiler_of(trace, sequence)->interned, p->interned.bytes);
}

static void update_state(pl_trace *trace, pl_sequence *sequence, const packet *p)
{
    if (p->has_sequence && (p->flags & PL_FLAG_CLEARED)) {
        pl_end_state(trace, sequence);
        sequence->is_valid = sequence->was_valid = true;
    } else if (p->has_sequence && p->follows_loss) {
        sequence->is_valid = false;
    }
    if (p->has_sequence && p->defaults.number) {
        enter(trace, &p->defaults);
        pl_read_defaults(trace, sequence, p->defaults.bytes);
    }
    if (p->interned.number && pl_has_entries(PL_PACKET_INTERNED, p->interned.bytes))
        read_tables(trace, sequence, p);
}

/* Notes it if so. */
static bool is_skipped(pl_trace *trace, const pl_sequence *sequence, const packet *p,
                       const pl_trace_place *place)
{
    if (!(p->flags & PL_FLAG_NEEDS_STATE))
        return false;
    if (sequence->id == 0) {
        pl_note_in_trace(trace, PL_TRACE_REFUSED, place, 1,
                         "the packet needs incremental state, but is on no sequence");
        return false;
    }
    if (sequence->is_valid)
        return false;
    bool has_profile = false;
    for (size_t i = 0; i < p->payload_count; i++)
        has_profile |= is_profile(p->payloads[i].number);
    pl_note_in_trace(trace, has_profile ? PL_TRACE_SKIPPED_PROFILE : PL_TRACE_SKIPPED_OTHER, place,
                     1, "the packet needs incremental state, but sequence %" PRIu32 " %s",
                     sequence->id, why_invalid(sequence));
    return true;
}

/* A packet without a time takes the greatest so far. Times on different clocks cannot be compared
 * yet, so there the later packet counts. */
static pl_instant time_of(pl_trace *trace, const pl_sequence *sequence, const packet *p)
{
    if (!p->has_time)
        return trace->latest;
    uint32_t clock =
        pl_clock_of(trace, p->clock_id ? p->clock_id : sequence->clock_id, sequence->id);
    pl_instant when = pl_read_clock(trace, clock, p->time);
    if (when.clock != trace->latest.clock || when.time > trace->latest.time)
        trace->latest = when;
    return when;
}

static void note_unread(pl_trace *trace, const char *what)
{
    if (!trace->unread)
        trace->unread = what;
    pl_note_in_trace(trace, PL_TRACE_UNREAD_PACKET, &trace->place, 1, "the packet holds %s", what);
}

static void read_payload(pl_trace *trace, pl_sequence *sequence, const packet *p, const part *field,
                         pl_instant when)
{
    enter(trace, field);
    switch (field->number) {
    case PL_PACKET_CLOCKS:
        pl_read_snapshot(trace, field->bytes, sequence->id);
        break;
    case PL_PACKET_PROCESS_TREE:
        pl_read_process_tree(trace, field->bytes);
        break;
    case PL_PACKET_PROCESS:
        pl_read_process(trace, field->bytes);
        break;
    case PL_PACKET_THREAD:
        pl_read_thread(trace, sequence, field->bytes);
        break;
    case PL_PACKET_TRACK:
        pl_read_track(trace, sequence, field->bytes);
        break;
    case PL_PACKET_PROFILE:
        pl_read_heap_dumps(trace, pl_profiler_of(trace, sequence), field->bytes);
        break;
    case PL_PACKET_PERF:
        pl_read_perf_sample(trace, sequence, field->bytes, when);
        break;
    case PL_PACKET_STREAMING:
        pl_read_streaming_samples(trace, sequence, field->bytes);
        break;
    case PL_PACKET_SYMBOLS:
        pl_read_symbols(trace, field->bytes, p->has_time);
        break;
    case PL_PACKET_HEAP_GRAPH:
        note_unread(trace, "a Java heap graph");
        break;
    case PL_PACKET_STACK_SAMPLE:
        note_unread(trace, "a stack_sample");
        break;
    default:
        note_unread(trace, "the original names of obfuscated Java code");
    }
}

void pl_read_packet(pl_trace *trace, pl_str bytes)
{
    packet p = {0};
    const uint8_t *start = bytes.data;
    for (pl_wire_field field; pl_take_field(&bytes, &field); start = bytes.data)
        take_field(&p, &field, start);

    pl_trace_place whole = trace->place;
    pl_sequence *sequence = pl_sequence_of(trace, p.sequence_id);
    update_state(trace, sequence, &p);
    for (size_t i = 0; i < p.payload_count; i++) {
        trace->has_heaps |= p.payloads[i].number == PL_PACKET_PROFILE;
        trace->has_cpu_samples |=
            is_profile(p.payloads[i].number) && p.payloads[i].number != PL_PACKET_PROFILE;
    }
    /* A snapshot needs no state, and its packet's time does not advance a clock. */
    bool is_snapshot = p.payload_count > 0 && p.payloads[0].number == PL_PACKET_CLOCKS;
    if (!is_snapshot && is_skipped(trace, sequence, &p, &whole))
        return;
    pl_instant when = is_snapshot ? trace->latest : time_of(trace, sequence, &p);
    for (size_t i = 0; i < p.payload_count; i++)
        read_payload(trace, sequence, &p, &p.payloads[i], when);
}
