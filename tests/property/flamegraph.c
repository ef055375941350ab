/* Parca flame graphs in every form give the same stacks: as read, repaired and converted. */
#include "support/flamegraph.h"

#include "support/dump.h"

enum {
    DEPTH = 30000,
};

static const char *folded(bytes input, size_t type)
{
    proflint_options *options = new_options();
    if (type == 1)
        assert_int_equal(proflint_options_set_value(options, "diff"), PROFLINT_OK);
    return view_of("folded", options, input).text;
}

static proflint_report *convert_to_pprof(bytes input)
{
    proflint_options *options = new_options();
    proflint_report *report = new_report();
    assert_int_equal(proflint_options_set_output_format(options, "pprof"), PROFLINT_OK);
    assert_int_equal(proflint_convert(report, options, input.data, input.size), PROFLINT_OK);
    return report;
}

static void expect_stacks(bytes input, graph g, graph_form form)
{
    size_t types = g.nodes[0].own[1] != 0 ? 2 : 1;
    for (size_t type = 0; type < types; type++)
        assert_string_equal(folded(input, type), folded_graph(g, form, type));
}

static size_t count_unknown_fields(bytes input)
{
    size_t count = 0;
    for (size_t at = 0; at + strlen(UNKNOWN_TEXT) <= input.size; at++)
        count += memcmp(input.data + at, UNKNOWN_TEXT, strlen(UNKNOWN_TEXT)) == 0;
    return count;
}

static bytes in_grpc_frame(bytes message)
{
    builder frame = {0};
    for (int shift = 32; shift >= 0; shift -= 8)
        put_byte(&frame, (uint8_t)((uint64_t)message.size >> shift));
    return join(built(&frame), message);
}

static void check_healthy(dice *d)
{
    graph g = roll_graph(d);
    graph_form form = roll_form(d);
    bytes input = write_graph(g, form);
    if (!form.is_json && one_in(d, 2))
        input = in_grpc_frame(input);
    const proflint_report *report = validate(NULL, input);
    assert_string_equal(proflint_report_format(report), "parca");
    expect_no_findings(report);
    assert_false(proflint_report_changed(repair(NULL, input)));
    expect_stacks(input, g, form);
    expect_stacks(output_of(convert_to_pprof(input)), g, form);
    assert_int_equal(count_in(dump_of(NULL, input), " flat "), g.count);
}

TEST(every_form_gives_the_same_stacks)
{
    for_each_seed(120, check_healthy);
}

/* Returns the rule that must find it. */
static const char *add_fault(dice *d, graph g, graph_form *form)
{
    switch (roll_below(d, form->is_inline ? 2 : 5)) {
    case 0:
        form->total_error = 5;
        return "flamegraph/total-mismatch";
    case 1:
        form->dangling_node = 1 + roll_below(d, g.count - 1);
        return "index/dangling-location";
    case 2:
        form->counts_from_zero = true;
        return "flamegraph/counted-from-zero";
    case 3:
        form->counts_lines_from_one = true;
        return "flamegraph/line-index";
    default:
        form->lacks_empty_string = true;
        return "strings/zero-not-empty";
    }
}

static void check_repair(dice *d)
{
    graph g = roll_graph(d);
    graph_form form = roll_form(d);
    const char *rule = add_fault(d, g, &form);
    bytes input = write_graph(g, form);
    const proflint_report *report = validate(NULL, input);
    expect_finding(report, rule);
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        assert_string_equal(finding->rule, rule);

    bool is_framed = !form.is_json && one_in(d, 2);
    proflint_options *options = one_in(d, 2) ? options_with(PROFLINT_COMPACT) : NULL;
    bytes output = output_of(repair(options, is_framed ? in_grpc_frame(input) : input));
    assert_int_equal(output.data[0] == '{', form.is_json);
    assert_int_equal(output.data[0] == 0, is_framed);
    if (!options)
        assert_int_equal(count_unknown_fields(output), count_unknown_fields(input));
    expect_no_findings(validate(NULL, output));
    assert_false(proflint_report_changed(repair(options, output)));
    expect_stacks(output, g, form);
}

TEST(a_fault_is_found_once_and_repaired_in_the_same_form)
{
    for_each_seed(200, check_repair);
}

static void check_damage(dice *d)
{
    graph g = roll_graph(d);
    graph_form form = roll_form(d);
    form.has_unknown_fields &= one_in(d, 4);
    bytes input = write_graph(g, form);
    for (size_t times = 1 + roll_below(d, 2); times > 0; times--)
        input = mutate(d, input);

    proflint_options *options = options_with(one_in(d, 2) ? PROFLINT_LOSSY : PROFLINT_COMPACT);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    const proflint_report *report = repair(options, input);
    dump_of(NULL, input);
    if (!proflint_report_ok(report)) {
        assert_null(strstr(proflint_report_refusal(report), "a bug"));
        return;
    }
    bytes output = proflint_report_changed(report) ? output_of(report) : input;
    assert_true(proflint_report_ok(validate(NULL, output)));
    assert_false(proflint_report_changed(repair(options, output)));
    assert_true(proflint_report_ok(convert_to_pprof(output)));
}

TEST(damage_is_repaired_or_refused)
{
    for_each_seed(400, check_damage);
}

TEST(no_cut_of_a_response_passes)
{
    dice d = {1};
    graph g = roll_graph(&d);
    for (int is_json = 0; is_json < 2; is_json++) {
        bytes input = write_graph(g, (graph_form){.is_json = is_json});
        for (size_t size = 40; size < input.size - 8; size += 23)
            expect_only(validate(NULL, slice(input, 0, size)), "input/truncated");
    }
}

TEST(deep_trees_are_read_and_written)
{
    for (int is_json = 0; is_json < 2; is_json++) {
        bytes input = write_graph(chain_of(DEPTH),
                                  (graph_form){.is_json = is_json, .dangling_node = DEPTH - 1});
        const proflint_finding *finding =
            expect_only(validate(NULL, input), "index/dangling-location");
        assert_memory_equal(finding->path, "...children[0].", strlen("...children[0]."));

        bytes output = output_of(repair(NULL, input));
        const char *stack = folded(output_of(convert_to_pprof(output)), 0);
        size_t frames = 1;
        for (const char *at = stack; *at; at++)
            frames += *at == ';';
        assert_int_equal(frames, DEPTH);
        assert_non_null(strstr(stack, ";f9.0;[unknown];f11.0 1\n"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_form_gives_the_same_stacks),
        CASE(a_fault_is_found_once_and_repaired_in_the_same_form),
        CASE(damage_is_repaired_or_refused),
        CASE(no_cut_of_a_response_passes),
        CASE(deep_trees_are_read_and_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
