#include "support/otlp_generate.h"

#include "support/rewire.h"

#define SECOND INT64_C(1000000000)

enum {
    MAPPING_SIZE = 1 << 20,
    DEEPEST_VALUE = 3,
};

typedef enum value_kind {
    TEXT,
    BOOLEAN,
    INTEGER,
    REAL,
    BINARY,
    NOTHING,
    ARRAY,
    PAIRS,
    VALUE_KIND_COUNT,
} value_kind;

/* One key for each kind of value. */
static const char *const keys[VALUE_KIND_COUNT] = {
    "thread.name", "app.busy", "app.size", "app.ratio",
    "app.token",   "app.none", "app.tags", "app.détails",
};

typedef struct maker {
    dice *d;
    int layout;
    unsigned traits;
    message tables;
    int64_t first_row; /* 1 after a blank row */
} maker;

/* Its number is one that no layout defines. */
static message maybe_with_unknown(maker *m, message target)
{
    if (!(m->traits & WITH_UNKNOWN_FIELDS) || !one_in(m->d, 5))
        return target;
    builder field = {0};
    bool has_length = one_in(m->d, 2);
    put_varint(&field, roll_between(m->d, 40, 900) << 3 | (has_length ? WIRE_BYTES : WIRE_VARINT),
               1);
    if (has_length)
        put(&field, LITERAL("\3new"));
    else
        put_varint(&field, roll(m->d), 1);
    assert_true(decode_into(target, built(&field)));
    return target;
}

static message add_part(maker *m, message owner, const char *names)
{
    return maybe_with_unknown(m, add_child(owner, names));
}

static int64_t between(maker *m, int64_t least, int64_t most)
{
    return (int64_t)roll_between(m->d, (uint64_t)least, (uint64_t)most);
}

static int64_t intern(maker *m, const char *text)
{
    size_t count = length(m->tables, "string_table");
    for (size_t i = 0; i < count; i++)
        if (same_bytes(bytes_at(m->tables, "string_table", i), bytes_of(text)))
            return (int64_t)i;
    add_bytes(m->tables, "string_table", bytes_of(text));
    return (int64_t)count;
}

static int64_t any_row(maker *m, const char *table)
{
    return between(m, m->first_row, (int64_t)length(m->tables, table) - 1);
}

/* The first byte is not 0, and no varint ends at the last. */
static bytes random_bytes(maker *m, size_t size)
{
    uint8_t *data = NEW(uint8_t, size);
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)(roll(m->d) | (i == 0 || i == size - 1 ? 0x80 : 0));
    return (bytes){data, size};
}

/* ---- Attributes ---- */

static void put_string(maker *m, message owner, const char *field, const char *text)
{
    const char *indexed = text_of("%s_strindex", field);
    if (has_field(owner, indexed) && (!has_field(owner, field) || one_in(m->d, 2)))
        add_number(owner, indexed, intern(m, text));
    else
        add_bytes(owner, field, bytes_of(text));
}

static void add_pairs(maker *m, message owner, const char *names, size_t count, int depth);

static void fill_value(maker *m, message value, value_kind kind, int depth)
{
    static const char *const texts[] = {"worker-1", "größe", "a \"b\"\\\n", "0"};
    static const double reals[] = {0, 0.1, -2.5, 1e300};
    int64_t bits;
    switch (kind) {
    case TEXT:
        put_string(m, value, "string_value", PICK(m->d, texts));
        break;
    case BOOLEAN:
        add_number(value, "bool_value", one_in(m->d, 2));
        break;
    case INTEGER:
        add_number(value, "int_value", one_in(m->d, 2) ? between(m, 0, 3) : (int64_t)roll(m->d));
        break;
    case REAL:
        memcpy(&bits, &PICK(m->d, reals), sizeof bits);
        add_number(value, "double_value", bits);
        break;
    case BINARY:
        add_bytes(value, "bytes_value", random_bytes(m, roll_below(m->d, 6)));
        break;
    case ARRAY: {
        message array = add_part(m, value, "array_value");
        for (size_t i = depth < DEEPEST_VALUE ? roll_below(m->d, 4) : 0; i > 0; i--)
            fill_value(m, add_part(m, array, "values"),
                       (value_kind)roll_below(m->d, VALUE_KIND_COUNT), depth + 1);
        break;
    }
    case PAIRS:
        add_pairs(m, add_part(m, value, "kvlist_value"), "values",
                  depth < DEEPEST_VALUE ? roll_below(m->d, 3) : 0, depth + 1);
        break;
    default:
        break;
    }
}

