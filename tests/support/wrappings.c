#include "support/wrappings.h"

bytes base64(bytes content)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    builder out = {0};
    size_t count = (8 * content.size + 5) / 6;
    for (size_t i = 0; i < count || i % 4 != 0; i++) {
        size_t at = 6 * i / 8;
        unsigned pair = i < count ? (unsigned)content.data[at] << 8 : 0;
        pair |= at + 1 < content.size ? content.data[at + 1] : 0U;
        put_byte(&out, i < count ? (uint8_t)digits[pair >> (10 - 6 * i % 8) & 63] : '=');
        if (i % 76 == 75)
            put_byte(&out, '\n');
    }
    put_byte(&out, '\n');
    return built(&out);
}

bytes chunked(bytes content)
{
    builder out = {0};
    for (size_t at = 0, size = 7; at < content.size; at += size, size = 3 * size + 1) {
        bytes chunk = slice(content, at, at + size < content.size ? at + size : content.size);
        put_text(&out, text_of("%zx\r\n", chunk.size));
        put(&out, chunk);
        put_text(&out, "\r\n");
    }
    put_text(&out, "0\r\n\r\n");
    return built(&out);
}

bytes grpc_frame(bytes content)
{
    builder out = {0};
    put_byte(&out, content.size > 0 && content.data[0] == 0x1f);
    for (int shift = 24; shift >= 0; shift -= 8)
        put_byte(&out, (uint8_t)(content.size >> shift));
    put(&out, content);
    return built(&out);
}

bytes http_message(const char *head, bytes body)
{
    return join(bytes_of(text_of("%sContent-Length: %zu\r\n\r\n", head, body.size)), body);
}

bytes form_part(const char *name, bytes content)
{
    const char *head = text_of("--xYzZY\r\nContent-Disposition: form-data; name=\"%s\"; "
                               "filename=\"a.bin\"\r\n\r\n",
                               name);
    return join(join(bytes_of(head), content), LITERAL("\r\n"));
}

bytes wire_field(unsigned number, bytes content)
{
    builder out = {0};
    put_varint(&out, number << 3 | 2, 1);
    put_varint(&out, content.size, 1);
    put(&out, content);
    return built(&out);
}

bytes replaced(bytes text, bytes from, bytes to)
{
    builder out = {0};
    for (size_t at = 0; at < text.size;) {
        bool matches =
            text.size - at >= from.size && memcmp(text.data + at, from.data, from.size) == 0;
        put(&out, matches ? to : slice(text, at, at + 1));
        at += matches ? from.size : 1;
    }
    return built(&out);
}

static bytes plain_zstd(bytes content)
{
    return zstd(content, false);
}

static bytes reply(bytes content)
{
    return http_message("HTTP/1.1 200 OK\r\n", content);
}

static bytes chunked_reply(bytes content)
{
    return join(LITERAL("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"), chunked(content));
}

static bytes encoded_request(bytes content)
{
    return http_message("POST /ingest HTTP/1.1\r\ncontent-encoding: deflate\r\n",
                        raw_deflate(content));
}

static bytes form_request(bytes content)
{
    bytes parts = join(form_part("sample_type_config", LITERAL("{\"cpu\": {\"units\": \"ns\"}}")),
                       form_part("profile", content));
    return http_message(
        "POST /upload HTTP/1.1\r\nContent-Type: multipart/form-data; boundary=xYzZY\r\n",
        join(parts, FORM_END));
}

const wrapping wrappings[] = {
    {"gzip", gzip},
    {"zstd", plain_zstd},
    {"lz4", lz4},
    {"zlib", zlib},
    {"base64", base64},
    {"grpc", grpc_frame},
    {"http", reply},
    {"http chunked", chunked_reply},
    {"http deflate", encoded_request},
    {"http multipart", form_request},
};
const size_t wrapping_count = COUNT_OF(wrappings);

void expect_layers(const proflint_report *report, const char *expected)
{
    builder seen = {0};
    const char *layer;
    for (size_t i = 0; (layer = proflint_report_wrapping(report, i)); i++)
        put_text(&seen, text_of("%s%s", i > 0 ? " " : "", layer));
    assert_string_equal(built_text(&seen), expected);
}
