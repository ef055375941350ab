/* The places of a finding's later occurrences. */
#include "support/generate.h"
#include "support/json.h"
#include "support/rewire.h"
#include "support/run.h"

/* Two samples, each with a stack that is not there. */
#define RECORD                                                                              \
    "{\"resourceProfiles\":[{\"scopeProfiles\":[{\"profiles\":[{\"sampleType\":"            \
    "{\"typeStrindex\":1,\"unitStrindex\":2},\"samples\":[{\"stackIndex\":7,\"values\":"    \
    "[1]},{\"values\":[2],\"stackIndex\":8}]}]}]}],\"dictionary\":{\"mappingTable\":[{}],"  \
    "\"locationTable\":[{}],\"functionTable\":[{}],\"linkTable\":[{}],\"stackTable\":[{}]," \
    "\"attributeTable\":[{}],\"stringTable\":[\"\",\"cpu\",\"count\"]}}\n"

static proflint_options *keeping(size_t most)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_limit(options, PROFLINT_MAX_FINDINGS, most), PROFLINT_OK);
    return options;
}

/* Sample i names location 100 + i. */
static bytes with_dangling(size_t count)
{
    Profile *profile = small_profile();
    for (size_t i = 0; i < count; i++)
        add_sample(profile, 100 + i, 1);
    return serialize(profile);
}

TEST(by_default_only_the_first_is_kept)
{
    const proflint_report *report = validate(NULL, with_dangling(5));
    assert_int_equal(expect_only(report, "index/dangling-location")->place_count, 0);
    assert_null(strstr(rendered(report, PROFLINT_STYLE_JSON), "places"));
    assert_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "also at"));
}

TEST(the_rest_are_counted)
{
    bytes input = with_dangling(5);
    const proflint_report *report = validate(keeping(3), input);
    const proflint_finding *finding = expect_only(report, "index/dangling-location");
    assert_int_equal(finding->count, 5);
    assert_string_equal(finding->message, "there is no location 100");
    assert_int_equal(finding->place_count, 2);
    assert_int_equal(input.data[finding->places[1]->offset], 102);

    const char *text = rendered(report, PROFLINT_STYLE_TEXT);
    assert_non_null(strstr(text, "= also at sample[2].location_id[0] (byte "));
    assert_non_null(strstr(text, "= 2 more like it"));
    const cJSON *json = member(parse_json(rendered(report, PROFLINT_STYLE_JSON)), "findings");
    const cJSON *place = member(json->child, "places")->child;
    assert_string_equal(member_text(place, "path"), "sample[1].location_id[0]");
    assert_string_equal(member_text(place, "message"), "there is no location 101");

    assert_int_equal(find_fix(repair(keeping(3), input), finding->rule)->place_count, 2);
}

TEST(the_limit_holds_over_all_records)
{
    bytes input = LITERAL(RECORD RECORD RECORD);
    const proflint_finding *finding =
        expect_only(validate(keeping(5), input), "index/dangling-stack");
    assert_int_equal(finding->count, 6);
    assert_int_equal(finding->place_count, 4);
    for (size_t i = 1; i <= finding->place_count; i++) {
        const proflint_place *place = finding->places[i - 1];
        assert_int_equal(place->record, i / 2);
        assert_int_equal(place->offset / strlen(RECORD), i / 2);
        assert_string_equal(
            place->path,
            text_of("record[%zu].resourceProfiles[0].scopeProfiles[0].profiles[0].samples[%zu]."
                    "stackIndex",
                    i / 2, i % 2));
        assert_memory_equal(input.data + place->offset, text_of("\"stackIndex\":%zu", 7 + i % 2),
                            strlen("\"stackIndex\":7"));
    }
}

/* One finding with places in two tables, which the file may interleave. */
static void check_every_place(dice *d)
{
    enum {
        MARK = 5000000
    };
    Profile *profile = generate_profile(d);
    const char **paths = NEW(const char *, functions(profile).count + mappings(profile).count);
    size_t count = 0;
    EACH (row, mappings(profile)) {
        PB(Mapping_set_build_id)(mappings(profile).at[row], MARK + (int64_t)count);
        paths[count++] = text_of("mapping[%zu].build_id", row);
    }
    EACH (row, functions(profile)) {
        PB(Function_set_filename)(functions(profile).at[row], MARK + (int64_t)count);
        paths[count++] = text_of("function[%zu].filename", row);
    }
    bytes input = rewire(d, &pprof_shape, serialize(profile));
    const proflint_report *report = validate(keeping(count + 1), input);
    if (count == 0)
        return;
    const proflint_finding *finding = expect_finding(report, "strings/out-of-range");
    assert_int_equal(finding->place_count, count - 1);
    for (size_t i = 0; i < finding->place_count; i++) {
        bytes rest = slice(input, finding->places[i]->offset, input.size);
        uint64_t index = take_field(&rest).value - MARK;
        assert_in_range(index, 1, count - 1);
        assert_string_equal(finding->places[i]->path, paths[index]);
    }
}

TEST(each_place_is_that_of_its_own_occurrence)
{
    for_each_seed(100, check_every_place);
}

/* A walk for each would read some 400 GB. */
TEST(many_places_take_one_walk)
{
    enum {
        COUNT = 300000
    };
    const proflint_finding *finding =
        expect_only(validate(keeping(COUNT), with_dangling(COUNT)), "index/dangling-location");
    assert_string_equal(finding->places[COUNT - 2]->path, "sample[299999].location_id[0]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(by_default_only_the_first_is_kept), CASE(the_rest_are_counted),
        CASE(the_limit_holds_over_all_records),  CASE(each_place_is_that_of_its_own_occurrence),
        CASE(many_places_take_one_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
