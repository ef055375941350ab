#include "support/legacy.h"

#include "support/peer.h"

enum {
    BASE = 0x400000,
    PAGE = 0x1000,
    PAGES = 12,
    JAVA_IDS = 9,
};

/* ---- Parts ---- */

/* Few enough to repeat, and on the edges of mappings. */
static uint64_t roll_address(dice *d)
{
    return BASE + PAGE * roll_below(d, PAGES) + roll_below(d, 3);
}

static void put_stack(builder *out, dice *d, bool is_java)
{
    for (size_t depth = 1 + roll_below(d, 5); depth > 0; depth--)
        put_text(out, text_of(" 0x%08" PRIx64,
                              is_java ? roll_between(d, 1, JAVA_IDS) : roll_address(d)));
    put_text(out, "\n");
}

static void put_mapping(builder *out, dice *d, uint64_t start, uint64_t limit)
{
    static const char *const files[] = {"",
                                        "/bin/app",
                                        "/bin/app (deleted)",
                                        "[vdso]",
                                        "/lib/libc.so.6",
                                        "/lib/libm.so",
                                        "$build/server",
                                        "/anon_hugepage"};
    static const char *const permissions[] = {"r-xp", "r-xp", "rwxp", "rw-p", "r-xs"};
    const char *file = PICK(d, files);
    uint64_t offset = PAGE * roll_below(d, 3);
    put_text(out, one_in(d, 6) ? "I0102 10:11:12 maps.cc:33] " : "");
    if (one_in(d, 2))
        put_text(out, text_of("%08" PRIx64 "-%08" PRIx64 " %s %08" PRIx64 " 08:01 42   %s\n", start,
                              limit, PICK(d, permissions), offset, file));
    else
        put_text(out, text_of("  0x%" PRIx64 "-0x%" PRIx64 ": %s%s%s\n", start, limit,
                              *file && !strchr(file, ' ') ? file : "/bin/tool",
                              one_in(d, 2) ? text_of(" (@%" PRIx64 ")", offset) : "",
                              one_in(d, 2) ? " 5d41402abc4b2a76" : ""));
}

static void put_map(builder *out, dice *d)
{
    put_text(out, one_in(d, 2) ? "build=/opt/x\nsome other line\n" : "");
    uint64_t start = BASE + PAGE * roll_below(d, 3);
    for (size_t count = roll_below(d, 7); count > 0; count--) {
        uint64_t limit = start + PAGE * roll_between(d, 1, 3);
        put_mapping(out, d, start, limit);
        start = one_in(d, 2) ? limit : BASE + PAGE * roll_below(d, PAGES);
    }
}

static void put_names(builder *out, dice *d)
{
    static const char *const names[] = {"a.B.run (B.java:12)",
                                        "a.B.run (Other.java:-1)",
                                        "a.C.get(int) (C.java:7)",
                                        "GC",
                                        "memcpy (/usr/lib/libjvm.so)",
                                        "[generated stub/JIT]",
                                        "f (g) (h:i.kt:3)",
                                        "a.D.put (Unknown Source)"};
    put_text(out, "\n");
    for (size_t id = 1; id <= JAVA_IDS + 2; id++)
        put_text(out, text_of(" 0x%zx %s\n",
                              id <= JAVA_IDS ? id : 1 + roll_below(d, (size_t)2 * JAVA_IDS),
                              PICK(d, names)));
}

/* ---- Kinds ---- */

typedef struct words {
    size_t size;
    bool is_big_endian;
} words;

static void put_word(builder *out, words form, uint64_t word)
{
    for (size_t i = 0; i < form.size; i++)
        put_byte(out, (uint8_t)(word >> 8 * (form.is_big_endian ? form.size - 1 - i : i)));
}

static void put_record(builder *out, dice *d, words form, bool is_java, size_t shared_frames)
{
    size_t depth = roll_between(d, shared_frames + 1, 6);
    put_word(out, form, roll_between(d, 1, 50));
    put_word(out, form, depth);
    bool shares = !one_in(d, 40);
    for (size_t frame = 0; frame < depth; frame++)
        put_word(out, form,
                 is_java                                         ? roll_between(d, 1, JAVA_IDS)
                 : shares && frame > 0 && frame <= shared_frames ? BASE + 16 * frame
                                                                 : roll_address(d));
}

static size_t put_cpu(builder *out, dice *d)
{
    words form = {one_in(d, 2) ? 4 : 8, one_in(d, 2)};
    bool is_java = one_in(d, 4);
    const uint64_t header[] = {0, 3, is_java, roll_between(d, 1, 20000), 0};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        put_word(out, form, header[i]);
    size_t shared_frames = roll_below(d, 4);
    for (size_t count = 1 + roll_below(d, 70); count > 0; count--)
        put_record(out, d, form, is_java, shared_frames);
    for (uint64_t i = 0; i < 3; i++)
        put_word(out, form, i == 1);
    (is_java ? put_names : put_map)(out, d);
    return 0;
}

static const char *roll_pair(dice *d)
{
    uint64_t count = roll_below(d, 200);
    return text_of("%4" PRIu64 ": %" PRIu64, count,
                   count * roll_between(d, 1, 2U << roll_below(d, 22)));
}

