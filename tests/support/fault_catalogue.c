/* Each fault, and how it is planted. */
#include "support/faults.h"

#include "support/generate.h"
#include "support/rewire.h"

#define NO_ROW SIZE_MAX

/* Runs a statement with `profile` as the broken profile, and then as the expected one. */
#define IN_BOTH(p, statement)                                       \
    for (int copy = 0; copy < 2; copy++) {                          \
        Profile *profile = copy == 0 ? (p)->broken : (p)->expected; \
        (statement);                                                \
    }

static size_t row_of(Profile *profile, id_table table, uint64_t id)
{
    for (size_t row = 0; row < row_count(profile, table); row++)
        if (id_at(profile, table, row) == id)
            return row;
    return NO_ROW;
}

/* An id that no numbering of the table comes near. */
static uint64_t stray_id(plot *p, id_table table)
{
    uint64_t id;
    do
        id = roll_between(p->d, 1000, one_in(p->d, 2) ? 100000 : UINT64_MAX - 1);
    while (row_of(p->broken, table, id) != NO_ROW || row_of(p->broken, table, id - 1) != NO_ROW ||
           row_of(p->broken, table, id + 1) != NO_ROW);
    return id;
}

static size_t any_row(plot *p, id_table table)
{
    return roll_below(p->d, row_count(p->expected, table));
}

static size_t any_sample(plot *p)
{
    return roll_below(p->d, samples(p->expected).count);
}

static int64_t add_to_both(plot *p, const char *broken, const char *expected)
{
    add_string(p->expected, expected);
    return add_string(p->broken, broken);
}

/* The row of a location that passes the test, or NO_ROW. */
static size_t find_location(plot *p, bool (*fits)(Location *))
{
    locations_list all = locations(p->broken);
    size_t *order = roll_order(p->d, all.count);
    EACH (i, all)
        if (fits(all.at[order[i]]))
            return order[i];
    return NO_ROW;
}

static bool is_mapped(Location *location)
{
    return PB(Location_mapping_id)(location) != 0;
}

static bool is_unmapped(Location *location)
{
    return !is_mapped(location);
}

static bool has_one_line(Location *location)
{
    return lines(location).count == 1;
}

static bool is_unsymbolized(Location *location)
{
    return is_mapped(location) && lines(location).count == 0;
}

static bool is_mapped_with_lines(Location *location)
{
    return is_mapped(location) && lines(location).count > 0;
}

/* ---- References ---- */

static bool point_frame_at(plot *p, uint64_t id)
{
    size_t sample = any_sample(p);
    size_t depth = frames(samples(p->broken).at[sample]).count;
    if (depth == 0)
        return false;
    size_t frame = roll_below(p->d, depth);
    IN_BOTH(p, frames(samples(profile).at[sample]).at[frame] = id);
    return true;
}

static bool point_line_at(plot *p, uint64_t id)
{
    size_t row = find_location(p, has_one_line);
    if (row == NO_ROW)
        return false;
    IN_BOTH(p, PB(Line_set_function_id)(lines(locations(profile).at[row]).at[0], id));
    return true;
}

static bool dangle(plot *p, id_table table)
{
    uint64_t id = stray_id(p, table);
    if (table != MAPPINGS)
        return table == LOCATIONS ? point_frame_at(p, id) : point_line_at(p, id);
    size_t row = find_location(p, is_mapped_with_lines);
    if (row == NO_ROW)
        return false;
    IN_BOTH(p, PB(Location_set_mapping_id)(locations(profile).at[row], id));
    return true;
}

static bool refer_to_zero(plot *p, id_table table)
{
    return table == LOCATIONS ? point_frame_at(p, 0) : point_line_at(p, 0);
}

/* ---- Ids ---- */

static uint64_t position_of(Profile *profile, id_table table, uint64_t id, uint64_t first)
{
    size_t row = row_of(profile, table, id);
    return row == NO_ROW ? id : row + first;
}

static void set_id(Profile *profile, id_table table, size_t row, uint64_t id)
{
    if (table == MAPPINGS)
        PB(Mapping_set_id)(mappings(profile).at[row], id);
    else if (table == LOCATIONS)
        PB(Location_set_id)(locations(profile).at[row], id);
    else
        PB(Function_set_id)(functions(profile).at[row], id);
}

