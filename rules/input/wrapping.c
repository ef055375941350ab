#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    size_t count = document->layer_count;
    if (document->format != PL_FORMAT_PPROF || count == 0 ||
        (count == 1 && strcmp(document->layers[0], "gzip") == 0))
        return;

    pl_buffer layers = {.arena = check->scratch};
    for (size_t i = count; i-- > 0;)
        pl_append_format(&layers, "%s%s", document->layers[i], i > 0 ? ", inside " : "");
    if (pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "the profile is wrapped in %s, and pprof removes only one layer of gzip",
               pl_buffer_text(&layers));
}

/* clang-format off */
const pl_rule pl_rule_input_wrapping = {
    .id = "input/wrapping",
    .origin = PROFLINT_CONSUMER,
    .summary = "a pprof in a wrapping that pprof cannot open",
    .explanation =
        "pprof reads a profile that is plain or in one layer of gzip. Some agents send zstd, and "
        "a profile that is already gzipped is easily compressed again in transport. The profile "
        "inside is checked all the same.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED | PL_REWRAPS,
        .fix = PL_SAFE(NULL, "unwrap it, and write one layer of gzip"),
    }},
};
