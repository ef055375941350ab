#include "transform/to_timeline.h"

#include "model/attribute.h"
#include "transform/groups.h"

enum {
    LONGEST_LIST_OF_TYPES = 320,
};

/* What a sample or its resource says of where it ran, in the keys of the semantic conventions. */
typedef enum fact {
    PID,
    HOST,
    CONTAINER,
    EXECUTABLE,
    SERVICE,
    TID,
    THREAD_NAME,
    FACT_COUNT,
} fact;

static const char *const fact_keys[FACT_COUNT] = {
    [PID] = "process.pid",         [HOST] = "host.name",
    [CONTAINER] = "container.id",  [EXECUTABLE] = "process.executable.name",
    [SERVICE] = "service.name",    [TID] = "thread.id",
    [THREAD_NAME] = "thread.name",
};

/* A number for PID and TID, and otherwise the number of a text; 0 if nothing is said. */
typedef struct facts {
    uint64_t of[FACT_COUNT];
} facts;

/* What one attribute says. */
typedef struct statement {
    bool is_read;
    fact about; /* FACT_COUNT for anything else */
    uint64_t value;
} statement;

/* One dataset, and what has been worked out for its rows. Numbers are kept plus one. */
typedef struct source {
    pl_timeline_builder *builder;
    const pl_dataset *data;
    pl_arena *scratch;
    uint32_t *texts;
    uint32_t *frames;
    uint32_t *stacks;
    uint32_t *build_ids;
    statement *statements;
} source;

pl_timeline_builder pl_start_timeline(const char *value, pl_arena *arena)
{
    pl_numbering empty = {.arena = arena};
    return (pl_timeline_builder){
        .types = {.arena = arena},
        .value = value,
        .omissions = {.arena = arena},
        .arena = arena,
        .texts = empty,
        .processes = empty,
        .threads = empty,
        .frames = empty,
        .stacks = empty,
        .type_names = empty,
    };
}

static uint32_t number_text(pl_timeline_builder *b, pl_str text)
{
    return text.size > 0 ? pl_number(&b->texts, text) : 0;
}

static pl_str text_of(const pl_timeline_builder *b, uint64_t number)
{
    return number > 0 ? pl_numbered(&b->texts, (uint32_t)number) : (pl_str){0};
}

/* ---- Threads ---- */

/* Some producers write an id as text. */
static uint64_t id_of(pl_any any)
{
    uint64_t id = any.kind == PL_ANY_INT ? any.number : 0;
    for (size_t i = 0; any.kind == PL_ANY_STRING && i < any.content.size; i++) {
        if (!pl_is_digit(any.content.data[i]))
            return 0;
        id = id * 10 + (any.content.data[i] - (unsigned)'0');
    }
    return id;
}

static statement read_attribute(pl_timeline_builder *b, const pl_dataset *data, pl_str key,
                                pl_value value)
{
    statement said = {.is_read = true};
    while (said.about < FACT_COUNT && !pl_str_is(key, fact_keys[said.about]))
        said.about++;
    pl_any any = said.about < FACT_COUNT ? pl_resolve_any(data, value) : (pl_any){0};
    if (said.about == PID || said.about == TID)
        said.value = id_of(any);
    else if (any.kind == PL_ANY_STRING)
        said.value = number_text(b, any.content);
    return said;
}

/* Returns whether it is one of the facts. */
static bool learn(facts *known, statement said)
{
    if (said.about < FACT_COUNT)
        known->of[said.about] = said.value;
    return said.about < FACT_COUNT;
}

static facts facts_of_resource(pl_timeline_builder *b, const pl_scope_site *scope)
{
    facts known = {0};
    const pl_dataset *data = scope->envelope->data;
    PL_EACH_ITEM (resource, data->resource_groups.resource[scope->resource->group])
        PL_EACH_ITEM (pair, data->resources.pairs[resource])
            learn(&known,
                  read_attribute(b, data, pl_pair_key(data, pair), pl_pair_value(data, pair)));
    return known;
}

/* One pid on two hosts, or in two containers, is two processes. */
static uint32_t process_of(pl_timeline_builder *b, const facts *known)
{
    uint64_t name = known->of[known->of[EXECUTABLE] ? EXECUTABLE : SERVICE];
    uint64_t key[] = {known->of[PID], known->of[HOST], known->of[CONTAINER], name};
    uint32_t number = pl_number(&b->processes, pl_key_of(key, sizeof key));
    if (number > b->timeline.processes.count)
        PL_PUSH(b->arena, b->timeline.processes) =
            (pl_process){(int64_t)known->of[PID], text_of(b, name)};
    return number - 1;
}