static size_t put_heap(builder *out, dice *d)
{
    static const char *const kinds[] = {"heap/1048576",  "heap/2",  "heap_v2/524288",
                                        "heapz_v2/4096", "heap_v2", "heapprofile",
                                        "growth",        "growthz", "fragmentationz"};
    static const char *const allocated[] = {"0: 0", "7: 512", "9: 640", "7: 513"};
    put_text(out, text_of("heap profile: 7: 512 [%s] @ %s\n", PICK(d, allocated), PICK(d, kinds)));
    size_t first = out->size;
    for (size_t count = 1 + roll_below(d, 20); count > 0; count--) {
        put_text(out, text_of("%s [%s] @", roll_pair(d), roll_pair(d)));
        put_stack(out, d, false);
        put_text(out, one_in(d, 8) ? "# a comment\n\n" : "");
    }
    put_text(out, one_in(d, 2) ? "\nMAPPED_LIBRARIES:\n" : "--- Memory map: ---\n");
    put_map(out, d);
    return first;
}

static size_t put_counts(builder *out, dice *d)
{
    size_t rows = 1 + roll_below(d, 20);
    put_text(out, one_in(d, 3) ? "# from a server\n\n" : "");
    put_text(out, text_of("%s profile: total %zu\n", one_in(d, 2) ? "goroutine" : "a.b/files",
                          rows * (rows + 1) / 2));
    size_t first = out->size;
    for (; rows > 0; rows--) {
        put_text(out, text_of("%zu @", rows));
        put_stack(out, d, false);
    }
    put_text(out, "--- Memory map: ---\n");
    put_map(out, d);
    return first;
}

static size_t put_threadz(builder *out, dice *d)
{
    put_text(out, one_in(d, 2) ? "--- threadz 1 ---\n\nsome words\n" : "");
    for (size_t thread = 0, count = 1 + roll_below(d, 12); thread < count; thread++) {
        put_text(out, text_of("--- Thread 7f%zx (name: a/b/%zu) stack: ---\n", thread, thread));
        for (size_t lines = roll_between(d, thread == 0, 2); lines > 0; lines--) {
            put_text(out, "  PC:");
            put_stack(out, d, false);
        }
        put_text(out, thread > 0 && one_in(d, 5) ? "  [same as previous thread]\n" : "");
    }
    put_text(out, one_in(d, 3) ? "---- no stack trace for 2 threads ----\n" : "");
    put_text(out, "--- Memory map: ---\n");
    put_map(out, d);
    return 0;
}

static size_t put_pairs(builder *out, dice *d, bool is_java)
{
    size_t first = out->size;
    for (size_t count = 1 + roll_below(d, 20); count > 0; count--) {
        put_text(out, text_of("%10" PRIu64 " %3" PRIu64 " @", roll_between(d, 100, 1U << 28),
                              roll_between(d, 1, 99)));
        put_stack(out, d, is_java);
    }
    put_text(out, is_java ? "" : "--- Memory map: ---\n");
    (is_java ? put_names : put_map)(out, d);
    return first;
}

static void put_timing(builder *out, dice *d)
{
    put_text(out, one_in(d, 3) ? "" : text_of("sampling period = %zu\n", 50 * roll_below(d, 4)));
    put_text(out, one_in(d, 2) ? "" : "ms since reset = 16502\n");
}

static size_t put_contention(builder *out, dice *d)
{
    static const char *const headers[] = {"--- contentionz 1 ---\n", "--- mutex:\n",
                                          "--- contention:\n"};
    put_text(out, PICK(d, headers));
    put_text(out, one_in(d, 4) ? "discarded samples = 0\n"
                               : text_of("cycles/second=%" PRIu64 "\n",
                                         roll_between(d, 100000000, 4000000000)));
    put_timing(out, d);
    return put_pairs(out, d, false);
}

static size_t put_java(builder *out, dice *d)
{
    if (one_in(d, 2)) {
        put_text(out, "--- heapz 1 ---\nformat = java\nresolution = bytes\n");
    } else {
        put_text(out, "--- contentionz 1 ---\nformat = java\nresolution = microseconds\n");
        put_timing(out, d);
    }
    return put_pairs(out, d, true);
}

legacy_file generate_legacy(dice *d)
{
    static size_t (*const kinds[])(builder *, dice *) = {
        put_cpu, put_cpu, put_heap, put_heap, put_counts, put_threadz, put_contention, put_java};
    builder out = {0};
    size_t first = PICK(d, kinds)(&out, d);
    return (legacy_file){built(&out), out.data[0] != 0, first};
}

/* ---- The peer ---- */

proflint_report *convert_to_pprof(const proflint_options *options, bytes input)
{
    proflint_report *report = new_report();
    bytes copy = exact_copy(input);
    assert_int_equal(proflint_convert(report, options, copy.data, copy.size), PROFLINT_OK);
    return report;
}

/* A label of 0 is listed for the legacy file, but no pprof can hold it. */
static const char *without_empty_labels(const char *listing)
{
    static const char label[] = "                bytes:[0]\n";
    builder out = {0};
    for (const char *at; (at = strstr(listing, label)); listing = at + strlen(label))
        put(&out, (bytes){(const uint8_t *)listing, (size_t)(at - listing)});
    put_text(&out, listing);
    return built_text(&out);
}

void expect_read_as_by_pprof(bytes file)
{
    if (!has_peer())
        return;
    const proflint_report *report = convert_to_pprof(NULL, file);
    EXPECT(output_of(report).data, "%s", rendered(report, PROFLINT_STYLE_TEXT));
    const char *theirs = peer_listing(file);
    const char *ours = peer_listing(output_of(report));
    EXPECT(theirs && ours, "pprof refuses the %s", theirs ? "conversion" : "file");
    EXPECT(strcmp(without_empty_labels(theirs), ours) == 0, "pprof lists\n%s\nbut converted\n%s",
           theirs, ours);
}
