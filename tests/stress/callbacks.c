/* Each call of a stream's or a log's functions fails in turn. */
#include "stress/support/examples.h"

static void fail_each_call(const errand *task, const char *name)
{
    proflint_report *report = new_report();
    conduit whole = {0};
    assert_int_equal(run_through(&whole, task, report), PROFLINT_OK);
    const char *text = rendered(report, PROFLINT_STYLE_TEXT);

    for (size_t call = 1; call <= whole.calls; call++) {
        conduit stream = {.failing_call = call};
        proflint_status status = run_through(&stream, task, report);
        EXPECT(status != PROFLINT_OK && status == stream.failure && is_empty_report(report),
               "%s: the failure of call %zu comes to: %s", name, call,
               proflint_status_text(status));
        EXPECT(stream.calls == call, "%s goes on after call %zu has failed", name, call);

        conduit again = {0};
        assert_int_equal(run_through(&again, task, report), PROFLINT_OK);
        EXPECT(again.written.digest == whole.written.digest &&
                   strcmp(rendered(report, PROFLINT_STYLE_TEXT), text) == 0,
               "%s has another result after call %zu has failed", name, call);
    }
}

TEST(a_failed_stream_ends_the_run_and_spares_the_report)
{
    const errand_list *lists[] = {basic_errands(), varied_errands()};
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        for (size_t i = 0; i < lists[k]->count; i++) {
            const errand *task = &lists[k]->items[i];
            if (task->run == run_on_stream ||
                (task->run == run_on_buffers && task->job <= PROFLINT_CONVERT))
                fail_each_call(task, lists[k]->names[i]);
        }
    }
}

static proflint_status write_log(conduit *stream, proflint_style style, const char *entry)
{
    proflint_log *log = proflint_log_new(style, write_to_conduit, stream);
    assert_non_null(log);
    proflint_log_add(log, entry);
    proflint_log_add_failure(log, "lost", "no such file");
    proflint_log_add(log, entry);
    proflint_status status = proflint_log_finish(log, true);
    proflint_log_free(log);
    return status;
}

TEST(a_log_writes_nothing_after_a_failure)
{
    static const proflint_style styles[] = {PROFLINT_STYLE_TEXT, PROFLINT_STYLE_JSON,
                                            PROFLINT_STYLE_JUNIT, PROFLINT_STYLE_SARIF};
    const proflint_report *report = validate(NULL, read_example("showcase.pb"));
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        const char *entry = rendered(report, styles[i]);
        conduit whole = {0};
        assert_int_equal(write_log(&whole, styles[i], entry), PROFLINT_OK);
        assert_true(whole.calls > 1);
        for (size_t call = 1; call <= whole.calls; call++) {
            conduit stream = {.failing_call = call};
            assert_int_equal(write_log(&stream, styles[i], entry), PROFLINT_WRITE_FAILED);
            assert_int_equal(stream.calls, call);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_failed_stream_ends_the_run_and_spares_the_report),
        CASE(a_log_writes_nothing_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
