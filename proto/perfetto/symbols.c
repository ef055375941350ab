/* The symbols that a symbolizer appends to a trace. */
#include "base/utf8.h"
#include "proto/perfetto/trace.h"

enum {
    MODULE_PATH = 1,
    MODULE_BUILD_ID = 2,
    MODULE_ADDRESSES = 3,
    ADDRESS = 1,
    ADDRESS_LINES = 2,
    LINE_FUNCTION = 1,
    LINE_FILE = 2,
    LINE_NUMBER = 3,
};

typedef struct address_key {
    uint64_t module;
    uint64_t address;
} address_key;

static pl_span read_lines(pl_trace *trace, pl_str message)
{
    pl_symbols *symbols = &trace->symbols;
    pl_span span = {(uint32_t)symbols->list.count, 0};
    pl_repeats lines = pl_repeats_of(message, ADDRESS_LINES);
    for (pl_str bytes; pl_next_bytes(&lines, &bytes); span.count++) {
        if (symbols->list.count == PL_MAX_ROWS)
            pl_pool_fail(trace->arena->pool, PL_OVER_BUDGET);
        pl_low_fields line;
        pl_gather_fields(&line, bytes);
        pl_symbol symbol = {.line = (uint32_t)pl_number_at(&line, LINE_NUMBER)};
        symbol.name = pl_trace_word(trace, pl_bytes_at(&line, LINE_FUNCTION), &trace->place);
        symbol.file = pl_trace_word(trace, pl_bytes_at(&line, LINE_FILE), &trace->place);
        PL_PUSH(trace->arena, symbols->list) = symbol;
    }
    return span;
}

void pl_read_symbols(pl_trace *trace, pl_str payload, bool has_time)
{
    pl_symbols *symbols = &trace->symbols;
    pl_low_fields fields;
    pl_gather_fields(&fields, payload);
    pl_symbol_packet packet = {
        .module = pl_module_of(trace, pl_bytes_at(&fields, MODULE_PATH),
                               pl_bytes_at(&fields, MODULE_BUILD_ID), &trace->place),
        .is_early =
            !has_time && !trace->has_heaps && !trace->has_cpu_samples && trace->latest.time == 0,
        .addresses = {(uint32_t)symbols->listed.count, 0},
        .place = trace->place,
    };

    pl_repeats addresses = pl_repeats_of(payload, MODULE_ADDRESSES);
    for (pl_str bytes; pl_next_bytes(&addresses, &bytes);) {
        pl_symbol_set set = {.symbols = read_lines(trace, bytes)};
        if (set.symbols.count == 0)
            continue;
        pl_gather_fields(&fields, bytes);
        address_key key = {packet.module, pl_number_at(&fields, ADDRESS)};
        uint32_t number = pl_number(&symbols->addresses, pl_key_of(&key, sizeof key));
        if (number > symbols->sets.count)
            PL_PUSH(trace->arena, symbols->sets) = set;
        else
            symbols->sets.items[number - 1] = set;
        PL_PUSH(trace->arena, symbols->listed) = number;
        packet.addresses.count++;
    }
    PL_PUSH(trace->arena, symbols->packets) = packet;
}

/* Its number, or 0. */
static uint32_t set_of(const pl_trace *trace, const pl_call_site *site)
{
    address_key key = {site->module, site->address};
    return pl_find_number(&trace->symbols.addresses, pl_key_of(&key, sizeof key));
}

pl_span pl_symbols_of(const pl_trace *trace, const pl_call_site *site)
{
    uint32_t set = site->is_unknown ? 0 : set_of(trace, site);
    return set ? trace->symbols.sets.items[set - 1].symbols : (pl_span){0};
}

static const char *quote(pl_trace *trace, pl_trace_note kind, uint32_t word)
{
    return pl_keeps_note(trace, kind) ? pl_excerpt(trace->arena, pl_trace_text(trace, word)) : "";
}

static void judge_packet(pl_trace *trace, const pl_symbol_packet *packet)
{
    const pl_symbols *symbols = &trace->symbols;
    const pl_module *module = PL_NUMBERED(pl_module, trace->modules, packet->module);
    if (!trace->is_mapped.items[packet->module - 1]) {
        pl_trace_note kind = PL_TRACE_SYMBOLS_WITHOUT_MAPPING;
        pl_note_in_trace(trace, kind, &packet->place, 1,
                         "no frame is in \"%s\" with the build id \"%s\"",
                         quote(trace, kind, module->path), quote(trace, kind, module->build_id));
        return;
    }
    if (packet->is_early)
        pl_note_in_trace(trace, PL_TRACE_EARLY_SYMBOLS, &packet->place, 1,
                         "the symbols of \"%s\" come before any sample",
                         quote(trace, PL_TRACE_EARLY_SYMBOLS, module->path));
    PL_EACH_ITEM (item, packet->addresses) {
        uint32_t number = symbols->listed.items[item];
        pl_trace_note kind = PL_TRACE_SYMBOLS_WITHOUT_FRAME;
        if (!symbols->sets.items[number - 1].is_matched)
            pl_note_in_trace(trace, kind, &packet->place, 1,
                             "no frame is at 0x%" PRIx64 " in \"%s\"",
                             PL_NUMBERED(address_key, symbols->addresses, number)->address,
                             quote(trace, kind, module->path));
    }
}

void pl_match_symbols(pl_trace *trace)
{
    for (uint32_t site = 1; site <= trace->sites.keys.count; site++) {
        uint32_t set = set_of(trace, PL_NUMBERED(pl_call_site, trace->sites, site));
        if (set)
            trace->symbols.sets.items[set - 1].is_matched = true;
    }
    for (size_t i = 0; i < trace->symbols.packets.count; i++)
        judge_packet(trace, &trace->symbols.packets.items[i]);

    for (uint32_t number = 1; number <= trace->modules.keys.count; number++) {
        const pl_module *module = PL_NUMBERED(pl_module, trace->modules, number);
        if (trace->is_mapped.items[number - 1] && module->build_id == 0 &&
            pl_str_starts_with(pl_trace_text(trace, module->path), "/data/local/tmp/"))
            pl_note_in_trace(trace, PL_TRACE_NO_BUILD_ID, &trace->module_places.items[number - 1],
                             1, "\"%s\" has no build id",
                             quote(trace, PL_TRACE_NO_BUILD_ID, module->path));
    }
}