/* A thread without an id is known by its name. */
static uint32_t thread_of(pl_timeline_builder *b, const facts *known)
{
    uint32_t process = process_of(b, known);
    uint64_t name = known->of[THREAD_NAME];
    uint64_t key[] = {process, known->of[TID], known->of[TID] ? 0 : name};
    uint32_t number = pl_number(&b->threads, pl_key_of(key, sizeof key));
    if (number > b->timeline.threads.count)
        PL_PUSH(b->arena, b->timeline.threads) =
            (pl_thread){.tid = (int64_t)known->of[TID], .process = process};
    if (name)
        b->timeline.threads.items[number - 1].name = text_of(b, name);
    return number - 1;
}

/* ---- Stacks ---- */

static uint32_t number_string(const source *from, pl_ref string)
{
    if (from->texts[string] == 0)
        from->texts[string] = number_text(from->builder, pl_text(from->data, string)) + 1;
    return from->texts[string] - 1;
}

static uint32_t build_id_of(const source *from, uint32_t mapping)
{
    const pl_dataset *data = from->data;
    if (from->build_ids[mapping] == 0) {
        pl_str id = pl_text(data, data->mappings.build_id[mapping]);
        pl_span labels = data->mappings.labels[mapping];
        uint32_t label = pl_find_label(data, labels, PL_KEY_BUILD_ID "gnu");
        if (label == PL_NO_ROW)
            label = pl_find_label(data, labels, PL_KEY_BUILD_ID);
        if (id.size == 0 && label != PL_NO_ROW) {
            pl_any any =
                pl_resolve_any(data, pl_attribute_value(data, data->labels.attribute[label]));
            id = any.kind == PL_ANY_STRING ? any.content : id;
        }
        from->build_ids[mapping] = number_text(from->builder, id) + 1;
    }
    return from->build_ids[mapping] - 1;
}

static uint32_t add_frame(const source *from, uint32_t location)
{
    pl_timeline_builder *b = from->builder;
    const pl_dataset *data = from->data;
    uint32_t mapping = data->locations.mapping[location];
    uint64_t address = data->locations.address[location];
    if (pl_holds(data, mapping, address))
        address += data->mappings.offset[mapping] - data->mappings.start[mapping];
    pl_ref function = pl_leaf_function(data, location);
    uint32_t name = number_string(from, data->functions.name[function]);
    if (name == 0)
        name = number_string(from, data->functions.system_name[function]);

    uint64_t key[] = {name, number_string(from, data->mappings.filename[mapping]),
                      build_id_of(from, mapping), address};
    uint32_t number = pl_number(&b->frames, pl_key_of(key, sizeof key));
    if (number <= b->timeline.frames.count)
        return number;
    PL_PUSH(b->arena, b->timeline.frames) = (pl_timed_frame){.symbol = text_of(b, key[0]),
                                                             .mapping = text_of(b, key[1]),
                                                             .build_id = text_of(b, key[2]),
                                                             .address = address};
    b->timeline.has_symbols |= name > 0;
    pl_omit(&b->omissions, "callers of inlined functions",
            PL_MAX(data->locations.lines[location].count, 1) - 1);
    return number;
}

static uint32_t add_stack(const source *from, pl_span frames)
{
    pl_timeline_builder *b = from->builder;
    pl_timeline *timeline = &b->timeline;
    pl_span steps = {(uint32_t)timeline->steps.count, frames.count};
    if (timeline->steps.count + frames.count > PL_MAX_ROWS)
        pl_pool_fail(b->arena->pool, PL_OVER_BUDGET);
    for (uint32_t i = frames.count; i-- > 0;) {
        pl_ref location = from->data->frames.location[frames.start + i];
        if (from->frames[location] == 0)
            from->frames[location] = add_frame(from, location);
        PL_PUSH(b->arena, timeline->steps) = from->frames[location] - 1;
    }
    pl_str key = steps.count > 0 ? pl_key_of(timeline->steps.items + steps.start,
                                             steps.count * sizeof *timeline->steps.items)
                                 : pl_str_of("");
    uint32_t number = pl_number(&b->stacks, key);
    if (number > timeline->stacks.count)
        PL_PUSH(b->arena, timeline->stacks) = steps;
    else
        timeline->steps.count = steps.start;
    return number;
}

/* ---- Samples ---- */

/* Whether an event for each timestamp says all that the sample's values do. */
static bool is_counted(const pl_dataset *data, uint32_t sample)
{
    pl_span values = data->samples.values[sample];
    uint32_t events = data->samples.timestamps[sample].count;
    PL_EACH_ITEM (value, values)
        if (data->values.value[value] != (values.count == events ? 1 : events))
            return false;
    return true;
}

