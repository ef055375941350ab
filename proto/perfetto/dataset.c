/* The chosen tallies as a dataset in pprof's dialect.
 *
 * A frame's address counts from the start of its binary, and one binary may be mapped anywhere in
 * any process. So a mapping has no range, which is also what tells pprof not to rebase addresses.
 */
#include "base/demangle.h"
#include "base/utf8.h"
#include "model/link.h"
#include "proto/perfetto/trace.h"
#include "proto/pprof/pprof.h"

enum {
    MOST_TIMEBASES = 16, /* with a column of their own */
};

typedef struct builder {
    pl_trace *trace;
    pl_dataset *data;
    pl_trace_state *state;
    pl_numbering strings;
    pl_ref *word_strings;  /* these two by word */
    pl_ref *word_readable; /* demangled */
    pl_ref *mappings;      /* by module */
    pl_ref *locations;     /* by site */
    pl_numbering functions;
    pl_numbering samples;
    pl_trace_place place; /* of the sample in hand */

    bool has_heaps;
    bool has_cpu_samples;
    uint32_t timebase_names[MOST_TIMEBASES]; /* words */
    uint32_t timebase_count;
    uint32_t first_count; /* the column of all CPU samples; those of the timebases follow */
} builder;

static uint32_t add_row(pl_dataset *data, pl_table table)
{
    uint32_t row = pl_extend_table(data, table, 1).start;
    pl_clear_row(data, table, row);
    return row;
}

static uint32_t add_placed_row(builder *b, pl_table table, const pl_trace_place *place)
{
    uint32_t row = add_row(b->data, table);
    PL_PUSH(b->trace->reader->arena, b->state->places[table]) = *place;
    if (pl_tables[table].id != PL_NO_COLUMN)
        pl_ids(b->data, table)[row] = row;
    return row;
}

/* ---- Strings ---- */

/* A trace's text may be any bytes: the kernel cuts a thread's name in the middle of a character. */
static pl_ref string_at(builder *b, pl_str bytes, const pl_trace_place *place)
{
    b->trace->text.size = 0;
    pl_append_valid(&b->trace->text, bytes);
    pl_str text = pl_buffer_bytes(&b->trace->text);
    pl_ref string = text.size > 0 ? pl_number(&b->strings, text) : PL_UNSET;
    if (string == b->data->strings.count) {
        add_placed_row(b, PL_STRINGS, place);
        b->data->strings.text[string] = pl_numbered(&b->strings, string);
    }
    return string;
}

static pl_ref literal(builder *b, const char *text)
{
    return string_at(b, pl_str_of(text), &b->place);
}

static pl_ref string_of(builder *b, uint32_t word)
{
    if (word != 0 && b->word_strings[word] == PL_UNSET)
        b->word_strings[word] =
            string_at(b, pl_trace_text(b->trace, word), &b->trace->word_places.items[word - 1]);
    return b->word_strings[word];
}

static pl_ref readable(builder *b, uint32_t word)
{
    pl_trace *trace = b->trace;
    if (b->word_readable[word] == PL_UNSET)
        b->word_readable[word] =
            string_at(b, pl_demangle(pl_trace_text(trace, word), PL_WITH_PARAMETERS, trace->arena),
                      &trace->word_places.items[word - 1]);
    return b->word_readable[word];
}

/* ---- Frames ---- */

static pl_ref mapping_of(builder *b, uint32_t number)
{
    if (number == 0 || b->mappings[number] != PL_UNSET)
        return b->mappings[number];
    const pl_module *module = PL_NUMBERED(pl_module, b->trace->modules, number);
    pl_ref row = add_placed_row(b, PL_MAPPINGS, &b->trace->module_places.items[number - 1]);
    b->data->mappings.filename[row] = string_of(b, module->path);
    b->data->mappings.build_id[row] = string_of(b, module->build_id);
    b->data->mappings.has_functions[row] = true;
    return b->mappings[number] = row;
}

typedef struct function_key {
    pl_ref name;
    pl_ref system_name;
    pl_ref file;
} function_key;

