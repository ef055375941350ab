#include "stress/support/examples.h"

#include <glob.h>
#include <unistd.h>

#define PPROF "showcase.pb"
#define OTLP "healthy/otlp-timestamps.pb"

typedef struct variant {
    const char *name;
    proflint_job job;
    void (*run)(const errand *task, account *told);
    proflint_status (*set)(proflint_options *options, const char *name); /* may be NULL */
} variant;

enum {
    USUAL_VARIANTS = 2, /* the first ones, which are for every input */
};

static const variant variants[] = {
    {"validate", PROFLINT_VALIDATE, run_on_buffers, NULL},
    {"repair", PROFLINT_REPAIR, run_on_buffers, NULL},
    {"streamed repair", PROFLINT_REPAIR, run_on_stream, NULL},
    {"delta", PROFLINT_DELTA, run_on_buffers, NULL},
    {"diff", PROFLINT_DIFF, run_on_buffers, NULL},
    {"anonymize", PROFLINT_ANONYMIZE, run_on_stream, NULL},
    {"upload", PROFLINT_REPAIR, run_upload, NULL},
    {"pprof", PROFLINT_CONVERT, run_on_stream, proflint_options_set_output_format},
    {"otlp", PROFLINT_CONVERT, run_on_buffers, proflint_options_set_output_format},
    {"otlp-json", PROFLINT_CONVERT, run_on_stream, proflint_options_set_output_format},
    {"json", PROFLINT_CONVERT, run_on_stream, proflint_options_set_output_format},
    {"chrome-json", PROFLINT_CONVERT, run_on_stream, proflint_options_set_output_format},
    {"summary", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"top", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"tree", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"folded", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"stacks", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"flamegraph", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
    {"dump", PROFLINT_SHOW, run_on_stream, proflint_options_set_view},
};

static const char *const one_of_each_format[] = {
    PPROF,
    OTLP,
    "healthy/otlp-json.json",
    "healthy/parca-trimmed.pb",
    "healthy/trace-late-tables.pb",
    "healthy/legacy-threadz.pb",
};

bytes read_example(const char *path)
{
    const char *whole = text_of(CORPUS "/%s", path);
    return access(whole, F_OK) == 0 ? read_file(whole) : LITERAL("");
}

static void add(errand_list *list, const char *name, errand task)
{
    EXPECT(list->count < MOST_ERRANDS, "there are too many errands");
    EXPECT(task.input.size > 0 || strstr(name, "empty"), "%s has no input", name);
    list->names[list->count] = name;
    list->items[list->count++] = task;
}

/* So that as many rules and fixes run as can. */
static proflint_options *thorough_options(void)
{
    static const proflint_switch switches[] = {
        PROFLINT_NOTES,         PROFLINT_LOSSY,          PROFLINT_COMPACT, PROFLINT_SPLIT,
        PROFLINT_KEEP_SUBJECTS, PROFLINT_TRACE_PROFILES, PROFLINT_ANNOTATE};
    proflint_options *options = new_options();
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        assert_int_equal(proflint_options_set_switch(options, switches[i], true), PROFLINT_OK);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    assert_int_equal(proflint_options_add_targets(options, "all"), PROFLINT_OK);
    bytes elf = read_example("binary/app");
    if (elf.size > 0)
        assert_int_equal(proflint_options_add_binary(options, "app", elf.data, elf.size),
                         PROFLINT_OK);
    return options;
}

static proflint_options *options_for(const variant *kind)
{
    if (kind < variants + USUAL_VARIANTS)
        return thorough_options();
    proflint_options *options = options_with(PROFLINT_SPLIT);
    if (kind->set)
        assert_int_equal(kind->set(options, kind->name), PROFLINT_OK);
    return options;
}

static void add_variant(errand_list *list, const variant *kind, const proflint_options *options,
                        const char *path)
{
    bytes input = read_example(path);
    bool has_earlier = strncmp(path, "delta/", strlen("delta/")) == 0 || kind->job == PROFLINT_DIFF;
    add(list, text_of("%s of %s", kind->name, path),
        (errand){kind->run, options, kind->job, input,
                 .other = has_earlier ? read_example("delta/before/heap.pb") : input});
}

static bytes converted(const char *format, bytes input)
{
    proflint_options *options = new_options();
    proflint_report *report = new_report();
    assert_int_equal(proflint_options_set_output_format(options, format), PROFLINT_OK);
    assert_int_equal(proflint_convert(report, options, input.data, input.size), PROFLINT_OK);
    return output_of(report);
}

static void add_job(errand_list *list, const char *name, proflint_job job,
                    const proflint_options *options, bytes input)
{
    add(list, name, (errand){run_on_buffers, options, job, .input = input});
}

static void add_formats(errand_list *list)
{
    for (size_t i = 0; i < COUNT_OF(one_of_each_format); i++) {
        const char *path = one_of_each_format[i];
        bytes input = read_example(path);
        proflint_options *options = new_options();
        assert_int_equal(proflint_options_set_output_format(options, i % 2 ? "pprof" : "otlp-json"),
                         PROFLINT_OK);
        add_job(list, text_of("validate of %s", path), PROFLINT_VALIDATE, NULL, input);
        add_job(list, text_of("repair of %s", path), PROFLINT_REPAIR, NULL, input);
        add_job(list, text_of("convert of %s", path), PROFLINT_CONVERT, options, input);
    }
    add_job(list, "editable JSON", PROFLINT_REPAIR, NULL, converted("json", read_example(PPROF)));
    proflint_options *folded = new_options();
    assert_int_equal(proflint_options_set_input_format(folded, "folded"), PROFLINT_OK);
    add_job(list, "folded text", PROFLINT_REPAIR, folded, LITERAL("main;work 3\nmain 1\n"));

    bytes before = read_example("delta/before/heap.pb");
    bytes after = read_example("delta/vanished-stack.pb");
    add(list, "delta of pprof",
        (errand){run_on_buffers, NULL, PROFLINT_DELTA, gzip(after), .other = before});
    add(list, "delta of OTLP",
        (errand){run_on_buffers, NULL, PROFLINT_DELTA, converted("otlp", after),
                 .other = converted("otlp", before)});
}

static void add_wrappings(errand_list *list)
{
    bytes profile = read_example("index/zero-id.pb");
    for (size_t i = 0; i < wrapping_count; i++)
        add(list, wrappings[i].layers,
            (errand){run_on_stream, NULL, PROFLINT_REPAIR, .input = wrappings[i].wrap(profile)});

    bytes line = converted("otlp-json", profile);
    bytes records = join(line, line);
    add(list, "records in zstd",
        (errand){run_on_stream, NULL, PROFLINT_REPAIR, .input = zstd(records, true)});
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_output_format(options, "otlp"), PROFLINT_OK);
    assert_int_equal(proflint_options_set_compression(options, PROFLINT_COMPRESS_ZSTD),
                     PROFLINT_OK);
    add_job(list, "writing zstd", PROFLINT_CONVERT, options, zstd(profile, true));

    /* An unknown field so large that its memory is mapped. */
    size_t size = 600 << 10;
    bytes large = join(profile, wire_field(99, (bytes){NEW(uint8_t, size), size}));
    add_job(list, "a large profile", PROFLINT_VALIDATE, NULL, gzip(large));
}