static void add_sample(const source *from, uint32_t sample, facts known)
{
    pl_timeline_builder *b = from->builder;
    const pl_dataset *data = from->data;
    uint64_t others = data->samples.old_labels[sample].count;
    PL_EACH_ITEM (label, data->samples.labels[sample]) {
        pl_ref attribute = data->labels.attribute[label];
        if (!from->statements[attribute].is_read)
            from->statements[attribute] = read_attribute(b, data, pl_attribute_key(data, attribute),
                                                         pl_attribute_value(data, attribute));
        others += !learn(&known, from->statements[attribute]);
    }
    pl_omit(&b->omissions, "sample attributes", others);
    pl_omit(&b->omissions, "values of samples", !is_counted(data, sample));
    pl_omit(&b->omissions, "links", !pl_is_blank_row(data, PL_LINKS, data->samples.link[sample]));

    pl_ref stack = data->samples.stack[sample];
    if (from->stacks[stack] == 0)
        from->stacks[stack] = add_stack(from, data->stacks.frames[stack]);
    pl_event event = {.thread = thread_of(b, &known), .stack = from->stacks[stack] - 1};
    PL_EACH_ITEM (timestamp, data->samples.timestamps[sample]) {
        event.time = data->timestamps.value[timestamp];
        PL_PUSH(b->arena, b->timeline.events) = event;
    }
}

static bool is_chosen(const pl_timeline_builder *b, const pl_profile_group *group)
{
    const pl_dataset *data = group->source->data;
    for (uint32_t i = 0; b->value && i < group->column_count; i++) {
        uint32_t type = pl_type_of(data, group->columns[i]);
        if (pl_is_chosen_type(pl_str_of(b->value), pl_text(data, data->sample_types.name[type]),
                              pl_text(data, data->sample_types.unit[type])))
            return true;
    }
    return !b->value;
}

static void note_types(const source *from, const pl_profile_group *group)
{
    pl_timeline_builder *b = from->builder;
    const char *types = pl_describe_group(group, from->scratch);
    if (pl_number(&b->type_names, pl_str_of(types)) <= b->type_count)
        return;
    if (b->types.size < LONGEST_LIST_OF_TYPES)
        pl_append_format(&b->types, "%s%s", b->type_count > 0 ? "; " : "", types);
    b->type_count++;
}

/* The profiles of a group have the same samples, so the first stands for all. */
static void add_group(const source *from, const pl_profile_group *group, facts known)
{
    pl_timeline_builder *b = from->builder;
    pl_span samples = from->data->profiles.samples[group->profiles.start];
    uint32_t timed = 0;
    PL_EACH_ITEM (sample, samples)
        timed += from->data->samples.timestamps[sample].count > 0;
    if (timed > 0)
        note_types(from, group);
    if (!is_chosen(b, group)) {
        pl_omit(&b->omissions, "samples of other types", samples.count);
        return;
    }

    pl_omit(&b->omissions, "samples without timestamps", samples.count - timed);
    PL_EACH_ITEM (sample, samples)
        if (from->data->samples.timestamps[sample].count > 0)
            add_sample(from, sample, known);
}

static source open_source(pl_timeline_builder *builder, const pl_dataset *data, pl_arena *scratch)
{
    return (source){
        .builder = builder,
        .data = data,
        .scratch = scratch,
        .texts = PL_NEW(scratch, uint32_t, data->strings.count),
        .frames = PL_NEW(scratch, uint32_t, data->locations.count),
        .stacks = PL_NEW(scratch, uint32_t, data->stacks.count),
        .build_ids = PL_NEW(scratch, uint32_t, data->mappings.count),
        .statements = PL_NEW(scratch, statement, data->attributes.count),
    };
}

void pl_add_to_timeline(pl_timeline_builder *builder, const pl_document *document,
                        pl_arena *scratch)
{
    pl_profile_groups groups = pl_group_profiles(document, scratch);
    source from = {0};
    const pl_resource_site *resource = NULL;
    facts known = {0};
    for (size_t i = 0; i < groups.count; i++) {
        const pl_profile_group *group = groups.items[i];
        if (i == 0 || group->source->data != from.data)
            from = open_source(builder, group->source->data, scratch);
        if (group->scope && group->scope->resource != resource) {
            resource = group->scope->resource;
            known = facts_of_resource(builder, group->scope);
        }
        add_group(&from, group, known);
    }
}
