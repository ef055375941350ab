#include "validate/check.h"

enum {
    SHORTEST_PROFILE = 10,
};

static void check_document(pl_check *check, const pl_document *document)
{
    size_t size = document->payload.size;
    if (document->layout && size < SHORTEST_PROFILE && pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "the profile has only %zu byte%s", size, pl_plural(size));
}

/* clang-format off */
const pl_rule pl_rule_perfetto_too_short = {
    .id = "perfetto/too-short",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile that is too short for Perfetto to recognise",
    .explanation =
        "Perfetto takes nothing under 10 bytes, once unpacked, for a pprof. A profile that short "
        "has nothing to show.",
    .target = PL_PERFETTO,
    .stage = PL_STAGE_LIMITS,
    .is_pprof_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Perfetto does not take the file for a pprof",
        .fix = PL_BY_HAND("have the producer write its sample types and samples"),
    }},
};