static void add_upload(errand_list *list, request sent)
{
    add(list, text_of("upload to %s as %s", sent.target, sent.type),
        (errand){run_upload, NULL, PROFLINT_REPAIR, sent.body, .head = sent});
}

static void add_uploads(errand_list *list)
{
    bytes profile = gzip(read_example("index/zero-id.pb"));
    const sent_profile pair[] = {{profile, SHOP, NULL}, {profile, SHOP ",a=1,a=1", NULL}};
    for (channel way = 0; way < PPROF_CHANNEL_COUNT; way++) {
        const char *encoding = !is_batch(way) ? NULL : way % 2 ? "gzip" : "zstd";
        add_upload(list, request_of(way, pair, is_batch(way) ? 2 : 1, encoding));
    }
    bytes export = converted("otlp", read_example("delta/before/heap.pb"));
    add_upload(list, transported((request){EXPORT_PATH, GRPC_TYPE, "gzip", export}));
}

/* It has enough entries for its tables to grow. */
static bytes baseline_file(void)
{
    builder file = {0};
    put_text(&file, "{\"version\": 1, \"findings\": [");
    for (int i = 0; i < 14; i++)
        put_text(&file, text_of("%s{\"rule\": \"label/many-values\", \"subject\": \"key %d\", "
                                "\"severity\": \"note\"}",
                                i > 0 ? "," : "", i));
    put_text(&file, "]}");
    return built(&file);
}

errand_list *basic_errands(void)
{
    errand_list *list = NEW(errand_list, 1);
    add_formats(list);
    add_wrappings(list);
    add_uploads(list);
    static const char *const binaries[] = {"binary/app", "binary/app-32"};
    for (size_t i = 0; i < COUNT_OF(binaries); i++)
        add(list, text_of("options with %s", binaries[i]),
            (errand){run_with_own_options, NULL, i ? PROFLINT_REPAIR : PROFLINT_VALIDATE,
                     read_example("binary/function-name.pb"), .other = read_example(binaries[i])});
    add(list, "a baseline",
        (errand){run_baseline, options_with(PROFLINT_KEEP_SUBJECTS), PROFLINT_VALIDATE,
                 read_example(PPROF), .other = baseline_file()});
    return list;
}

errand_list *varied_errands(void)
{
    errand_list *list = NEW(errand_list, 1);
    for (const variant *kind = variants; kind < variants + COUNT_OF(variants); kind++) {
        const proflint_options *options = options_for(kind);
        for (size_t i = 0; i < COUNT_OF(one_of_each_format); i++)
            add_variant(list, kind, options, one_of_each_format[i]);
        add_variant(list, kind, options, "healthy/dropped-frames.pb");
    }
    add(list, "logs", (errand){run_logs, .input = read_example(PPROF)});
    add(list, "the catalogue", (errand){run_catalogue, .input = read_example(PPROF)});
    return list;
}

errand_list *corpus_errands(size_t stride)
{
    const proflint_options *options[COUNT_OF(variants)];
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        options[i] = options_for(&variants[i]);

    glob_t found;
    assert_int_equal(glob(CORPUS "/*/*.pb", 0, NULL, &found), 0);
    assert_int_equal(glob(CORPUS "/*/*.json", GLOB_APPEND, NULL, &found), 0);
    errand_list *list = NEW(errand_list, 1);
    for (size_t i = 0; i < found.gl_pathc; i += stride) {
        const size_t kinds[] = {
            0, 1, USUAL_VARIANTS + i / stride % (COUNT_OF(variants) - USUAL_VARIANTS)};
        for (size_t k = 0; k < COUNT_OF(kinds); k++)
            add_variant(list, &variants[kinds[k]], options[kinds[k]],
                        found.gl_pathv[i] + sizeof CORPUS);
    }
    globfree(&found);
    return list;
}
