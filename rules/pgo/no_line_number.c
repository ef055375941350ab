#include "validate/call_graph.h"
#include "validate/check.h"

static bool lacks_number(const pl_dataset *data, uint32_t line)
{
    return data->lines.line[line] == 0 &&
           data->functions.start_line[pl_row_of(data->lines.function[line])] != 0;
}

static bool any_lacks_number(const pl_dataset *data)
{
    PL_EACH_ROW (line, data->lines)
        if (lacks_number(data, line))
            return true;
    return false;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint32_t column = pl_graph_column(data);
    if (column == PL_NO_ROW || !any_lacks_number(data))
        return;
    const bool *calls = pl_graph_call_sites(data, column, check->scratch);
    const bool *is_compiled = pl_compiled_functions(data, check->scratch);
    PL_EACH_ROW (line, data->lines) {
        uint32_t function = pl_row_of(data->lines.function[line]);
        if (calls[line] && lacks_number(data, line) && is_compiled[function] &&
            pl_flag(check, 0, pl_at(PL_LINE_NUMBER, line)))
            pl_say(check, "a call in %s has no line number",
                   pl_quote(check, data->functions.name[function]));
    }
}

/* clang-format off */
const pl_rule pl_rule_pgo_no_line_number = {
    .id = "pgo/no-line-number",
    .origin = PROFLINT_CONSUMER,
    .summary = "a call that Go's compiler cannot place, for want of its line",
    .explanation =
        "The compiler knows a call by its line less the start line of its caller. With line 0 that "
        "is negative, and matches no call in the source. Tools that aggregate a profile by "
        "function leave it so.",
    .target = PL_PGO,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_GRAPH_TABLES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "go build -pgo does not find these calls, and leaves them as they are",
        .fix = PL_BY_HAND("use the profile as the runtime wrote it, or merge with "
                          "`go tool pprof -proto`, which keeps lines"),
    }},
};