static message add_pair(maker *m, message owner, const char *names, value_kind kind, int depth)
{
    message pair = add_part(m, owner, names);
    put_string(m, pair, "key", keys[kind]);
    fill_value(m, add_part(m, pair, "value"), kind, depth);
    return pair;
}

static void add_pairs(maker *m, message owner, const char *names, size_t count, int depth)
{
    const size_t *kinds = roll_order(m->d, VALUE_KIND_COUNT);
    for (size_t i = 0; i < count; i++)
        add_pair(m, owner, names, (value_kind)kinds[i], depth);
}

/* Two rows for each key. 1.8 advises against most kinds of value in its table. */
static size_t kinds_in_table(const maker *m)
{
    return m->layout == FIRST_WITH_BLANK_ROWS ? BINARY : VALUE_KIND_COUNT;
}

static void add_attribute_table(maker *m)
{
    for (size_t i = 0; i < 2 * kinds_in_table(m); i++) {
        message pair = add_pair(m, m->tables, "attribute_table", (value_kind)(i / 2), 0);
        if (i / 2 == INTEGER && has_field(pair, "unit_strindex"))
            add_number(pair, "unit_strindex", intern(m, "By"));
    }
    if (has_field(m->tables, "attribute_units")) {
        message unit = add_child(m->tables, "attribute_units");
        add_number(unit, "attribute_key_strindex|attribute_key", intern(m, keys[INTEGER]));
        add_number(unit, "unit_strindex|unit", intern(m, "By"));
    }
}

static void refer_to_attributes(maker *m, message owner, size_t count)
{
    const size_t *kinds = roll_order(m->d, kinds_in_table(m));
    for (size_t i = 0; i < count; i++)
        add_number(owner, ATTRIBUTES, m->first_row + 2 * (int64_t)kinds[i] + between(m, 0, 1));
}

/* ---- Tables ---- */

static void add_blank_rows(maker *m)
{
    add_child(m->tables, MAPPING_TABLE);
    add_child(m->tables, LOCATION_TABLE);
    add_child(m->tables, FUNCTION_TABLE);
    add_child(m->tables, "stack_table");
    message attribute = add_child(m->tables, "attribute_table");
    if (one_in(m->d, 2))
        add_child(attribute, "value");
    message link = add_child(m->tables, "link_table");
    if (one_in(m->d, 2)) {
        add_bytes(link, "trace_id", (bytes){NEW(uint8_t, 16), 16});
        add_bytes(link, "span_id", (bytes){NEW(uint8_t, 8), 8});
    }
}

static void add_mapping(maker *m, int64_t position)
{
    message mapping = add_part(m, m->tables, MAPPING_TABLE);
    add_number(mapping, "memory_start", (position + 1) << 32);
    add_number(mapping, "memory_limit", ((position + 1) << 32) + MAPPING_SIZE);
    add_number(mapping, "file_offset", between(m, 0, 2) << 12);
    add_number(mapping, "filename_strindex|filename",
               intern(m, position ? text_of("/lib/lib%" PRId64 ".so", position) : "/bin/app"));
    if (has_field(mapping, "build_id"))
        add_number(mapping, "build_id", intern(m, text_of("%016" PRIx64, roll(m->d))));
    refer_to_attributes(m, mapping, roll_below(m->d, 2));
}

static void add_function(maker *m, int64_t position)
{
    message function = add_part(m, m->tables, FUNCTION_TABLE);
    add_number(function, FUNCTION_NAME, intern(m, text_of("app.step%" PRId64, position)));
    if (one_in(m->d, 2))
        add_number(function, "system_name_strindex|system_name",
                   intern(m, text_of("_Z4step%" PRId64, position)));
    if (!one_in(m->d, 4))
        add_number(function, "filename_strindex|filename", intern(m, "src/app.c"));
    add_number(function, "start_line", between(m, 0, 200));
}

/* The first has lines. */
static void add_location(maker *m, int64_t position)
{
    message location = add_part(m, m->tables, LOCATION_TABLE);
    int64_t mapping = any_row(m, MAPPING_TABLE);
    int64_t line_count = between(m, position == 0, 3);
    if (m->layout == OLDEST_LAYOUT || line_count == 0 || !one_in(m->d, 4))
        add_number(location, "mapping_index", mapping);
    add_number(location, "address",
               ((mapping - m->first_row + 1) << 32) + between(m, 1, MAPPING_SIZE - 1));
    for (int64_t i = 0; i < line_count; i++) {
        message line = add_part(m, location, LINES);
        add_number(line, "function_index", any_row(m, FUNCTION_TABLE));
        add_number(line, "line", between(m, 0, 500));
        add_number(line, "column", between(m, 0, 2));
    }
    refer_to_attributes(m, location, roll_below(m->d, 2));
}

