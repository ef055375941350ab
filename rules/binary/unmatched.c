#include "base/utf8.h"
#include "rules/binary/evidence/fit.h"
#include "rules/binary/evidence/match.h"

enum {
    NONE,
    SOME,
    UNUSABLE,
};

typedef struct coverage {
    bool *is_matched; /* for each group of binaries */
    bool has_match;
    bool has_frames;
    bool needs_unusable;
    pl_str first_name; /* among the mappings */
} coverage;

/* For a mapping that no binary matches. */
static void seek_unusable(pl_check *check, pl_str name, coverage *seen)
{
    pl_str path = pl_unusable_namesake(check->settings->binaries, name);
    if (path.size == 0)
        return;
    seen->needs_unusable = true;
    if (pl_flag(check, UNUSABLE, PL_NOWHERE))
        pl_say(check, "a mapping is of \"%s\", and \"%s\" is damaged or cannot be read",
               pl_excerpt(check->scratch, name), pl_excerpt(check->scratch, path));
}

static void cover(pl_check *check, const pl_dataset *data, coverage *seen)
{
    const pl_binary_match *matches =
        pl_match_binaries(check->settings->binaries, data, check->scratch);
    seen->has_frames |= data->frames.count > 0;
    PL_EACH_ENTRY (row, data->mappings) {
        for (size_t i = 0; i < matches[row].count; i++)
            seen->has_match = seen->is_matched[matches[row].binaries[i]->group] = true;
        if (matches[row].count == 0)
            seek_unusable(check, pl_text(data, data->mappings.filename[row]), seen);
        if (seen->first_name.size == 0)
            seen->first_name = pl_text(data, data->mappings.filename[row]);
    }
}

static void check_document(pl_check *check, const pl_document *document)
{
    const pl_binaries *set = check->settings->binaries;
    if (!set || document->dataset_count == 0)
        return;
    coverage seen = {.is_matched = PL_NEW(check->scratch, bool, set->group_count)};
    for (size_t i = 0; i < document->dataset_count; i++) {
        if (check->doubts[i] & (PL_BINARY_NEEDS | PL_TABLE_BIT(PL_PROFILES)))
            return;
        cover(check, &document->datasets[i], &seen);
    }
    if (seen.needs_unusable)
        return;
    unsigned kind = seen.has_match || !seen.has_frames || document->has_siblings ? SOME : NONE;
    for (size_t i = 0; i < set->all.count; i++) {
        const pl_binary *binary = set->all.items[i];
        bool was_matched = seen.is_matched[binary->group];
        seen.is_matched[binary->group] = true;
        if (was_matched || !pl_flag(check, kind, PL_NOWHERE))
            continue;
        bool is_folder = i + 1 < set->all.count && set->all.items[i + 1]->group == binary->group;
        pl_say(check, "no mapping has the build id or the name of \"%s\"%s; %s",
               pl_excerpt(check->scratch, pl_str_of(binary->path)),
               is_folder ? ", or of another file in that folder" : "",
               seen.first_name.size == 0 ? "the profile names no file"
                                         : pl_format(check->scratch, "the first is of \"%s\"",
                                                     pl_excerpt(check->scratch, seen.first_name)));
    }
}

/* clang-format off */
const pl_rule pl_rule_binary_unmatched = {
    .id = "binary/unmatched",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a binary that no mapping is of",
    .explanation =
        "A file of --binary is matched to mappings by build id, or else by path or file name. One "
        "that matches none checks nothing, which must not pass for a success. A folder counts as "
        "matched if any file in it is. A file in it that is damaged or cannot be read is an error "
        "only where a mapping has its name, and no other binary.",
    .stage = PL_STAGE_CONTENT,
    .check_document = check_document,
    .cases = {
        [NONE] = {
            .when = "no binary matches",
            .severity = PROFLINT_ERROR,
            .effect = "nothing was checked against a binary",
            .fix = PL_BY_HAND("give the file that was profiled, under the name that it had"),
        },
        [SOME] = {
            .when = "others match, or the input has other records or no frames",
            .severity = PROFLINT_WARNING,
            .effect = "nothing was checked against this binary",
            .fix = PL_BY_HAND("give the file that was profiled, under the name that it had"),
        },
        [UNUSABLE] = {
            .when = "a mapping's file is in a folder, but cannot be used",
            .severity = PROFLINT_ERROR,
            .effect = "the mapping was not checked, and may be of another build",
            .fix = PL_BY_HAND("give a whole copy of that file"),
        },
    },
};
