#include "validate/check.h"

enum {
    REFUSED,
    MISREAD,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    if (pl_flag_damage(check, REFUSED, PL_DAMAGE_RESTARTED))
        pl_doubt(check, PL_ALL_TABLES);
}

static uint32_t count_blank_strings(const pl_dataset *data)
{
    uint32_t blanks = 0;
    PL_EACH_ROW (row, data->strings)
        blanks += pl_is_blank(data, row);
    return blanks;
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
    return count_blank_strings(data) >= parts && restarts >= 2 ? parts : 1;
}

/* Profiles without a time, and OTLP 1.6, have no field that gives them away. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (check->document->starts_over && count_blank_strings(data) > 1) {
        if (pl_flag(check, MISREAD, PL_NOWHERE))
            pl_say(check,
                   "resources and strings both start over, so another payload follows the first");
        pl_doubt(check, PL_ALL_TABLES);
    }
    uint32_t parts = pl_convention_of(data, PL_LOCATIONS) == PL_BY_ID ? count_parts(data) : 1;
    if (parts < 2)
        return;
    if (pl_flag(check, REFUSED, pl_at_row(PL_SAMPLE_TYPES, data->sample_types.count / parts)))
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
        "are joined with cat. Nothing else is checked, since it would all look wrong.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [REFUSED] = {
            .when = "the parts have fields or ids that clash",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("write each profile to a file or record of its own; `go tool pprof "
                              "-proto A B` merges them"),
        },
        [MISREAD] = {
            .when = "the parts are OTLP 1.6, and read as one payload",
            .severity = PROFLINT_ERROR,
            .effect = "a backend gives the later samples the first payload's frames and names",
            .fix = PL_BY_HAND("write each payload to a file or record of its own"),
        },
    },
};
