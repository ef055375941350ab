#include "support/otlp_generate.h"

enum {
    NOWHERE = 70000, /* far from any table's end, so that no shift explains it */
};

/* What faults touch. */
enum {
    FRAMES = 1 << 0,
    LINKS = 1 << 1,
    EVENTS = 1 << 2,
    RESOURCE = 1 << 3,
    FIRST_ROWS = 1 << 4,
};

static message first_sample(const otlp_plot *p)
{
    return CHILD(p->at.profile, SAMPLES);
}

static message first_location(const otlp_plot *p)
{
    return child_at(p->at.tables, LOCATION_TABLE, p->payload.layout >= FIRST_WITH_BLANK_ROWS);
}

/* The oracle reads a dangling reference as repair should mend it, so both copies get these. */

static bool dangle_location(const otlp_plot *p)
{
    otlp_stack stack = stack_of(p->at, first_sample(p));
    replace_number(stack.list, stack.field, stack.start + roll_below(p->d, stack.depth),
                   one_in(p->d, 3) ? -NOWHERE : NOWHERE);
    return true;
}

static bool dangle_stack(const otlp_plot *p)
{
    if (is_set(first_sample(p), "location_index"))
        return false;
    add_number(first_sample(p), "stack_index|locations_start_index", NOWHERE);
    return true;
}

static bool dangle_function(const otlp_plot *p)
{
    add_number(CHILD(first_location(p), LINES), "function_index", NOWHERE);
    return true;
}

static bool dangle_mapping(const otlp_plot *p)
{
    add_number(first_location(p), "mapping_index", NOWHERE);
    return true;
}

static bool dangle_attribute(const otlp_plot *p)
{
    add_number(one_in(p->d, 2) ? first_sample(p) : first_location(p), ATTRIBUTES, NOWHERE);
    return true;
}

static bool dangle_link(const otlp_plot *p)
{
    add_number(first_sample(p), LINK, NOWHERE);
    return true;
}

static bool repeat_sample_attribute(const otlp_plot *p)
{
    if (p->breaks)
        add_number(first_sample(p), ATTRIBUTES, NUMBER(first_sample(p), ATTRIBUTES));
    return true;
}

static bool repeat_resource_attribute(const otlp_plot *p)
{
    message resource = CHILD(p->at.resource, "resource");
    if (p->breaks)
        assert_true(
            decode_into(add_child(resource, "attributes"), encode(CHILD(resource, "attributes"))));
    return true;
}

static bool set_key_twice(const otlp_plot *p)
{
    message pair = CHILD(CHILD(p->at.resource, "resource"), "attributes");
    if (p->breaks) {
        add_number(pair, "key_strindex", (int64_t)length(p->at.tables, "string_table"));
        add_bytes(p->at.tables, "string_table", BYTES(pair, "key"));
    }
    return true;
}

static bool add_surplus_zero(const otlp_plot *p)
{
    message sample = first_sample(p);
    bool has_events = p->payload.layout >= FIRST_WITH_BLANK_ROWS;
    if (has_events && !(is_set(sample, VALUES) && is_set(sample, TIMESTAMPS)))
        return false;
    if (p->breaks)
        add_number(sample, VALUES, 0);
    return true;
}

static bool give_each_timestamp_a_value(const otlp_plot *p)
{
    message sample = first_sample(p);
    if (length(p->at.profile, "sample_type") != 1 || length(sample, TIMESTAMPS) < 2)
        return false;
    while (length(sample, VALUES) < length(sample, TIMESTAMPS))
        add_number(sample, VALUES, (int64_t)roll_between(p->d, 1, 1000));
    return true;
}

static void write_in_hex(const otlp_plot *p, message owner, const char *field)
{
    bytes id = BYTES(owner, field);
    builder text = {0};
    for (size_t i = 0; i < id.size; i++)
        put_text(&text, text_of("%02x", id.data[i]));
    if (p->breaks)
        add_bytes(owner, field, built(&text));
}

static bool spell_out_profile_id(const otlp_plot *p)
{
    write_in_hex(p, p->at.outer, "profile_id");
    return true;
}

static bool spell_out_link_id(const otlp_plot *p)
{
    message link = child_at(p->at.tables, "link_table", (size_t)NUMBER(first_sample(p), LINK));
    write_in_hex(p, link, one_in(p->d, 2) ? "trace_id" : "span_id");
    return true;
}

static bool leave_format_alone(const otlp_plot *p)
{
    clear(p->at.outer, "original_payload");
    add_bytes(p->at.outer, "original_payload_format", bytes_of(p->breaks ? "jfr" : ""));
    return true;
}

static bytes with_bad_byte(const otlp_plot *p, bytes text)
{
    return join(text, bytes_of(p->breaks ? "\xff" : "\\xff"));
}

static bool spoil_function_name(const otlp_plot *p)
{
    size_t last = length(p->at.tables, FUNCTION_TABLE) - 1;
    size_t name = (size_t)NUMBER(child_at(p->at.tables, FUNCTION_TABLE, last), FUNCTION_NAME);
    replace_bytes(p->at.tables, "string_table", name,
                  with_bad_byte(p, bytes_at(p->at.tables, "string_table", name)));
    return true;
}

static bool spoil_resource_value(const otlp_plot *p)
{
    message value = CHILD(CHILD(CHILD(p->at.resource, "resource"), "attributes"), "value");
    add_bytes(value, "string_value", with_bad_byte(p, BYTES(value, "string_value")));
    return true;
}

static bool empty_link_table(const otlp_plot *p)
{
    otlp_profiles list = profiles_of(p->payload);
    for (otlp_profile *at = list.at; at < list.at + list.count; at++)
        EACH_OF (i, at->profile, SAMPLES)
            clear(child_at(at->profile, SAMPLES, i), LINK);
    if (p->breaks)
        clear(p->at.tables, "link_table");
    return true;
}

