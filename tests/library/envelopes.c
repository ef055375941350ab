/* HTTP messages, forms, gRPC frames and base64, as tools really save them. */
#include "support/generate.h"
#include "support/run.h"
#include "support/wrappings.h"

static bytes profile_of(int64_t value)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, value);
    return serialize(profile);
}

static void expect_holds(bytes input, const char *layers, const char *total)
{
    add_context("%s\n", layers);
    const proflint_report *report = repair(NULL, input);
    expect_repaired(report, NULL);
    expect_layers(report, layers);
    assert_string_equal(proflint_report_total(report, 0)->after, total);
}

static void expect_said(bytes input, const char *rule, const char *part)
{
    const char *message = expect_finding(validate(NULL, input), rule)->message;
    EXPECT(strstr(message, part), "\"%s\" does not say %s", message, part);
    expect_refused(repair(NULL, input));
}

TEST(what_curl_saves_is_read_by_its_bytes)
{
    static const char *const heads[] = {
        "HTTP/2 200 \r\ncontent-type: application/octet-stream\r\n\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 9\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Encoding: br\r\nContent-Length: 9000\r\n\r\n",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\n",
        "HTTP/1.1 302 Found\r\nContent-Length: 41\r\nLocation: /b\r\n\r\nHTTP/1.1 200 OK\r\n\r\n",
        "HTTP/1.0 200 OK\nServer: edited on Unix\n\n",
        "GET /debug/pprof/heap HTTP/1.1\r\nHost: a\r\n\r\nHTTP/1.1 200 OK\r\n\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        expect_holds(join(bytes_of(heads[i]), profile_of(5)), "http", "5");
        expect_holds(join(bytes_of(heads[i]), gzip(profile_of(5))), "http gzip", "5");
    }
}

TEST(a_capture_of_several_messages_keeps_every_profile)
{
    bytes ok = http_message("HTTP/1.1 200 OK\r\n", LITERAL("{}"));
    bytes first = http_message("POST /ingest HTTP/1.1\r\n", gzip(profile_of(5)));
    bytes second = join(LITERAL("POST /ingest HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"),
                        chunked(gzip(profile_of(7))));
    expect_holds(join(join(first, ok), join(second, ok)), "http gzip", "12");
    expect_holds(join(grpc_frame(profile_of(5)), grpc_frame(gzip(profile_of(7)))), "grpc", "12");
}

