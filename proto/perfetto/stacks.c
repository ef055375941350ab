/* From the interned entries of a sequence to the trace's own words, modules, sites and stacks.
 *
 * Perfetto looks entries up only after it has read the whole file, so a sample may precede them. A
 * stack that lacks something is therefore deferred until its sequence's state ends. Only then is
 * the lack a fault, and an [unknown] frame takes the place. */
#include "proto/perfetto/trace.h"

enum {
    TEXT_BUILD_ID_SIZE = 33, /* Breakpad's, which Chrome writes in hex */
    LONGEST_PATH = 4096,     /* parts can be shared, so a path could be far longer than the file */
};

uint32_t pl_trace_word(pl_trace *trace, pl_str text, const pl_trace_place *place)
{
    uint32_t word = text.size > 0 ? pl_number(&trace->words, text) : 0;
    if (word > trace->word_places.count)
        PL_PUSH(trace->arena, trace->word_places) = *place;
    return word;
}

pl_str pl_trace_text(const pl_trace *trace, uint32_t word)
{
    return word ? pl_numbered(&trace->words, word) : (pl_str){0};
}

uint32_t pl_module_of(pl_trace *trace, pl_str path, pl_str raw_build_id,
                      const pl_trace_place *place)
{
    pl_module module = {.path = pl_trace_word(trace, path, place)};
    pl_str shown = pl_str_head(raw_build_id, LONGEST_PATH);
    if (shown.size != TEXT_BUILD_ID_SIZE) {
        uint8_t *digits = pl_buffer_reserve(&trace->text, 2 * shown.size);
        for (size_t i = 0; i < 2 * shown.size; i++)
            digits[i] = (uint8_t) "0123456789abcdef"[shown.data[i / 2] >> (i % 2 ? 0 : 4) & 0xf];
        shown = (pl_str){digits, 2 * shown.size};
    }
    module.build_id = pl_trace_word(trace, shown, place);

    uint32_t number = pl_number(&trace->modules, pl_key_of(&module, sizeof module));
    if (number > trace->module_places.count) {
        PL_PUSH(trace->arena, trace->module_places) = *place;
        PL_PUSH(trace->arena, trace->is_mapped) = false;
    }
    return number;
}

static uint32_t number_site(pl_trace *trace, pl_call_site site, const pl_trace_place *place)
{
    uint32_t number = pl_number(&trace->sites, pl_key_of(&site, sizeof site));
    if (number > trace->site_places.count)
        PL_PUSH(trace->arena, trace->site_places) = *place;
    return number;
}

static uint32_t unknown_site(pl_trace *trace, const pl_trace_place *place)
{
    return number_site(trace, (pl_call_site){.is_unknown = true}, place);
}

uint32_t pl_unknown_stack(pl_trace *trace, const pl_trace_place *place)
{
    uint32_t site = unknown_site(trace, place);
    return pl_number(&trace->stacks, pl_key_of(&site, sizeof site));
}

bool pl_is_stack_sound(const pl_trace *trace, uint32_t stack)
{
    if (stack & PL_DEFERRED)
        return false;
    const uint32_t *sites = PL_NUMBERED(uint32_t, trace->stacks, stack);
    for (size_t i = 0; i < pl_numbered(&trace->stacks, stack).size / sizeof *sites; i++)
        if (PL_NUMBERED(pl_call_site, trace->sites, sites[i])->is_unknown)
            return false;
    return true;
}

/* ---- Resolving ---- */

typedef struct resolver {
    pl_trace *trace;
    const pl_interned_tables *tables;
    bool is_final;    /* otherwise a lack is no fault, and resolving just fails with 0 */
    const char *echo; /* what to add to a message */
} resolver;

static pl_str bytes_of(const resolver *r, const pl_interned *entry)
{
    return (pl_str){r->tables->bytes.data + entry->start, entry->size};
}

static void spoil(pl_interned *entry, pl_trace_note fault)
{
    if (entry->fault == PL_TRACE_SOUND)
        entry->fault = fault;
}

static void note_lack(const resolver *r, pl_interned *user, pl_trace_note kind, const char *noun,
                      uint64_t id)
{
    pl_note_in_trace(r->trace, kind, &user->place, 1, "there is no %s %" PRIu64 "%s", noun, id,
                     kind == PL_TRACE_NO_PATH_PART ? ", so the path ends before it" : r->echo);
    r->trace->stats[kind] += r->tables->is_legacy && kind != PL_TRACE_NO_PATH_PART;
    if (kind != PL_TRACE_NO_PATH_PART)
        spoil(user, kind);
}

/* A string that may be left unset. Returns false if resolving fails. */
static bool find_string(const resolver *r, pl_interned *user, pl_interned_table table, uint64_t id,
                        pl_interned **string)
{
    static const char *const nouns[] = {
        [PL_INTERNED_NAMES] = "function name",
        [PL_INTERNED_BUILD_IDS] = "build id",
        [PL_INTERNED_SOURCES] = "source path",
    };
    *string = id != 0 ? pl_find_entry(r->tables, table, id) : NULL;
    if (id != 0 && !*string && r->is_final)
        note_lack(r, user, PL_TRACE_NO_STRING, nouns[table], id);
    return id == 0 || *string || r->is_final;
}

