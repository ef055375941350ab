/* OTLP in each encoding, framing and compression, from a buffer and from a stream. */
#include <stdlib.h>

#include "support/json.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

typedef enum framing {
    BARE, /* one message, or for JSON one a line */
    LENGTHS,
    LENGTHS_AND_ZSTD,
} framing;

typedef enum wrapper {
    PLAIN,
    GZIP,
    ZSTD,
} wrapper;

typedef struct form {
    const char *name;
    bool is_json;
    framing frames;
    wrapper around;
    size_t records;
} form;

static const form forms[] = {
    {"one message", false, BARE, PLAIN, 1},
    {"one message in gzip", false, BARE, GZIP, 1},
    {"one message in zstd", false, BARE, ZSTD, 1},
    {"JSON", true, BARE, PLAIN, 1},
    {"JSON in gzip", true, BARE, GZIP, 1},
    {"JSON lines", true, BARE, PLAIN, 4},
    {"JSON lines in gzip", true, BARE, GZIP, 3},
    {"JSON lines in zstd", true, BARE, ZSTD, 3},
    {"one record", false, LENGTHS, PLAIN, 1},
    {"records", false, LENGTHS, PLAIN, 4},
    {"records in gzip", false, LENGTHS, GZIP, 3},
    {"records in zstd", false, LENGTHS, ZSTD, 3},
    {"records of zstd", false, LENGTHS_AND_ZSTD, PLAIN, 3},
    {"records of JSON in zstd", true, LENGTHS_AND_ZSTD, PLAIN, 3},
};

enum {
    MOST_RECORDS = 4,
    NO_RECORD = MOST_RECORDS,
    PREFIX_SIZE = 4,
};

static const form *form_in_hand;

static void for_each_form(size_t seeds, void (*run)(dice *d))
{
    for (form_in_hand = forms; form_in_hand < forms + COUNT_OF(forms); form_in_hand++)
        for_each_seed(seeds, run);
}

static bytes frame(const form *f, bytes content)
{
    if (f->frames == BARE)
        return f->is_json ? join(content, LITERAL("\n")) : content;
    if (f->frames == LENGTHS_AND_ZSTD)
        content = zstd(content, true);
    builder out = {0};
    for (int shift = 24; shift >= 0; shift -= 8)
        put_byte(&out, (uint8_t)(content.size >> shift));
    put(&out, content);
    return built(&out);
}

/* Takes a record, framing and all, off the front of `rest`. */
static bytes take_record(const form *f, bytes *rest)
{
    size_t size = rest->size;
    if (f->frames != BARE) {
        assert_in_range(rest->size, PREFIX_SIZE, SIZE_MAX);
        size = 0;
        for (size_t i = 0; i < PREFIX_SIZE; i++)
            size = size << 8 | rest->data[i];
        size += PREFIX_SIZE;
    } else if (f->is_json) {
        const uint8_t *end = memchr(rest->data, '\n', rest->size);
        EXPECT(end, "a line has no end");
        size = (size_t)(end + 1 - rest->data);
    }
    bytes record = slice(*rest, 0, size);
    *rest = slice(*rest, size, rest->size);
    return record;
}

static bytes unframe(const form *f, bytes record)
{
    bytes content = slice(record, f->frames == BARE ? 0 : PREFIX_SIZE, record.size);
    return f->frames == LENGTHS_AND_ZSTD ? unzstd(content) : content;
}

static bytes wrap(const form *f, bytes content)
{
    return f->around == GZIP ? gzip(content) : f->around == ZSTD ? zstd(content, false) : content;
}

static bytes unwrap(const form *f, bytes file)
{
    assert_int_equal(file.data[0] == 0x1f, f->around == GZIP);
    return f->around == ZSTD ? unzstd(file) : gunzip(file);
}

static const cJSON *json_of(otlp payload)
{
    bytes text = converted(converting_to("otlp-json", payload.layout), encode(payload.root));
    return parse_json((const char *)join(text, LITERAL("\0")).data);
}

static bytes printed(char *text)
{
    return bytes_of(release_with_scope(text, free));
}

/* Makes the leaf of stack 1 dangle in both the payload and the bytes. A conversion would mend it,
 * so JSON is edited afterwards. */
static bytes write_record(const form *f, otlp payload, bool is_faulty)
{
    const int nowhere = 70000;
    const cJSON *tree = f->is_json ? json_of(payload) : NULL;
    if (is_faulty)
        replace_number(child_at(CHILD(payload.root, "dictionary"), "stack_table", 1),
                       "location_indices", 0, nowhere);
    if (!tree)
        return encode(payload.root);
    if (is_faulty) {
        const cJSON *stack = member(member(tree, "dictionary"), "stackTable")->child->next;
        cJSON_SetNumberValue(member(stack, "locationIndices")->child, nowhere);
    }
    return printed(cJSON_PrintUnformatted(tree));
}

typedef struct file {
    const form *form;
    bytes whole;
    otlp payloads[MOST_RECORDS];
    bytes records[MOST_RECORDS];
    size_t faulty; /* or NO_RECORD */
} file;