static int64_t add_frames(maker *m, message list, const char *field)
{
    int64_t depth = between(m, 1, one_in(m->d, 8) ? 70 : 6);
    for (int64_t i = 0; i < depth; i++)
        add_number(list, field, any_row(m, LOCATION_TABLE));
    return depth;
}

static void fill_tables(maker *m, message tables)
{
    m->tables = tables;
    intern(m, "");
    if (m->first_row > 0)
        add_blank_rows(m);
    add_attribute_table(m);
    for (int64_t i = 0, count = between(m, 1, 3); i < count; i++)
        add_mapping(m, i);
    for (int64_t i = 0, count = between(m, 2, 8); i < count; i++)
        add_function(m, i);
    for (int64_t i = 0, count = between(m, 2, one_in(m->d, 16) ? 150 : 10); i < count; i++)
        add_location(m, i);
    for (int64_t i = between(m, 1, 3); i > 0; i--) {
        message link = add_part(m, tables, "link_table");
        add_bytes(link, "trace_id", random_bytes(m, 16));
        add_bytes(link, "span_id", random_bytes(m, 8));
    }
    for (int64_t i = m->first_row > 0 ? between(m, 2, 8) : 0; i > 0; i--)
        add_frames(m, add_part(m, tables, "stack_table"), "location_indices");
}

/* ---- Profiles ---- */

/* What all samples of a profile have in common. */
typedef struct plan {
    int64_t start;
    int64_t duration;
    bool has_values;
    bool has_timestamps;
    bool lists_frames_in_samples; /* as 1.3 allows */
} plan;

static void add_stack(maker *m, message profile, message sample, const plan *p)
{
    size_t count = length(profile, SAMPLES);
    if (has_field(sample, "stack_index")) {
        add_number(sample, "stack_index", any_row(m, "stack_table"));
    } else if (p->lists_frames_in_samples) {
        add_frames(m, sample, "location_index");
    } else if (count > 1 && one_in(m->d, 3)) {
        /* Slices may overlap: this is the first sample's stack, perhaps without its leaf. */
        int64_t depth = NUMBER(CHILD(profile, SAMPLES), "locations_length");
        int64_t start = between(m, 0, 1);
        add_number(sample, "locations_start_index", start);
        add_number(sample, "locations_length", depth - start);
    } else {
        add_number(sample, "locations_start_index", (int64_t)length(profile, "location_indices"));
        add_number(sample, "locations_length", add_frames(m, profile, "location_indices"));
    }
}

/* The first has more events than attributes, and values too large for positions. Without that the
 * same bytes could be healthy in two layouts that disagree. */
static void add_otlp_sample(maker *m, message profile, const plan *p, bool is_first)
{
    message sample = add_part(m, profile, SAMPLES);
    if (is_first || !one_in(m->d, 20))
        add_stack(m, profile, sample, p);
    refer_to_attributes(m, sample, (size_t)between(m, is_first, 2));
    if (is_first || one_in(m->d, 3))
        add_number(sample, LINK, any_row(m, "link_table"));

    size_t event_count = is_first ? 3 : (size_t)between(m, 1, 3);
    size_t value_count = m->first_row == 0   ? length(profile, "sample_type")
                         : !p->has_values    ? 0
                         : p->has_timestamps ? event_count
                                             : 1;
    for (size_t i = 0; i < value_count; i++)
        add_number(sample, VALUES,
                   is_first || one_in(m->d, 2) ? between(m, 1000, INT64_C(1) << 54)
                                               : between(m, 0, 3));
    for (size_t i = 0; p->has_timestamps && i < event_count; i++)
        add_number(sample, TIMESTAMPS, p->start + between(m, 0, p->duration - 1));
}

static void add_type(maker *m, message profile, const char *field, size_t which)
{
    static const char *const names[][2] = {
        {"cpu", "nanoseconds"}, {"samples", "count"}, {"allocated", "bytes"}};
    message type = add_part(m, profile, field);
    add_number(type, "type_strindex|type", intern(m, names[which][0]));
    add_number(type, "unit_strindex|unit", intern(m, names[which][1]));
    offer_number(type, "aggregation_temporality", between(m, 0, 1));
}