static uint32_t word_of(const resolver *r, pl_interned *string)
{
    if (string && string->number == 0)
        string->number = pl_trace_word(r->trace, bytes_of(r, string), &string->place);
    return string ? string->number : 0;
}

/* Into the trace's working text. Returns false if resolving fails. */
static bool join_path(const resolver *r, pl_interned *mapping)
{
    pl_buffer *path = &r->trace->text;
    path->size = 0;
    pl_repeats parts = pl_repeats_of(bytes_of(r, mapping), PL_MAP_PATH);
    for (uint64_t id; pl_next_number(&parts, &id) && path->size < LONGEST_PATH;) {
        const pl_interned *part = pl_find_entry(r->tables, PL_INTERNED_PATHS, id);
        if (!part && (id != 0 || !r->tables->is_legacy)) {
            if (r->is_final)
                note_lack(r, mapping, PL_TRACE_NO_PATH_PART, "path part", id);
            return r->is_final;
        }
        pl_append_text(path, "/");
        if (part)
            pl_append(path, pl_str_head(bytes_of(r, part), LONGEST_PATH));
    }
    return true;
}

static uint32_t resolve_mapping(const resolver *r, pl_interned *mapping)
{
    if (mapping->number != 0 || (mapping->is_waiting && !r->is_final))
        return mapping->number;
    pl_trace *trace = r->trace;
    pl_low_fields fields;
    pl_gather_fields(&fields, bytes_of(r, mapping));
    pl_interned *build_id;
    mapping->is_waiting = true;
    if (!find_string(r, mapping, PL_INTERNED_BUILD_IDS, pl_number_at(&fields, PL_MAP_BUILD_ID),
                     &build_id) ||
        !join_path(r, mapping))
        return 0;

    pl_str path = pl_buffer_bytes(&trace->text);
    mapping->number = pl_module_of(trace, pl_str_skip(path, pl_str_starts_with(path, "//")),
                                   build_id ? bytes_of(r, build_id) : (pl_str){0}, &mapping->place);
    trace->is_mapped.items[mapping->number - 1] |= mapping->fault == PL_TRACE_SOUND;
    return mapping->number;
}

/* Returns false if resolving fails. */
static bool find_module(const resolver *r, pl_interned *frame, uint64_t id, uint32_t *module)
{
    if (id == 0 && !r->tables->is_legacy)
        return true;
    pl_interned *mapping = pl_find_entry(r->tables, PL_INTERNED_MAPPINGS, id);
    if (!mapping) {
        if (r->is_final)
            note_lack(r, frame, PL_TRACE_NO_MAPPING, "mapping", id);
        return r->is_final;
    }
    *module = resolve_mapping(r, mapping);
    spoil(frame, mapping->fault);
    return *module != 0;
}

static uint32_t resolve_frame(const resolver *r, pl_interned *frame)
{
    if (frame->number != 0 || (frame->is_waiting && !r->is_final))
        return frame->number;
    pl_low_fields fields;
    pl_gather_fields(&fields, bytes_of(r, frame));
    bool has_source = !r->tables->is_legacy && pl_is_present(&fields, PL_SITE_SOURCE);
    uint64_t source_id = has_source ? pl_number_at(&fields, PL_SITE_SOURCE) : 0;
    pl_interned *name;
    pl_interned *source;
    pl_call_site site = {.line = (uint32_t)pl_number_at(&fields, PL_SITE_LINE)};
    frame->is_waiting = true;
    if (!find_string(r, frame, PL_INTERNED_NAMES, pl_number_at(&fields, PL_SITE_NAME), &name) ||
        !find_string(r, frame, PL_INTERNED_SOURCES, source_id, &source) ||
        !find_module(r, frame, pl_number_at(&fields, PL_SITE_MAPPING), &site.module))
        return 0;

    if (has_source && source_id == 0)
        pl_note_in_trace(r->trace, PL_TRACE_ZERO_SOURCE_PATH, &frame->place, 1,
                         "the frame has source_path_iid 0, where it should have none");
    site.name = word_of(r, name);
    site.file = word_of(r, source);
    site.address = site.module ? pl_number_at(&fields, PL_SITE_ADDRESS) : 0;
    site.is_unknown = frame->fault != PL_TRACE_SOUND;
    frame->number = number_site(r->trace, site, &frame->place);
    return frame->number;
}

