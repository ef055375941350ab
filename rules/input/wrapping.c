#include "validate/check.h"

enum {
    PPROF,
    OTLP,
};

static bool is_for_pprof(const pl_document *document)
{
    return document->format == PL_FORMAT_PPROF || document->format == PL_FORMAT_LEGACY;
}

/* What the readers of each format take off by themselves. */
static bool is_as_read(const pl_document *document)
{
    static const char *const for_pprof[] = {"gzip", NULL};
    static const char *const for_otlp[] = {"gzip", "zstd", "zlib", "lz4", NULL};
    /* Parca's responses exist only as messages, so however one was saved is as good. Folded text
     * has no one reader to go by. */
    return document->layer_count == 0 || document->format == PL_FORMAT_PARCA ||
           document->format == PL_FORMAT_FOLDED ||
           (document->layer_count == 1 &&
            pl_str_is_one_of(pl_str_of(document->layers[0]),
                             is_for_pprof(document) ? for_pprof : for_otlp));
}

static void check_document(pl_check *check, const pl_document *document)
{
    bool is_pprof = is_for_pprof(document);
    if (document->format == PL_FORMAT_UNKNOWN || is_as_read(document) ||
        !pl_flag(check, is_pprof ? PPROF : OTLP, PL_NOWHERE))
        return;

    pl_buffer layers = {.arena = check->scratch};
    for (size_t i = document->layer_count; i-- > 0;)
        pl_append_format(&layers, "%s%s", document->layers[i], i > 0 ? ", inside " : "");
    pl_say(check,
           is_pprof ? "the profile is wrapped in %s, and pprof removes only one layer of gzip"
                    : "the payload is wrapped in %s",
           pl_buffer_text(&layers));
    if (document->other_parts > 0)
        pl_suggest(check, "unwrap it, and leave out the %zu other part%s that came with it",
                   document->other_parts, pl_plural(document->other_parts));
}

/* clang-format off */
const pl_rule pl_rule_input_wrapping = {
    .id = "input/wrapping",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile in a wrapping that its readers cannot open",
    .explanation =
        "pprof reads a profile that is plain or in one layer of gzip. Some agents send zstd or "
        "LZ4, a profile that is already gzipped is easily compressed again in transport, and "
        "people save a whole HTTP message, a form, a gRPC frame or the base64 from a JSON body. "
        "The profile inside is checked all the same.\n\n"
        "OTLP is made to travel in such messages, so a saved one is only a warning, and one layer "
        "of any compression is none.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [PPROF] = {
            .when = "it is a pprof",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_SAFE(NULL, "unwrap it, and write one layer of gzip"),
        },
        [OTLP] = {
            .when = "it is OTLP",
            .severity = PROFLINT_WARNING,
            .traits = PL_REWRAPS | PL_HIDES_DATA,
            .effect = "the file cannot be sent or read as a payload",
            .fix = PL_SAFE(NULL, "unwrap it"),
        },
    },
};
