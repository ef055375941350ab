#include "validate/plan.h"

static bool is_wanted(const pl_plan *plan, pl_stance stance, const pl_case *kind)
{
    pl_target_id own = stance.rule->target;
    pl_target_set targets = pl_possible_targets(&plan->settings->audience);
    bool is_chosen = targets & PL_TARGET_BIT(own);
    if (own && !is_chosen && stance.choice != PL_SELECTED)
        return false;
    /* A verdict does not depend on what the user wants to hear, and a reaction to a family may
     * be to any error or warning. */
    bool may_decide = stance.is_minded || kind->severity != PROFLINT_NOTE;
    if ((may_decide && (own ? is_chosen : targets != 0)) || (kind->traits & PL_ABOUT_TARGETS) ||
        (is_chosen && (kind->traits & PL_REMARKS)))
        return true;
    /* These are found even when ignored: their echoes must stay quiet, and repair must stop. */
    if (kind->traits & (PL_REFUSED | PL_ROOT_CAUSE))
        return true;
    /* An error that was lowered to a note may yet put tables in doubt, and then it is shown. */
    if (kind->severity == PROFLINT_ERROR && stance.choice != PL_IGNORED)
        return true;
    return pl_is_reported(plan->settings, stance, kind, plan->is_repairing);
}

static pl_plan fill_plan(pl_catalogue catalogue, const pl_settings *settings, bool is_repairing,
                         pl_step *steps)
{
    pl_plan plan = {settings, is_repairing, steps, 0};
    for (size_t index = 0; index < catalogue.count; index++) {
        const pl_rule *rule = catalogue.rules[index];
        pl_step step = {pl_stance_on(settings, catalogue, index), 0};
        for (size_t i = 0, count = pl_case_count(rule); i < count; i++)
            step.wanted_cases |= (unsigned)is_wanted(&plan, step.stance, &rule->cases[i]) << i;
        if (step.wanted_cases == 0)
            continue;
        size_t at = plan.count++;
        for (; at > 0 && steps[at - 1].stance.rule->stage > rule->stage; at--)
            steps[at] = steps[at - 1];
        steps[at] = step;
    }
    return plan;
}

pl_plan pl_make_plan(pl_catalogue catalogue, const pl_settings *settings, bool is_repairing,
                     pl_arena *arena)
{
    return fill_plan(catalogue, settings, is_repairing,
                     pl_alloc(arena, catalogue.count, sizeof(pl_step)));
}

/* Its plan is made from `basis`, which holds no setting but those that are compared. */
typedef struct pl_kept_plan {
    pl_settings basis;
    pl_wish *wishes;
    pl_step *steps;
    size_t count; /* 0 until it is made */
} kept_plan;

static bool rests_on(const kept_plan *kept, const pl_settings *settings, size_t rule_count)
{
    const pl_settings *basis = &kept->basis;
    return kept->count > 0 && basis->notes == settings->notes &&
           basis->compact == settings->compact &&
           basis->audience.named == pl_possible_targets(&settings->audience) &&
           (basis->wishes && settings->wishes
                ? memcmp(basis->wishes, settings->wishes, rule_count * sizeof(pl_wish)) == 0
                : basis->wishes == settings->wishes);
}

static kept_plan *new_kept_plan(pl_arena *arena, size_t rule_count)
{
    kept_plan *kept = PL_NEW(arena, kept_plan, 1);
    kept->wishes = pl_alloc(arena, rule_count, sizeof *kept->wishes);
    kept->steps = pl_alloc(arena, rule_count, sizeof *kept->steps);
    return kept;
}

pl_plan pl_recall_plan(pl_plan_memo *memo, pl_catalogue catalogue, const pl_settings *settings,
                       bool is_repairing)
{
    if (!memo->kept[is_repairing])
        memo->kept[is_repairing] = new_kept_plan(memo->arena, catalogue.count);
    kept_plan *kept = memo->kept[is_repairing];
    if (!rests_on(kept, settings, catalogue.count)) {
        kept->basis = (pl_settings){
            .wishes = settings->wishes ? memcpy(kept->wishes, settings->wishes,
                                                catalogue.count * sizeof(pl_wish))
                                       : NULL,
            .notes = settings->notes,
            .compact = settings->compact,
            .audience.named = pl_possible_targets(&settings->audience),
        };
        kept->count = fill_plan(catalogue, &kept->basis, is_repairing, kept->steps).count;
    }
    return (pl_plan){settings, is_repairing, kept->steps, kept->count};
}
