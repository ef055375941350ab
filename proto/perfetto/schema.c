#include "proto/perfetto/schema.h"

/* clang-format off */
#define UNREAD(label)            {.name = (label), .type = PL_TYPE_UNREAD}
#define NUMBER(label)            {.name = (label), .type = PL_TYPE_NUMBER}
#define NUMBERS(label)           {.name = (label), .type = PL_TYPE_NUMBER, .is_repeated = true}
#define SIGNED(label)            {.name = (label), .type = PL_TYPE_SIGNED}
#define ADDRESS(label)           {.name = (label), .type = PL_TYPE_ADDRESS}
#define BYTES(label)             {.name = (label), .type = PL_TYPE_BYTES}
#define TEXTS(label)             {.name = (label), .type = PL_TYPE_BYTES, .is_repeated = true}
#define REF(label, to)           {.name = (label), .type = PL_TYPE_NUMBER, .table = (to)}
#define REFS(label, to)          {label, PL_TYPE_NUMBER, true, to, NULL}
#define ONE(label, inner)        {label, PL_TYPE_MESSAGE, false, PL_NOT_INTERNED, &(inner)}
#define MANY(label, inner)       {label, PL_TYPE_MESSAGE, true, PL_NOT_INTERNED, &(inner)}
#define TABLE(label, inner, of)  {label, PL_TYPE_MESSAGE, true, of, &(inner)}

