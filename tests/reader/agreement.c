/* Each code path of the reader agrees with upb_Decode, cell for cell, and the writer undoes it. */
#include <stdlib.h>

#include "lib/options.h"
#include "proflint.h"
#include "proto/encode.h"
#include "support/generate.h"
#include "support/pprof_oracle.h"

static void release_workspace(void *space)
{
    pl_workspace_release(space);
}

static const pl_document *read_by(pl_code_path path, bytes payload)
{
    pl_workspace *space = NEW(pl_workspace, 1);
    pl_workspace_init(space);
    pl_workspace_reset(space, pl_default_options.limits);
    release_with_scope(space, release_workspace);
    space->reader.path = path;

    const pl_document *document =
        pl_read(&space->reader, (pl_str){exact_copy(payload).data, payload.size});
    assert_int_equal(document->format, PL_FORMAT_PPROF);
    for (pl_damage_kind kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++)
        EXPECT(kind == PL_DAMAGE_UNKNOWN_FIELD || document->damage[kind].count == 0, "%s",
               document->damage[kind].description);
    return document;
}

#define SAME assert_int_equal

static void same_unknown(const pl_dataset *data, pl_table table, uint32_t row, const void *message)
{
    pl_str kept = pl_unknown_fields(data, table, row);
    EXPECT(same_bytes((bytes){kept.data, kept.size}, unknown_fields(message)),
           "the unknown fields of %s %u differ", pl_tables[table].noun, row);
}

/* Where a message spans two tables, either may hold its unknown fields. */
static void same_unknown_of_two(const pl_dataset *data, pl_place a, pl_place b, const void *message)
{
    pl_place holder = pl_unknown_fields(data, a.table, a.row).size > 0 ? a : b;
    same_unknown(data, holder.table, holder.row, message);
}

static uint64_t id_of(const pl_dataset *data, pl_table table, pl_ref ref)
{
    assert_in_range(ref, 0, pl_row_count(data, table) - 1);
    return pl_ids(data, table)[ref];
}

static void same_header(const pl_dataset *data, Profile *p)
{
    const pl_profiles *header = &data->profiles;
    SAME(header->count, 1);
    SAME(header->time[0], PB(Profile_time_nanos)(p));
    SAME(header->duration[0], PB(Profile_duration_nanos)(p));
    SAME(header->period[0], PB(Profile_period)(p));
    SAME(header->default_type[0], PB(Profile_default_sample_type)(p));
    SAME(header->drop_frames[0], PB(Profile_drop_frames)(p));
    SAME(header->keep_frames[0], PB(Profile_keep_frames)(p));
    SAME(header->doc_url[0], PB(Profile_doc_url)(p));
    same_unknown(data, PL_PROFILES, 0, p);

    SAME(header->sample_types[0].count, types(p).count);
    EACH (i, types(p)) {
        uint32_t row = header->sample_types[0].start + (uint32_t)i;
        SAME(data->sample_types.name[row], PB(ValueType_type)(types(p).at[i]));
        SAME(data->sample_types.unit[row], PB(ValueType_unit)(types(p).at[i]));
        same_unknown(data, PL_SAMPLE_TYPES, row, types(p).at[i]);
    }
    const ValueType *period = PB(Profile_period_type)(p);
    SAME(header->period_type[0].count, period != NULL);
    if (period) {
        uint32_t row = header->period_type[0].start;
        SAME(data->period_types.name[row], PB(ValueType_type)(period));
        SAME(data->period_types.unit[row], PB(ValueType_unit)(period));
        same_unknown(data, PL_PERIOD_TYPES, row, period);
    }
    SAME(header->comments[0].count, comments(p).count);
    EACH (i, comments(p))
        SAME(data->comments.text[header->comments[0].start + i], comments(p).at[i]);
}

static void same_sample(const pl_dataset *data, uint32_t row, Sample *sample)
{
    pl_span stack = pl_sample_frames(data, row);
    SAME(stack.count, frames(sample).count);
    EACH (i, stack)
        SAME(id_of(data, PL_LOCATIONS, data->frames.location[stack.start + i]),
             frames(sample).at[i]);
    SAME(data->samples.values[row].count, values(sample).count);
    EACH (i, values(sample))
        SAME(pl_sample_value(data, row, (uint32_t)i), values(sample).at[i]);
    same_unknown_of_two(data, pl_at_row(PL_SAMPLES, row),
                        pl_at_row(PL_STACKS, data->samples.stack[row]), sample);

    SAME(data->samples.labels[row].count, labels(sample).count);
    EACH (i, labels(sample)) {
        const Label *label = labels(sample).at[i];
        uint32_t use = data->samples.labels[row].start + (uint32_t)i;
        pl_ref attribute = data->labels.attribute[use];
        SAME(data->attributes.key[attribute], PB(Label_key)(label));
        SAME(data->attributes.text[attribute], PB(Label_str)(label));
        SAME(data->attributes.number[attribute], PB(Label_num)(label));
        SAME(data->attributes.unit[attribute], PB(Label_num_unit)(label));
        same_unknown_of_two(data, pl_at_row(PL_LABELS, use), pl_at_row(PL_ATTRIBUTES, attribute),
                            label);
    }
}

static void same_mapping(const pl_dataset *data, uint32_t row, const Mapping *m)
{
    const pl_mappings *table = &data->mappings;
    SAME(table->id[row], PB(Mapping_id)(m));
    SAME(table->start[row], PB(Mapping_memory_start)(m));
    SAME(table->limit[row], PB(Mapping_memory_limit)(m));
    SAME(table->offset[row], PB(Mapping_file_offset)(m));
    SAME(table->filename[row], PB(Mapping_filename)(m));
    SAME(table->build_id[row], PB(Mapping_build_id)(m));
    SAME(table->has_functions[row], PB(Mapping_has_functions)(m));
    SAME(table->has_filenames[row], PB(Mapping_has_filenames)(m));
    SAME(table->has_line_numbers[row], PB(Mapping_has_line_numbers)(m));
    SAME(table->has_inline_frames[row], PB(Mapping_has_inline_frames)(m));
    same_unknown(data, PL_MAPPINGS, row, m);
}

