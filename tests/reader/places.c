/* A finding's path names the faulty field, and its offset points at that field's bytes. */
#include "support/generate.h"
#include "support/rewire.h"
#include "support/run.h"

/* A number that the generator never writes, so that it can be searched for. */
#define MARK INT64_C(0x3badc0ffee)

typedef struct spot {
    const char *rule;
    const char *path;
    uint64_t field;
    bool is_in_list;
} spot;

static spot mark_frame(dice *d, Profile *p)
{
    size_t row = roll_below(d, samples(p).count);
    PB(Sample_add_location_id)(samples(p).at[row], id_at(p, LOCATIONS, 0), scope_arena());
    frames_list stack = frames(samples(p).at[row]);
    size_t frame = roll_below(d, stack.count);
    stack.at[frame] = MARK;
    return (spot){"index/dangling-location", text_of("sample[%zu].location_id[%zu]", row, frame), 1,
                  true};
}

static spot mark_line(dice *d, Profile *p)
{
    size_t row = roll_below(d, locations(p).count);
    size_t line = lines(locations(p).at[row]).count;
    PB(Line_set_function_id)(PB(Location_add_line)(locations(p).at[row], scope_arena()), MARK);
    return (spot){"index/dangling-function",
                  text_of("location[%zu].line[%zu].function_id", row, line), 1, false};
}

static spot mark_mapping(dice *d, Profile *p)
{
    size_t row = roll_below(d, locations(p).count);
    PB(Location_set_mapping_id)(locations(p).at[row], MARK);
    return (spot){"index/dangling-mapping", text_of("location[%zu].mapping_id", row), 2, false};
}

static spot mark_file_name(dice *d, Profile *p)
{
    size_t row = roll_below(d, functions(p).count);
    PB(Function_set_filename)(functions(p).at[row], MARK);
    return (spot){"strings/out-of-range", text_of("function[%zu].filename", row), 4, false};
}

static spot mark_label(dice *d, Profile *p)
{
    size_t row = roll_below(d, samples(p).count);
    size_t position = labels(samples(p).at[row]).count;
    Label *label = PB(Sample_add_label)(samples(p).at[row], scope_arena());
    PB(Label_set_key)(label, 1);
    PB(Label_set_str)(label, MARK);
    return (spot){"strings/out-of-range", text_of("sample[%zu].label[%zu].str", row, position), 2,
                  false};
}

static spot mark_comment(dice *d, Profile *p)
{
    (void)d;
    PB(Profile_add_comment)(p, MARK, scope_arena());
    return (spot){"strings/out-of-range", text_of("comment[%zu]", comments(p).count - 1), 13, true};
}

static bool starts_with_mark(bytes rest)
{
    uint64_t number = 0;
    for (size_t i = 0; i < 10 && i < rest.size; i++) {
        number |= (uint64_t)(rest.data[i] & 0x7f) << 7 * i;
        if (rest.data[i] < 0x80)
            break;
    }
    return number == MARK;
}

/* The offset is that of the field's tag, or of the varint itself in a packed run. */
static void check_place(dice *d)
{
    static spot (*const markers[])(dice *, Profile *) = {mark_frame,     mark_line,  mark_mapping,
                                                         mark_file_name, mark_label, mark_comment};
    Profile *profile = parse(generate_payload(d));
    spot marked = PICK(d, markers)(d, profile);
    bytes payload = rewire(d, &pprof_shape, serialize(profile));
    add_context(", %s", marked.path);

    const proflint_finding *finding =
        expect_finding(validate(NULL, one_in(d, 3) ? gzip(payload) : payload), marked.rule);
    assert_string_equal(finding->path, marked.path);
    assert_int_equal(finding->count, 1);
    bytes rest = slice(payload, finding->offset, payload.size);
    if (marked.is_in_list && starts_with_mark(rest))
        return;
    wire_field field = take_field(&rest);
    assert_int_equal(field.number, marked.field);
    assert_int_equal(field.value, MARK);
}

TEST(a_broken_reference_is_placed_in_any_wire_form)
{
    for_each_seed(250, check_place);
}

TEST(a_field_that_is_left_out_has_the_offset_of_its_message)
{
    bytes head = serialize(small_profile());
    /* Location 2, whose one line has only a number. */
    const proflint_finding *finding =
        expect_only(validate(NULL, join(head, LITERAL("\x22\x06\x08\x02\x22\x02\x10\x07"))),
                    "index/zero-reference");
    assert_string_equal(finding->path, "location[1].line[0].function_id");
    assert_int_equal(finding->offset, head.size + 4);
}

TEST(damage_is_placed_at_its_field)
{
    bytes head = serialize(small_profile());
    /* Function 2, with a name of four fixed bytes. */
    const proflint_finding *finding =
        expect_finding(validate(NULL, join(head, LITERAL("\x2a\x07\x08\x02\x15\x01\x00\x00\x00"))),
                       "input/bad-wire");
    assert_string_equal(finding->path, "function[1].name");
    assert_int_equal(finding->offset, head.size + 4);

    finding =
        expect_only(validate(NULL, join(head, LITERAL("\x12\x09\x08\x01"))), "input/truncated");
    assert_string_equal(finding->path, "sample[0]");
    assert_int_equal(finding->offset, head.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_broken_reference_is_placed_in_any_wire_form),
        CASE(a_field_that_is_left_out_has_the_offset_of_its_message),
        CASE(damage_is_placed_at_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
