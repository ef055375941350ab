#include "support/otlp_oracle.h"

#include <stdlib.h>

typedef struct reading {
    int layout;
    detail level;
    message tables;
    const phrase **places; /* by location, once described */
    builder traces;
    const char *fault; /* the first met */
} reading;

static void require(reading *r, bool condition, const char *fault)
{
    if (!condition && !r->fault)
        r->fault = fault;
}

static const char *hex(bytes content)
{
    char *text = NEW(char, 2 * content.size + 1);
    for (size_t i = 0; i < content.size; i++) {
        text[2 * i] = "0123456789abcdef"[content.data[i] >> 4];
        text[2 * i + 1] = "0123456789abcdef"[content.data[i] & 15];
    }
    return text;
}

static const char *as_text(bytes content)
{
    if (memchr(content.data, 0, content.size))
        return hex(content);
    return memcpy(NEW(char, content.size + 1), content.data, content.size);
}

static const char *text(reading *r, int64_t index)
{
    require(r, (uint64_t)index < length(r->tables, "string_table"), "a string index dangles");
    return as_text(bytes_at(r->tables, "string_table", (size_t)index));
}

static message row(reading *r, const char *table, int64_t index)
{
    message found = child_at(r->tables, table, (size_t)index);
    require(r, found.type, "a reference dangles");
    return found;
}

/* A mapping or link. In 1.3 it cannot be left out, so 0 is the first if there is one. */
static message optional_row(reading *r, const char *table, message owner, const char *field)
{
    if (is_set(owner, field) || (r->layout == OLDEST_LAYOUT && is_set(r->tables, table)))
        return row(r, table, NUMBER(owner, field));
    return (message){0};
}

static const char *extras(const reading *r, message m)
{
    bytes unknown = r->level == EVERYTHING && m.data ? unknown_fields(m.data) : (bytes){0};
    return unknown.size > 0 ? text_of("<%s>", hex(unknown)) : "";
}

/* ---- Attributes ---- */

static const char *describe_attributes(reading *r, message owner, const char *names);