void number_by_position(Profile *profile, id_table table, uint64_t first, bool sets_ids)
{
    for (size_t i = 0; table == LOCATIONS && i < samples(profile).count; i++) {
        frames_list stack = frames(samples(profile).at[i]);
        EACH (j, stack)
            stack.at[j] = position_of(profile, table, stack.at[j], first);
    }
    EACH (i, locations(profile)) {
        Location *location = locations(profile).at[i];
        if (table == MAPPINGS)
            PB(Location_set_mapping_id)
        (location, position_of(profile, table, PB(Location_mapping_id)(location), first));
        for (size_t j = 0; table == FUNCTIONS && j < lines(location).count; j++) {
            Line *line = lines(location).at[j];
            PB(Line_set_function_id)
            (line, position_of(profile, table, PB(Line_function_id)(line), first));
        }
    }
    for (size_t row = 0; row < row_count(profile, table); row++)
        set_id(profile, table, row, sets_ids ? row + first : 0);
}

/* Where some location has no mapping, a mapping id of 0 would mean two things. */
static bool can_renumber(plot *p, id_table table)
{
    return row_count(p->broken, table) > 1 &&
           (table != MAPPINGS || find_location(p, is_unmapped) == NO_ROW);
}

static bool count_from_zero(plot *p, id_table table)
{
    if (!can_renumber(p, table))
        return false;
    number_by_position(p->broken, table, 0, true);
    return true;
}

static bool leave_ids_unset(plot *p, id_table table)
{
    if (!can_renumber(p, table))
        return false;
    number_by_position(p->broken, table, roll_below(p->d, 2), false);
    return true;
}

/* Merging a message of one row into the profile appends that row. */
static void repeat_row(Profile *profile, id_table table, size_t row)
{
    static const uint64_t fields[] = {[MAPPINGS] = 3, [LOCATIONS] = 4, [FUNCTIONS] = 5};
    bytes rest = serialize(profile);
    wire_field field;
    do
        field = take_field(&rest);
    while (field.number != fields[table] || row-- > 0);
    assert_int_equal(upb_Decode((const char *)field.whole.data, field.whole.size,
                                (upb_Message *)profile, &proflint__pprof__Profile_msg_init, NULL, 0,
                                scope_arena()),
                     kUpb_DecodeStatus_Ok);
}

static bool write_row_twice(plot *p, id_table table)
{
    if (row_count(p->expected, table) == 0)
        return false;
    repeat_row(p->broken, table, any_row(p, table));
    return true;
}

static bool share_id(plot *p, id_table table)
{
    size_t row = any_row(p, table);
    size_t last = row_count(p->expected, table);
    int64_t name = add_to_both(p, "usurper", "usurper");
    IN_BOTH(p, repeat_row(profile, table, row));
    IN_BOTH(p, PB(Function_set_name)(functions(profile).at[last], name));
    return true;
}

/* ---- Strings ---- */

static bool index_past_strings(plot *p, id_table table)
{
    static const int64_t indices[] = {50000, INT64_C(1) << 31, INT64_C(1) << 32, INT64_MAX,
                                      -1,    INT64_MIN};
    size_t row = any_row(p, table);
    PB(Function_set_filename)(functions(p->broken).at[row], PICK(p->d, indices));
    PB(Function_set_filename)(functions(p->expected).at[row], 0);
    return true;
}

static bool spoil_utf8(plot *p, id_table table)
{
    static const char *const texts[][2] = {
        {"caf\xe9", "caf\\xe9"},
        {"\xc0\x80 é", "\\xc0\\x80 é"},
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
        {"dir\\cut\xe2\x82", "dir\\x5ccut\\xe2\\x82"},
    };
    const char *const *pair = PICK(p->d, texts);
    size_t row = any_row(p, table);
    int64_t name = add_to_both(p, pair[0], pair[1]);
    IN_BOTH(p, PB(Function_set_name)(functions(profile).at[row], name));
    return true;
}

static bool leave_out_string_zero(plot *p, id_table table)
{
    (void)table;
    strings_list all = strings(p->broken);
    memmove(all.at, all.at + 1, (all.count - 1) * sizeof *all.at);
    PB(Profile_resize_string_table)(p->broken, all.count - 1, scope_arena());
    return true;
}

static int64_t lowered(int64_t index)
{
    return index > 0 ? index - 1 : index;
}

