#include "proto/foreign.h"

#include "base/utf8.h"
#include "wrap/lines.h"

enum {
    HEAD_SIZE = 512, /* how much of the input is looked at */
    FOLDED_LINES = 8,
    TAR_MAGIC_OFFSET = 257,
};

typedef struct signature {
    const char *bytes;
    size_t size;
    const char *what;
    const char *advice;
} signature;

#define MAGIC(literal) literal, sizeof(literal) - 1

static const char unpack[] = "unpack it first";
static const char restore_header[] = "remove what comes before the header, or correct that";
static const char fetch_again[] = "save the profile's own bytes, not a page or a message about it";
static const char ask_for_pprof[] = "ask the profiler for pprof instead of a picture";
static const char name_the_profile[] = "name the profile, not the program";
static const char convert_perf[] =
    "convert it with perf_to_profile, from google/perf_data_converter";
static const char fetch_whole[] =
    "check that it is the file that the profiler wrote, and all of it";
static const char broken_cpu[] = "a gperftools CPU profile with a cut or damaged header";
static const char broken_text[] = "a legacy text profile with a damaged or misplaced header";
static const char write_pprof[] = "have the profiler write pprof";

/* These start the input. */
static const signature prefixes[] = {
    {MAGIC("\x02\x21\x4c\x18"), "LZ4 in its legacy format", "unpack it first, with `lz4 -d`"},
    {MAGIC("\375"
           "7zXZ"),
     "an xz archive", unpack},
    {MAGIC("BZh"), "a bzip2 archive", unpack},
    {MAGIC("PK\x03\x04"), "a zip archive", unpack},
    {MAGIC("\xff\x06\0\0sNaPpY"), "a Snappy stream", unpack},
    {MAGIC("\177ELF"), "an ELF executable", name_the_profile},
    {MAGIC("\xcf\xfa\xed\xfe"), "a Mach-O executable", name_the_profile},
    {MAGIC("\xce\xfa\xed\xfe"), "a Mach-O executable", name_the_profile},
    {MAGIC("\xca\xfe\xba\xbe"), "a Mach-O executable or a Java class", name_the_profile},
    {MAGIC("MZ\x90\0"), "a Windows executable", name_the_profile},
    {MAGIC("MZx\0"), "a Windows executable", name_the_profile},
    {MAGIC("MZP\0"), "a Windows executable", name_the_profile},
    {MAGIC("\0asm"), "a WebAssembly executable", name_the_profile},
    {MAGIC("#!/"), "an executable script", name_the_profile},
    {MAGIC("PERFILE2"), "a perf.data recording", convert_perf},
    {MAGIC("2ELIFREP"), "a perf.data recording", convert_perf},
    {MAGIC("PERFFILE"), "a perf.data recording", convert_perf},
    {MAGIC("FLR\0"), "a Java Flight Recorder (JFR) file", "convert it with `jfrconv --pprof`"},
    {MAGIC("JAVA PROFILE "), "a Java heap dump (HPROF)", write_pprof},
    {MAGIC("\x89PNG"), "a PNG image", ask_for_pprof},
    {MAGIC("GIF8"), "a GIF image", ask_for_pprof},
    {MAGIC("%PDF-"), "a PDF document", ask_for_pprof},
    {MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0"), broken_cpu, fetch_whole},
    {MAGIC("\0\0\0\0\3\0\0\0"), broken_cpu, fetch_whole},
    {MAGIC("--- symbol\nbinary="), "the symbolized output of jeprof --raw",
     "name the profile that jeprof was given"},
    {MAGIC("PRI * HTTP/2.0"), "a captured HTTP/2 connection", "save the body of one request alone"},
    {MAGIC("version https://git-lfs."), "a Git LFS pointer", "fetch the file with `git lfs pull`"},
};

/* These occur early, in any case. Only text can have them. */
static const signature phrases[] = {
    {MAGIC("<html"), "an HTML page", fetch_again},
    {MAGIC("<!doctype html"), "an HTML page", fetch_again},
    {MAGIC("<svg"), "an SVG image, such as a rendered flame graph", ask_for_pprof},
    {MAGIC("<!doctype svg"), "an SVG image, such as a rendered flame graph", ask_for_pprof},
    {MAGIC("<body"), "an HTML page", fetch_again},
    {MAGIC("heap profile: "), broken_text, restore_header},
    {MAGIC(" profile: total "), broken_text, restore_header},
    {MAGIC("--- contention"), broken_text, restore_header},
    {MAGIC("--- mutex:"), broken_text, restore_header},
    {MAGIC("heap_v2/"), broken_text, restore_header},
    {MAGIC("--- heapz "), broken_text, restore_header},
    {MAGIC("--- threadz "), broken_text, restore_header},
    {MAGIC(" [running]:\n"), "a dump of Go's stacks (debug=2)", "fetch it again without debug=2"},
    {MAGIC("\"callframe\""), "a V8 CPU profile, in JSON", write_pprof},
    {MAGIC("speedscope.app/"), "a speedscope profile", write_pprof},
    {MAGIC("\"traceevents\""), "a Chrome trace, in JSON", write_pprof},
};

static const signature go_trace = {
    .what = "a Go execution trace",
    .advice = "open it with `go tool trace`, whose -pprof option makes profiles of it"};
static const signature tar_archive = {.what = "a tar archive", .advice = unpack};

static bool has_control_bytes(pl_str head)
{
    for (size_t i = 0; i < head.size; i++)
        if (!pl_is_text_byte(head.data[i]))
            return true;
    return false;
}

bool pl_looks_like_text(pl_str bytes)
{
    pl_str head = pl_str_head(bytes, HEAD_SIZE);
    if (has_control_bytes(head))
        return false;
    /* The head may end inside a character. */
    return pl_utf8_valid_prefix(head) + (head.size < bytes.size ? 3 : 0) >= head.size;
}

static const signature *find_signature(pl_str head, bool is_text)
{
    for (const signature *s = prefixes; s < prefixes + PL_COUNT_OF(prefixes); s++)
        if (head.size >= s->size && memcmp(head.data, s->bytes, s->size) == 0)
            return s;
    if (pl_str_starts_with(head, "go 1.") && pl_str_contains(pl_str_head(head, 16), " trace"))
        return &go_trace;
    if (!is_text && pl_str_starts_with(pl_str_skip(head, TAR_MAGIC_OFFSET), "ustar"))
        return &tar_archive;
    for (const signature *s = phrases; is_text && s < phrases + PL_COUNT_OF(phrases); s++)
        for (pl_str rest = head; rest.size > 0; rest = pl_str_skip(rest, 1))
            if (pl_starts_in_any_case(rest, s->bytes))
                return s;
    return NULL;
}

bool pl_is_closed_archive(pl_str bytes)
{
    const signature *known = find_signature(pl_str_head(bytes, HEAD_SIZE), false);
    return known && known->advice == unpack;
}

/* Takes the next line that is not blank off `text`. */
static pl_str take_line(pl_str *text)
{
    *text = pl_skip_space(*text);
    size_t size = 0;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r')
        size++;
    pl_str line = pl_str_head(*text, size);
    *text = pl_str_skip(*text, size);
    return line;
}

/* Lines such as "main;serve;decode 90". A sentence has a space after its semicolon. */
static bool is_folded(pl_str text)
{
    bool has_stack = false;
    for (int i = 0; i < FOLDED_LINES && pl_skip_space(text).size > 0; i++) {
        pl_str line = take_line(&text);
        size_t size = line.size;
        while (size > 0 && pl_is_digit(line.data[size - 1]))
            size--;
        if (size == line.size || !pl_str_ends_with(pl_str_head(line, size), " "))
            return false;
        line = pl_str_head(line, HEAD_SIZE);
        has_stack |= pl_str_contains(line, ";") && !pl_str_contains(line, "; ");
    }
    return has_stack;
}

static bool has_otlp_key(pl_str text)
{
    return pl_str_contains(text, "\"resourceProfiles\"") ||
           pl_str_contains(text, "\"resource_profiles\"");
}

static const char *describe_bytes(pl_str head, const char *subject, pl_arena *arena)
{
    if (pl_str_is_zeros(head))
        return pl_format(arena, "%s starts with nothing but zeros, and is no profile", subject);
    pl_buffer text = {.arena = arena};
    pl_append_format(&text, "%s is in no format that proflint reads; it starts with the bytes",
                     subject);
    for (size_t i = 0; i < PL_MIN(head.size, 8); i++)
        pl_append_format(&text, " %02x", head.data[i]);
    return pl_buffer_text(&text);
}

bool pl_describe_foreign(pl_str bytes, const char *subject, pl_damage *damage, pl_arena *arena)
{
    pl_str head = pl_str_head(bytes, HEAD_SIZE);
    bool is_text = !has_control_bytes(head) && (head.size > 16 || pl_looks_like_text(head));
    const signature *known = find_signature(head, is_text);
    if (known) {
        bool is_damaged = known->what == broken_cpu || known->what == broken_text;
        damage->description = pl_format(arena, "%s is %s%s", subject, known->what,
                                        is_damaged ? "" : ", which proflint does not read");
        damage->advice = known->advice;
    } else if (!is_text) {
        damage->description = describe_bytes(head, subject, arena);
        damage->advice = fetch_whole;
    } else if (has_otlp_key(head)) {
        damage->description = pl_format(
            arena, "%s is OTLP/JSON inside something else, such as an array or a log", subject);
        damage->advice = "save each payload's object alone, one a line";
    } else if (is_folded(bytes)) {
        damage->description = pl_format(
            arena, "%s is folded stacks in text, which takes --input-format folded", subject);
        damage->advice = "add that option, and --sample-type if the values are not samples";
    } else {
        damage->description = pl_format(arena, "%s is text, not a profile: \"%s\"", subject,
                                        pl_excerpt(arena, take_line(&head)));
        damage->advice = fetch_again;
    }
    return known || is_text;
}
