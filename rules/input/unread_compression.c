#include "validate/check.h"

/* Any other wrapping, and any but gzip around a pprof, is input/wrapping's. */
static void check_document(pl_check *check, const pl_document *document)
{
    static const char *const compressions[] = {"gzip", "zstd", "zlib", "lz4", NULL};
    if (document->format != PL_FORMAT_OTLP || document->layer_count != 1 ||
        !pl_str_is_one_of(pl_str_of(document->layers[0]), compressions))
        return;
    pl_target_set targets = check->readership.addressed;
    targets &= ~pl_targets_unpacking(&check->settings->audience, targets, document->format,
                                     document->layers[0]);
    if (pl_flag_for(check, 0, PL_NOWHERE, targets))
        pl_say(check, "the payload is in %s, which %s cannot unpack", document->layers[0],
               pl_name_targets(check, targets));
}

/* clang-format off */
const pl_rule pl_rule_input_unread_compression = {
    .id = "input/unread-compression",
    .origin = PROFLINT_CONSUMER,
    .summary = "OTLP in a compression that a chosen target does not take",
    .explanation =
        "The Collector takes gzip, zstd, zlib and LZ4, Pyroscope and Parca only gzip, and profcheck "
        "none at all.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_ABOUT_TARGETS | PL_REWRAPS,
        .effect = "cannot unpack the payload",
        .fix = PL_SAFE(NULL, "write it in a compression that every target takes, or in none"),
    }},
};
