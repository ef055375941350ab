#include "support/uploads.h"

enum {
    UNKNOWN_FIELD = 77,
    FRAME_HEADER_SIZE = 5,
};

/* A message in protobuf or in JSON. */
typedef struct writer {
    bool is_json;
    builder out;
} writer;

/* `value` is a message, or for JSON any value. */
static void add(writer *w, unsigned number, const char *name, bytes value)
{
    if (w->is_json)
        put_text(&w->out, text_of("%s\"%s\": ", w->out.size > 0 ? ", " : "", name));
    put(&w->out, w->is_json ? value : wire_field(number, value));
}

static void add_text(writer *w, unsigned number, const char *name, bytes text)
{
    add(w, number, name, w->is_json ? join(join(LITERAL("\""), text), LITERAL("\"")) : text);
}

static void add_list(writer *w, unsigned number, const char *name, const bytes *items, size_t count)
{
    builder array = {0};
    for (size_t i = 0; i < count; i++) {
        put_text(&array, i > 0 ? "," : "");
        put(&array, w->is_json ? items[i] : (bytes){0});
        if (!w->is_json)
            add(w, number, name, items[i]);
    }
    if (w->is_json)
        add(w, number, name, join(join(LITERAL("["), built(&array)), LITERAL("]")));
}

static bytes finished(writer *w)
{
    add_text(w, UNKNOWN_FIELD, "later", LITERAL("]} \\\" \\\\"));
    return w->is_json ? join(join(LITERAL("{"), built(&w->out)), LITERAL("}")) : built(&w->out);
}

static void add_labels(writer *w, const char *labels)
{
    bytes *items = NEW(bytes, strlen(labels) + 1);
    size_t count = 0;
    for (; *labels; labels += *labels == ',') {
        size_t name = strcspn(labels, "=");
        size_t all = strcspn(labels, ",");
        writer label = {.is_json = w->is_json};
        add_text(&label, 1, "name", slice(bytes_of(labels), 0, name));
        add_text(&label, 2, "value", slice(bytes_of(labels), name + 1, all));
        items[count++] = finished(&label);
        labels += all;
    }
    add_list(w, 1, "labels", items, count);
}

static bytes info_of(char digit, bool is_json)
{
    if (is_json)
        return bytes_of(digit == '0' ? "{}" : text_of("{\"elfType\":%c}", digit));
    return bytes_of(digit == '0' ? "" : text_of("\x08%c", digit - '0'));
}

static bytes sample_of(sent_profile sent, bool is_push, bool is_json)
{
    writer sample = {.is_json = is_json};
    add_text(&sample, 1, "rawProfile",
             is_json ? replaced(base64(sent.profile), LITERAL("\n"), LITERAL("")) : sent.profile);
    if (is_push) {
        add_text(&sample, 2, "ID", LITERAL("734fd599-6865"));
    } else if (sent.infos) {
        bytes *infos = NEW(bytes, strlen(sent.infos));
        for (size_t i = 0; sent.infos[i]; i++)
            infos[i] = info_of(sent.infos[i], is_json);
        add_list(&sample, 2, "executableInfo", infos, strlen(sent.infos));
    }
    return finished(&sample);
}

static bytes batch_of(const sent_profile *profiles, size_t count, bool is_push, bool is_json)
{
    bytes *all = NEW(bytes, count);
    bytes *items = NEW(bytes, count);
    size_t series_count = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        writer series = {.is_json = is_json};
        writer set = {.is_json = is_json};
        add_labels(is_push ? &series : &set, profiles[start].labels);
        if (!is_push)
            add(&series, 1, "labels", finished(&set));
        for (; end < count && (end == start || !profiles[end].labels); end++)
            items[end] = sample_of(profiles[end], is_push, is_json);
        add_list(&series, 2, "samples", items + start, end - start);
        all[series_count++] = finished(&series);
    }
    writer root = {.is_json = is_json};
    add_list(&root, is_push ? 1 : 2, "series", all, series_count);
    return finished(&root);
}

