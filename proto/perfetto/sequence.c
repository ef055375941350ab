/* Sequences, and the tables that each interns. */
#include "proto/perfetto/trace.h"

pl_sequence *pl_sequence_of(pl_trace *trace, uint32_t id)
{
    uint32_t number =
        pl_map_add(&trace->sequence_numbers, id, (uint32_t)trace->sequences.count + 1);
    if (number > trace->sequences.count)
        PL_PUSH(trace->arena, trace->sequences) = (pl_sequence){.id = id};
    return &trace->sequences.items[number - 1];
}

pl_profiler *pl_profiler_of(pl_trace *trace, pl_sequence *sequence)
{
    if (!sequence->profiler) {
        pl_profiler *profiler = sequence->profiler = PL_NEW(trace->arena, pl_profiler, 1);
        profiler->interned.bytes.arena = profiler->legacy.bytes.arena = trace->arena;
        profiler->legacy.is_legacy = true;
        profiler->deferred_by_id = pl_map_new(trace->arena, 0);
        profiler->epoch = ++trace->epochs;
    }
    return sequence->profiler;
}

void pl_end_state(pl_trace *trace, pl_sequence *sequence)
{
    sequence->clock_id = sequence->timebase = 0;
    sequence->streaming_time = 0;
    pl_profiler *profiler = sequence->profiler;
    if (!profiler)
        return;
    pl_abandon_dump(trace, profiler);
    pl_resolve_deferred(trace, profiler);
    pl_empty_tables(&profiler->interned);
    pl_empty_tables(&profiler->legacy);
    profiler->next_index = 0;
    profiler->epoch = ++trace->epochs;
}

void pl_empty_tables(pl_interned_tables *tables)
{
    for (size_t i = 0; i < PL_INTERNED_TABLE_COUNT; i++)
        if (tables->by_id[i].count > 0)
            pl_map_reset(&tables->by_id[i], tables->by_id[i].count);
    tables->entries.count = 0;
    tables->bytes.size = 0;
}

bool pl_has_entries(unsigned number, pl_str payload)
{
    const pl_trace_message *message = pl_trace_field_of(&pl_trace_packet, number)->message;
    for (pl_wire_field wire; pl_take_field(&payload, &wire);)
        if (pl_trace_field_of(message, wire.number)->table != PL_NOT_INTERNED)
            return true;
    return false;
}

static void add_entry(pl_trace *trace, pl_interned_tables *tables, const pl_trace_field *field,
                      pl_str bytes, pl_trace_place place)
{
    pl_low_fields entry;
    pl_gather_fields(&entry, bytes);
    if (!tables->is_legacy && !pl_is_present(&entry, PL_ENTRY_ID))
        return;
    if (tables->entries.count == PL_MAX_ROWS)
        pl_pool_fail(trace->arena->pool, PL_OVER_BUDGET);

    pl_map *by_id = &tables->by_id[field->table];
    if (!by_id->slots)
        *by_id = pl_map_new(trace->arena, 0);
    uint32_t number = (uint32_t)tables->entries.count + 1;
    if (pl_map_add(by_id, pl_number_at(&entry, PL_ENTRY_ID), number) != number)
        return;
    if (field->table <= PL_INTERNED_STRINGS)
        bytes = pl_bytes_at(&entry, PL_ENTRY_TEXT);
    PL_PUSH(trace->arena, tables->entries) =
        (pl_interned){.start = tables->bytes.size, .size = bytes.size, .place = place};
    pl_buffer_reserve(&tables->bytes, 0);
    pl_append(&tables->bytes, bytes);
}

void pl_add_entries(pl_trace *trace, pl_interned_tables *tables, pl_str payload)
{
    const pl_trace_message *message =
        pl_trace_field_of(&pl_trace_packet, trace->place.payload)->message;
    uint32_t counts[PL_INTERNED_TABLE_COUNT] = {0};
    const uint8_t *start = payload.data;
    for (pl_wire_field wire; pl_take_field(&payload, &wire); start = payload.data) {
        const pl_trace_field *field = pl_trace_field_of(message, wire.number);
        if (field->table != PL_NOT_INTERNED)
            add_entry(trace, tables, field, pl_field_bytes(&wire),
                      pl_place_in_packet(trace, start, field->name, counts[field->table]++));
    }
}

pl_interned *pl_find_entry(const pl_interned_tables *tables, pl_interned_table table, uint64_t id)
{
    if (tables->is_legacy && table < PL_INTERNED_STRINGS)
        table = PL_INTERNED_STRINGS;
    uint32_t number = tables->by_id[table].count > 0 ? pl_map_get(&tables->by_id[table], id) : 0;
    return number ? &tables->entries.items[number - 1] : NULL;
}