static file generate_file(dice *d, bool has_fault)
{
    const form *f = form_in_hand;
    int layout = (int)roll_between(d, FIRST_WITH_BLANK_ROWS, NEWEST_LAYOUT);
    add_context(", %s, layout 1.%d", f->name, layout);
    file made = {f, .faulty = has_fault ? roll_below(d, f->records) : NO_RECORD};
    builder all = {0};
    for (size_t i = 0; i < f->records; i++) {
        made.payloads[i] = generate_otlp(d, layout, WITH_PROFILE_IDS);
        made.records[i] = frame(f, write_record(f, made.payloads[i], i == made.faulty));
        put(&all, made.records[i]);
    }
    made.whole = wrap(f, built(&all));
    return made;
}

static void check_healthy(dice *d)
{
    file made = generate_file(d, false);
    const proflint_report *verdict = validate(NULL, made.whole);
    expect_no_findings(verdict);
    assert_string_equal(proflint_report_format(verdict), "otlp");
    assert_int_equal(proflint_report_record_count(verdict), made.form->records);
    size_t profile_count = 0;
    for (size_t i = 0; i < made.form->records; i++)
        profile_count += profiles_of(made.payloads[i]).count;
    assert_int_equal(proflint_report_profile_count(verdict), profile_count);

    const proflint_report *report = repair(NULL, made.whole);
    expect_ok(report);
    assert_false(proflint_report_changed(report));
    assert_true(same_bytes(output_of(report), made.whole));
}

TEST(every_form_is_read_and_comes_out_byte_for_byte)
{
    for_each_form(3, check_healthy);
}

static void expect_payload(otlp expected, bytes content, bool is_json)
{
    assert_int_equal(content.data[0] == '{', is_json);
    if (is_json)
        content = converted(converting_to("otlp", expected.layout), content);
    meaning wanted = otlp_meaning(expected, EVERYTHING);
    meaning seen = otlp_meaning(expect_written(expected.layout, content), EVERYTHING);
    expect_same_meaning(&wanted, &seen);
}

static void check_faulty(dice *d)
{
    file made = generate_file(d, true);
    const form *f = made.form;
    const proflint_finding *finding =
        expect_only(validate(NULL, made.whole), "index/dangling-location");
    bool is_numbered = f->records > 1 || f->frames != BARE;
    assert_int_equal(finding->record, is_numbered ? (int64_t)made.faulty : -1);

    const proflint_report *report = repair(NULL, made.whole);
    bytes rest = unwrap(f, expect_mended(report, NULL));
    assert_int_equal(find_fix(report, finding->rule)->record, finding->record);
    for (size_t i = 0; i < f->records; i++) {
        bytes record = take_record(f, &rest);
        assert_int_equal(same_bytes(record, made.records[i]), i != made.faulty);
        if (i == made.faulty)
            expect_payload(made.payloads[i], unframe(f, record), f->is_json);
    }
    assert_int_equal(rest.size, 0);
}

TEST(a_finding_names_its_record_and_repair_touches_no_other)
{
    for_each_form(4, check_faulty);
}

static void check_pretty_json(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_WRITTEN_LAYOUT, NEWEST_LAYOUT);
    add_context(", layout 1.%d", layout);
    otlp payload = generate_otlp(d, layout, WITH_PROFILE_IDS);
    bytes pretty = printed(cJSON_Print(json_of(payload)));
    builder text = {0};
    put(&text, LITERAL("\xef\xbb\xbf"));
    for (size_t i = 0; i < pretty.size; i++)
        put(&text, pretty.data[i] == '\n' ? LITERAL("\r\n") : slice(pretty, i, i + 1));

    const proflint_report *verdict = validate(NULL, built(&text));
    expect_no_findings(verdict);
    assert_int_equal(proflint_report_record_count(verdict), 1);
    expect_payload(payload, converted(converting_to("otlp", layout), built(&text)), false);
}

TEST(json_keeps_everything_though_indented_and_with_a_bom_and_crlf)
{
    for_each_seed(20, check_pretty_json);
}

/* ---- Streams ---- */

typedef struct stream {
    bytes input;
    size_t longest_read;
    size_t failing_offset; /* a read that starts here or later fails; 0 for never */
    bool refuses_writes;
    size_t at;
    bool has_failed;
    builder output;
} stream;

static ptrdiff_t read_stream(void *context, void *buffer, size_t size)
{
    stream *s = context;
    EXPECT(!s->has_failed, "a stream is read after it failed");
    s->has_failed = s->failing_offset > 0 && s->at >= s->failing_offset;
    if (s->has_failed)
        return -1;
    size = size < s->longest_read ? size : s->longest_read;
    size = size < s->input.size - s->at ? size : s->input.size - s->at;
    memcpy(buffer, s->input.data + s->at, size);
    s->at += size;
    return (ptrdiff_t)size;
}

