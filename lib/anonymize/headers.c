/* Saved HTTP messages and forms: the lines around their bodies. */
#include <inttypes.h>

#include "lib/anonymize/rewriter.h"
#include "lib/anonymize/words.h"
#include "wrap/form.h"
#include "wrap/lines.h"

enum {
    LONGEST_NUMBER = 18,
    STATUS_DIGITS = 3,
};

/* The lines before a body, with what they need to know of it. */
typedef struct heading {
    pl_rewriter *r;
    pl_buffer *out;
    bool is_form;
    pl_str boundary;    /* of the form in hand */
    size_t size_before; /* of the body */
    size_t size_after;
} heading;

static bool is_in(uint8_t byte, const char *set)
{
    return byte != 0 && strchr(set, byte);
}

/* ---- Headers ---- */

static void put_tokens(const heading *h, pl_str text)
{
    while (text.size > 0) {
        size_t size = 0;
        while (size < text.size && !is_in(text.data[size], " \t;,=\""))
            size++;
        pl_str token = pl_str_head(text, size);
        if (pl_is_protocol_word(token))
            pl_append(h->out, token);
        else
            pl_put_stand_in(h->r, h->out, token, PL_USE_UNKNOWN);
        pl_append(h->out, pl_str_head(pl_str_skip(text, size), 1));
        text = pl_str_skip(text, size + 1);
    }
}

/* A boundary is one text, whatever is in it, since it must match the lines of the form. */
static void put_value(const heading *h, pl_str value)
{
    pl_str boundary = pl_declared_boundary(pl_trim(value));
    if (boundary.size > 0) {
        put_tokens(h, pl_str_between(value.data, boundary.data));
        pl_put_stand_in(h->r, h->out, boundary, PL_USE_UNKNOWN);
        value = pl_str_between(boundary.data + boundary.size, value.data + value.size);
    }
    put_tokens(h, value);
}

static void put_length(const heading *h, pl_str value)
{
    uint64_t length = 0;
    size_t digits = 0;
    for (; digits < PL_MIN(value.size, LONGEST_NUMBER) && pl_is_digit(value.data[digits]); digits++)
        length = 10 * length + (uint64_t)(value.data[digits] - '0');
    if (digits > 0)
        pl_append_format(h->out, " %" PRIu64, pl_adjusted(length, h->size_before, h->size_after));
}

/* Returns false if the line is dropped. Those of a form never are: a bad one is a fault. */
static bool put_header(const heading *h, pl_str line)
{
    pl_str value = line;
    pl_str name = pl_take_until(&value, ':');
    bool is_known = pl_is_protocol_word(name) && pl_str_contains(name, "-");
    if (!is_known && !h->is_form) {
        h->r->done.headers++;
        return false;
    }
    put_tokens(h, name);
    if (name.size == line.size)
        return true;
    pl_append_text(h->out, ":");
    if (pl_is_in_any_case(name, "content-length"))
        put_length(h, pl_trim(value));
    else
        put_value(h, value);
    return true;
}

/* ---- First lines ---- */

static void put_version(pl_buffer *out, pl_str version)
{
    static const char *const versions[] = {"HTTP/1.0", "HTTP/2", "HTTP/2.0", "HTTP/3", NULL};
    pl_append(out, pl_str_is_one_of(version, versions) ? version : pl_str_of("HTTP/1.1"));
}

static bool put_first_line(const heading *h, pl_str line)
{
    static const char *const methods[] = {"POST", "PUT", "PATCH", "GET", "CONNECT", NULL};
    pl_str first = pl_take_until(&line, ' ');
    pl_str second = pl_take_until(&line, ' ');
    if (pl_str_starts_with(first, "HTTP/")) {
        put_version(h->out, first);
        pl_append_text(h->out, " ");
        for (size_t i = 0; i < PL_MIN(second.size, STATUS_DIGITS); i++)
            pl_append(h->out, (pl_str){second.data + i, pl_is_digit(second.data[i])});
        return true;
    }
    if (!pl_str_is_one_of(first, methods))
        return false;
    pl_append(h->out, first);
    pl_append_text(h->out, " ");
    pl_rewrite_target(h->r, h->out, second);
    pl_append_text(h->out, " ");
    put_version(h->out, line);
    return true;
}

static bool put_delimiter(heading *h, pl_str line)
{
    if (!pl_str_starts_with(line, "--"))
        return false;
    pl_str boundary = pl_trim(pl_str_skip(line, 2));
    bool is_last = h->boundary.size > 0 && boundary.size == h->boundary.size + 2 &&
                   pl_str_ends_with(boundary, "--");
    h->boundary = pl_str_head(boundary, boundary.size - (is_last ? 2 : 0));
    pl_append_text(h->out, "--");
    pl_put_stand_in(h->r, h->out, h->boundary, PL_USE_UNKNOWN);
    pl_append_text(h->out, is_last ? "--" : "");
    return true;
}

static void put_lines(heading *h, pl_str lines)
{
    while (lines.size > 0) {
        pl_str whole = lines;
        pl_str line = pl_take_until(&lines, '\n');
        whole.size -= lines.size;
        line.size -= pl_str_ends_with(line, "\r");
        bool is_kept = true;
        if (pl_skip_space(line).size == 0)
            pl_append(h->out, line);
        else if (!(h->is_form ? put_delimiter(h, line) : put_first_line(h, line)))
            is_kept = put_header(h, line);
        if (is_kept)
            pl_append(h->out, pl_str_skip(whole, line.size));
    }
}

/* ---- Messages and parts ---- */

static void rewrite_envelope(heading h, const pl_parcel *outer, const pl_envelope *envelope)
{
    pl_parcels bodies = envelope->open(outer, h.r->arena);
    const uint8_t *done = outer->bytes.data;
    for (size_t i = 0; i < bodies.count; i++) {
        const pl_parcel *body = &bodies.items[i];
        if (body->bytes.size == 0)
            continue;
        pl_str content = pl_rewrite_content(h.r, body);
        h.size_before = body->bytes.size;
        h.size_after = content.size;
        put_lines(&h, pl_str_between(done, body->bytes.data));
        pl_append(h.out, content);
        done = body->bytes.data + body->bytes.size;
    }
    h.size_before = h.size_after = 0;
    put_lines(&h, pl_str_between(done, outer->bytes.data + outer->bytes.size));
}

void pl_rewrite_http(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    r->has_found_content = true;
    rewrite_envelope((heading){r, out, .is_form = false}, parcel, &pl_http);
}

void pl_rewrite_form(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    rewrite_envelope((heading){r, out, .is_form = true}, parcel, &pl_multipart);
}
