#include "base/re2_syntax.h"
#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_column filters[] = {PL_PROFILE_DROP_FRAMES, PL_PROFILE_KEEP_FRAMES};
    for (size_t i = 0; i < PL_COUNT_OF(filters); i++) {
        PL_EACH_ROW (profile, data->profiles) {
            pl_ref filter = pl_refs(data, filters[i])[profile];
            if (pl_text(data, filter).size == 0)
                continue;

            /* As pprof compiles it. */
            pl_buffer anchored = {.arena = check->scratch};
            pl_append_text(&anchored, "^(");
            pl_append(&anchored, pl_text(data, filter));
            pl_append_text(&anchored, ")$");
            const char *error = pl_find_re2_error(pl_buffer_bytes(&anchored));
            if (error && pl_flag(check, 0, pl_at(filters[i], profile)))
                pl_say(check, "the expression \"%s\" has %s", pl_quote(check, filter), error);
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_bad_frame_filter = {
    .id = "sample/bad-frame-filter",
    .origin = PROFLINT_CONSUMER,
    .summary = "a drop_frames or keep_frames expression that does not compile",
    .explanation =
        "pprof compiles these in RE2's syntax, which is neither POSIX's nor Perl's: it has no "
        "look-around and no back-references. A function name with an unescaped parenthesis or "
        "star is the usual cause. Only what is certainly invalid is reported.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "pprof silently drops no frame at all",
        .fix = PL_BY_HAND("correct the expression in the producer"),
    }},
};