TEST(replies_without_lengths_are_told_apart)
{
    builder capture = {0};
    for (int i = 0; i < 12; i++) {
        put_text(&capture, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
        put(&capture, i % 2 ? profile_of(5) : gzip(profile_of(5)));
    }
    expect_holds(built(&capture), "http gzip", "60");
}

TEST(no_profile_hides_among_stray_bytes)
{
    bytes five = gzip(profile_of(5));
    bytes seven = profile_of(7);
    const bytes gaps[] = {LITERAL("200\n"), LITERAL("\0\0\0\0"),
                          LITERAL("\r\nwrote 1 profile\r\n")};
    const bytes seconds[] = {gzip(seven), zstd(seven, false), lz4(seven)};
    for (size_t i = 0; i < COUNT_OF(gaps) * COUNT_OF(seconds); i++)
        expect_holds(join(join(five, gaps[i % COUNT_OF(gaps)]), seconds[i / COUNT_OF(gaps)]),
                     "gzip", "12");
    expect_holds(join(five, zlib(seven)), "gzip", "12");
    expect_holds(join(slice(five, 0, five.size - 8), gzip(seven)), "gzip", "12");
    expect_holds(join(LITERAL("Defaulted container \"app\"\n"), five), "preamble gzip", "5");
    expect_said(join(five, LITERAL("\375"
                                   "7zXZ\0\0\4")),
                "input/not-a-profile", "xz");

    bytes form = join(form_part("profile", seven), FORM_END);
    expect_holds(join(form, form), "multipart", "14");
}

TEST(a_form_gives_its_profiles_but_not_the_previous_one)
{
    bytes event = form_part("event", LITERAL("{\"family\": \"go\"}"));
    bytes five = form_part("profile", profile_of(5));
    bytes form = join(join(form_part("prev_profile", profile_of(3)), five), join(event, FORM_END));
    expect_holds(form, "multipart", "5");
    assert_non_null(
        strstr(expect_only(validate(NULL, form), "input/wrapping")->remedy, "2 other parts"));
    expect_holds(join(join(five, form_part("second", gzip(profile_of(7)))), FORM_END), "multipart",
                 "12");
    expect_holds(join(LITERAL("a preamble\r\n"), join(five, FORM_END)), "multipart", "5");
    expect_said(join(event, FORM_END), "input/not-a-profile", "part \"event\"");
    expect_said(join(five, slice(event, 0, 30)), "input/truncated", "closing boundary");
}

TEST(push_and_write_raw_requests_give_their_raw_profiles)
{
    bytes label =
        wire_field(1, join(wire_field(1, LITERAL("__name__")), wire_field(2, LITERAL("cpu"))));
    bytes samples = join(wire_field(2, wire_field(1, gzip(profile_of(5)))),
                         wire_field(2, wire_field(1, gzip(profile_of(7)))));
    expect_holds(http_message("POST /push.v1.PusherService/Push HTTP/1.1\r\n",
                              wire_field(1, join(label, samples))),
                 "http push-request gzip", "12");
    expect_holds(grpc_frame(wire_field(2, join(wire_field(1, label), samples))),
                 "grpc write-raw-request gzip", "12");
}

/* The last byte of a frame's length can look like the first of a record that has a length. */
TEST(a_grpc_frame_of_any_length_is_told_from_records)
{
    for (size_t size = 1; size < 600; size++) {
        char *name = NEW(char, 3000 + size);
        memset(name, 'x', 2999 + size);
        bytes payload = join(profile_of(5), wire_field(6, bytes_of(name)));
        expect_holds(grpc_frame(payload), "grpc", "5");
        end_scope();
    }
}

TEST(base64_is_read_in_every_spelling)
{
    bytes lines = base64(gzip(profile_of(5)));
    bytes line = replaced(lines, LITERAL("\n"), LITERAL(""));
    bytes url = replaced(replaced(line, LITERAL("+"), LITERAL("-")), LITERAL("/"), LITERAL("_"));
    bytes escaped =
        replaced(replaced(lines, LITERAL("/"), LITERAL("\\/")), LITERAL("\n"), LITERAL("\\n"));
    const bytes spellings[] = {
        line,
        replaced(url, LITERAL("="), LITERAL("")),
        join(LITERAL("\xef\xbb\xbf"), replaced(lines, LITERAL("\n"), LITERAL("\r\n"))),
        join(join(LITERAL("\""), escaped), LITERAL("\"\n")),
        join(LITERAL("data:application/gzip;base64,"), line),
        join(join(LITERAL("-----BEGIN CERTIFICATE-----\n"), lines),
             LITERAL("-----END CERTIFICATE-----\n")),
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect_holds(spellings[i], "base64 gzip", "5");
    expect_holds(join(lines, base64(gzip(profile_of(7)))), "base64 gzip", "12");
}

TEST(a_message_without_a_profile_says_what_it_has)
{
    expect_said(http_message("HTTP/1.1 403 Forbidden\r\n", LITERAL("no token\n")),
                "input/not-a-profile", "HTTP 403 reply is text, not a profile: \"no token\"");
    expect_said(http_message("HTTP/1.1 422 No\r\n", LITERAL("{\"code\":\"unknown\"}")),
                "input/not-a-profile", "HTTP 422 reply");
    expect_said(http_message("HTTP/1.1 204 No Content\r\n", LITERAL("")), "input/empty",
                "HTTP 204");
    expect_said(
        http_message("POST / HTTP/1.1\r\nContent-Encoding: br\r\n", LITERAL("\x8b\x03\x80\1\2\3")),
        "input/not-a-profile", "\"br\"");
    expect_said(LITERAL("POST / HTTP/1.1\r\nAuthorization: secret"), "input/truncated", "headers");

    bytes whole = http_message("HTTP/1.1 200 OK\r\n", profile_of(5));
    expect_said(slice(whole, 0, whole.size - 3), "input/truncated", "has only");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(what_curl_saves_is_read_by_its_bytes),
        CASE(a_capture_of_several_messages_keeps_every_profile),
        CASE(replies_without_lengths_are_told_apart),
        CASE(no_profile_hides_among_stray_bytes),
        CASE(a_form_gives_its_profiles_but_not_the_previous_one),
        CASE(push_and_write_raw_requests_give_their_raw_profiles),
        CASE(a_grpc_frame_of_any_length_is_told_from_records),
        CASE(base64_is_read_in_every_spelling),
        CASE(a_message_without_a_profile_says_what_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
