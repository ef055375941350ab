/* A rebuilt request is the one that would have been sent with the mended profiles, and no damage to
 * an envelope gets past its check. */
#include "support/uploads.h"

#include "support/faults.h"
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

enum {
    MOST_ITEMS = 5,
};

static const char *roll_encoding(dice *d, channel way)
{
    return one_in(d, 2) ? NULL : way >= WRITE_RAW_GRPC && one_in(d, 2) ? "zstd" : "gzip";
}

static void check_round_trip(dice *d)
{
    channel way = (channel)roll_below(d, PPROF_CHANNEL_COUNT);
    const char *encoding = roll_encoding(d, way);
    size_t count = is_batch(way) ? roll_between(d, 1, MOST_ITEMS) : 1;
    sent_profile sent[MOST_ITEMS] = {0};
    for (size_t i = 0; i < count; i++) {
        bytes profile =
            one_in(d, 2) ? generate_payload(d) : generate_faulty_profile(d, false).input;
        sent[i].profile = one_in(d, 2) ? gzip(profile) : profile;
        sent[i].labels = i == 0 || one_in(d, 2) ? text_of(SHOP ",item=%zu", i) : NULL;
    }
    proflint_upload *upload = open_upload(NULL, request_of(way, sent, count, encoding));
    assert_int_equal(proflint_upload_item_count(upload), count);

    proflint_options *as_file = new_options();
    if (!is_batch(way)) /* Pyroscope replaces such a time itself */
        proflint_options_ignore(as_file, "time/wrong-unit");
    sent_profile kept[MOST_ITEMS];
    size_t kept_count = 0;
    const char *labels = NULL;
    for (size_t i = 0; i < count; i++) {
        labels = sent[i].labels ? sent[i].labels : labels;
        assert_string_equal(proflint_upload_service(upload, i), "shop");
        if (i + 1 < count && one_in(d, 3)) {
            assert_int_equal(proflint_upload_leave_out(upload, i), PROFLINT_OK);
            continue;
        }
        bytes mended = output_of(repair_item(upload, i, NULL));
        assert_true(same_bytes(mended, output_of(repair(as_file, sent[i].profile))));
        kept[kept_count++] = (sent_profile){mended, labels, NULL};
        labels = NULL;
    }
    expect_same_request(rebuilt(upload), request_of(way, kept, kept_count, encoding));
    expect_healthy(NULL, rebuilt(upload));
}

TEST(only_the_profiles_change)
{
    for_each_seed(60, check_round_trip);
}

static request roll_export(dice *d, bytes payload)
{
    static const char *const encodings[] = {NULL, "gzip", "zstd"};
    const char *encoding = PICK(d, encodings);
    if (payload.data[0] == '{')
        return transported((request){OTLP_PATH, "application/json", encoding, payload});
    return transported(one_in(d, 2)
                           ? (request){EXPORT_PATH, GRPC_TYPE, encoding, payload}
                           : (request){OTLP_PATH, "application/x-protobuf", encoding, payload});
}

static void check_export(dice *d)
{
    bytes healthy = encode(generate_otlp(d, NEWEST_LAYOUT, 0).root);
    expect_healthy(NULL, roll_export(d, healthy));
    expect_healthy(NULL, roll_export(d, converted(converting_to("otlp-json", 0), healthy)));

    bytes faulty = generate_faulty_otlp(d, NEWEST_LAYOUT, 2).input;
    dice again = *d;
    proflint_upload *upload = open_upload(NULL, roll_export(d, faulty));
    assert_false(proflint_report_ok(validate_item(upload, 0, NULL)));
    assert_true(proflint_report_changed(repair_item(upload, 0, NULL)));
    expect_same_request(rebuilt(upload), roll_export(&again, output_of(repair(NULL, faulty))));
}

TEST(otlp_keeps_its_transport)
{
    for_each_seed(20, check_export);
}

static request small_request(channel way, const char *encoding)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 5);
    sent_profile sent[] = {{serialize(profile), SHOP, NULL},
                           {gzip(serialize(profile)), NULL, NULL}};
    request whole = request_of(way, sent, COUNT_OF(sent), encoding);
    if (way == INGEST_FORM) {
        whole.target = "/ingest?name=shop%7Benv%3Dtest%2Czone%3Da%7D&spyName=gospy";
        bytes config =
            form_part("sample_type_config", LITERAL("{\"cpu\":{\"units\":\"\\u00b5\"}}"));
        whole.body = replaced(whole.body, FORM_END, join(config, FORM_END));
    }
    return whole;
}

/* Whatever can be mended comes out without an error, and a saved copy has the same faults. */
static void check_damaged(request damaged, proflint_report *report)
{
    proflint_upload *upload = open_upload(NULL, damaged);
    const proflint_report *of_file = validate(NULL, saved_request(damaged));
    bool is_mended = true;
    for (size_t item = 0; item < proflint_upload_item_count(upload); item++) {
        assert_int_equal(proflint_upload_validate(upload, item, report, NULL), PROFLINT_OK);
        const proflint_finding *finding;
        for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
            if (strncmp(finding->rule, "upload/", strlen("upload/")) == 0)
                expect_finding(of_file, finding->rule);
        assert_int_equal(proflint_upload_repair(upload, item, report, NULL), PROFLINT_OK);
        is_mended &= proflint_report_ok(report);
    }
    proflint_upload *again = open_upload(NULL, rebuilt(upload));
    for (size_t item = 0; is_mended && item < proflint_upload_item_count(again); item++) {
        assert_int_equal(proflint_upload_validate(again, item, report, NULL), PROFLINT_OK);
        EXPECT(proflint_report_ok(report), "%s", rendered(report, PROFLINT_STYLE_TEXT));
    }
}

static void check_mutant(dice *d)
{
    static const char marks[] = "{}=,&%+;a";
    channel way = (channel)roll_below(d, PPROF_CHANNEL_COUNT);
    request damaged = small_request(way, one_in(d, 4) ? roll_encoding(d, way) : NULL);
    char *target = text_of("%s", damaged.target);
    char *query = strchr(target, '?');
    for (size_t i = roll_between(d, 1, 3); i > 0; i--) {
        if (query && one_in(d, 2))
            query[1 + roll_below(d, strlen(query) - 1)] = marks[roll_below(d, strlen(marks))];
        else
            damaged.body = mutate(d, damaged.body);
    }
    damaged.target = target;
    check_damaged(damaged, new_report());
}

TEST(damaged_envelopes_are_mended_or_refused)
{
    for_each_seed(400, check_mutant);
}

/* Protobuf may end after any field, and a form after any delimiter. */
TEST(every_cut_is_found)
{
    static const channel ways[] = {INGEST_FORM, PUSH_PROTO, PUSH_JSON, WRITE_RAW_GRPC};
    static const size_t sound_cuts[] = {3, 1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        size_t sound = 0;
        for (size_t size = 0; size < small_request(ways[i], NULL).body.size; size++) {
            add_context("channel %d, cut at %zu\n", ways[i], size);
            request cut = small_request(ways[i], NULL);
            cut.body.size = size;
            sound += proflint_report_ok(validate_item(open_upload(NULL, cut), 0, NULL));
            end_scope();
        }
        assert_int_equal(sound, sound_cuts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(only_the_profiles_change),
        CASE(otlp_keeps_its_transport),
        CASE(damaged_envelopes_are_mended_or_refused),
        CASE(every_cut_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
