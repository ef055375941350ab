#include "support/pprof_oracle.h"

#include <stdlib.h>

#include "support/rewire.h"

#define NO_ROW SIZE_MAX

typedef struct id_row {
    uint64_t id;
    size_t row;
} id_row;

typedef struct reading {
    Profile *profile;
    detail level;
    id_row *by_id[ID_TABLE_COUNT];
    size_t rows[ID_TABLE_COUNT];
    const char **texts;  /* of the strings that were asked for */
    const char *refusal; /* the first reason met */
} reading;

static void require(reading *r, bool condition, const char *reason)
{
    if (!condition && !r->refusal)
        r->refusal = reason;
}

static int compare_ids(const void *left, const void *right)
{
    const id_row *a = left;
    const id_row *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static reading start_reading(Profile *profile, detail level)
{
    reading r = {profile, level, .texts = NEW(const char *, strings(profile).count)};
    for (id_table table = 0; table < ID_TABLE_COUNT; table++) {
        size_t count = row_count(profile, table);
        id_row *rows = NEW(id_row, count);
        for (size_t i = 0; i < count; i++)
            rows[i] = (id_row){id_at(profile, table, i), i};
        qsort(rows, count, sizeof *rows, compare_ids);
        for (size_t i = 0; i < count; i++) {
            require(&r, rows[i].id != 0, "an id is 0");
            require(&r, i == 0 || rows[i].id != rows[i - 1].id, "an id is used twice");
        }
        r.by_id[table] = rows;
        r.rows[table] = count;
    }
    return r;
}

static size_t find_row(const reading *r, id_table table, uint64_t id)
{
    const id_row *rows = r->by_id[table];
    size_t low = 0;
    for (size_t high = r->rows[table]; low < high;) {
        size_t middle = (low + high) / 2;
        if (rows[middle].id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && rows[low - 1].id == id ? rows[low - 1].row : NO_ROW;
}

/* ---- Meaning ---- */

static const char *text(const reading *r, int64_t index)
{
    if ((uint64_t)index >= strings(r->profile).count)
        return "";
    if (!r->texts[index])
        r->texts[index] = string_at(r->profile, index);
    return r->texts[index];
}

static const char *extras(const reading *r, const void *message)
{
    bytes unknown = r->level == EVERYTHING ? unknown_fields(message) : (bytes){0};
    builder out = {0};
    for (size_t i = 0; i < unknown.size; i++) {
        put_byte(&out, (uint8_t) "0123456789abcdef"[unknown.data[i] >> 4]);
        put_byte(&out, (uint8_t) "0123456789abcdef"[unknown.data[i] & 15]);
    }
    return unknown.size > 0 ? text_of("<%s>", built_text(&out)) : "";
}

static const char *describe_mapping(const reading *r, uint64_t id)
{
    size_t row = find_row(r, MAPPINGS, id);
    if (row == NO_ROW || r->level < EVERYTHING)
        return "";
    const Mapping *m = mappings(r->profile).at[row];
    return text_of(" in %s %s %" PRIx64 "-%" PRIx64 "+%" PRIx64 " %d%d%d%d%s",
                   text(r, PB(Mapping_filename)(m)), text(r, PB(Mapping_build_id)(m)),
                   PB(Mapping_memory_start)(m), PB(Mapping_memory_limit)(m),
                   PB(Mapping_file_offset)(m), PB(Mapping_has_functions)(m),
                   PB(Mapping_has_filenames)(m), PB(Mapping_has_line_numbers)(m),
                   PB(Mapping_has_inline_frames)(m), extras(r, m));
}

static const char *describe_line(const reading *r, const Line *line)
{
    size_t row = find_row(r, FUNCTIONS, PB(Line_function_id)(line));
    if (row == NO_ROW)
        return "?";
    const Function *f = functions(r->profile).at[row];
    const char *system_name = text(r, PB(Function_system_name)(f));
    const char *name = text(r, PB(Function_name)(f));
    if (!*name && r->level < EVERYTHING)
        name = system_name;
    if (strcmp(name, "[unknown]") == 0)
        return "?";
    if (r->level == NAMES)
        return *name ? name : "?";
    return text_of("%s(%s %s:%" PRId64 "%s):%" PRId64 ":%" PRId64 "%s", name, system_name,
                   text(r, PB(Function_filename)(f)), PB(Function_start_line)(f), extras(r, f),
                   PB(Line_line)(line), PB(Line_column)(line), extras(r, line));
}

static const phrase *describe_location(const reading *r, Location *location)
{
    builder out = {0};
    for (size_t i = lines(location).count; i-- > 0;) {
        put_text(&out, describe_line(r, lines(location).at[i]));
        put_text(&out, i > 0 ? ";" : "");
    }
    if (lines(location).count == 0)
        put_text(&out, "?");
    if (r->level > NAMES)
        put_text(&out, text_of("@%" PRIx64 "%s%s%s", PB(Location_address)(location),
                               PB(Location_is_folded)(location) ? " folded" : "",
                               describe_mapping(r, PB(Location_mapping_id)(location)),
                               extras(r, location)));
    return phrase_of(built_text(&out));
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const phrase *describe_labels(const reading *r, Sample *sample)
{
    const char **items = NEW(const char *, labels(sample).count);
    size_t count = 0;
    for (size_t i = 0; r->level > NAMES && i < labels(sample).count; i++) {
        const Label *l = labels(sample).at[i];
        items[count++] =
            text_of("%s=%s|%" PRId64 "%s%s,", text(r, PB(Label_key)(l)), text(r, PB(Label_str)(l)),
                    PB(Label_num)(l), text(r, PB(Label_num_unit)(l)), extras(r, l));
    }
    qsort(items, count, sizeof *items, compare_texts);

    builder out = {0};
    for (size_t i = 0; i < count; i++)
        put_text(&out, items[i]);
    put_text(&out, extras(r, sample));
    return phrase_of(built_text(&out));
}

static const char *describe_type(const reading *r, const ValueType *type)
{
    return type ? text_of("%s/%s%s", text(r, PB(ValueType_type)(type)),
                          text(r, PB(ValueType_unit)(type)), extras(r, type))
                : "/";
}

static const char *describe_header(const reading *r)
{
    Profile *p = r->profile;
    builder out = {0};
    put_text(&out, text_of("period=%" PRId64 " %s time=%" PRId64 " duration=%" PRId64
                           " default=%s drop=%s keep=%s doc=%s%s",
                           PB(Profile_period)(p), describe_type(r, PB(Profile_period_type)(p)),
                           PB(Profile_time_nanos)(p), PB(Profile_duration_nanos)(p),
                           text(r, PB(Profile_default_sample_type)(p)),
                           text(r, PB(Profile_drop_frames)(p)), text(r, PB(Profile_keep_frames)(p)),
                           text(r, PB(Profile_doc_url)(p)), extras(r, p)));
    EACH (i, comments(p))
        put_text(&out, text_of(" comment=%s", text(r, comments(p).at[i])));
    return built_text(&out);
}

meaning meaning_of(Profile *profile, detail level)
{
    reading r = start_reading(profile, level);
    builder type_list = {0};
    EACH (i, types(profile))
        put_text(&type_list,
                 text_of("%s%s", i > 0 ? " " : "", describe_type(&r, types(profile).at[i])));

    const phrase *nowhere = describe_location(&r, PB(Location_new)(scope_arena()));
    const phrase **places = NEW(const phrase *, locations(profile).count);
    EACH (i, locations(profile))
        places[i] = describe_location(&r, locations(profile).at[i]);

    meaning m = {
        .types = built_text(&type_list),
        .header = describe_header(&r),
        .type_count = types(profile).count,
        .traces = NEW(trace, samples(profile).count),
        .trace_count = samples(profile).count,
    };
    EACH (i, samples(profile)) {
        Sample *sample = samples(profile).at[i];
        frames_list stack = frames(sample);
        trace *t = &m.traces[i];
        t->frames = NEW(const phrase *, stack.count);
        t->depth = stack.count;
        t->labels = describe_labels(&r, sample);
        t->values = NEW(wide, m.type_count);
        EACH (j, stack) {
            size_t row = find_row(&r, LOCATIONS, stack.at[j]);
            t->frames[stack.count - 1 - j] = row == NO_ROW ? nowhere : places[row];
        }
        for (size_t j = 0; j < m.type_count && j < values(sample).count; j++)
            t->values[j] = values(sample).at[j];
    }
    sum_traces(&m);
    return m;
}

/* ---- Conformance ---- */

static void require_string(reading *r, int64_t index)
{
    require(r, (uint64_t)index < strings(r->profile).count, "a string index is out of range");
}

static void check_type(reading *r, const ValueType *type)
{
    require_string(r, PB(ValueType_type)(type));
    require_string(r, PB(ValueType_unit)(type));
}

static void check_header(reading *r)
{
    Profile *p = r->profile;
    require(r, strings(p).count > 0 && strings(p).at[0].size == 0, "string 0 is not \"\"");
    bool has_unique_type = false;
    EACH (i, types(p)) {
        check_type(r, types(p).at[i]);
        size_t namesakes = 0;
        EACH (j, types(p))
            namesakes += strcmp(text(r, PB(ValueType_type)(types(p).at[i])),
                                text(r, PB(ValueType_type)(types(p).at[j]))) == 0;
        has_unique_type |= namesakes == 1;
    }
    require(r, has_unique_type, "no sample type has a name of its own");
    if (PB(Profile_period_type)(p))
        check_type(r, PB(Profile_period_type)(p));
    EACH (i, comments(p))
        require_string(r, comments(p).at[i]);
    require_string(r, PB(Profile_drop_frames)(p));
    require_string(r, PB(Profile_keep_frames)(p));
    require_string(r, PB(Profile_default_sample_type)(p));
    require_string(r, PB(Profile_doc_url)(p));
}

static void check_sample(reading *r, Sample *sample)
{
    require(r, values(sample).count == types(r->profile).count,
            "values and types differ in number");
    frames_list stack = frames(sample);
    EACH (i, stack)
        require(r, find_row(r, LOCATIONS, stack.at[i]) != NO_ROW, "a frame has no location");
    EACH (i, labels(sample)) {
        require_string(r, PB(Label_key)(labels(sample).at[i]));
        require_string(r, PB(Label_str)(labels(sample).at[i]));
        require_string(r, PB(Label_num_unit)(labels(sample).at[i]));
    }
}

static void check_location(reading *r, Location *location)
{
    uint64_t mapping = PB(Location_mapping_id)(location);
    require(r, mapping == 0 || find_row(r, MAPPINGS, mapping) != NO_ROW, "a mapping id dangles");
    EACH (i, lines(location))
        require(r, find_row(r, FUNCTIONS, PB(Line_function_id)(lines(location).at[i])) != NO_ROW,
                "a line has no function");
}

const char *why_refused(Profile *profile)
{
    reading r = start_reading(profile, NAMES);
    check_header(&r);
    EACH (i, samples(profile))
        check_sample(&r, samples(profile).at[i]);
    EACH (i, locations(profile))
        check_location(&r, locations(profile).at[i]);
    EACH (i, mappings(profile)) {
        require_string(&r, PB(Mapping_filename)(mappings(profile).at[i]));
        require_string(&r, PB(Mapping_build_id)(mappings(profile).at[i]));
    }
    EACH (i, functions(profile)) {
        require_string(&r, PB(Function_name)(functions(profile).at[i]));
        require_string(&r, PB(Function_system_name)(functions(profile).at[i]));
        require_string(&r, PB(Function_filename)(functions(profile).at[i]));
    }
    return r.refusal;
}

Profile *parse_conforming(bytes input)
{
    bytes payload = gunzip(input);
    bytes known = known_fields(&pprof_shape, payload);
    /* pprof reads tags and lengths of up to ten bytes, and upb only of five. */
    Profile *profile = try_parse(payload);
    if (!profile)
        profile = parse(known);
    const char *reason = why_refused(profile);
    EXPECT(!reason, "the profile does not conform: %s", reason);
    return profile;
}
