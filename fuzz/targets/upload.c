/* The gate's envelopes. An input is three lines, with the target, content type and encoding of a
 * request, and then its body. With no target, the body is a record of a queue. */
#include <strings.h>

#include "fuzz/checks/jobs.h"
#include "fuzz/checks/totals.h"
#include "fuzz/seeds.h"
#include "support/otlp_generate.h"
#include "support/uploads.h"

enum {
    MOST_ITEMS = 8, /* that are mended; the rest are left out */
};

static request request_in(bytes input)
{
    request sent;
    sent.target = take_line(&input);
    sent.type = take_line(&input);
    sent.encoding = take_line(&input);
    sent.body = input;
    return sent;
}

static bytes input_of(request sent)
{
    const char *head =
        text_of("%s\n%s\n%s\n", sent.target, sent.type, sent.encoding ? sent.encoding : "");
    return join(bytes_of(head), sent.body);
}

static void open_in(proflint_upload *upload, const proflint_options *options, request sent)
{
    bytes body = exact_copy(sent.body);
    assert_int_equal(*sent.target
                         ? proflint_upload_open(upload, options, sent.target, sent.type,
                                                sent.encoding, body.data, body.size)
                         : proflint_upload_open_record(upload, options, body.data, body.size),
                     PROFLINT_OK);
    assert_true(proflint_upload_item_count(upload) > 0);
}

/* Sets every other profile of an OTLP request apart, as the gate does for its overrides. */
static void divide(proflint_upload *upload, const proflint_options *options)
{
    proflint_report *report = warm_report();
    assert_int_equal(proflint_upload_validate(upload, 0, report, options), PROFLINT_OK);
    size_t count = proflint_report_profile_count(report);
    if (!proflint_report_service(report, 1))
        return;
    bool *moves = NEW(bool, count);
    for (size_t i = 1; i < count; i += 2)
        moves[i] = true;
    proflint_status status = proflint_upload_divide(upload, 0, moves, count);
    assert_true(status == PROFLINT_OK || status == PROFLINT_BAD_ARGUMENT);
}

typedef struct tally {
    size_t kept;
    bool is_changed;
} tally;

static tally mend_items(proflint_upload *upload, const proflint_options *options)
{
    proflint_report *report = warm_report();
    tally done = {0};
    for (size_t item = 0; item < proflint_upload_item_count(upload); item++) {
        bool is_kept = item < MOST_ITEMS;
        if (is_kept) {
            assert_non_null(proflint_upload_service(upload, item));
            assert_int_equal(proflint_upload_repair(upload, item, report, options), PROFLINT_OK);
            is_kept = proflint_report_ok(report);
            if (is_kept)
                expect_totals_kept(report);
            else
                expect_refused(report);
        }
        if (!is_kept)
            assert_int_equal(proflint_upload_leave_out(upload, item), PROFLINT_OK);
        done.kept += is_kept;
        done.is_changed |= !is_kept || proflint_report_changed(report);
    }
    return done;
}

static void expect_settled(proflint_upload *upload, const proflint_options *options)
{
    proflint_report *report = warm_report();
    for (size_t item = 0; item < proflint_upload_item_count(upload); item++) {
        assert_int_equal(proflint_upload_validate(upload, item, report, options), PROFLINT_OK);
        EXPECT(proflint_report_ok(report), "the rebuilt request does not validate:\n%s",
               TOLD(report));
        assert_int_equal(proflint_upload_repair(upload, item, report, options), PROFLINT_OK);
        EXPECT(proflint_report_ok(report) && !proflint_report_changed(report),
               "a second repair finds work:\n%s", TOLD(report));
    }
}

static void free_upload(void *upload)
{
    proflint_upload_free(upload);
}