static bool write_stream(void *context, const char *name, const void *data, size_t size)
{
    stream *s = context;
    assert_null(name);
    EXPECT(!s->has_failed, "a stream is written after it failed");
    s->has_failed = s->refuses_writes;
    put(&s->output, (bytes){data, size});
    return !s->has_failed;
}

static proflint_report *run_stream(const proflint_options *options, proflint_job job, stream *s,
                                   proflint_status expected)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_run_stream(report, options, job, read_stream,
                                         job == PROFLINT_VALIDATE ? NULL : write_stream, s, 0),
                     expected);
    assert_null(output_of(report).data);
    if (expected != PROFLINT_OK) {
        assert_false(proflint_report_ok(report));
        assert_null(proflint_report_finding(report, 0));
    }
    return report;
}

static void check_small_reads(dice *d)
{
    file made = generate_file(d, !one_in(d, 3));
    const proflint_options *options = converting_to(one_in(d, 2) ? "otlp" : "otlp-json", 0);
    const proflint_report *buffered[] = {
        [PROFLINT_VALIDATE] = validate(options, made.whole),
        [PROFLINT_REPAIR] = repair(options, made.whole),
        [PROFLINT_CONVERT] = convert(options, made.whole),
    };
    expect_ok(buffered[PROFLINT_CONVERT]);
    for (proflint_job job = PROFLINT_VALIDATE; job <= PROFLINT_CONVERT; job++) {
        stream s = {made.whole, .longest_read = one_in(d, 2) ? 1 : roll_between(d, 2, 300)};
        const proflint_report *report = run_stream(options, job, &s, PROFLINT_OK);
        assert_string_equal(rendered(report, PROFLINT_STYLE_JSON),
                            rendered(buffered[job], PROFLINT_STYLE_JSON));
        bytes output = proflint_report_changed(report) ? built(&s.output) : made.whole;
        if (job != PROFLINT_VALIDATE)
            assert_true(same_bytes(output, output_of(buffered[job])));
    }
}

TEST(a_stream_of_small_reads_gives_what_a_buffer_does)
{
    for_each_form(3, check_small_reads);
}

static void check_failures(dice *d)
{
    file made = generate_file(d, true);
    const proflint_options *options = converting_to("otlp", 0);
    for (proflint_job job = PROFLINT_VALIDATE; job <= PROFLINT_CONVERT; job++) {
        size_t offset = roll_between(d, 1, made.whole.size - 8);
        run_stream(options, job, &(stream){made.whole, .longest_read = 7, .failing_offset = offset},
                   PROFLINT_READ_FAILED);
        if (job != PROFLINT_VALIDATE)
            run_stream(options, job,
                       &(stream){made.whole, .longest_read = SIZE_MAX, .refuses_writes = true},
                       PROFLINT_WRITE_FAILED);
    }
}

TEST(a_failing_stream_fails_the_run)
{
    for_each_form(2, check_failures);
}

static void check_long_stream(dice *d)
{
    enum {
        REPEATS = 40,
    };
    if (form_in_hand->records == 1)
        return;
    file made = generate_file(d, false);
    const form *f = made.form;
    size_t largest = 0;
    builder all = {0};
    for (size_t i = 0; i < f->records * REPEATS; i++) {
        bytes record = made.records[i % f->records];
        size_t size = i < f->records ? unframe(f, record).size : 0;
        largest = size > largest ? size : largest;
        put(&all, record);
    }

    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_max_size(options, largest + PREFIX_SIZE), PROFLINT_OK);
    stream s = {wrap(f, built(&all)), .longest_read = 4096};
    const proflint_report *report = run_stream(options, PROFLINT_VALIDATE, &s, PROFLINT_OK);
    expect_no_findings(report);
    assert_int_equal(proflint_report_record_count(report), f->records * REPEATS);

    assert_int_equal(proflint_options_set_max_size(options, largest - 2), PROFLINT_OK);
    s.at = 0;
    expect_finding(run_stream(options, PROFLINT_VALIDATE, &s, PROFLINT_OK), "input/limit");
}

TEST(the_size_limit_is_for_each_record)
{
    for_each_form(1, check_long_stream);
}

static void check_cut_record(dice *d)
{
    if (form_in_hand->records == 1 || form_in_hand->around != PLAIN)
        return;
    file made = generate_file(d, false);
    size_t last = made.form->records - 1;
    bytes cut =
        slice(made.whole, 0, made.whole.size - roll_between(d, 2, made.records[last].size - 1));
    assert_int_equal(expect_finding(validate(NULL, cut), "input/truncated")->record, last);
    expect_refused(repair(NULL, cut));
}

TEST(a_cut_names_the_last_record)
{
    for_each_form(4, check_cut_record);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_form_is_read_and_comes_out_byte_for_byte),
        CASE(a_finding_names_its_record_and_repair_touches_no_other),
        CASE(json_keeps_everything_though_indented_and_with_a_bom_and_crlf),
        CASE(a_stream_of_small_reads_gives_what_a_buffer_does),
        CASE(a_failing_stream_fails_the_run),
        CASE(the_size_limit_is_for_each_record),
        CASE(a_cut_names_the_last_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