static void same_location(const pl_dataset *data, uint32_t row, Location *location)
{
    const pl_locations *table = &data->locations;
    SAME(table->id[row], PB(Location_id)(location));
    SAME(id_of(data, PL_MAPPINGS, table->mapping[row]), PB(Location_mapping_id)(location));
    SAME(table->address[row], PB(Location_address)(location));
    SAME(table->is_folded[row], PB(Location_is_folded)(location));
    same_unknown(data, PL_LOCATIONS, row, location);

    SAME(table->lines[row].count, lines(location).count);
    EACH (i, lines(location)) {
        const Line *line = lines(location).at[i];
        uint32_t at = table->lines[row].start + (uint32_t)i;
        SAME(id_of(data, PL_FUNCTIONS, data->lines.function[at]), PB(Line_function_id)(line));
        SAME(data->lines.line[at], PB(Line_line)(line));
        SAME(data->lines.column[at], PB(Line_column)(line));
        same_unknown(data, PL_LINES, at, line);
    }
}

static void same_function(const pl_dataset *data, uint32_t row, const Function *f)
{
    const pl_functions *table = &data->functions;
    SAME(table->id[row], PB(Function_id)(f));
    SAME(table->name[row], PB(Function_name)(f));
    SAME(table->system_name[row], PB(Function_system_name)(f));
    SAME(table->filename[row], PB(Function_filename)(f));
    SAME(table->start_line[row], PB(Function_start_line)(f));
    same_unknown(data, PL_FUNCTIONS, row, f);
}

/* The model puts a blank row 0 before the rows that have ids. */
static void same_cells(const pl_dataset *data, Profile *p)
{
    same_header(data, p);
    SAME(data->samples.count, samples(p).count);
    SAME(data->profiles.samples[0].count, samples(p).count);
    EACH (i, samples(p))
        same_sample(data, (uint32_t)i, samples(p).at[i]);
    SAME(data->mappings.count, mappings(p).count + 1);
    EACH (i, mappings(p))
        same_mapping(data, (uint32_t)i + 1, mappings(p).at[i]);
    SAME(data->locations.count, locations(p).count + 1);
    EACH (i, locations(p))
        same_location(data, (uint32_t)i + 1, locations(p).at[i]);
    SAME(data->functions.count, functions(p).count + 1);
    EACH (i, functions(p))
        same_function(data, (uint32_t)i + 1, functions(p).at[i]);
    SAME(data->strings.count, strings(p).count);
    EACH (i, strings(p)) {
        upb_StringView text = strings(p).at[i];
        assert_true(
            pl_str_equal(data->strings.text[i], (pl_str){(const uint8_t *)text.data, text.size}));
    }
}

static void check_portable(dice *d)
{
    bytes payload = generate_payload(d);
    same_cells(read_by(PL_PATH_PORTABLE, payload)->datasets, parse(payload));
}

TEST(the_portable_path_agrees_with_upb)
{
    for_each_seed(250, check_portable);
}

static void check_avx2(dice *d)
{
    bytes payload = generate_payload(d);
    same_cells(read_by(PL_PATH_AVX2, payload)->datasets, parse(payload));
}

/* The same seeds give the same profiles, so the two paths agree with each other too. */
TEST(the_avx2_path_agrees_with_upb)
{
    if (pl_choose_code_path() != PL_PATH_AVX2)
        skip();
    for_each_seed(250, check_avx2);
}

/* upb writes equal messages as equal bytes, unknown fields included. */
static void check_round_trip(dice *d)
{
    bytes payload = generate_payload(d);
    const pl_document *document = read_by(pl_choose_code_path(), payload);
    const pl_dataset *data = document->datasets;
    size_t hint = one_in(d, 2) ? payload.size : 0;
    pl_str written = pl_encode(data, document->layout, hint, data->arena);

    bytes canonical = serialize(parse(payload));
    assert_true(
        same_bytes(serialize(parse_conforming((bytes){written.data, written.size})), canonical));
    assert_in_range(written.size, 1, canonical.size);
}

TEST(writing_what_was_read_gives_the_same_message)
{
    for_each_seed(200, check_round_trip);
}

TEST(the_environment_forces_the_portable_path)
{
    const char *best = "portable";
#if PL_HAS_AVX2_PATH
    if (__builtin_cpu_supports("avx2"))
        best = "avx2";
#endif
    const char *const settings[][2] = {
        {"1", "portable"}, {"yes", "portable"}, {"0", best}, {"", best}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        assert_int_equal(setenv("PROFLINT_PORTABLE", settings[i][0], 1), 0);
        assert_string_equal(proflint_code_path(), settings[i][1]);
        pl_workspace space;
        pl_workspace_init(&space);
        assert_string_equal(space.reader.path == PL_PATH_AVX2 ? "avx2" : "portable",
                            settings[i][1]);
    }
    assert_int_equal(unsetenv("PROFLINT_PORTABLE"), 0);
    assert_string_equal(proflint_code_path(), best);
}

int main(void)
{
    /* The first leaves the variable unset, so that the rest try every path that can run. */
    const struct CMUnitTest tests[] = {
        CASE(the_environment_forces_the_portable_path),
        CASE(the_portable_path_agrees_with_upb),
        CASE(the_avx2_path_agrees_with_upb),
        CASE(writing_what_was_read_gives_the_same_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