static void run(bytes input)
{
    proflint_upload *upload = release_with_scope(proflint_upload_new(), free_upload);
    request sent = request_in(input);
    if (*sent.target &&
        proflint_route_of(sent.target, sent.type, sent.encoding) == PROFLINT_ROUTE_NONE)
        return;

    proflint_options *options = options_for(NULL);
    assert_int_equal(proflint_options_set_switch(options, PROFLINT_TRACE_PROFILES, true),
                     PROFLINT_OK);
    open_in(upload, options, sent);
    size_t sent_count = proflint_upload_item_count(upload);
    divide(upload, options);
    bool is_divided = proflint_upload_item_count(upload) > sent_count;
    tally done = mend_items(upload, options);
    if (done.kept == 0)
        return;

    request again = rebuilt(upload);
    if (!done.is_changed && !is_divided) {
        EXPECT(same_bytes(again.body, sent.body), "a healthy request does not stay as it came");
        return;
    }
    again.target = *sent.target ? again.target : "";
    open_in(upload, options, again);
    assert_int_equal(proflint_upload_item_count(upload), is_divided ? 1 : done.kept);
    expect_settled(upload, options);
}

/* ---- Seeds ---- */

static const char *header(const char *head, const char *name)
{
    for (const char *line = head; (line = strchr(line, '\n'));) {
        line++;
        if (strncasecmp(line, name, strlen(name)) != 0)
            continue;
        const char *value = line + strlen(name) + strspn(line + strlen(name), " ");
        return text_of("%.*s", (int)strcspn(value, "\r"), value);
    }
    return "";
}

static void sow_if_request(example found, sow_function *sow)
{
    const char *text = (const char *)found.content.data;
    const char *end = strstr(text, "\r\n\r\n");
    if (strncmp(text, "POST ", strlen("POST ")) != 0 || !end)
        return;
    const char *head = text_of("%.*s", (int)(end - text), text);
    const char *target = head + strlen("POST ");
    sow(input_of((request){text_of("%.*s", (int)strcspn(target, " "), target),
                           header(head, "Content-Type:"), header(head, "Content-Encoding:"),
                           slice(found.content, strlen(head) + 4, found.content.size)}));
}

static bytes roll_pprof(dice *d)
{
    static const char *const paths[] = {"healthy/zero-with-unit.pb", "healthy/addresses.pb",
                                        "sample/value-count.too-few.pb", "showcase.pb"};
    bytes profile = read_example(PICK(d, paths));
    return one_in(d, 4) ? gzip(profile) : profile;
}

static request roll_otlp(dice *d, const char *encoding)
{
    if (one_in(d, 5))
        return transported((request){OTLP_PATH, "application/json", encoding,
                                     read_example("healthy/otlp-json.json")});
    bytes payload =
        generate_faulty_otlp(d, (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT), 1).input;
    if (one_in(d, 2))
        payload = read_example("healthy/pyroscope-services.pb");
    return transported(one_in(d, 2)
                           ? (request){EXPORT_PATH, GRPC_TYPE, encoding, payload}
                           : (request){OTLP_PATH, "application/x-protobuf", encoding, payload});
}

static bytes generate(dice *d)
{
    static const char *const encodings[] = {NULL, NULL, NULL, NULL, "gzip", "zstd"};
    const char *encoding = PICK(d, encodings);
    if (one_in(d, 8))
        return input_of(
            (request){"", "", "", one_in(d, 2) ? roll_pprof(d) : roll_otlp(d, encoding).body});
    if (one_in(d, 3))
        return input_of(roll_otlp(d, encoding));
    channel way = (channel)roll_below(d, PPROF_CHANNEL_COUNT);
    sent_profile profiles[] = {
        {.labels = SHOP, .infos = "2"}, {.labels = NULL}, {.labels = SHOP ",env=a,env=a"}};
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        profiles[i].profile = roll_pprof(d);
    size_t count = is_batch(way) ? (size_t)roll_between(d, 1, COUNT_OF(profiles)) : 1;
    return input_of(request_of(way, profiles, count, is_batch(way) ? encoding : NULL));
}

static void seed(sow_function *sow)
{
    for_each_example(sow_if_request, sow);
    sow_generated(80, generate, sow);
}

const fuzz_target upload_target = {"upload", run, seed};
