/* A trace has no magic number, and starts with the same tag as a pprof, an OTLP payload and a flame
 * graph of Parca's may. They are told apart by the fields inside. */
#include "proto/foreign.h"
#include "proto/perfetto/perfetto.h"

enum {
    AGAINST = -1,
    DECISIVE = 2,
    PACKET_TAG = PL_TRACE_PACKET << 3 | PL_WIRE_BYTES,
    FTRACE_CPU = 1,
    FTRACE_EVENT = 2,
    TASK_ID = 1,
    GLANCE = 16, /* fields of one message */
};

/* A field of which only the start may be there. */
typedef struct partial {
    pl_wire_field wire;
    pl_str content;
    bool is_cut;
} partial;

typedef enum step {
    TAKEN,
    ENDED,
    MALFORMED,
} step;

static step take(pl_str *bytes, bool may_be_cut, partial *field)
{
    if (bytes->size == 0)
        return ENDED;
    const uint8_t *at = bytes->data;
    const uint8_t *end = at + bytes->size;
    pl_wire_status status = pl_read_field(&at, end, &field->wire);
    field->is_cut = status == PL_WIRE_CUT;
    if (status != PL_WIRE_OK && !(field->is_cut && may_be_cut))
        return MALFORMED;
    if (field->is_cut && (field->wire.type != PL_WIRE_BYTES || field->wire.value == 0))
        return ENDED;
    at = field->is_cut ? end : at;
    field->content = pl_str_between(field->wire.content, at);
    *bytes = pl_str_between(at, end);
    return field->wire.number == 0 ? MALFORMED : TAKEN;
}

static int judge_message(partial outer)
{
    partial field;
    int count = 0;
    for (step taken;
         count < GLANCE && (taken = take(&outer.content, outer.is_cut, &field)) != ENDED; count++)
        if (taken == MALFORMED)
            return AGAINST;
    return count > 0;
}

/* In OTLP this is a resource, whose attributes have the number that a CPU has here. */
static int judge_ftrace(partial bundle)
{
    partial first;
    if (take(&bundle.content, bundle.is_cut, &first) != TAKEN)
        return 0;
    if (first.wire.number != FTRACE_CPU && first.wire.number != FTRACE_EVENT)
        return 0;
    bool fits = (first.wire.type == PL_WIRE_VARINT) == (first.wire.number == FTRACE_CPU);
    return fits && judge_message(bundle) != AGAINST ? 1 : AGAINST;
}

/* In OTLP this holds a scope and profiles, neither of which starts with a number. */
static int judge_process_tree(partial tree)
{
    partial task;
    partial id;
    if (take(&tree.content, tree.is_cut, &task) != TAKEN || task.wire.type != PL_WIRE_BYTES ||
        take(&task.content, task.is_cut, &id) != TAKEN || id.wire.number != TASK_ID)
        return 0;
    return id.wire.type == PL_WIRE_VARINT && judge_message(task) != AGAINST ? 1 : AGAINST;
}

static int judge_field(partial field)
{
    const pl_trace_field *known = pl_trace_field_of(&pl_trace_packet, field.wire.number);
    bool is_bytes = field.wire.type == PL_WIRE_BYTES;
    if (!pl_trace_field_takes(known, field.wire.type) ||
        (known->type == PL_TYPE_UNREAD && !is_bytes))
        return AGAINST;
    switch (field.wire.number) {
    case PL_PACKET_FTRACE:
        return judge_ftrace(field);
    case PL_PACKET_PROCESS_TREE:
        return judge_process_tree(field);
    case PL_PACKET_UID:
        return 0;
    case PL_PACKET_MARKER:
        return 1;
    case PL_PACKET_DEFLATED:
        return pl_zlib.recognises(field.content) || pl_gzip.recognises(field.content);
    case PL_PACKET_ZSTD:
        return pl_zstd.recognises(field.content);
    default:
        if (known->type == PL_TYPE_UNLISTED)
            return 0;
        return is_bytes ? judge_message(field) : 1;
    }
}

static int judge_packet(partial packet)
{
    int evidence = 0;
    partial field;
    for (step taken; (taken = take(&packet.content, packet.is_cut, &field)) != ENDED;) {
        int opinion = taken == MALFORMED ? AGAINST : judge_field(field);
        if (opinion == AGAINST)
            return AGAINST;
        evidence = PL_MIN(evidence + opinion, DECISIVE);
    }
    return evidence;
}

bool pl_is_trace(pl_str head)
{
    int evidence = 0;
    pl_str rest = head;
    partial packet;
    while (evidence < DECISIVE && rest.size > 0) {
        step taken = rest.data[0] == PACKET_TAG ? take(&rest, true, &packet) : MALFORMED;
        if (taken == ENDED)
            break;
        int opinion = taken == MALFORMED ? AGAINST : judge_packet(packet);
        if (opinion == AGAINST)
            return false;
        evidence += opinion;
    }
    /* The tag of a packet is also a newline. */
    return evidence > 0 && !pl_looks_like_text(head);
}
