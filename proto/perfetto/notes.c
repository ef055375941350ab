/* Places in a trace, and notes of its faults under the names that trace_processor counts them by.
 */
#include "proto/perfetto/trace.h"

static const char *const stat_names[PL_TRACE_NOTE_COUNT] = {
    [PL_TRACE_NO_STRING] = "stackprofile_invalid_string_id",
    [PL_TRACE_NO_MAPPING] = "stackprofile_invalid_mapping_id",
    [PL_TRACE_NO_FRAME] = "stackprofile_invalid_frame_id",
    [PL_TRACE_NO_CALLSTACK] = "stackprofile_invalid_callstack_id",
    [PL_TRACE_EMPTY_CALLSTACK] = "stackprofile_empty_callstack",
    [PL_TRACE_NO_PATH_PART] = "stackprofile_invalid_string_id",
    [PL_TRACE_NO_BUILD_ID] = "symbolization_tmp_build_id_not_found",
    [PL_TRACE_SYMBOLS_WITHOUT_MAPPING] = "stackprofile_invalid_mapping_id",
    [PL_TRACE_SYMBOLS_WITHOUT_FRAME] = "stackprofile_invalid_frame_id",
    [PL_TRACE_EARLY_SYMBOLS] = "stackprofile_invalid_mapping_id",
    [PL_TRACE_SKIPPED_PROFILE] = "packet_skipped_seq_needs_incremental_state_invalid",
    [PL_TRACE_SKIPPED_TABLES] = "interned_data_skipped_incremental_state_invalid",
    [PL_TRACE_SKIPPED_OTHER] = "packet_skipped_seq_needs_incremental_state_invalid",
    [PL_TRACE_TABLES_WITHOUT_SEQUENCE] = "interned_data_missing_sequence_id",
    [PL_TRACE_UNKNOWN_CLOCK] = "clock_sync_failure_unknown_source_clock",
    [PL_TRACE_UNKNOWN_TRACE_CLOCK] = "clock_sync_failure_unknown_target_clock",
    [PL_TRACE_UNLINKED_CLOCK] = "clock_sync_failure_no_path",
    [PL_TRACE_FEW_DELTAS] = "stackprofile_parser_error",
    [PL_TRACE_NEGATIVE_TIME] = "streaming_profile_invalid_timestamp",
    [PL_TRACE_MISSING_PACKET] = "heapprofd_missing_packet",
    [PL_TRACE_SHRINKING_TOTAL] = "heapprofd_malformed_packet",
    [PL_TRACE_BUFFER_OVERRAN] = "heapprofd_buffer_overran",
    [PL_TRACE_BUFFER_CORRUPTED] = "heapprofd_buffer_corrupted",
    [PL_TRACE_HEAP_GUARDRAIL] = "heapprofd_hit_guardrail",
    [PL_TRACE_REJECTED_CONCURRENT] = "heapprofd_rejected_concurrent",
    [PL_TRACE_CLIENT_ERROR] = "heapprofd_client_error",
    [PL_TRACE_DISCONNECTED] = "heapprofd_client_disconnected",
    [PL_TRACE_LOST_RECORDS] = "perf_cpu_lost_records",
    [PL_TRACE_SKIPPED_SAMPLE] = "perf_samples_skipped",
    [PL_TRACE_UNQUEUED_SAMPLE] = "perf_samples_skipped_dataloss",
    [PL_TRACE_PERF_GUARDRAIL] = "perf_guardrail_stop_ts",
};

const char *pl_stat_name(pl_trace_note kind)
{
    return stat_names[kind];
}

pl_trace_place pl_place_in_packet(const pl_trace *trace, const uint8_t *content, const char *list,
                                  uint32_t item)
{
    pl_trace_place place = trace->place;
    if (!place.compressed)
        place.offset += (uint64_t)(content - trace->packet);
    place.list = list;
    place.item = item;
    return place;
}

pl_position pl_position_in_trace(const pl_trace_place *place, pl_arena *arena)
{
    pl_buffer path = {.arena = arena};
    pl_append_format(&path, "packet[%" PRIu64 "]", place->packet);
    if (place->compressed)
        pl_append_format(&path, ".%s.packet[%" PRIu32 "]",
                         pl_trace_field_of(&pl_trace_packet, place->compressed)->name,
                         place->inner);
    if (place->payload)
        pl_append_format(&path, ".%s", pl_trace_field_of(&pl_trace_packet, place->payload)->name);
    if (place->list)
        pl_append_format(&path, ".%s[%" PRIu32 "]", place->list, place->item);
    return (pl_position){pl_buffer_text(&path), (size_t)place->offset};
}

bool pl_keeps_note(const pl_trace *trace, pl_trace_note kind)
{
    return trace->document->import->notes[kind].kept.count < PL_MOST_KEPT_NOTES;
}

void pl_note_in_trace(pl_trace *trace, pl_trace_note kind, const pl_trace_place *place,
                      uint64_t count, const char *format, ...)
{
    pl_import *import = trace->document->import;
    pl_note *note = pl_take_note(import, kind);
    import->notes[kind].count += count - 1;
    /* A broken stack is counted for each of its samples, where those are. */
    if (kind > PL_TRACE_EMPTY_CALLSTACK)
        trace->stats[kind] += count;
    if (!note)
        return;

    va_list arguments;
    va_start(arguments, format);
    note->description = pl_vformat(import->arena, format, arguments);
    va_end(arguments);
    if (stat_names[kind])
        note->description =
            pl_format(import->arena, "%s (%s)", note->description, stat_names[kind]);
    if (place)
        note->position = pl_position_in_trace(place, import->arena);
}
