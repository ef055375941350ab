#include "base/sum.h"
#include "validate/call_graph.h"
#include "validate/check.h"

/* What a location offers, in order of worth. */
typedef enum call {
    NO_CALL,
    UNPLACED_CALL,
    PLACED_CALL,
} call;

/* As the leaf only its inlined calls count; as the leaf's caller, its first line too. */
typedef struct offer {
    uint8_t at_depth[PL_GRAPH_DEPTH];
} offer;

static call call_at(const pl_dataset *data, uint32_t line)
{
    uint32_t function = pl_row_of(data->lines.function[line]);
    bool is_placed = data->functions.start_line[function] != 0 && data->lines.line[line] != 0 &&
                     pl_text(data, data->functions.name[function]).size > 0;
    return is_placed ? PLACED_CALL : UNPLACED_CALL;
}

static const offer *find_offers(const pl_dataset *data, pl_arena *scratch)
{
    offer *offers = PL_NEW(scratch, offer, data->locations.count);
    PL_EACH_ENTRY (location, data->locations) {
        pl_span lines = data->locations.lines[location];
        call as_leaf = NO_CALL;
        for (uint32_t i = 1; i < lines.count && as_leaf != PLACED_CALL; i++)
            as_leaf = call_at(data, lines.start + i);
        call own = lines.count > 0 ? call_at(data, lines.start) : UNPLACED_CALL;
        offers[location] = (offer){{(uint8_t)as_leaf, (uint8_t)PL_MAX(as_leaf, own)}};
    }
    return offers;
}

static call best_call(const pl_dataset *data, pl_span frames, const offer *offers)
{
    call best = NO_CALL;
    for (uint32_t depth = 0; depth < frames.count; depth++) {
        call here = offers[pl_row_of(data->frames.location[frames.start + depth])].at_depth[depth];
        best = PL_MAX(best, here);
    }
    return best;
}

static void say_shares(pl_check *check, const pl_dataset *data, uint32_t column)
{
    const offer *offers = find_offers(data, check->scratch);
    pl_sum at_least[PLACED_CALL + 1] = {{0}};
    PL_EACH_ROW (sample, data->samples) {
        call best = best_call(data, pl_graph_frames(data, sample, column), offers);
        for (call level = NO_CALL; level <= best; level++)
            pl_sum_add_magnitude(&at_least[level], pl_sample_value(data, sample, column));
    }

    double with_call = pl_sum_percent(at_least[UNPLACED_CALL], at_least[NO_CALL]);
    double placed = pl_sum_percent(at_least[PLACED_CALL], at_least[NO_CALL]);
    const char *type = pl_quote(check, data->sample_types.name[column]);
    if (with_call == 0)
        pl_say(check, "0%% of %s has a call edge, so nothing is optimised", type);
    else if (pl_sum_equal(at_least[PLACED_CALL], at_least[UNPLACED_CALL]))
        pl_say(check, "%s of %s has the call edges and start lines that the compiler needs",
               pl_tell_percent(placed, check->scratch), type);
    else
        pl_say(check,
               "%s of %s has the call edges and start lines that the compiler needs, though "
               "%s has call edges",
               pl_tell_percent(placed, check->scratch), type,
               pl_tell_percent(with_call, check->scratch));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint32_t column = pl_graph_column(data);
    if ((column == PL_NO_ROW && data->samples.count > 0) || !pl_flag(check, 0, PL_NOWHERE))
        return;
    if (data->samples.count == 0)
        pl_say(check, "there are no samples, so nothing is optimised");
    else
        say_shares(check, data, column);
}

/* clang-format off */
const pl_rule pl_rule_pgo_usable_weight = {
    .id = "pgo/usable-weight",
    .origin = PROFLINT_CONSUMER,
    .summary = "how much of a profile Go's compiler can use",
    .explanation =
        "The compiler inlines and devirtualises hot calls. It learns of them from the two "
        "innermost locations of each stack, inlined frames included, and needs the caller's name, "
        "its start line and the line of the call. This is the share of the weight whose samples "
        "have such a call. It is given with the verdict.\n\n"
        "A profile cannot show whether it is of the source that is being built.",
    .target = PL_PGO,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_GRAPH_TABLES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_REMARKS,
        .effect = "go build -pgo optimises only the calls that it can place",
    }},
};
