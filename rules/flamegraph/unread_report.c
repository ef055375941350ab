#include "model/flamegraph.h"
#include "validate/check.h"

enum {
    OTHER_REPORT,
    OLD_SHAPE,
    HELD,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, OTHER_REPORT, PL_FORMAT_PARCA, PL_FLAMEGRAPH_OTHER_REPORT);
    pl_flag_notes(check, OLD_SHAPE, PL_FORMAT_PARCA, PL_FLAMEGRAPH_OLD_SHAPE);
    pl_flag_notes(check, HELD, PL_FORMAT_PARCA, PL_FLAMEGRAPH_HELD);
}

#define EFFECT "proflint cannot check, convert or show it"

/* clang-format off */
const pl_rule pl_rule_flamegraph_unread_report = {
    .id = "flamegraph/unread-report",
    .origin = PROFLINT_SPEC,
    .summary = "a Parca report that is not read",
    .explanation =
        "A query's `report_type` decides what Parca answers with. proflint reads the flame graph, "
        "in its table and inline forms, and the pprof. The Arrow flame graph, which Parca's own "
        "interface asks for, and the other reports may well be sound.\n\n"
        "Flame graphs of 2021 have names in place of a meta, or their children under "
        "`childrenList`. Neither is JSON of today's schema. Nor is a response that a client "
        "printed with a general JSON library, which puts the graph under a key such as `Report`.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [OTHER_REPORT] = {
            .when = "it is in Arrow, or no flame graph",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = EFFECT,
            .fix = PL_BY_HAND("run the query again with report_type REPORT_TYPE_FLAMEGRAPH_TABLE"),
        },
        [OLD_SHAPE] = {
            .when = "it has a shape of 2021",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = EFFECT,
            .fix = PL_BY_HAND("query a current Parca with report_type "
                              "REPORT_TYPE_FLAMEGRAPH_TABLE, and save its answer as it comes"),
        },
        [HELD] = {
            .when = "it is inside other JSON",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = EFFECT,
            .fix = PL_BY_HAND("take it out, by giving that path to jq"),
        },
    },
};