static uint32_t resolve_callstack(const resolver *r, pl_interned *callstack)
{
    if (callstack->number != 0)
        return callstack->number;
    pl_trace *trace = r->trace;
    trace->steps.count = 0;
    pl_repeats frames = pl_repeats_of(bytes_of(r, callstack), PL_CALLSTACK_FRAMES);
    for (uint64_t id; pl_next_number(&frames, &id);) {
        pl_interned *frame = pl_find_entry(r->tables, PL_INTERNED_FRAMES, id);
        uint32_t site = frame ? resolve_frame(r, frame) : 0;
        if (site == 0 && !r->is_final)
            return 0;
        if (frame)
            spoil(callstack, frame->fault);
        else
            note_lack(r, callstack, PL_TRACE_NO_FRAME, "frame", id);
        site = site ? site : unknown_site(trace, &callstack->place);
        PL_PUSH(trace->arena, trace->steps) = site;
    }

    if (trace->steps.count > 0) {
        callstack->number = pl_number(
            &trace->stacks, pl_key_of(trace->steps.items, trace->steps.count * sizeof(uint32_t)));
    } else if (r->is_final) {
        callstack->fault = PL_TRACE_EMPTY_CALLSTACK;
        callstack->number = pl_unknown_stack(trace, &callstack->place);
    }
    return callstack->number;
}

uint32_t pl_use_stack(pl_trace *trace, pl_profiler *profiler, uint64_t id, pl_sampler sampler,
                      const pl_trace_place *place)
{
    pl_interned *callstack = pl_find_entry(&profiler->legacy, PL_INTERNED_CALLSTACKS, id);
    if (callstack && sampler == PL_HEAP_SAMPLER)
        return callstack->number;

    uint32_t deferred = pl_map_get(&profiler->deferred_by_id, id);
    if (deferred == 0) {
        resolver r = {trace, &profiler->interned, false, ""};
        callstack = pl_find_entry(r.tables, PL_INTERNED_CALLSTACKS, id);
        if (callstack && resolve_callstack(&r, callstack) != 0)
            return callstack->number;
        if (trace->deferred.count == PL_MAX_ROWS)
            pl_pool_fail(trace->arena->pool, PL_OVER_BUDGET);
        deferred = (uint32_t)trace->deferred.count + 1;
        pl_map_add(&profiler->deferred_by_id, id, deferred);
        PL_PUSH(trace->arena, profiler->deferred) = deferred - 1;
        PL_PUSH(trace->arena, trace->deferred) = (pl_deferred_stack){.id = id, .place = *place};
    }
    trace->deferred.items[deferred - 1].samples++;
    trace->deferred.items[deferred - 1].streamed += sampler == PL_STREAMING_SAMPLER;
    return PL_DEFERRED | (deferred - 1);
}

static void resolve_finally(pl_trace *trace, pl_profiler *profiler, pl_deferred_stack *use)
{
    resolver r = {trace, &profiler->interned, true,
                  use->streamed > 0 ? ", which is also a stackprofile_parser_error" : ""};
    pl_interned *callstack = pl_find_entry(r.tables, PL_INTERNED_CALLSTACKS, use->id);
    use->stack =
        callstack ? resolve_callstack(&r, callstack) : pl_unknown_stack(trace, &use->place);
    pl_trace_note fault = callstack ? callstack->fault : PL_TRACE_NO_CALLSTACK;
    if (fault == PL_TRACE_NO_CALLSTACK)
        pl_note_in_trace(trace, fault, &use->place, use->samples,
                         "there is no callstack %" PRIu64 "%s", use->id, r.echo);
    else if (fault == PL_TRACE_EMPTY_CALLSTACK)
        pl_note_in_trace(trace, fault, &use->place, use->samples,
                         "callstack %" PRIu64 " has no frames%s", use->id, r.echo);
    if (fault != PL_TRACE_SOUND) {
        trace->stats[fault] += use->samples;
        trace->stats[PL_TRACE_FEW_DELTAS] += use->streamed; /* whose stat it shares */
    }
}

void pl_resolve_deferred(pl_trace *trace, pl_profiler *profiler)
{
    for (size_t i = 0; i < profiler->deferred.count; i++)
        resolve_finally(trace, profiler, &trace->deferred.items[profiler->deferred.items[i]]);
    profiler->deferred.count = 0;
    pl_map_reset(&profiler->deferred_by_id, 0);
}

void pl_resolve_legacy(pl_trace *trace, pl_profiler *profiler, pl_str payload)
{
    const pl_trace_message *message =
        pl_trace_field_of(&pl_trace_packet, PL_PACKET_PROFILE)->message;
    resolver r = {trace, &profiler->legacy, true, ""};
    for (pl_wire_field wire; pl_take_field(&payload, &wire);) {
        pl_interned_table table = pl_trace_field_of(message, wire.number)->table;
        if (table <= PL_INTERNED_STRINGS)
            continue;
        pl_low_fields fields;
        pl_gather_fields(&fields, pl_field_bytes(&wire));
        uint64_t id = pl_number_at(&fields, PL_ENTRY_ID);
        pl_interned *entry = pl_find_entry(r.tables, table, id);
        if (!entry || entry->number != 0)
            continue;
        if (table == PL_INTERNED_MAPPINGS)
            resolve_mapping(&r, entry);
        else if (table == PL_INTERNED_FRAMES)
            resolve_frame(&r, entry);
        else
            resolve_callstack(&r, entry);
        if (entry->fault == PL_TRACE_EMPTY_CALLSTACK) {
            pl_note_in_trace(trace, entry->fault, &entry->place, 1,
                             "callstack %" PRIu64 " has no frames", id);
            trace->stats[entry->fault]++;
        }
    }
}
