#include "stress/support/errands.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PIECE_SIZE = 256,
    MOST_PROFILES = 64,
};

static void note(account *told, const void *data, size_t size)
{
    told->digest = XXH64(size > 0 ? data : "", size, told->digest);
}

static void note_text(account *told, const char *text)
{
    note(told, text, text ? strlen(text) : 0);
}

/* Returns whether to repeat the call. */
static bool is_refused(account *told, proflint_status status)
{
    if (status != PROFLINT_NO_MEMORY) {
        note(told, &status, sizeof status);
        return false;
    }
    if (told->refusals++ > 0 || !told->relieve) {
        told->offence = "a call runs out of memory though there is enough";
        return false;
    }
    told->relieve();
    return true;
}

#define CALL(told, call) \
    do {                 \
    } while (is_refused(told, call))
#define MAKE(told, object, call) CALL(told, ((object) = (call)) ? PROFLINT_OK : PROFLINT_NO_MEMORY)
#define RENDER(told, call) CALL(told, take_text(told, call))

static proflint_status take_text(account *told, char *text)
{
    if (!text)
        return PROFLINT_NO_MEMORY;
    note_text(told, text);
    free(text);
    return PROFLINT_OK;
}

bool is_empty_report(const proflint_report *report)
{
    size_t size;
    return !proflint_report_ok(report) && !proflint_report_finding(report, 0) &&
           !proflint_report_fix(report, 0) && !proflint_report_output(report, &size);
}

static proflint_status checked(account *told, const proflint_report *report, proflint_status status)
{
    if (status != PROFLINT_OK && !is_empty_report(report))
        told->offence = "a failed run leaves a result";
    return status;
}

static char *render(const proflint_report *report, proflint_job job, proflint_style style)
{
    return job == PROFLINT_DIFF    ? proflint_render_diff(report, style, "a", "b")
           : job == PROFLINT_DELTA ? proflint_render_delta(report, style, "a", "b", "out")
                                   : proflint_render_report(report, style, "in", "out");
}

static void note_report(account *told, const proflint_report *report, proflint_job job)
{
    size_t size;
    const void *output = proflint_report_output(report, &size);
    note(told, output, size);
    RENDER(told, render(report, job, PROFLINT_STYLE_TEXT));
}

static proflint_status do_job(proflint_report *report, const errand *task)
{
    bytes a = task->other;
    bytes b = task->input;
    switch (task->job) {
    case PROFLINT_REPAIR:
        return proflint_repair(report, task->options, b.data, b.size);
    case PROFLINT_CONVERT:
        return proflint_convert(report, task->options, b.data, b.size);
    case PROFLINT_DELTA:
        return proflint_delta(report, task->options, a.data, a.size, b.data, b.size);
    case PROFLINT_DIFF:
        return proflint_diff(report, task->options, a.data, a.size, b.data, b.size);
    case PROFLINT_ANONYMIZE:
        return proflint_anonymize(report, task->options, b.data, b.size);
    default:
        return proflint_validate(report, task->options, b.data, b.size);
    }
}

static proflint_report *report_on(const errand *task, account *told)
{
    proflint_report *report;
    MAKE(told, report, proflint_report_new());
    CALL(told, checked(told, report, do_job(report, task)));
    return report;
}

void run_on_buffers(const errand *task, account *told)
{
    proflint_report *report = report_on(task, told);
    note_report(told, report, task->job);
    RENDER(told, render(report, task->job, PROFLINT_STYLE_JSON));
    proflint_report_free(report);
}

static ptrdiff_t read_from_conduit(void *context, void *buffer, size_t size)
{
    conduit *stream = context;
    if (++stream->calls == stream->failing_call) {
        stream->failure = PROFLINT_READ_FAILED;
        return -1;
    }
    size = size < PIECE_SIZE ? size : PIECE_SIZE;
    size = size < stream->rest.size ? size : stream->rest.size;
    memcpy(buffer, stream->rest.data, size);
    stream->rest = (bytes){stream->rest.data + size, stream->rest.size - size};
    return (ptrdiff_t)size;
}

bool write_to_conduit(void *context, const char *name, const void *data, size_t size)
{
    conduit *stream = context;
    if (++stream->calls == stream->failing_call) {
        stream->failure = PROFLINT_WRITE_FAILED;
        return false;
    }
    note_text(&stream->written, name);
    note(&stream->written, data, size);
    return true;
}

proflint_status run_through(conduit *stream, const errand *task, proflint_report *report)
{
    *stream = (conduit){task->input, .failing_call = stream->failing_call};
    return proflint_run_stream(report, task->options, task->job, read_from_conduit,
                               write_to_conduit, stream, 0);
}

void run_on_stream(const errand *task, account *told)
{
    proflint_report *report;
    MAKE(told, report, proflint_report_new());
    conduit stream = {0};
    CALL(told, checked(told, report, run_through(&stream, task, report)));
    note(told, &stream.written.digest, sizeof stream.written.digest);
    note_report(told, report, task->job);
    proflint_report_free(report);
}

static proflint_status open_errand(proflint_upload *upload, const errand *task)
{
    request head = task->head;
    bytes body = task->input;
    return head.target ? proflint_upload_open(upload, task->options, head.target, head.type,
                                              head.encoding, body.data, body.size)
                       : proflint_upload_open_record(upload, task->options, body.data, body.size);
}

