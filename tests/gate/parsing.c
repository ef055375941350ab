/* What the gate reads as text: addresses, URLs and HTTP/1.1 messages. */
#include "gate/http/http1/reader.h"
#include "gate/net/address.h"
#include "gate/proxy/protocol.h"
#include "support/random.h"
#include "support/test.h"

typedef struct example {
    const char *text;
    const char *meaning; /* or a part of the complaint */
} example;

static void expect_meaning(example each, const char *problem, const char *meaning)
{
    bool is_right =
        problem ? strstr(problem, each.meaning) != NULL : !strcmp(meaning, each.meaning);
    EXPECT(is_right, "%s gave %s", each.text, problem ? problem : meaning);
}

TEST(endpoints_are_read_or_refused)
{
    const example examples[] = {
        {"4040", "127.0.0.1 4040"},
        {":0", "127.0.0.1 0"},
        {"0.0.0.0:65535", "0.0.0.0 65535"},
        {"my_gate.example:80", "my_gate.example 80"},
        {"[::]:80", ":: 80"},
        {"[fe80::1%eth0]:80", "fe80::1%eth0 80"},
        {"", "port is missing"},
        {"localhost", "port is missing"},
        {"[::1]", "port is missing"},
        {"localhost:", "up to 65535"},
        {"65536", "up to 65535"},
        {"a:-1", "up to 65535"},
        {"a:80x", "up to 65535"},
        {"a:18446744073709551696", "up to 65535"},
        {"::1:80", "needs brackets"},
        {"[::1:80", "closing bracket"},
        {"[::1]80", "only a port"},
        {"[]:80", "no IPv6 address"},
        {"[name]:80", "no IPv6 address"},
        {"a b:80", "neither a name"},
        {"http://a:80", "not a URL"},
        {text_of("%0256d:80", 0), "too long"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        endpoint read;
        const char *problem = parse_endpoint(examples[i].text, &read);
        expect_meaning(examples[i], problem, text_of("%s %u", read.host, read.port));
    }
}

TEST(urls_are_read_or_refused)
{
    const example examples[] = {
        {"http://a", "plain a 80 a "},
        {"HTTPS://a/", "tls a 443 a "},
        {"http://a:4040/b/c%20d//", "plain a 4040 a:4040 /b/c%20d"},
        {"https://[::1]:7070/b", "tls ::1 7070 [::1]:7070 /b"},
        {"a:4040", "http://"},
        {"grpc://a", "http://"},
        {"http://", "host is missing"},
        {"http://:80", "host is missing"},
        {"http://a:0", "cannot be 0"},
        {"http://a:", "up to 65535"},
        {"http://user:secret@a", "password"},
        {"http://a?b", "query"},
        {"http://a/#b", "fragment"},
        {"http://a/b\r\nc", "percent-encoded"},
        {text_of("http://%0300d", 0), "too long"},
        {text_of("http://a/%01023d", 0), "too long"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        base_url read;
        const char *problem = parse_base_url(examples[i].text, &read);
        expect_meaning(examples[i], problem,
                       text_of("%s %s %u %s %s", read.is_tls ? "tls" : "plain", read.endpoint.host,
                               read.endpoint.port, read.authority, read.prefix));
    }
}

static const char *with_fields(const char *story, const http_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        story = text_of("%s%s=%s,", story, fields->items[i].name, fields->items[i].value);
    return story;
}

static const char *with_message(const char *story, http1_reader *reader)
{
    int size = (int)evbuffer_get_length(reader->body);
    story = text_of("%s%s %s ", story, reader->head.method, reader->head.target);
    story = text_of("%s<%.*s>", with_fields(story, &reader->head.fields), size,
                    size > 0 ? (const char *)evbuffer_pullup(reader->body, -1) : "");
    evbuffer_drain(reader->body, (size_t)size);
    return text_of("%s;", with_fields(story, &reader->trailers));
}

/* What a reader makes of requests that come in pieces of up to `most` bytes. */
static const char *story_of(const char *text, size_t most, dice *d)
{
    http1_reader reader;
    start_reader(&reader, HTTP_REQUEST);
    struct evbuffer *input = evbuffer_new();
    const char *story = "";
    read_result result = READ_MORE;
    while (result != READ_REFUSED && (result != READ_MORE || *text)) {
        size_t size = strnlen(text, d ? roll_between(d, 1, most) : most);
        evbuffer_add(input, text, size);
        text += size;
        result = read_message(&reader, input);
        if (result == READ_END || (result == READ_HEAD && reader.framing == FRAMING_NONE)) {
            story = with_message(story, &reader);
            restart_reader(&reader);
        }
    }
    evbuffer_free(input);
    free_reader(&reader);
    return result == READ_REFUSED ? text_of("%srefused", story) : story;
}

static const char requests[] = "POST /\xc3\xbc HTTP/1.1\r\nA:  b c \t\r\nEmpty:\r\n"
                               "Content-Length: 3 \r\n\r\n\n \r"
                               "\r\nPUT /b HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n"
                               "1;x=y\r\n\r\r\nA\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n"
                               "GET /c HTTP/1.0\r\n\r\n";

TEST(requests_are_read_byte_by_byte)
{
    assert_string_equal(story_of(requests, 1, NULL),
                        "POST /%C3%BC a=b c,empty=,content-length=3,<\n \r>;"
                        "PUT /b transfer-encoding=Chunked,<\r0123456789>sum=1,;GET /c <>;");
}

static void split_damaged_requests(dice *d)
{
    static const char telling[] = "\r\n \t:;,01a\x80";
    char *text = text_of("%s", requests);
    for (size_t count = roll_below(d, 3); count > 0; count--)
        text[roll_below(d, sizeof requests - 1)] = telling[roll_below(d, sizeof telling - 1)];
    add_context("%s", text);
    assert_string_equal(story_of(text, 9, d), story_of(text, sizeof requests, NULL));
}

TEST(how_bytes_are_split_changes_nothing)
{
    for_each_seed(1000, split_damaged_requests);
}

TEST(a_path_tells_the_protocol_and_the_route)
{
    static const struct {
        const char *target;
        const char *type;
        protocol spoken;
        proflint_route route;
        bool is_upload;
    } rows[] = {
        {"/a/ingest?name=b", "", PROTOCOL_INGEST, PROFLINT_ROUTE_INGEST, true},
        {"/ingest?format=jfr", "", PROTOCOL_INGEST, PROFLINT_ROUTE_NONE, true},
        {"/push.v1.PusherService/Push", "application/proto", PROTOCOL_CONNECT, PROFLINT_ROUTE_PUSH,
         true},
        {"/v1development/profiles", "application/json", PROTOCOL_STATUS_JSON, PROFLINT_ROUTE_OTLP,
         true},
        {"/v1development/profiles", "text/plain", PROTOCOL_STATUS_PROTO, PROFLINT_ROUTE_NONE, true},
        {"/v2.ProfilesService/Export", "application/grpc", PROTOCOL_GRPC, PROFLINT_ROUTE_NONE,
         true},
        {"/api/profiles/writeraw", "", PROTOCOL_STATUS_JSON, PROFLINT_ROUTE_WRITE_RAW, true},
        {"/api/profiles/writearrow", "", PROTOCOL_STATUS_JSON, PROFLINT_ROUTE_NONE, true},
        {"/api/profiles/write", "", PROTOCOL_STATUS_JSON, PROFLINT_ROUTE_NONE, false},
        {"/querier.v1.QuerierService/Series", "", PROTOCOL_CONNECT, PROFLINT_ROUTE_NONE, false},
        {"/render?from=/ingest", "", PROTOCOL_PLAIN, PROFLINT_ROUTE_NONE, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        http_field type = {text_of("content-type"), text_of("%s", rows[i].type)};
        http_head head = {.method = text_of("POST"),
                          .target = text_of("%s", rows[i].target),
                          .fields = {&type, 1}};
        request_kind kind = classify_request(&head, HTTP_2);
        assert_int_equal(kind.protocol, rows[i].spoken);
        assert_int_equal(kind.route, rows[i].route);
        assert_int_equal(kind.is_upload, rows[i].is_upload);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(endpoints_are_read_or_refused),           CASE(urls_are_read_or_refused),
        CASE(a_path_tells_the_protocol_and_the_route), CASE(requests_are_read_byte_by_byte),
        CASE(how_bytes_are_split_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
