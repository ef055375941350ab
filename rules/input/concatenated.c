#include "validate/check.h"

enum {
    ALIKE,
    UNLIKE,
    TANGLED,
};

/* The reader has told the profiles apart, unless their fields are mixed or they share a record. */
static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, ALIKE, PL_DAMAGE_JOINED_ALIKE);
    pl_flag_damage(check, UNLIKE, PL_DAMAGE_JOINED_UNLIKE);
    if (pl_flag_damage(check, TANGLED, PL_DAMAGE_RESTARTED))
        pl_doubt(check, PL_ALL_TABLES);
}

/* The number of profiles that sample types, empty strings and ids all point to; 1 if they do not.
 */
static uint32_t count_parts(const pl_dataset *data)
{
    uint32_t values = data->samples.count > 0 ? data->samples.values[0].count : 0;
    if (values == 0 || data->sample_types.count % values != 0 ||
        data->sample_types.count < 2 * values)
        return 1;

    uint32_t restarts = 0;
    PL_EACH_ENTRY (row, data->locations)
        restarts += data->locations.id[row] == data->locations.id[1];
    uint32_t parts = data->sample_types.count / values;
    return pl_count_blank_strings(data) >= parts && restarts >= 2 ? parts : 1;
}

/* Profiles without a time, and OTLP 1.6, have no field that comes only once. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->roots.count > 0 && check->document->starts_over && pl_count_blank_strings(data) > 1) {
        if (pl_flag(check, TANGLED, PL_NOWHERE))
            pl_say(check,
                   "resources and strings both start over, so another payload follows the first");
        pl_doubt(check, PL_ALL_TABLES);
    }
    uint32_t parts = pl_convention_of(data, PL_LOCATIONS) == PL_BY_ID ? count_parts(data) : 1;
    if (parts < 2)
        return;
    if (pl_flag(check, TANGLED, pl_at_row(PL_SAMPLE_TYPES, data->sample_types.count / parts)))
        pl_say(check,
               "sample types, strings and ids all start over, so there are %" PRIu32
               " profiles here",
               parts);
    pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_input_concatenated = {
    .id = "input/concatenated",
    .origin = PROFLINT_SPEC,
    .summary = "several profiles written end to end",
    .explanation =
        "Protobuf reads two messages end to end as one, so the second profile's indices lead into "
        "the first one's tables. It happens when a file is opened for appending, or when profiles "
        "are joined with cat. Each is read with its own tables, and checked as a record.\n\n"
        "pprof profiles merge if their sample types, period types and frame filters agree. As in "
        "`go tool pprof`, the result has the earliest time, the sum of the durations and the "
        "longest period. OTLP payloads merge if they have one layout and encoding, and every "
        "profile in them stays as it is.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [ALIKE] = {
            .when = "they agree",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "readers refuse the file, or give the later samples the first profile's "
                      "frames and names",
            .fix = PL_SAFE(NULL, "merge them"),
        },
        [UNLIKE] = {
            .when = "they do not",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS | PL_SPLITS,
            .effect = "readers refuse the file, or give the later samples the first profile's "
                      "frames and names",
            .fix = PL_SAFE(NULL, "write each to a file of its own"),
        },
        [TANGLED] = {
            .when = "they cannot be told apart",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("write each profile to a file or record of its own"),
        },
    },
};