/* Lowers `field` by one in each element of the owner's list. */
static void count_from_zero(message owner, const char *list, const char *field)
{
    EACH_OF (i, owner, list) {
        message user = child_at(owner, list, i);
        EACH_OF (j, user, field)
            replace_number(user, field, j, number_at(user, field, j) - 1);
    }
}

static bool drop_blank_function(const otlp_plot *p)
{
    if (!p->breaks)
        return true;
    remove_first(p->at.tables, FUNCTION_TABLE);
    EACH_OF (i, p->at.tables, LOCATION_TABLE)
        count_from_zero(child_at(p->at.tables, LOCATION_TABLE, i), LINES, "function_index");
    return true;
}

static bool drop_blank_location(const otlp_plot *p)
{
    if (!p->breaks)
        return true;
    remove_first(p->at.tables, LOCATION_TABLE);
    count_from_zero(p->at.tables, "stack_table", "location_indices");
    return true;
}

/* Without a blank row, nothing can say "no stack". */
static bool drop_blank_stack(const otlp_plot *p)
{
    otlp_profiles list = profiles_of(p->payload);
    for (otlp_profile *at = list.at; at < list.at + list.count; at++)
        EACH_OF (i, at->profile, SAMPLES)
            if (!is_set(child_at(at->profile, SAMPLES, i), "stack_index"))
                return false;
    if (!p->breaks)
        return true;
    remove_first(p->at.tables, "stack_table");
    for (otlp_profile *at = list.at; at < list.at + list.count; at++)
        count_from_zero(at->profile, SAMPLES, "stack_index");
    return true;
}

static bool drop_blank_string(const otlp_plot *p)
{
    if (p->breaks)
        remove_first(p->at.tables, "string_table");
    return true;
}

const otlp_fault otlp_faults[] = {
    {"a frame that leads nowhere", "index/dangling-location", 3, 10, dangle_location, FRAMES},
    {"a stack that is not there", "index/dangling-stack", 3, 10, dangle_stack, FRAMES},
    {"a function that is not there", "index/dangling-function", 3, 10, dangle_function, 0},
    {"a mapping that is not there", "index/dangling-mapping", 3, 10, dangle_mapping, 0},
    {"an attribute that is not there", "index/dangling-attribute", 3, 10, dangle_attribute, 0},
    {"a link that is not there", "index/dangling-link", 3, 10, dangle_link, LINKS},
    {"a sample's attribute twice", "label/duplicate-key", 9, 10, repeat_sample_attribute, 0},
    {"a resource's key twice", "label/duplicate-key", 3, 10, repeat_resource_attribute, RESOURCE},
    {"a key and its index", "otlp/key-set-twice", 10, 10, set_key_twice, RESOURCE},
    {"a surplus zero", "sample/value-count", 3, 10, add_surplus_zero, EVENTS},
    {"a value a timestamp", "sample/value-count", 3, 7, give_each_timestamp_a_value, EVENTS},
    {"a profile id in hex", "otlp/bad-id", 3, 10, spell_out_profile_id, 0},
    {"a link's id in hex", "otlp/bad-id", 3, 10, spell_out_link_id, LINKS},
    {"a format with no payload", "otlp/payload-unpaired", 9, 10, leave_format_alone, 0},
    {"a bad byte in a name", "strings/invalid-utf8", 3, 10, spoil_function_name, 0},
    {"a bad byte in a resource", "strings/invalid-utf8", 3, 10, spoil_resource_value, RESOURCE},
    {"an empty link table", "index/zero-entry-missing", 8, 10, empty_link_table, LINKS},
    {"functions from 0", "index/zero-entry-in-use", 8, 10, drop_blank_function, FIRST_ROWS},
    {"locations from 0", "index/zero-entry-in-use", 8, 10, drop_blank_location, FIRST_ROWS},
    {"stacks from 0", "index/zero-entry-in-use", 8, 10, drop_blank_stack, FIRST_ROWS},
    {"no blank string", "strings/zero-not-empty", 3, 10, drop_blank_string, 0},
};
const size_t otlp_fault_count = COUNT_OF(otlp_faults);

static bool plant(const otlp_fault *f, dice d, otlp payload, size_t profile, bool breaks)
{
    return f->plant(&(otlp_plot){&d, payload, profiles_of(payload).at[profile], breaks});
}

faulty_otlp generate_faulty_otlp(dice *d, int layout, size_t most)
{
    unsigned traits = WITH_PROFILE_IDS | (one_in(d, 2) ? WITH_UNKNOWN_FIELDS : 0);
    faulty_otlp made = {.expected = generate_otlp(d, layout, traits)};
    otlp broken = parse_otlp(layout, encode(made.expected.root));
    size_t profile = roll_below(d, profiles_of(broken).count);

    while (made.fault_count == 0) {
        const size_t *ranks = roll_order(d, otlp_fault_count);
        size_t wanted = roll_between(d, 1, most);
        unsigned touched = 0;
        for (size_t i = 0; i < otlp_fault_count; i++) {
            const otlp_fault *f = &otlp_faults[i];
            dice own = {roll(d)};
            if (ranks[i] >= wanted || layout < f->first_layout || layout > f->last_layout ||
                touched & f->touches || !plant(f, own, made.expected, profile, false))
                continue;
            assert_true(plant(f, own, broken, profile, true));
            touched |= f->touches;
            made.faults[made.fault_count++] = f;
            add_context(", %s", f->name);
        }
    }
    made.input = encode(broken.root);
    return made;
}
