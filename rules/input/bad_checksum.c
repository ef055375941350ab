#include "rules/input/evidence/salvage.h"

enum {
    UNSURE,
    CORRUPT,
    LENGTH,
    HEADER,
};

static bool is_worth_a_look(const pl_document *document)
{
    return pl_can_salvage(document) && !pl_has_damage(document, PL_DAMAGE_BAD_FIELD) &&
           document->dataset_count == 1;
}

static void check_document(pl_check *check, const pl_document *document)
{
    pl_flag_damage(check, LENGTH, PL_DAMAGE_BAD_LENGTH);
    if (!pl_has_damage(document, PL_DAMAGE_STREAM_CORRUPT) &&
        !pl_flag_damage(check, HEADER, PL_DAMAGE_RESERVED_FLAG) &&
        (document->format == PL_FORMAT_PPROF || document->format == PL_FORMAT_LEGACY))
        pl_flag_damage(check, HEADER, PL_DAMAGE_LONG_HEADER);
    if (!is_worth_a_look(document) && pl_flag_damage(check, CORRUPT, PL_DAMAGE_STREAM_CORRUPT))
        pl_doubt(check, PL_ALL_TABLES);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    if (pl_flag_damage(check, UNSURE, PL_DAMAGE_STREAM_CORRUPT))
        pl_doubt(check, PL_ALL_TABLES);
}

static void keep_unchecked(pl_editor *edit, pl_hit hit)
{
    PL_EACH_ROW (sample, edit->data->samples)
        pl_lose_through(edit, PL_SAMPLES, sample);
    pl_fix_by_salvaging(edit, hit);
}

/* clang-format off */
const pl_rule pl_rule_input_bad_checksum = {
    .id = "input/bad-checksum",
    .origin = PROFLINT_SPEC,
    .summary = "a compressed stream that is corrupt",
    .explanation =
        "The stream does not decode, or decodes to something other than was compressed. The usual "
        "causes are two writers sharing one file, and a transfer that lost bytes. Nothing says "
        "which bytes are wrong, so a salvage counts every sample as changed, and takes "
        "--max-loss 100 as well as --lossy.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [UNSURE] = {
            .when = "what it decodes to has samples",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(keep_unchecked, "keep what decodes, though any of it may be wrong; "
                                            "that takes --max-loss 100 too"),
        },
        [CORRUPT] = {
            .when = "it has none, or is malformed",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("fetch the profile again, as binary data"),
        },
        [LENGTH] = {
            .when = "only the length after the checksum is wrong",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_SAFE(NULL, "compress the profile again"),
        },
        [HEADER] = {
            .when = "only the gzip header is odd",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "Go refuses a long name or comment, and zlib a reserved flag",
            .fix = PL_SAFE(NULL, "compress the profile again"),
        },
    },
};
