#include "proto/foreign.h"

#include "base/utf8.h"

enum {
    HEAD_SIZE = 512, /* how much of the input is looked at */
};

typedef struct signature {
    const char *bytes;
    size_t size;
    const char *what;
    const char *advice;
} signature;

#define MAGIC(literal) literal, sizeof(literal) - 1

static const char unpack[] = "unpack it first";
static const char convert_legacy[] = "convert it with `go tool pprof -proto`";
static const char fetch_again[] = "save the profile's own bytes, not a page or a message about it";

/* These start the input. */
static const signature prefixes[] = {
    {MAGIC("\x04\x22\x4d\x18"), "an LZ4 frame", "unpack it first, with `lz4 -d`"},
    {MAGIC("\xfd"
           "7zXZ"),
     "an xz archive", unpack},
    {MAGIC("BZh"), "a bzip2 archive", unpack},
    {MAGIC("PK\x03\x04"), "a zip archive", unpack},
    {MAGIC("\x7f"
           "ELF"),
     "an ELF executable", "name the profile, not the program"},
    {MAGIC("PERFILE2"), "a perf.data recording", "convert it with perf_to_profile"},
    {MAGIC("FLR\0"), "a Java Flight Recorder (JFR) file", "convert it with jfrconv"},
    {MAGIC("go 1."), "a Go execution trace", "open it with `go tool trace`"},
    {MAGIC("\x89PNG"), "a PNG image", fetch_again},
    {MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0"), "a gperftools CPU profile, in the legacy format",
     convert_legacy},
    {MAGIC("\0\0\0\0\3\0\0\0"), "a gperftools CPU profile, in the legacy format", convert_legacy},
    {MAGIC("\xff\xfe"), "UTF-16 text, as a PowerShell redirect makes of binary output",
     "fetch it again straight into a file"},
    {MAGIC("\x1f\xef\xbf\xbd"), "a gzip file that was decoded as text, which destroyed it",
     "fetch it again straight into a file"},
    {MAGIC("H4sI"), "a gzip file in base64", "decode it first, with `base64 -d`"},
    {MAGIC("HTTP/"), "a saved HTTP reply", "save its body alone"},
    {MAGIC("POST "), "a saved HTTP request", "save its body alone"},
};

/* These occur early in a text. */
static const signature phrases[] = {
    {MAGIC("<html"), "an HTML page", fetch_again},
    {MAGIC("<!DOCTYPE html"), "an HTML page", fetch_again},
    {MAGIC("<!doctype html"), "an HTML page", fetch_again},
    {MAGIC("<svg"), "an SVG image, such as a rendered flame graph", fetch_again},
    {MAGIC("heap profile: "), "a heap profile in the legacy text format", convert_legacy},
    {MAGIC(" profile: total "), "a Go profile in the text format (debug=1)", convert_legacy},
    {MAGIC("--- contention"), "a contention profile in the legacy text format", convert_legacy},
    {MAGIC("--- mutex:"), "a mutex profile in the legacy text format", convert_legacy},
};

bool pl_looks_like_text(pl_str bytes)
{
    pl_str head = pl_str_head(bytes, HEAD_SIZE);
    for (size_t i = 0; i < head.size; i++)
        if (head.data[i] < ' ' && (head.data[i] == 0 || !strchr("\t\n\r\x1b", head.data[i])))
            return false;
    /* The head may end inside a character. */
    return pl_utf8_valid_prefix(head) + (head.size < bytes.size ? 3 : 0) >= head.size;
}

static const signature *find_signature(pl_str head, bool is_text)
{
    for (const signature *s = prefixes; s < prefixes + PL_COUNT_OF(prefixes); s++)
        if (head.size >= s->size && memcmp(head.data, s->bytes, s->size) == 0)
            return s;
    for (const signature *s = phrases; is_text && s < phrases + PL_COUNT_OF(phrases); s++)
        if (pl_str_contains(head, s->bytes))
            return s;
    return NULL;
}

static pl_str first_line(pl_str text)
{
    const uint8_t *start = text.data;
    const uint8_t *end = start + text.size;
    if (pl_str_starts_with(text, "\xef\xbb\xbf"))
        start += 3;
    while (start < end && *start <= ' ')
        start++;
    const uint8_t *stop = start;
    while (stop < end && *stop != '\n' && *stop != '\r')
        stop++;
    return pl_str_between(start, stop);
}

/* A line such as "main;serve;decode 90". */
static bool is_folded_stack(pl_str line)
{
    size_t size = line.size;
    while (size > 0 && pl_is_digit(line.data[size - 1]))
        size--;
    return size < line.size && pl_str_ends_with(pl_str_head(line, size), " ") &&
           pl_str_contains(line, ";");
}

static bool has_otlp_key(pl_str text)
{
    return pl_str_contains(text, "\"resourceProfiles\"") ||
           pl_str_contains(text, "\"resource_profiles\"");
}

void pl_describe_foreign(pl_str bytes, pl_damage *damage, pl_arena *arena)
{
    pl_str head = pl_str_head(bytes, HEAD_SIZE);
    bool is_text = pl_looks_like_text(bytes);
    const signature *known = find_signature(head, is_text);
    if (known) {
        damage->description = pl_format(arena, "this is %s, not pprof or OTLP", known->what);
        damage->advice = known->advice;
    } else if (is_text && has_otlp_key(head)) {
        damage->description = "this is OTLP/JSON inside something else, such as an array or a log";
        damage->advice = "save each payload's object alone, one a line";
    } else if (is_text && is_folded_stack(first_line(bytes))) {
        damage->description = "these are folded stacks, not pprof or OTLP";
        damage->advice = "have the profiler write pprof";
    } else if (is_text) {
        damage->description = pl_format(arena, "this is text, not a profile: \"%s\"",
                                        pl_excerpt(arena, first_line(head)));
        damage->advice = fetch_again;
    } else {
        pl_buffer text = {.arena = arena};
        pl_append_text(&text, "this is neither pprof nor OTLP; it starts with the bytes");
        for (size_t i = 0; i < PL_MIN(head.size, 8); i++)
            pl_append_format(&text, " %02x", head.data[i]);
        damage->description = pl_buffer_text(&text);
    }
}