static void add_line(builder *b, pl_ref location, function_key key, uint32_t number)
{
    pl_dataset *data = b->data;
    pl_ref function = pl_number(&b->functions, pl_key_of(&key, sizeof key));
    if (function == data->functions.count) {
        pl_trace_place place = b->state->places[PL_LOCATIONS].items[location];
        add_placed_row(b, PL_FUNCTIONS, &place);
        data->functions.name[function] = key.name;
        data->functions.system_name[function] = key.system_name;
        data->functions.filename[function] = key.file;
    }
    uint32_t line = add_row(data, PL_LINES);
    data->lines.function[line] = function;
    data->lines.line[line] = number;
    data->locations.lines[location].count++;
}

/* A frame's name is its symbol, else its own name, else its mapping's. */
static void add_symbol(builder *b, pl_ref location, const pl_call_site *site, pl_symbol symbol)
{
    pl_ref mapping = b->data->locations.mapping[location];
    uint32_t name = symbol.name ? symbol.name : site->name;
    function_key key = {.system_name = string_of(b, name)};
    key.file = string_of(b, symbol.file);
    if (name != 0 && !site->is_unknown) {
        key.name = readable(b, name);
    } else {
        b->data->mappings.has_functions[mapping] = false;
        key.name = site->is_unknown ? PL_UNSET : b->data->mappings.filename[mapping];
        if (key.name == PL_UNSET && (site->is_unknown || site->address == 0))
            key.name = literal(b, "[unknown]");
    }
    if (key.name != PL_UNSET)
        add_line(b, location, key, symbol.line);
}

static pl_ref location_of(builder *b, uint32_t number)
{
    if (b->locations[number] != PL_UNSET)
        return b->locations[number];
    pl_trace *trace = b->trace;
    pl_dataset *data = b->data;
    const pl_call_site *site = PL_NUMBERED(pl_call_site, trace->sites, number);
    pl_ref row = add_placed_row(b, PL_LOCATIONS, &trace->site_places.items[number - 1]);
    data->locations.mapping[row] = mapping_of(b, site->module);
    data->locations.address[row] = site->address;
    data->locations.lines[row].start = data->lines.count;

    pl_span symbols = pl_symbols_of(trace, site);
    PL_EACH_ITEM (item, symbols)
        add_symbol(b, row, site, trace->symbols.list.items[item]);
    if (symbols.count == 0)
        add_symbol(b, row, site, (pl_symbol){site->name, site->file, site->line});
    return b->locations[number] = row;
}

static pl_ref add_stack(builder *b, uint32_t number)
{
    pl_dataset *data = b->data;
    const uint32_t *sites = PL_NUMBERED(uint32_t, b->trace->stacks, number);
    size_t depth = pl_numbered(&b->trace->stacks, number).size / sizeof *sites;
    /* Locations are made root first, so that the main binary tends to be the first mapping. */
    pl_reserve_rows(data, PL_FRAMES, depth);
    for (size_t i = 0; i < depth; i++)
        data->frames.location[data->frames.count + depth - 1 - i] = location_of(b, sites[i]);
    pl_ref stack = add_row(data, PL_STACKS);
    data->stacks.frames[stack] = (pl_span){data->frames.count, (uint32_t)depth};
    data->frames.count += (uint32_t)depth;
    return stack;
}

/* ---- Samples ---- */

static void add_label(builder *b, uint32_t sample, const char *key, uint32_t word, int64_t number)
{
    pl_dataset *data = b->data;
    if (word == 0 && number == 0)
        return;
    pl_ref attribute = add_row(data, PL_ATTRIBUTES);
    data->attributes.key[attribute] = literal(b, key);
    data->attributes.text[attribute] = string_of(b, word);
    data->attributes.number[attribute] = number;
    uint32_t label = add_row(data, PL_LABELS);
    data->labels.attribute[label] = attribute;
    data->samples.labels[sample].count++;
}

