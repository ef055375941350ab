#include "repair/edit.h"

enum {
    NO_FORMAT,
    NO_PAYLOAD,
    EMBEDDED_PPROF,
};

/* The known format that a payload starts like, or NULL. */
static const char *format_of(pl_str payload)
{
    if (pl_str_starts_with(payload, "FLR"))
        return "jfr";
    return pl_str_starts_with(payload, "PERFILE2") ? "linux_perf" : NULL;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_profiles *profiles = &data->profiles;
    PL_EACH_ROW (row, *profiles) {
        bool has_payload = profiles->payload[row].size > 0;
        bool has_format = profiles->payload_format[row].size > 0;
        pl_place place = pl_at(PL_PROFILE_PAYLOAD_FORMAT, row);
        if (has_payload && !has_format && pl_flag(check, NO_FORMAT, place))
            pl_say(check, "the original payload of %zu bytes has no format",
                   profiles->payload[row].size);
        if (has_format && !has_payload && pl_follows(data, PL_PAIRED_PAYLOAD) &&
            pl_flag(check, NO_PAYLOAD, place))
            pl_say(check, "the format of an original payload is given, but no payload");
        if (has_payload && !pl_follows(data, PL_PAIRED_PAYLOAD) &&
            pl_str_is(profiles->payload_format[row], "pprof") &&
            pl_flag(check, EMBEDDED_PPROF, place))
            pl_say(check, "the original payload is a pprof, which the profile holds already");
    }
}

static void name_format(pl_editor *edit, pl_hit hit)
{
    const char *format = format_of(edit->data->profiles.payload[hit.place.row]);
    pl_set_text(edit, hit.place, pl_str_of(format ? format : "unknown"));
}

/* clang-format off */
const pl_rule pl_rule_otlp_payload_unpaired = {
    .id = "otlp/payload-unpaired",
    .origin = PROFLINT_SPEC,
    .summary = "an original payload without its format, or the reverse",
    .explanation =
        "A payload always needs its format, and from layout 1.9 a format needs its payload. A JFR "
        "or perf recording is named by its magic number; anything else is called unknown, and "
        "kept.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [NO_FORMAT] = {
            .when = "the format is missing",
            .severity = PROFLINT_ERROR,
            .effect = "no reader can tell what the payload is",
            .fix = PL_SAFE(name_format, "give it a format"),
        },
        [NO_PAYLOAD] = {
            .when = "from layout 1.9, the payload is missing",
            .severity = PROFLINT_ERROR,
            .effect = "a reader looks for a payload that is not there",
            .fix = PL_SAFE(pl_fix_by_unsetting, "unset the format"),
        },
        [EMBEDDED_PPROF] = {
            .when = "up to layout 1.8, the payload is a pprof",
            .severity = PROFLINT_NOTE,
            .effect = "the payload is twice as large as it need be",
        },
    },
};