static void fill_outer(maker *m, message outer, const plan *p)
{
    offer_number(outer, "start_time_unix_nano", p->start);
    offer_number(outer, "end_time_unix_nano", p->start + p->duration);
    if (m->traits & WITH_PROFILE_IDS || one_in(m->d, 2))
        add_bytes(outer, "profile_id", random_bytes(m, 16));
    if (one_in(m->d, 3)) {
        add_bytes(outer, "original_payload_format", LITERAL("jfr"));
        add_bytes(outer, "original_payload", random_bytes(m, 40));
    }
    if (one_in(m->d, 4))
        add_number(outer, "dropped_attributes_count", between(m, 100, 200));
    if (has_field(outer, "attribute_indices"))
        refer_to_attributes(m, outer, roll_below(m->d, 3));
    else
        add_pairs(m, outer, "attributes", roll_below(m->d, 3), 0);
}

static void add_profile(maker *m, message scope)
{
    message outer = add_part(m, scope, "profiles");
    message profile = has_field(outer, "profile") ? add_part(m, outer, "profile") : outer;
    if (has_field(profile, "string_table"))
        fill_tables(m, profile);

    plan p = {.start = between(m, 1600000000, 1700000000) * SECOND};
    p.duration = between(m, 1, 60) * SECOND;
    p.has_timestamps = !one_in(m->d, 3);
    p.has_values = !p.has_timestamps || one_in(m->d, 2);
    p.lists_frames_in_samples = m->layout == OLDEST_LAYOUT && one_in(m->d, 2);
    add_number(profile, "time_unix_nano|time_nanos", p.start);
    add_number(profile, "duration_nano|duration_nanos", p.duration);
    fill_outer(m, outer, &p);

    const size_t *order = roll_order(m->d, 3);
    for (int64_t i = m->first_row > 0 ? 1 : between(m, 1, 3); i > 0; i--)
        add_type(m, profile, "sample_type", order[i - 1]);
    if (!one_in(m->d, 4)) {
        add_type(m, profile, "period_type", 0);
        add_number(profile, "period", 10000000);
    }
    if (has_field(profile, "comment_strindices|comment") && one_in(m->d, 3))
        add_number(profile, "comment_strindices|comment", intern(m, "a comment"));
    for (int64_t i = 0, count = between(m, 1, 8); i < count; i++)
        add_otlp_sample(m, profile, &p, i == 0);
}

static void add_scope(maker *m, message resource_profiles)
{
    message scope_profiles = add_part(m, resource_profiles, "scope_profiles");
    if (!one_in(m->d, 4)) {
        message scope = add_part(m, scope_profiles, "scope");
        add_bytes(scope, "name", LITERAL("example.profiler"));
        add_bytes(scope, "version", bytes_of(text_of("1.%" PRId64, between(m, 0, 9))));
        add_pairs(m, scope, "attributes", roll_below(m->d, 3), 0);
        add_number(scope, "dropped_attributes_count", between(m, 0, 1));
        add_bytes(scope_profiles, "schema_url", LITERAL("https://example.com/scope"));
    }
    for (int64_t i = between(m, 1, 2); i > 0; i--)
        add_profile(m, scope_profiles);
}

static void add_resource(maker *m, message root)
{
    message resource_profiles = add_part(m, root, "resource_profiles");
    message resource = add_part(m, resource_profiles, "resource");
    message name = add_child(resource, "attributes");
    add_bytes(name, "key", LITERAL("service.name"));
    add_bytes(add_child(name, "value"), "string_value",
              bytes_of(text_of("service-%zu", length(root, "resource_profiles"))));
    add_pairs(m, resource, "attributes", roll_below(m->d, 4), 0);
    add_number(resource, "dropped_attributes_count", between(m, 0, 1));
    if (has_field(resource, "entity_refs") && one_in(m->d, 2)) {
        message entity = add_part(m, resource, "entity_refs");
        add_bytes(entity, "type", LITERAL("service"));
        add_bytes(entity, "id_keys", LITERAL("service.name"));
    }
    if (one_in(m->d, 2))
        add_bytes(resource_profiles, "schema_url", LITERAL("https://example.com/resource"));
    do
        add_scope(m, resource_profiles);
    while (one_in(m->d, 4));
}

otlp generate_otlp(dice *d, int layout, unsigned traits)
{
    otlp payload = new_otlp(layout);
    maker m = {d, layout, traits, .first_row = layout >= FIRST_WITH_BLANK_ROWS};
    maybe_with_unknown(&m, payload.root);
    if (has_field(payload.root, "dictionary"))
        fill_tables(&m, add_part(&m, payload.root, "dictionary"));
    else if (has_field(payload.root, "string_table"))
        fill_tables(&m, payload.root);
    do
        add_resource(&m, payload.root);
    while (one_in(d, 3));
    return payload;
}