void run_upload(const errand *task, account *told)
{
    proflint_report *report;
    proflint_upload *upload;
    MAKE(told, report, proflint_report_new());
    MAKE(told, upload, proflint_upload_new());
    CALL(told, open_errand(upload, task));
    CALL(told, checked(told, report, proflint_upload_validate(upload, 0, report, task->options)));
    note_report(told, report, PROFLINT_VALIDATE);

    static const bool moves[MOST_PROFILES] = {true};
    size_t profiles = (size_t)proflint_report_profile_count(report);
    if (profiles <= MOST_PROFILES)
        CALL(told, proflint_upload_divide(upload, 0, moves, profiles));

    for (size_t i = 0; i < proflint_upload_item_count(upload); i++) {
        CALL(told, checked(told, report, proflint_upload_repair(upload, i, report, task->options)));
        note_text(told, proflint_upload_service(upload, i));
        note_report(told, report, PROFLINT_REPAIR);
    }
    const proflint_request *sent;
    CALL(told, proflint_upload_rebuild(upload, &sent));
    if (sent) {
        note_text(told, sent->target);
        note(told, sent->body, sent->size);
    }
    proflint_upload_free(upload);
    proflint_report_free(report);
}

static void add_binaries(proflint_options *options, bytes elf, account *told)
{
    CALL(told, proflint_options_add_binary(options, "bin/", NULL, 0));
    CALL(told, proflint_options_add_binary(options, "bin/notes", "text", 4));
    CALL(told, proflint_options_add_binary(options, "bin/app", elf.data, elf.size));
    CALL(told, proflint_options_add_binary_name(options, "bin/server"));
    CALL(told, proflint_options_add_binary(options, "app.debug", elf.data, elf.size));
}

void run_with_own_options(const errand *task, account *told)
{
    static const char expected[] =
        "{\"types\": [\"cpu\"], \"totals\": [{\"type\": \"cpu\", \"value\": 1, \"margin\": "
        "\"1%\"}],"
        " \"labels\": [{\"key\": \"env\", \"value\": \"test\", \"min_share\": \"100%\"}],"
        " \"profiles\": [{\"for\": \"cpu\", \"stacks\": {\"leaf\": \"w.*k\"}}, {\"for\": \"x\"}]}";
    proflint_options *options;
    MAKE(told, options, proflint_options_new());
    CALL(told, proflint_options_set_expectations(options, expected, sizeof expected - 1));
    CALL(told, proflint_options_set_expectations(options, expected, sizeof expected / 2));
    note_text(told, proflint_options_error(options));
    CALL(told, proflint_options_set_reference(options, task->input.data, task->input.size));
    CALL(told, proflint_options_drop_label(options, "user"));
    CALL(told, proflint_options_add_types(options, PROFLINT_DROP_TYPES, "samples,inuse_space"));
    CALL(told, proflint_options_set_value(options, "cpu"));
    CALL(told, proflint_options_set_heap(options, "malloc"));
    CALL(told, proflint_options_set_sample_type(options, "cpu/nanoseconds"));
    if (task->other.size > 0)
        add_binaries(options, task->other, told);

    errand own = *task;
    own.options = options;
    proflint_report *report = report_on(&own, told);
    note_report(told, report, task->job);
    CALL(told, checked(told, report, proflint_validate_applied(report, options, 0)));
    note_report(told, report, PROFLINT_VALIDATE);
    proflint_report_free(report);
    proflint_options_free(options);
}

void run_baseline(const errand *task, account *told)
{
    proflint_report *report = report_on(task, told);
    proflint_baseline *recorded;
    MAKE(told, recorded, proflint_baseline_new());
    CALL(told, proflint_baseline_add(recorded, report, NULL));
    char *file;
    MAKE(told, file, proflint_baseline_save(recorded));
    note_text(told, file);

    proflint_baseline *loaded;
    MAKE(told, loaded, proflint_baseline_new());
    CALL(told, proflint_baseline_load(loaded, task->other.data, task->other.size));
    CALL(told, proflint_baseline_load(loaded, file, file ? strlen(file) : 0));
    RENDER(told, proflint_baseline_save(loaded));

    proflint_options *options;
    MAKE(told, options, proflint_options_new());
    CALL(told, proflint_options_set_baseline(options, loaded));
    CALL(told, proflint_validate(report, options, task->input.data, task->input.size));
    note_report(told, report, PROFLINT_VALIDATE);
    proflint_options_free(options);
    proflint_baseline_free(loaded);
    free(file);
    proflint_baseline_free(recorded);
    proflint_report_free(report);
}

/* A log that has failed stays so, which makes all of it one call. */
static proflint_status write_log(account *told, proflint_style style, const char *entry)
{
    conduit stream = {0};
    proflint_log *log = proflint_log_new(style, write_to_conduit, &stream);
    if (!log)
        return PROFLINT_NO_MEMORY;
    proflint_log_add(log, entry);
    proflint_log_add_failure(log, "lost", "no such file");
    proflint_status status = proflint_log_finish(log, true);
    proflint_log_free(log);
    if (status == PROFLINT_OK)
        note(told, &stream.written.digest, sizeof stream.written.digest);
    return status;
}

void run_logs(const errand *task, account *told)
{
    static const proflint_style styles[] = {PROFLINT_STYLE_COLOR, PROFLINT_STYLE_JSON,
                                            PROFLINT_STYLE_JUNIT, PROFLINT_STYLE_SARIF};
    proflint_report *report = report_on(task, told);
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        char *entry;
        MAKE(told, entry, proflint_render_report(report, styles[i], "in", NULL));
        CALL(told, write_log(told, styles[i], entry));
        free(entry);
    }
    proflint_report_free(report);
}

void run_catalogue(const errand *task, account *told)
{
    (void)task;
    RENDER(told, proflint_render_text("a\tb"));
    RENDER(told, proflint_render_failure("lost", "no such file"));
    RENDER(told, proflint_render_rule("index/zero-id", PROFLINT_STYLE_TEXT));
    for (proflint_style style = PROFLINT_STYLE_TEXT; style <= PROFLINT_STYLE_MARKDOWN; style++)
        RENDER(told, proflint_render_rules(style));
}