static void add_sample(builder *b, const pl_track_key *key, uint32_t stack)
{
    pl_dataset *data = b->data;
    uint32_t sample = add_placed_row(b, PL_SAMPLES, &b->place);
    data->samples.stack[sample] = add_stack(b, stack);
    data->samples.values[sample] = (pl_span){data->values.count, data->sample_types.count};
    PL_EACH_ROW (type, data->sample_types)
        add_row(data, PL_VALUES);

    const pl_task *process = &b->trace->processes.list.items[key->process];
    data->samples.labels[sample].start = data->labels.count;
    add_label(b, sample, "pid", 0, process->id);
    add_label(b, sample, "process", process->name, 0);
    if (key->sampler == PL_HEAP_SAMPLER) {
        add_label(b, sample, "heap", key->kind, 0);
    } else {
        add_label(b, sample, "tid", 0, b->trace->threads.list.items[key->thread].id);
        add_label(b, sample, "thread", b->trace->threads.list.items[key->thread].name, 0);
    }
}

static const pl_timebase *timebase_of(const builder *b, const pl_track *track)
{
    return PL_NUMBERED(pl_timebase, b->trace->timebases, track->key.kind);
}

/* Its place among the timebases; their count if it has none. */
static uint32_t find_timebase(const builder *b, const pl_track *track)
{
    uint32_t position = 0;
    while (position < b->timebase_count &&
           b->timebase_names[position] != timebase_of(b, track)->name)
        position++;
    return position;
}

static void add_tally(builder *b, const pl_trace_tally *tally)
{
    const pl_track *track = &b->trace->tracks.items[tally->track];
    bool is_heap = track->key.sampler == PL_HEAP_SAMPLER;
    uint32_t key[] = {tally->stack, track->key.process, track->key.thread,
                      is_heap ? track->key.kind : 0};
    uint32_t sample = pl_number(&b->samples, pl_key_of(key, sizeof key)) - 1;
    b->place = tally->place;
    if (sample == b->data->samples.count)
        add_sample(b, &track->key, tally->stack);

    int64_t *values = b->data->values.value + b->data->samples.values[sample].start;
    if (is_heap) {
        for (size_t i = 0; i < PL_HEAP_VIEWS; i++)
            values[i] = pl_add_clamped(values[i], tally->values[i]);
        return;
    }
    values[b->first_count] += tally->values[0];
    uint32_t timebase = find_timebase(b, track);
    if (b->timebase_count > 1 && timebase < b->timebase_count)
        values[b->first_count + 1 + timebase] += tally->values[0];
}

/* ---- The header ---- */

static void survey_tracks(builder *b)
{
    const pl_trace *trace = b->trace;
    for (size_t i = 0; i < trace->tracks.count; i++) {
        const pl_track *track = &trace->tracks.items[i];
        bool is_heap = track->key.sampler == PL_HEAP_SAMPLER;
        if (!track->is_chosen)
            continue;
        b->has_heaps |= is_heap;
        b->has_cpu_samples |= !is_heap;
        if (!is_heap && b->timebase_count < MOST_TIMEBASES &&
            find_timebase(b, track) == b->timebase_count)
            b->timebase_names[b->timebase_count++] = timebase_of(b, track)->name;
    }
    if (!b->has_heaps && !b->has_cpu_samples) {
        b->has_heaps = trace->has_heaps;
        b->has_cpu_samples = trace->has_cpu_samples;
    }
}

static void add_type(builder *b, pl_ref name, const char *unit)
{
    uint32_t row = add_row(b->data, PL_SAMPLE_TYPES);
    b->data->sample_types.name[row] = name;
    b->data->sample_types.unit[row] = literal(b, unit);
}