#define LOWER(Type, field, message) \
    PB(Type##_set_##field)(message, lowered(PB(Type##_##field)(message)))

static void lower_type(ValueType *type)
{
    LOWER(ValueType, type, type);
    LOWER(ValueType, unit, type);
}

/* A writer that never reserved string 0: the first name takes it, and unset fields stay 0. */
static bool use_string_zero(plot *p, id_table table)
{
    Profile *profile = p->broken;
    EACH (i, types(profile))
        lower_type(types(profile).at[i]);
    if (PB(Profile_has_period_type)(profile))
        lower_type(PB(Profile_mutable_period_type)(profile, scope_arena()));
    EACH (i, comments(profile))
        comments(profile).at[i]--;
    LOWER(Profile, drop_frames, profile);
    LOWER(Profile, keep_frames, profile);
    LOWER(Profile, default_sample_type, profile);
    LOWER(Profile, doc_url, profile);
    EACH (i, samples(profile)) {
        labels_list all = labels(samples(profile).at[i]);
        EACH (j, all) {
            LOWER(Label, key, all.at[j]);
            LOWER(Label, str, all.at[j]);
            LOWER(Label, num_unit, all.at[j]);
        }
    }
    EACH (i, mappings(profile)) {
        LOWER(Mapping, filename, mappings(profile).at[i]);
        LOWER(Mapping, build_id, mappings(profile).at[i]);
    }
    EACH (i, functions(profile)) {
        LOWER(Function, name, functions(profile).at[i]);
        LOWER(Function, system_name, functions(profile).at[i]);
        LOWER(Function, filename, functions(profile).at[i]);
    }
    return leave_out_string_zero(p, table);
}

/* ---- Mappings ---- */

static bool invert_range(plot *p, id_table table)
{
    if (row_count(p->broken, table) == 0)
        return false;
    Mapping *m = mappings(p->broken).at[any_row(p, table)];
    uint64_t start = PB(Mapping_memory_start)(m);
    uint64_t limit = PB(Mapping_memory_limit)(m);
    bool is_swapped = one_in(p->d, 2);
    PB(Mapping_set_memory_start)(m, is_swapped ? limit : start);
    PB(Mapping_set_memory_limit)(m, is_swapped ? start : limit - start);
    return true;
}

static bool garble_range(plot *p, id_table table)
{
    if (row_count(p->broken, table) == 0)
        return false;
    size_t row = any_row(p, table);
    PB(Mapping_set_memory_start)(mappings(p->broken).at[row], 0x9000);
    PB(Mapping_set_memory_limit)(mappings(p->broken).at[row], 0x2000);
    PB(Mapping_set_memory_start)(mappings(p->expected).at[row], 0);
    PB(Mapping_set_memory_limit)(mappings(p->expected).at[row], 0);
    return true;
}

static bool name_another_mapping(plot *p, id_table table)
{
    size_t count = row_count(p->broken, table);
    if (count < 2)
        return false;
    Location *location = locations(p->broken).at[find_location(p, is_mapped)];
    size_t own = row_of(p->broken, table, PB(Location_mapping_id)(location));
    size_t other = (own + roll_between(p->d, 1, count - 1)) % count;
    PB(Location_set_mapping_id)(location, id_at(p->broken, table, other));
    return true;
}

static bool name_no_mapping(plot *p, id_table table)
{
    (void)table;
    size_t row = find_location(p, is_unsymbolized);
    if (row != NO_ROW)
        PB(Location_set_mapping_id)(locations(p->broken).at[row], 0);
    return row != NO_ROW;
}

static bool claim_symbols(plot *p, id_table table)
{
    size_t row = find_location(p, is_unsymbolized);
    if (row == NO_ROW)
        return false;
    uint64_t id = PB(Location_mapping_id)(locations(p->broken).at[row]);
    Mapping *m = mappings(p->broken).at[row_of(p->broken, table, id)];
    PB(Mapping_set_has_functions)(m, true);
    PB(Mapping_set_has_filenames)(m, one_in(p->d, 2));
    PB(Mapping_set_has_line_numbers)(m, one_in(p->d, 2));
    return true;
}

/* ---- Samples, labels and times ---- */

static bool add_zero_values(plot *p, id_table table)
{
    (void)table;
    Sample *sample = samples(p->broken).at[any_sample(p)];
    for (size_t count = roll_between(p->d, 1, 3); count > 0; count--)
        PB(Sample_add_value)(sample, 0, scope_arena());
    return true;
}

/* Only the broken profile gets this sample, since repair drops it. */
static bool add_misfit_sample(plot *p, id_table table)
{
    size_t count = types(p->broken).count;
    Sample *sample = add_sample(p->broken, id_at(p->broken, table, any_row(p, table)), 7);
    for (size_t size = count > 1 && one_in(p->d, 2) ? count - 1 : count + 1; size > 1; size--)
        PB(Sample_add_value)(sample, 7, scope_arena());
    return true;
}

static bool repeat_type(plot *p, id_table table)
{
    (void)table;
    if (types(p->broken).count < 4 || PB(Profile_default_sample_type)(p->broken) != 0)
        return false;
    int64_t name = add_to_both(p, "cpu", "cpu_4");
    IN_BOTH(p, PB(ValueType_set_type)(types(profile).at[3], name));
    return true;
}

static bool name_unknown_default(plot *p, id_table table)
{
    (void)table;
    PB(Profile_set_default_sample_type)(p->broken, add_to_both(p, "absent", "absent"));
    PB(Profile_set_default_sample_type)(p->expected, 0);
    return true;
}

static bool add_keyless_label(plot *p, id_table table)
{
    (void)table;
    size_t sample = any_sample(p);
    int64_t text = add_to_both(p, "orphan", "orphan");
    int64_t key = add_to_both(p, "", "unnamed");
    Label *broken = PB(Sample_add_label)(samples(p->broken).at[sample], scope_arena());
    Label *expected = PB(Sample_add_label)(samples(p->expected).at[sample], scope_arena());
    PB(Label_set_key)(broken, one_in(p->d, 2) ? key : 0);
    PB(Label_set_key)(expected, key);
    PB(Label_set_str)(broken, text);
    PB(Label_set_str)(expected, text);
    return true;
}

static bool add_double_label(plot *p, id_table table)
{
    (void)table;
    size_t sample = any_sample(p);
    int64_t text = add_to_both(p, "both", "both");
    Label *broken = PB(Sample_add_label)(samples(p->broken).at[sample], scope_arena());
    Label *expected = PB(Sample_add_label)(samples(p->expected).at[sample], scope_arena());
    PB(Label_set_key)(broken, text);
    PB(Label_set_key)(expected, text);
    PB(Label_set_str)(broken, text);
    PB(Label_set_str)(expected, text);
    PB(Label_set_num)(broken, 42);
    return true;
}

static bool scale_time(plot *p, id_table table)
{
    (void)table;
    static const int64_t units[] = {1000, 1000000, 1000000000};
    int64_t time = PB(Profile_time_nanos)(p->broken);
    PB(Profile_set_time_nanos)(p->broken, time / PICK(p->d, units));
    return time != 0;
}

static bool negate_duration(plot *p, id_table table)
{
    (void)table;
    PB(Profile_set_duration_nanos)(p->broken, -1 - PB(Profile_duration_nanos)(p->broken));
    PB(Profile_set_duration_nanos)(p->expected, 0);
    return true;
}

static bool write_end_as_duration(plot *p, id_table table)
{
    (void)table;
    int64_t time = PB(Profile_time_nanos)(p->broken);
    PB(Profile_set_duration_nanos)(p->broken, time + PB(Profile_duration_nanos)(p->broken));
    return time != 0;
}

/* ---- The catalogue ---- */

/* Evidence. The first three kinds have a bit for each id_table. */
#define ZERO(table) (1U << (table))         /* a reference of 0 has one meaning */
#define EXTENT(table) (1U << (3 + (table))) /* references run from the first row to the last */
#define IDS(table) (1U << (6 + (table)))    /* ids tell rows apart */
enum {
    STRING_ZERO = 1 << 9,    /* a required string of index 0 has one meaning */
    STRING_EXTENT = 1 << 10, /* the last string is the last that is referred to */
    RANGES = 1 << 11,        /* an address lies in its mapping, and in no other */
    TIME = 1 << 12,
    DURATION = 1 << 13,
};

#define ERROR(fix) PROFLINT_ERROR, PROFLINT_FIX_##fix
#define WARNING(fix) PROFLINT_WARNING, PROFLINT_FIX_##fix
#define NUMBERING(noun, table)                                                                     \
    {noun " written twice",                                                                        \
     "index/duplicate-id",                                                                         \
     ERROR(SAFE),                                                                                  \
     write_row_twice,                                                                              \
     table,                                                                                        \
     IDS(table),                                                                                   \
     IDS(table)},                                                                                  \
        {noun " ids from 0", "index/zero-id",         ERROR(INFERRED), count_from_zero, table,     \
         IDS(table),         ZERO(table) | IDS(table)},                                            \
    {                                                                                              \
        noun " ids unset", "index/ids-unset", ERROR(INFERRED), leave_ids_unset, table, IDS(table), \
            ZERO(table) | EXTENT(table) | IDS(table)                                               \
    }

const fault fault_catalogue[] = {
    {"inverted range", "mapping/inverted-range", WARNING(INFERRED), invert_range, MAPPINGS, RANGES,
     RANGES},
    {"garbled range", "mapping/inverted-range", WARNING(LOSSY), garble_range, MAPPINGS, RANGES,
     RANGES},
    {"false flags", "mapping/false-symbol-flags", WARNING(SAFE), claim_symbols, MAPPINGS, 0, 0},
    {"another mapping", "mapping/address-outside", WARNING(INFERRED), name_another_mapping,
     MAPPINGS, ZERO(MAPPINGS) | RANGES, RANGES},
    {"no mapping", "mapping/address-without-mapping", WARNING(INFERRED), name_no_mapping, MAPPINGS,
     ZERO(MAPPINGS) | RANGES, RANGES},
    {"dangling mapping", "index/dangling-mapping", ERROR(SAFE), dangle, MAPPINGS,
     EXTENT(MAPPINGS) | RANGES, RANGES},
    {"dangling location", "index/dangling-location", ERROR(SAFE), dangle, LOCATIONS,
     EXTENT(LOCATIONS), EXTENT(LOCATIONS)},
    {"dangling function", "index/dangling-function", ERROR(SAFE), dangle, FUNCTIONS,
     EXTENT(FUNCTIONS), EXTENT(FUNCTIONS)},
    {"location 0", "index/zero-reference", ERROR(SAFE), refer_to_zero, LOCATIONS,
     ZERO(LOCATIONS) | EXTENT(LOCATIONS), 0},
    {"function 0", "index/zero-reference", ERROR(SAFE), refer_to_zero, FUNCTIONS,
     ZERO(FUNCTIONS) | EXTENT(FUNCTIONS), 0},
    {"string out of range", "strings/out-of-range", ERROR(SAFE), index_past_strings, FUNCTIONS,
     STRING_EXTENT, 0},
    {"invalid UTF-8", "strings/invalid-utf8", ERROR(SAFE), spoil_utf8, FUNCTIONS, 0, 0},
    {"surplus zeros", "sample/value-count", ERROR(SAFE), add_zero_values, 0, 0, 0},
    {"misfit sample", "sample/value-count", ERROR(LOSSY), add_misfit_sample, LOCATIONS, 0, 0},
    {"duplicate type", "sample/duplicate-type", WARNING(SAFE), repeat_type, 0, 0, 0},
    {"unknown default", "sample/unknown-default-type", WARNING(SAFE), name_unknown_default, 0, 0,
     0},
    {"empty key", "label/empty-key", WARNING(SAFE), add_keyless_label, 0,
     STRING_ZERO | STRING_EXTENT, 0},
    {"string and number", "label/string-and-number", ERROR(LOSSY), add_double_label, 0, 0, 0},
    {"time unit", "time/wrong-unit", WARNING(INFERRED), scale_time, 0, TIME, 0},
    {"negative duration", "time/bad-duration", WARNING(INFERRED), negate_duration, 0, DURATION, 0},
    {"end as duration", "time/bad-duration", WARNING(INFERRED), write_end_as_duration, 0, 0,
     TIME | DURATION},
    {"shared id", "index/duplicate-id", ERROR(LOSSY), share_id, FUNCTIONS, IDS(FUNCTIONS), 0},
    NUMBERING("mapping", MAPPINGS),
    NUMBERING("location", LOCATIONS),
    NUMBERING("function", FUNCTIONS),
    {"string 0 left out", "strings/zero-not-empty", ERROR(INFERRED), leave_out_string_zero, 0,
     STRING_ZERO, STRING_ZERO | STRING_EXTENT},
    {"string 0 in use", "strings/zero-not-empty", ERROR(INFERRED), use_string_zero, 0, STRING_ZERO,
     STRING_ZERO | STRING_EXTENT},
};

const size_t fault_catalogue_size = COUNT_OF(fault_catalogue);