static const char *describe_value(reading *r, message value)
{
    builder out = {0};
    if (is_set(value, "string_value"))
        put_text(&out, text_of("'%s'", as_text(BYTES(value, "string_value"))));
    if (is_set(value, "string_value_strindex"))
        put_text(&out, text_of("'%s'", text(r, NUMBER(value, "string_value_strindex"))));
    if (is_set(value, "bytes_value"))
        put_text(&out, text_of("bytes:%s", hex(BYTES(value, "bytes_value"))));
    static const char *const numbers[] = {"bool_value", "int_value", "double_value"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (is_set(value, numbers[i]))
            put_text(&out, text_of("%s:%" PRId64, numbers[i], NUMBER(value, numbers[i])));

    message list = CHILD(value, "kvlist_value");
    if (list.type)
        put_text(&out, text_of("{%s}%s", describe_attributes(r, list, "values"), extras(r, list)));
    message array = CHILD(value, "array_value");
    if (array.type) {
        put_text(&out, "[");
        EACH_OF (i, array, "values")
            put_text(&out, text_of("%s,", describe_value(r, child_at(array, "values", i))));
        put_text(&out, text_of("]%s", extras(r, array)));
    }
    put_text(&out, extras(r, value));
    return built_text(&out);
}

static const char *unit_of_key(reading *r, const char *key)
{
    EACH_OF (i, r->tables, "attribute_units") {
        message unit = child_at(r->tables, "attribute_units", i);
        if (strcmp(key, text(r, NUMBER(unit, "attribute_key_strindex|attribute_key"))) == 0)
            return text(r, NUMBER(unit, "unit_strindex|unit"));
    }
    return "";
}

static const char *describe_attribute(reading *r, message pair, bool is_in_table)
{
    const char *key = is_set(pair, "key_strindex") ? text(r, NUMBER(pair, "key_strindex"))
                                                   : as_text(BYTES(pair, "key"));
    require(r, !is_set(pair, "key") || !is_set(pair, "key_strindex"), "a key is set twice");
    const char *value = describe_value(r, CHILD(pair, "value"));
    const char *unit = is_set(pair, "unit_strindex") ? text(r, NUMBER(pair, "unit_strindex"))
                       : is_in_table                 ? unit_of_key(r, key)
                                                     : "";
    return *key || *value ? text_of("%s=%s%s%s,", key, value, unit, extras(r, pair)) : "";
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool holds_messages(message m, const char *name)
{
    const upb_FieldDef *field = m.type ? upb_MessageDef_FindFieldByName(m.type, name) : NULL;
    return field && upb_FieldDef_IsSubMessage(field);
}

/* The field holds the attributes themselves, or their positions in the table. */
static const char *describe_attributes(reading *r, message owner, const char *names)
{
    bool is_inline = holds_messages(owner, "attributes") || holds_messages(owner, "values");
    size_t count = length(owner, names);
    const char **items = NEW(const char *, count);
    for (size_t i = 0; i < count; i++) {
        message pair = is_inline ? child_at(owner, names, i)
                                 : row(r, "attribute_table", number_at(owner, names, i));
        items[i] = describe_attribute(r, pair, !is_inline);
    }
    qsort(items, count, sizeof *items, compare_texts);
    builder out = {0};
    for (size_t i = 0; i < count; i++)
        put_text(&out, items[i]);
    return built_text(&out);
}

/* ---- Any other message ---- */

static bool is_among(const char *name, const char *list)
{
    return strstr(list, text_of(" %s ", name)) != NULL;
}

static bool names_a_string(const char *name)
{
    return strstr(name, "_strind") ||
           is_among(name, " type unit filename build_id drop_frames keep_frames comment "
                          "default_sample_type type_index ");
}

/* What is read through a sample, and ids, which nothing refers to. */
static bool is_described_elsewhere(const char *name)
{
    return strstr(name, "_table") ||
           is_among(name, " resource_profiles scope_profiles profiles profile sample samples "
                          "mapping location function location_indices attribute_units id "
                          "attributes attribute_indices mapping_index line lines address ");
}

static const char *describe(reading *r, message m);

static const char *describe_item(reading *r, message m, const upb_FieldDef *field, size_t position)
{
    const char *name = upb_FieldDef_Name(field);
    if (upb_FieldDef_IsSubMessage(field))
        return describe(r, child_at(m, name, position));
    if (upb_FieldDef_IsString(field))
        return as_text(bytes_at(m, name, position));
    int64_t number = number_at(m, name, position);
    return names_a_string(name) ? text(r, number) : text_of("%" PRId64, number);
}

/* "" for a blank message. */
static const char *describe(reading *r, message m)
{
    builder out = {0};
    for (int i = 0; m.type && i < upb_MessageDef_FieldCount(m.type); i++) {
        const upb_FieldDef *field = upb_MessageDef_Field(m.type, i);
        const char *name = upb_FieldDef_Name(field);
        if (!is_set(m, name) || is_described_elsewhere(name))
            continue;
        EACH_OF (j, m, name) {
            const char *item = describe_item(r, m, field, j);
            put_text(&out, *item ? text_of("%s(%s)", name, item) : "");
        }
    }
    put_text(&out, describe_attributes(r, m, ATTRIBUTES));
    put_text(&out, extras(r, m));
    return built_text(&out);
}

/* ---- Samples ---- */

static const char *describe_line(reading *r, message line)
{
    message f = row(r, FUNCTION_TABLE, NUMBER(line, "function_index"));
    const char *name = text(r, NUMBER(f, FUNCTION_NAME));
    const char *system_name = text(r, NUMBER(f, "system_name_strindex|system_name"));
    if (!*name && r->level < EVERYTHING)
        name = system_name;
    if (!f.type || strcmp(name, "[unknown]") == 0)
        return "?";
    if (r->level == NAMES)
        return *name ? name : "?";
    return text_of("%s(%s %s:%" PRId64 "%s):%" PRId64 ":%" PRId64 "%s", name, system_name,
                   text(r, NUMBER(f, "filename_strindex|filename")), NUMBER(f, "start_line"),
                   extras(r, f), NUMBER(line, "line"), NUMBER(line, "column"), extras(r, line));
}

static const phrase *describe_location(reading *r, message location)
{
    builder out = {0};
    for (size_t i = length(location, LINES); i-- > 0;) {
        put_text(&out, describe_line(r, child_at(location, LINES, i)));
        put_text(&out, i > 0 ? ";" : "");
    }
    if (!is_set(location, LINES))
        put_text(&out, "?");
    if (r->level > NAMES)
        put_text(&out, text_of("@%" PRIx64, (uint64_t)NUMBER(location, "address")));
    /* A frame that stands for nothing known is in no binary, though 1.3 cannot say so. */
    if (r->level == EVERYTHING && strcmp(built_text(&out), "?@0") != 0) {
        put_text(&out, describe(r, location));
        put_text(&out, describe(r, optional_row(r, MAPPING_TABLE, location, "mapping_index")));
    }
    return phrase_of(built_text(&out));
}

static const phrase *place(reading *r, int64_t index)
{
    message location = row(r, LOCATION_TABLE, index);
    if (!location.type)
        return describe_location(r, location);
    if (!r->places[index])
        r->places[index] = describe_location(r, location);
    return r->places[index];
}

/* Leaves room for the type before the root. */
static trace read_stack(reading *r, otlp_profile p, message sample)
{
    otlp_stack stack = stack_of(p, sample);
    size_t depth = stack.list.type ? stack.depth : 1;
    trace t = {.frames = NEW(const phrase *, depth + 1), .depth = depth + 1};
    for (size_t i = 0; i < depth; i++)
        t.frames[depth - i] =
            place(r, stack.list.type ? number_at(stack.list, stack.field, stack.start + i) : -1);
    return t;
}

static const char *describe_labels(reading *r, message sample)
{
    if (r->level == NAMES)
        return "";
    message link = optional_row(r, "link_table", sample, LINK);
    const char *ids = text_of("%s%s", hex(BYTES(link, "trace_id")), hex(BYTES(link, "span_id")));
    return text_of("%s %s%s%s", describe_attributes(r, sample, ATTRIBUTES),
                   ids[strspn(ids, "0")] ? ids : "", extras(r, link), extras(r, sample));
}

static void add_trace(builder *traces, trace t, const phrase *type, const char *label_text,
                      wide value)
{
    t.frames = memcpy(NEW(const phrase *, t.depth), t.frames, t.depth * sizeof *t.frames);
    t.frames[0] = type;
    t.labels = phrase_of(label_text);
    t.values = NEW(wide, 1);
    t.values[0] = value;
    put(traces, (bytes){(const uint8_t *)&t, sizeof t});
}

static const phrase *type_at(reading *r, otlp_profile p, size_t position)
{
    message type = child_at(p.profile, "sample_type", position);
    return phrase_of(text_of("%s/%s", text(r, NUMBER(type, "type_strindex|type")),
                             text(r, NUMBER(type, "unit_strindex|unit"))));
}

static void read_sample(reading *r, otlp_profile p, message sample, const char *context)
{
    trace t = read_stack(r, p, sample);
    const char *label_text = text_of("%s%s", describe_labels(r, sample), context);
    size_t value_count = length(sample, VALUES);
    size_t time_count = length(sample, TIMESTAMPS);
    size_t type_count = length(p.profile, "sample_type");
    bool has_events = r->layout >= FIRST_WITH_BLANK_ROWS;
    if (!has_events)
        require(r, value_count == type_count, "values and types differ in number");
    else
        require(r, value_count && time_count ? value_count == time_count : value_count + time_count,
                "values and timestamps differ in number");

    for (size_t i = 0; i < (value_count || !has_events ? value_count : time_count); i++) {
        const char *time = has_events && r->level == EVERYTHING
                               ? text_of(" at %" PRId64, number_at(sample, TIMESTAMPS, i))
                               : "";
        add_trace(&r->traces, t, type_at(r, p, type_count > 1 ? i : 0),
                  text_of("%s%s", label_text, time),
                  value_count ? number_at(sample, VALUES, i) : 1);
    }
    for (size_t i = 0; !has_events && r->level == EVERYTHING && i < time_count; i++)
        add_trace(&r->traces, t, phrase_of("timestamp"),
                  text_of("%s at %" PRId64, label_text, number_at(sample, TIMESTAMPS, i)), 1);
}

static meaning sum_up(const builder *traces, const char *header)
{
    meaning m = {
        .types = "",
        .header = header,
        .type_count = 1,
        .traces = traces->size ? (trace *)traces->data : NEW(trace, 1),
        .trace_count = traces->size / sizeof(trace),
    };
    sum_traces(&m);
    return m;
}

static void check_first_rows(reading *r)
{
    static const char *const tables[] = {MAPPING_TABLE, LOCATION_TABLE,    FUNCTION_TABLE,
                                         "link_table",  "attribute_table", "stack_table"};
    require(r, is_set(r->tables, "string_table") && BYTES(r->tables, "string_table").size == 0,
            "string 0 is not \"\"");
    if (r->layout < FIRST_WITH_BLANK_ROWS)
        return;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        require(r, is_set(r->tables, tables[i]), "a table has no entry 0");
    require(r,
            !is_set(CHILD(r->tables, FUNCTION_TABLE), FUNCTION_NAME) &&
                !is_set(CHILD(r->tables, LOCATION_TABLE), "address") &&
                !is_set(CHILD(r->tables, "stack_table"), "location_indices"),
            "an entry 0 is not blank");
}

static meaning read_payload(reading *r, otlp payload)
{
    builder header = {0};
    otlp_profiles list = profiles_of(payload);
    EACH (i, list) {
        otlp_profile p = list.at[i];
        if (i == 0 || p.tables.data != r->tables.data)
            r->places = NEW(const phrase *, length(p.tables, LOCATION_TABLE));
        r->tables = p.tables;
        check_first_rows(r);
        if (r->level == EVERYTHING)
            put_text(&header, text_of("%s\n%s\n%s\n%s\n%s%s\n", describe(r, p.resource),
                                      describe(r, p.scope), describe(r, p.outer),
                                      p.outer.data == p.profile.data ? "" : describe(r, p.profile),
                                      extras(r, p.tables), extras(r, payload.root)));
        const char *context = r->level == EVERYTHING ? text_of(" in profile %zu", i) : "";
        EACH_OF (j, p.profile, SAMPLES)
            read_sample(r, p, child_at(p.profile, SAMPLES, j), context);
    }
    return sum_up(&r->traces, built_text(&header));
}

meaning otlp_meaning(otlp payload, detail level)
{
    return read_payload(&(reading){.layout = payload.layout, .level = level}, payload);
}

const char *why_otlp_is_broken(otlp payload)
{
    reading r = {.layout = payload.layout, .level = EVERYTHING};
    read_payload(&r, payload);
    return r.fault;
}

meaning by_type(const meaning *columns)
{
    builder traces = {0};
    const char *name = columns->types;
    for (size_t i = 0; i < columns->type_count; i++, name += strcspn(name, " ") + 1) {
        const phrase *type = phrase_of(text_of("%.*s", (int)strcspn(name, " "), name));
        for (const trace *t = columns->traces; t < columns->traces + columns->trace_count; t++) {
            trace longer = {.frames = NEW(const phrase *, t->depth + 1), .depth = t->depth + 1};
            memcpy(longer.frames + 1, t->frames, t->depth * sizeof *t->frames);
            add_trace(&traces, longer, type, t->labels->text, t->values[i]);
        }
    }
    return sum_up(&traces, "");
}

meaning stacks_of(const meaning *m, const char *type)
{
    builder traces = {0};
    for (const trace *t = m->traces; t < m->traces + m->trace_count; t++)
        if (!type || strcmp(t->frames[0]->text, type) == 0)
            add_trace(&traces, *t, t->frames[0], "", t->values[0]);
    return sum_up(&traces, "");
}