#define MESSAGE(name, ...)                                       \
    static const pl_trace_field name##_fields[] = {__VA_ARGS__}; \
    static const pl_trace_message name = {name##_fields, PL_COUNT_OF(name##_fields)}

MESSAGE(string, [1] = NUMBER("iid"), [2] = BYTES("str"));
MESSAGE(mapping,
    [1] = NUMBER("iid"), [2] = REF("build_id", PL_INTERNED_BUILD_IDS),
    [3] = ADDRESS("start_offset"), [4] = ADDRESS("start"), [5] = ADDRESS("end"),
    [6] = ADDRESS("load_bias"), [7] = REFS("path_string_ids", PL_INTERNED_PATHS),
    [8] = ADDRESS("exact_offset"));
MESSAGE(frame,
    [1] = NUMBER("iid"), [2] = REF("function_name_id", PL_INTERNED_NAMES),
    [3] = REF("mapping_id", PL_INTERNED_MAPPINGS), [4] = ADDRESS("rel_pc"),
    [5] = REF("source_path_iid", PL_INTERNED_SOURCES), [6] = NUMBER("line_number"),
    [7] = NUMBER("kind"), [8] = BYTES("kind_str"));
MESSAGE(callstack, [1] = NUMBER("iid"), [2] = REFS("frame_ids", PL_INTERNED_FRAMES));
MESSAGE(interned_data,
    [5] = TABLE("function_names", string, PL_INTERNED_NAMES),
    [6] = TABLE("frames", frame, PL_INTERNED_FRAMES),
    [7] = TABLE("callstacks", callstack, PL_INTERNED_CALLSTACKS),
    [16] = TABLE("build_ids", string, PL_INTERNED_BUILD_IDS),
    [17] = TABLE("mapping_paths", string, PL_INTERNED_PATHS),
    [18] = TABLE("source_paths", string, PL_INTERNED_SOURCES),
    [19] = TABLE("mappings", mapping, PL_INTERNED_MAPPINGS));

MESSAGE(heap_sample,
    [1] = REF("callstack_id", PL_INTERNED_CALLSTACKS), [2] = NUMBER("self_allocated"),
    [3] = NUMBER("self_freed"), [4] = NUMBER("timestamp"), [5] = NUMBER("alloc_count"),
    [6] = NUMBER("free_count"), [8] = NUMBER("self_max"), [9] = NUMBER("self_max_count"));
MESSAGE(heap_dump,
    [1] = NUMBER("pid"), [2] = MANY("samples", heap_sample), [3] = NUMBER("from_startup"),
    [4] = NUMBER("rejected_concurrent"), [5] = UNREAD("stats"), [6] = NUMBER("disconnected"),
    [7] = NUMBER("buffer_overran"), [8] = NUMBER("buffer_corrupted"), [9] = NUMBER("timestamp"),
    [10] = NUMBER("hit_guardrail"), [11] = BYTES("heap_name"),
    [12] = NUMBER("sampling_interval_bytes"), [13] = NUMBER("orig_sampling_interval_bytes"),
    [14] = NUMBER("client_error"), [15] = NUMBER("start_timestamp"));
MESSAGE(profile,
    [1] = TABLE("strings", string, PL_INTERNED_STRINGS),
    [2] = TABLE("frames", frame, PL_INTERNED_FRAMES),
    [3] = TABLE("callstacks", callstack, PL_INTERNED_CALLSTACKS),
    [4] = TABLE("mappings", mapping, PL_INTERNED_MAPPINGS),
    [5] = MANY("process_dumps", heap_dump), [6] = NUMBER("continued"), [7] = NUMBER("index"));

MESSAGE(streaming,
    [1] = REFS("callstack_iid", PL_INTERNED_CALLSTACKS),
    [2] = {.name = "timestamp_delta_us", .type = PL_TYPE_SIGNED, .is_repeated = true},
    [3] = SIGNED("process_priority"));
MESSAGE(producer_event, [1] = NUMBER("source_stop_reason"));
MESSAGE(perf_sample,
    [1] = NUMBER("cpu"), [2] = NUMBER("pid"), [3] = NUMBER("tid"),
    [4] = REF("callstack_iid", PL_INTERNED_CALLSTACKS), [5] = NUMBER("cpu_mode"),
    [6] = NUMBER("timebase_count"), [7] = NUMBERS("follower_counts"), [16] = NUMBER("unwind_error"),
    [17] = NUMBER("kernel_records_lost"), [18] = NUMBER("sample_skipped_reason"),
    [19] = ONE("producer_event", producer_event));
MESSAGE(tracepoint, [1] = BYTES("name"));
MESSAGE(timebase,
    [1] = NUMBER("period"), [2] = NUMBER("frequency"), [3] = ONE("tracepoint", tracepoint),
    [4] = NUMBER("counter"), [5] = UNREAD("raw_event"), [10] = BYTES("name"));
MESSAGE(follower, [1] = NUMBER("counter"), [4] = BYTES("name"));
MESSAGE(perf_defaults, [1] = ONE("timebase", timebase), [4] = MANY("followers", follower));
MESSAGE(defaults,
    [12] = ONE("perf_sample_defaults", perf_defaults), [58] = NUMBER("timestamp_clock_id"));

MESSAGE(source_line,
    [1] = BYTES("function_name"), [2] = BYTES("source_file_name"), [3] = NUMBER("line_number"));
MESSAGE(address_symbols, [1] = ADDRESS("address"), [2] = MANY("lines", source_line));
MESSAGE(module_symbols,
    [1] = BYTES("path"), [2] = BYTES("build_id"), [3] = MANY("address_symbols", address_symbols));

MESSAGE(reading,
    [1] = NUMBER("clock_id"), [2] = NUMBER("timestamp"), [3] = NUMBER("is_incremental"),
    [4] = NUMBER("unit_multiplier_ns"));
MESSAGE(snapshot, [1] = MANY("clocks", reading), [2] = NUMBER("primary_trace_clock"));

MESSAGE(tree_process, [1] = SIGNED("pid"), [2] = SIGNED("ppid"), [3] = TEXTS("cmdline"));
MESSAGE(tree_thread, [1] = SIGNED("tid"), [2] = BYTES("name"), [3] = SIGNED("tgid"));
MESSAGE(process_tree, [1] = MANY("processes", tree_process), [2] = MANY("threads", tree_thread));
MESSAGE(process, [1] = SIGNED("pid"), [2] = TEXTS("cmdline"), [6] = BYTES("process_name"));
MESSAGE(thread,
    [1] = SIGNED("pid"), [2] = SIGNED("tid"), [5] = BYTES("thread_name"),
    [6] = SIGNED("reference_timestamp_us"));
MESSAGE(track, [1] = NUMBER("uuid"), [3] = ONE("process", process), [4] = ONE("thread", thread));

static const pl_trace_field packet_fields[] = {
    [1] = UNREAD("ftrace_events"),
    [2] = ONE("process_tree", process_tree),
    [3] = SIGNED("trusted_uid"),
    [4] = UNREAD("inode_file_map"),
    [5] = UNREAD("chrome_events"),
    [6] = ONE("clock_snapshot", snapshot),
    [7] = UNREAD("sys_stats"),
    [8] = NUMBER("timestamp"),
    [9] = UNREAD("process_stats"),
    [10] = NUMBER("trusted_packet_sequence_id"),
    [11] = UNREAD("track_event"),
    [12] = ONE("interned_data", interned_data),
    [13] = NUMBER("sequence_flags"),
    [33] = UNREAD("trace_config"),
    [34] = UNREAD("ftrace_stats"),
    [35] = UNREAD("trace_stats"),
    [36] = UNREAD("synchronization_marker"),
    [37] = ONE("profile_packet", profile),
    [39] = UNREAD("android_log"),
    [41] = NUMBER("incremental_state_cleared"),
    [42] = NUMBER("previous_packet_dropped"),
    [43] = ONE("process_descriptor", process),
    [44] = ONE("thread_descriptor", thread),
    [45] = UNREAD("system_info"),
    [46] = UNREAD("trigger"),
    [47] = UNREAD("packages_list"),
    [50] = BYTES("compressed_packets"),
    [51] = UNREAD("chrome_metadata"),
    [54] = ONE("streaming_profile_packet", streaming),
    [56] = UNREAD("heap_graph"),
    [58] = NUMBER("timestamp_clock_id"),
    [59] = ONE("trace_packet_defaults", defaults),
    [60] = ONE("track_descriptor", track),
    [61] = ONE("module_symbols", module_symbols),
    [64] = UNREAD("deobfuscation_mapping"),
    [66] = ONE("perf_sample", perf_sample),
    [67] = UNREAD("cpu_info"),
    [68] = UNREAD("smaps_packet"),
    [69] = UNREAD("service_event"),
    [72] = UNREAD("extension_descriptor"),
    [79] = SIGNED("trusted_pid"),
    [87] = NUMBER("first_packet_on_sequence"),
    [89] = UNREAD("trace_uuid"),
    [98] = NUMBER("machine_id"),
    [133] = BYTES("zstd_compressed_packets"),
    [135] = UNREAD("stack_sample"),
};
/* clang-format on */

const pl_trace_message pl_trace_packet = {packet_fields, PL_COUNT_OF(packet_fields)};

const pl_trace_field *pl_trace_field_of(const pl_trace_message *message, uint64_t number)
{
    return &message->fields[number < message->count ? number : 0];
}

bool pl_trace_field_takes(const pl_trace_field *field, unsigned wire_type)
{
    if (field->type <= PL_TYPE_UNREAD)
        return true;
    if (field->type >= PL_TYPE_BYTES)
        return wire_type == PL_WIRE_BYTES;
    return wire_type == PL_WIRE_VARINT || (field->is_repeated && wire_type == PL_WIRE_BYTES);
}

static const char *describe_failure(pl_wire_status status)
{
    switch (status) {
    case PL_WIRE_OK:
        return "has the number 0";
    case PL_WIRE_CUT:
        return "runs past the end of its message";
    case PL_WIRE_LONG_VARINT:
        return "has a varint of more than ten bytes";
    default:
        return "has no valid wire type";
    }
}

static bool are_varints(pl_str bytes)
{
    for (uint64_t number; pl_take_varint(&bytes, &number);)
        continue;
    return bytes.size == 0;
}

/* It recurses only as deep as the schema nests. */
pl_trace_flaw pl_find_trace_flaw(const pl_trace_message *message, pl_str bytes)
{
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        const uint8_t *start = at;
        pl_wire_field wire;
        pl_wire_status status = pl_read_field(&at, end, &wire);
        const pl_trace_field *field = pl_trace_field_of(message, wire.number);
        if (status != PL_WIRE_OK || wire.number == 0)
            return (pl_trace_flaw){start, field->name, describe_failure(status), true};
        if (!pl_trace_field_takes(field, wire.type))
            return (pl_trace_flaw){start, field->name, "has the wrong wire type", false};
        if (wire.type != PL_WIRE_BYTES || field->type <= PL_TYPE_UNREAD)
            continue;
        if (field->type < PL_TYPE_BYTES && !are_varints(pl_field_bytes(&wire)))
            return (pl_trace_flaw){start, field->name, "has a malformed varint", false};
        if (!field->message)
            continue;
        pl_trace_flaw inner = pl_find_trace_flaw(field->message, pl_field_bytes(&wire));
        inner.is_outermost = false;
        if (inner.at)
            return inner;
    }
    return (pl_trace_flaw){0};
}