static void add_types(builder *b)
{
    pl_dataset *data = b->data;
    if (b->has_heaps) {
        add_type(b, literal(b, "unreleased_size"), "bytes");
        add_type(b, literal(b, "alloc_size"), "bytes");
        add_type(b, literal(b, "unreleased_count"), "count");
        add_type(b, literal(b, "alloc_count"), "count");
    }
    b->first_count = data->sample_types.count;
    if (b->has_cpu_samples)
        add_type(b, literal(b, "samples"), "count");
    for (uint32_t i = 0; b->timebase_count > 1 && i < b->timebase_count; i++) {
        pl_buffer name = {.arena = b->trace->arena};
        pl_append(&name, pl_trace_text(b->trace, b->timebase_names[i]));
        pl_append_text(&name, "_samples");
        add_type(b, string_at(b, pl_buffer_bytes(&name), &b->place), "count");
    }
    data->profiles.sample_types[0].count = data->sample_types.count;
    data->profiles.default_type[0] = data->sample_types.name[0];
}

static void set_period(builder *b, const pl_track *track, uint64_t period)
{
    pl_dataset *data = b->data;
    add_row(data, PL_PERIOD_TYPES);
    data->profiles.period_type[0].count = 1;
    data->profiles.period[0] = period <= INT64_MAX ? (int64_t)period : 0;
    if (track->key.sampler == PL_HEAP_SAMPLER) {
        data->period_types.name[0] = literal(b, "space");
        data->period_types.unit[0] = literal(b, "bytes");
    } else if (timebase_of(b, track)->is_time) {
        data->period_types.name[0] = literal(b, "cpu");
        data->period_types.unit[0] = literal(b, "nanoseconds");
    } else {
        data->period_types.name[0] = string_of(b, timebase_of(b, track)->name);
        data->period_types.unit[0] = literal(b, "count");
    }
}

/* Heaps are as of their last dump. CPU samples cover a stretch of time. */
static void describe_recording(builder *b)
{
    const pl_track *model = NULL;
    uint64_t period = 0;
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    for (size_t i = 0; i < b->trace->tracks.count; i++) {
        const pl_track *track = &b->trace->tracks.items[i];
        if (!track->is_chosen)
            continue;
        uint64_t own =
            track->key.sampler == PL_HEAP_SAMPLER ? track->interval : timebase_of(b, track)->period;
        period = !model || own == period ? own : 0;
        model = track;
        first = PL_MIN(first, track->first);
        last = PL_MAX(last, track->last);
    }
    if (!model)
        return;
    b->data->profiles.time[0] = pl_date_of(b->trace, b->has_cpu_samples ? first : last);
    if (b->has_cpu_samples && last > first)
        b->data->profiles.duration[0] = pl_subtract_clamped(last, first);
    if (b->has_heaps + b->timebase_count == 1)
        set_period(b, model, period);
}

void pl_build_trace_dataset(pl_trace *trace)
{
    const pl_reader *reader = trace->reader;
    pl_arena *arena = trace->arena;
    builder b = {
        .trace = trace,
        .data = PL_NEW(reader->model, pl_dataset, 1),
        .state = trace->document->import->state,
        .strings = {.arena = reader->model},
        .word_strings = PL_NEW(arena, pl_ref, trace->words.keys.count + 1),
        .word_readable = PL_NEW(arena, pl_ref, trace->words.keys.count + 1),
        .mappings = PL_NEW(arena, pl_ref, trace->modules.keys.count + 1),
        .locations = PL_NEW(arena, pl_ref, trace->sites.keys.count + 1),
        .functions = {.arena = arena},
        .samples = {.arena = arena},
    };
    pl_dataset *data = b.data;
    pl_init_dataset(data, pl_cached_dialect(reader->cache, &pl_pprof_layout), reader->model);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_tables[table].is_dictionary)
            add_placed_row(&b, table, &b.place);
    add_row(data, PL_PROFILES);

    survey_tracks(&b);
    add_types(&b);
    describe_recording(&b);
    for (size_t i = 0; i < trace->tallies.count; i++)
        if (trace->tallies.items[i].has_samples)
            add_tally(&b, &trace->tallies.items[i]);
    data->profiles.samples[0].count = data->samples.count;

    pl_link(data, arena);
    trace->document->datasets = data;
    trace->document->dataset_count = 1;
}