request request_of(channel way, const sent_profile *profiles, size_t count, const char *encoding)
{
    static const request heads[] = {
        [PUSH_PROTO] = {PUSH_PATH, .type = "application/proto"},
        [PUSH_JSON] = {PUSH_PATH, .type = "application/json; charset=utf-8"},
        [PUSH_GRPC] = {PUSH_PATH, .type = GRPC_TYPE "+proto"},
        [WRITE_RAW_GRPC] = {WRITE_RAW_PATH, .type = GRPC_TYPE},
        [WRITE_RAW_JSON] = {"/parca/api/profiles/writeraw", .type = "application/json"},
    };
    if (way == INGEST_RAW)
        return (request){"/ingest?name=shop&format=pprof&from=1", "", NULL, profiles->profile};
    if (way == INGEST_FORM)
        return (request){
            "/ingest?name=shop", FORM_TYPE, NULL,
            join(join(LITERAL("preamble\r\n"), form_part("profile", profiles->profile)),
                 join(form_part("note", LITERAL("\r\n--xYzZY2")), FORM_END))};
    request plain = heads[way];
    plain.encoding = encoding;
    plain.body =
        batch_of(profiles, count, way <= PUSH_GRPC, way == PUSH_JSON || way == WRITE_RAW_JSON);
    return transported(plain);
}

request request_with(channel way, const char *labels, bytes profile)
{
    return request_of(way, &(sent_profile){profile, labels, NULL}, 1, NULL);
}

static const char *encoding_of(request sent)
{
    return sent.encoding ? sent.encoding : "";
}

static bool is_grpc(request sent)
{
    return strncmp(sent.type, GRPC_TYPE, strlen(GRPC_TYPE)) == 0;
}

request transported(request plain)
{
    if (*encoding_of(plain))
        plain.body = *plain.encoding == 'z' ? zstd(plain.body, false) : gzip(plain.body);
    if (is_grpc(plain))
        plain.body = with_byte(grpc_frame(plain.body), 0, *encoding_of(plain) != 0);
    return plain;
}

bytes message_of(request sent)
{
    bytes body = sent.body;
    if (is_grpc(sent)) {
        body = slice(body, FRAME_HEADER_SIZE, body.size);
        assert_true(same_bytes(with_byte(grpc_frame(body), 0, sent.body.data[0]), sent.body));
        if (sent.body.data[0] == 0)
            return body;
    }
    if (!*encoding_of(sent))
        return body;
    assert_int_equal(body.data[0], *sent.encoding == 'z' ? 0x28 : 0x1f);
    return *sent.encoding == 'z' ? unzstd(body) : gunzip(body);
}

bytes saved_request(request sent)
{
    return http_message(text_of("POST %s HTTP/1.1\r\ncontent-type: %s\r\n%s-encoding: %s\r\n",
                                sent.target, sent.type, is_grpc(sent) ? "grpc" : "content",
                                encoding_of(sent)),
                        sent.body);
}

static void release_upload(void *upload)
{
    proflint_upload_free(upload);
}

proflint_upload *open_upload(const proflint_options *options, request sent)
{
    proflint_upload *upload = release_with_scope(proflint_upload_new(), release_upload);
    bytes body = exact_copy(sent.body);
    assert_int_equal(proflint_upload_open(upload, options, sent.target, sent.type, sent.encoding,
                                          body.data, body.size),
                     PROFLINT_OK);
    assert_true(proflint_upload_item_count(upload) > 0);
    return upload;
}

proflint_report *validate_item(proflint_upload *upload, size_t item,
                               const proflint_options *options)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_upload_validate(upload, item, report, options), PROFLINT_OK);
    return report;
}

proflint_report *repair_item(proflint_upload *upload, size_t item, const proflint_options *options)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_upload_repair(upload, item, report, options), PROFLINT_OK);
    return report;
}

request rebuilt(proflint_upload *upload)
{
    const proflint_request *out;
    assert_int_equal(proflint_upload_rebuild(upload, &out), PROFLINT_OK);
    return (request){text_of("%s", out->target), text_of("%s", out->content_type),
                     text_of("%s", out->encoding), exact_copy((bytes){out->body, out->size})};
}

void expect_same_request(request found, request expected)
{
    assert_string_equal(found.target, expected.target);
    assert_string_equal(found.type, expected.type);
    assert_string_equal(encoding_of(found), encoding_of(expected));
    bytes message = message_of(found);
    bytes wanted = message_of(expected);
    assert_int_equal(message.size, wanted.size);
    assert_true(same_bytes(message, wanted));
}

void expect_healthy(const proflint_options *options, request sent)
{
    proflint_upload *upload = open_upload(options, sent);
    for (size_t item = 0; item < proflint_upload_item_count(upload); item++) {
        expect_no_findings(validate_item(upload, item, options));
        const proflint_report *report = repair_item(upload, item, options);
        assert_true(proflint_report_ok(report));
        assert_false(proflint_report_changed(report));
        const proflint_judgement *judgement;
        for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
            assert_int_equal(judgement->verdict, PROFLINT_VERDICT_ACCEPTED);
    }
    request again = rebuilt(upload);
    assert_string_equal(again.target, sent.target);
    assert_true(same_bytes(again.body, sent.body));
}
