#include "support/generate.h"

#include "support/rewire.h"

#define SECOND INT64_C(1000000000)

enum {
    MOST_TYPES = 4,
    MOST_MAPPINGS = 4,
    LEAST_LOCATIONS_A_MAPPING = 4,
    PAGE = 4096,
};

typedef struct generator {
    dice *d;
    Profile *profile;
    upb_Arena *arena;
    size_t counts[ID_TABLE_COUNT];
    uint64_t *ids[ID_TABLE_COUNT];
    size_t uses[ID_TABLE_COUNT];
    bool is_symbolized[MOST_MAPPINGS];
    bool repeats_strings;
    bool has_labels;
    bool is_diff;
} generator;

static int64_t intern(generator *g, const char *text)
{
    if (!g->repeats_strings || !one_in(g->d, 8)) {
        strings_list table = strings(g->profile);
        EACH (i, table)
            if (table.at[i].size == strlen(text) && strcmp(table.at[i].data, text) == 0)
                return (int64_t)i;
    }
    return add_string(g->profile, text);
}

static bool contains(const uint64_t *ids, size_t count, uint64_t id)
{
    for (size_t i = 0; i < count; i++)
        if (ids[i] == id)
            return true;
    return false;
}

/* 1, 2, 3 in order or shuffled, or sparse ones of up to some varint size. */
static uint64_t *roll_ids(dice *d, size_t count)
{
    uint64_t *ids = NEW(uint64_t, count);
    size_t *order = roll_order(d, count);
    size_t style = roll_below(d, 4);
    size_t longest = one_in(d, 2) ? 10 : roll_between(d, 2, 5);
    for (size_t i = 0; i < count; i++) {
        if (style < 2) {
            ids[i] = 1 + (style == 0 ? i : order[i]);
            continue;
        }
        do
            ids[i] = roll_varint(d, roll_between(d, 1, longest));
        while (contains(ids, i, ids[i]));
    }
    return ids;
}

/* Every row in turn, and then any. */
static uint64_t use_row(generator *g, id_table table)
{
    size_t use = g->uses[table]++;
    return g->ids[table][use < g->counts[table] ? use : roll_below(g->d, g->counts[table])];
}

static void add_header(generator *g)
{
    static const char *const kinds[MOST_TYPES][2] = {
        {"samples", "count"}, {"cpu", "nanoseconds"}, {"événements", "count"}, {"space", "bytes"}};
    Profile *p = g->profile;
    size_t count = roll_between(g->d, 1, MOST_TYPES);
    for (size_t i = 0; i < count; i++) {
        ValueType *type = PB(Profile_add_sample_type)(p, g->arena);
        PB(ValueType_set_type)(type, intern(g, kinds[i][0]));
        PB(ValueType_set_unit)(type, intern(g, kinds[i][1]));
    }
    if (count > 1 && one_in(g->d, 3))
        PB(Profile_set_default_sample_type)(p, intern(g, kinds[count - 1][0]));
    if (!one_in(g->d, 4)) {
        ValueType *type = PB(Profile_mutable_period_type)(p, g->arena);
        PB(ValueType_set_type)(type, intern(g, "cpu"));
        PB(ValueType_set_unit)(type, intern(g, "nanoseconds"));
        PB(Profile_set_period)(p, (int64_t)roll_between(g->d, 1, 10000000));
    }
    if (!one_in(g->d, 8)) {
        PB(Profile_set_time_nanos)(p, (int64_t)roll_between(g->d, 1500000000, 1750000000) * SECOND);
        PB(Profile_set_duration_nanos)(p, (int64_t)roll_between(g->d, 1, 600 * SECOND));
    }
    if (one_in(g->d, 4)) {
        PB(Profile_set_drop_frames)(p, intern(g, "malloc|operator new(\\[\\])?"));
        PB(Profile_set_keep_frames)(p, intern(g, "main\\..*"));
    }
    if (one_in(g->d, 4))
        PB(Profile_set_doc_url)(p, intern(g, "https://example.com/profiles"));
    for (size_t i = roll_below(g->d, 4); i > 0; i--)
        PB(Profile_add_comment)(p, intern(g, text_of("comment %zu", i)), g->arena);
}

