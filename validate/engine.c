#include "validate/engine.h"

static bool is_wanted(const pl_plan *plan, pl_choice choice, const pl_case *kind)
{
    /* These are found even when ignored: their echoes must stay quiet, and repair must stop. */
    if (kind->traits & (PL_REFUSED | PL_ROOT_CAUSE))
        return true;
    if (choice != PL_BY_DEFAULT)
        return choice == PL_SELECTED;
    return kind->severity != PROFLINT_NOTE || plan->settings->notes ||
           (plan->is_repairing && plan->settings->compact && (kind->traits & PL_WASTE));
}

pl_plan pl_make_plan(pl_catalogue catalogue, const pl_settings *settings, bool is_repairing,
                     pl_arena *arena)
{
    pl_step *steps = pl_alloc(arena, catalogue.count, sizeof *steps);
    pl_plan plan = {settings, is_repairing, steps, 0};
    for (size_t index = 0; index < catalogue.count; index++) {
        pl_step step = {catalogue.rules[index], pl_choice_of(settings, index), 0};
        for (size_t i = 0, count = pl_case_count(step.rule); i < count; i++)
            step.wanted_cases |= (unsigned)is_wanted(&plan, step.choice, &step.rule->cases[i]) << i;
        if (step.wanted_cases == 0)
            continue;
        size_t at = plan.count++;
        for (; at > 0 && steps[at - 1].rule->stage > step.rule->stage; at--)
            steps[at] = steps[at - 1];
        steps[at] = step;
    }
    return plan;
}

static void check_datasets(const pl_engine *engine, pl_check *check)
{
    for (size_t i = 0; i < check->document->dataset_count; i++) {
        if (check->doubts[i] & (check->rule->needs | PL_TABLE_BIT(PL_PROFILES)))
            continue;
        check->data = &check->document->datasets[i];
        check->rule->check_dataset(check, check->data);
        if (check->pending.count > 0)
            engine->apply(engine->context, i, check->pending.items, check->pending.count);
        memset(&check->pending, 0, sizeof check->pending);
        if (engine->scratch->blocks)
            pl_arena_clear(engine->scratch);
    }
    check->data = NULL;
}

static void run_step(const pl_engine *engine, pl_check *check, const pl_step *step)
{
    const pl_rule *rule = step->rule;
    if ((rule->is_otlp_only && check->document->format != PL_FORMAT_OTLP) ||
        (rule->needs_sure_layout && check->document->is_layout_guessed))
        return;
    check->rule = rule;
    check->choice = step->choice;
    check->wanted_cases = step->wanted_cases;
    check->first_finding = check->findings.count;
    if (rule->check_document)
        rule->check_document(check, check->document);
    if (rule->check_dataset)
        check_datasets(engine, check);
}

pl_findings pl_run_rules(const pl_engine *engine, const pl_document *document)
{
    pl_check check = {
        .document = document,
        .settings = engine->plan->settings,
        .scratch = engine->scratch,
        .arena = engine->arena,
        .is_repairing = engine->plan->is_repairing,
        .doubts = PL_NEW(engine->arena, pl_table_set, document->dataset_count),
    };
    for (size_t i = 0; i < engine->plan->count; i++)
        run_step(engine, &check, &engine->plan->steps[i]);
    return check.findings;
}