static void add_mappings(generator *g)
{
    static const uint64_t bases[MOST_MAPPINGS] = {0x10000000, 0x55d000000000, 0x7f3a00000000,
                                                  0xffffffff81000000};
    size_t *order = roll_order(g->d, MOST_MAPPINGS);
    for (size_t i = 0; i < g->counts[MAPPINGS]; i++) {
        Mapping *m = PB(Profile_add_mapping)(g->profile, g->arena);
        uint64_t start = bases[order[i]] + PAGE * roll_below(g->d, 256);
        PB(Mapping_set_id)(m, g->ids[MAPPINGS][i]);
        PB(Mapping_set_memory_start)(m, start);
        PB(Mapping_set_memory_limit)(m, start + PAGE * roll_between(g->d, 1, 4096));
        PB(Mapping_set_file_offset)(m, PAGE * roll_below(g->d, 3));
        PB(Mapping_set_filename)(m, intern(g, i == 0 ? "/srv/app" : text_of("/lib/lib%zu.so", i)));
        if (!one_in(g->d, 3))
            PB(Mapping_set_build_id)(m, intern(g, text_of("%016" PRIx64, roll(g->d))));
        g->is_symbolized[i] = i == 0 || one_in(g->d, 2);
        if (g->is_symbolized[i] && !one_in(g->d, 3)) {
            PB(Mapping_set_has_functions)(m, true);
            PB(Mapping_set_has_filenames)(m, one_in(g->d, 2));
            PB(Mapping_set_has_line_numbers)(m, one_in(g->d, 2));
            PB(Mapping_set_has_inline_frames)(m, one_in(g->d, 2));
        }
    }
}

static void add_functions(generator *g)
{
    static const char *const stems[] = {"main.serve", "größe", "処理", "λ🔥", "std::map<K, V>::at"};
    for (size_t i = 0; i < g->counts[FUNCTIONS]; i++) {
        Function *f = PB(Profile_add_function)(g->profile, g->arena);
        int64_t name = intern(g, text_of("%s%zu", PICK(g->d, stems), i));
        PB(Function_set_id)(f, g->ids[FUNCTIONS][i]);
        PB(Function_set_name)(f, name);
        if (!one_in(g->d, 3))
            PB(Function_set_system_name)
        (f, one_in(g->d, 2) ? name : intern(g, text_of("_Z%zu", i)));
        PB(Function_set_filename)(f, intern(g, text_of("src/file%zu.c", roll_below(g->d, 5))));
        PB(Function_set_start_line)(f, (int64_t)roll_below(g->d, 300));
    }
}

static void add_line(generator *g, Location *location)
{
    Line *line = PB(Location_add_line)(location, g->arena);
    PB(Line_set_function_id)(line, use_row(g, FUNCTIONS));
    PB(Line_set_line)(line, (int64_t)roll_between(g->d, 1, 20000));
    PB(Line_set_column)(line, (int64_t)roll_below(g->d, 3));
}

/* `mapping` is a row, or past the last for none. */
static void fill_location(generator *g, Location *location, size_t mapping)
{
    bool is_mapped = mapping < g->counts[MAPPINGS];
    if (is_mapped) {
        const Mapping *m = mappings(g->profile).at[mapping];
        uint64_t least = PB(Mapping_memory_start)(m);
        uint64_t most = PB(Mapping_memory_limit)(m) - 1;
        uint64_t edge = one_in(g->d, 2) ? least : most;
        PB(Location_set_mapping_id)(location, PB(Mapping_id)(m));
        PB(Location_set_address)
        (location, one_in(g->d, 8) ? edge : roll_between(g->d, least, most));
        PB(Location_set_is_folded)(location, one_in(g->d, 10));
    }
    if (!is_mapped || g->is_symbolized[mapping])
        for (size_t count = one_in(g->d, 3) ? roll_between(g->d, 2, 4) : 1; count > 0; count--)
            add_line(g, location);
}

static void add_locations(generator *g)
{
    size_t groups = g->counts[MAPPINGS] + (g->counts[MAPPINGS] == 0 || one_in(g->d, 4));
    size_t *order = roll_order(g->d, g->counts[LOCATIONS]);
    Location *symbolized = NULL;
    for (size_t i = 0; i < g->counts[LOCATIONS]; i++) {
        Location *location = PB(Profile_add_location)(g->profile, g->arena);
        PB(Location_set_id)(location, g->ids[LOCATIONS][i]);
        fill_location(g, location, order[i] % groups);
        if (lines(location).count > 0)
            symbolized = location;
    }
    while (g->uses[FUNCTIONS] < g->counts[FUNCTIONS])
        add_line(g, symbolized);
}

static Label *add_label(generator *g, Sample *sample, const char *key)
{
    Label *label = PB(Sample_add_label)(sample, g->arena);
    PB(Label_set_key)(label, intern(g, key));
    return label;
}

static void add_labels(generator *g, Sample *sample)
{
    static const char *const threads[] = {"main", "worker", "ワーカー"};
    if (one_in(g->d, 2))
        PB(Label_set_str)(add_label(g, sample, "thread"), intern(g, PICK(g->d, threads)));
    if (one_in(g->d, 3)) {
        Label *label = add_label(g, sample, "request");
        PB(Label_set_num)(label, (int64_t)roll_varint(g->d, roll_between(g->d, 1, 10)));
        PB(Label_set_num_unit)(label, intern(g, "bytes"));
    }
}

static Sample *add_random_sample(generator *g)
{
    Sample *sample = PB(Profile_add_sample)(g->profile, g->arena);
    for (size_t depth = roll_below(g->d, one_in(g->d, 6) ? 70 : 9); depth > 0; depth--)
        PB(Sample_add_location_id)(sample, use_row(g, LOCATIONS), g->arena);
    bool is_negative = g->is_diff && one_in(g->d, 3);
    EACH (i, types(g->profile)) {
        uint64_t size = roll_varint(g->d, roll_between(g->d, 1, is_negative ? 2 : 7));
        int64_t value = is_negative ? -(int64_t)size : (int64_t)size;
        PB(Sample_add_value)(sample, one_in(g->d, 6) ? 0 : value, g->arena);
    }
    if (is_negative)
        PB(Label_set_str)(add_label(g, sample, "pprof::base"), intern(g, "true"));
    if (g->has_labels)
        add_labels(g, sample);
    return sample;
}

static void repeat_sample(generator *g, const Sample *sample)
{
    size_t size;
    const char *data = PB(Sample_serialize)(sample, g->arena, &size);
    PB(Profile_add_sample)(g->profile, g->arena);
    samples_list all = samples(g->profile);
    all.at[all.count - 1] = PB(Sample_parse)(data, size, g->arena);
}

/* Two samples that cancel, so that the total still fits 64 bits. */
static void add_extremes(generator *g)
{
    static const int64_t extremes[] = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        Sample *sample = add_random_sample(g);
        EACH (j, values(sample))
            values(sample).at[j] = extremes[i];
        PB(Label_set_num)(add_label(g, sample, "extreme"), extremes[i]);
    }
}

static void add_samples(generator *g)
{
    size_t least = roll_between(g->d, 4, 24);
    while (samples(g->profile).count < least || g->uses[LOCATIONS] < g->counts[LOCATIONS]) {
        const Sample *sample = add_random_sample(g);
        if (one_in(g->d, 6))
            repeat_sample(g, sample);
    }
    if (one_in(g->d, 6))
        add_extremes(g);
}

Profile *generate_profile(dice *d)
{
    generator g = {d, PB(Profile_new)(scope_arena()), .arena = scope_arena()};
    g.repeats_strings = one_in(d, 4);
    g.has_labels = !one_in(d, 3);
    g.is_diff = one_in(d, 4);
    size_t most = one_in(d, 12) ? 200 : 12; /* past 127, even dense ids need two bytes */
    g.counts[MAPPINGS] = roll_below(d, MOST_MAPPINGS + 1);
    g.counts[LOCATIONS] =
        LEAST_LOCATIONS_A_MAPPING * (g.counts[MAPPINGS] + 1) + roll_below(d, most);
    g.counts[FUNCTIONS] = 3 + roll_below(d, most);
    for (id_table table = 0; table < ID_TABLE_COUNT; table++)
        g.ids[table] = roll_ids(d, g.counts[table]);

    add_string(g.profile, "");
    add_header(&g);
    add_mappings(&g);
    add_functions(&g);
    add_locations(&g);
    add_samples(&g);
    return g.profile;
}

bytes generate_payload(dice *d)
{
    bytes payload = serialize(generate_profile(d));
    if (one_in(d, 2))
        payload = add_unknown_fields(d, &pprof_shape, payload);
    return rewire(d, &pprof_shape, payload);
}

Profile *small_profile(void)
{
    upb_Arena *arena = scope_arena();
    Profile *p = PB(Profile_new)(arena);
    add_string(p, "");
    ValueType *type = PB(Profile_add_sample_type)(p, arena);
    PB(ValueType_set_type)(type, add_string(p, "cpu"));
    PB(ValueType_set_unit)(type, add_string(p, "nanoseconds"));
    Function *function = PB(Profile_add_function)(p, arena);
    PB(Function_set_id)(function, 1);
    PB(Function_set_name)(function, add_string(p, "main"));
    Location *location = PB(Profile_add_location)(p, arena);
    PB(Location_set_id)(location, 1);
    PB(Line_set_function_id)(PB(Location_add_line)(location, arena), 1);
    return p;
}

Sample *add_sample(Profile *profile, uint64_t location, int64_t value)
{
    Sample *sample = PB(Profile_add_sample)(profile, scope_arena());
    PB(Sample_add_location_id)(sample, location, scope_arena());
    PB(Sample_add_value)(sample, value, scope_arena());
    return sample;
}
