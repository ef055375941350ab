#include "validate/engine.h"

static bool is_wanted(const pl_engine *engine, pl_choice choice, const pl_case *kind)
{
    /* These are found even when ignored: their echoes must stay quiet, and repair must stop. */
    if (kind->traits & (PL_REFUSED | PL_ROOT_CAUSE))
        return true;
    if (choice != PL_BY_DEFAULT)
        return choice == PL_SELECTED;
    return kind->severity != PROFLINT_NOTE || engine->settings->notes ||
           (engine->is_repairing && engine->settings->compact && (kind->traits & PL_WASTE));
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
        pl_arena_clear(engine->scratch);
    }
    check->data = NULL;
}

static void run_rule(const pl_engine *engine, pl_check *check, size_t index)
{
    const pl_rule *rule = engine->catalogue.rules[index];
    if (rule->is_otlp_only && check->document->format != PL_FORMAT_OTLP)
        return;
    check->rule = rule;
    check->choice = pl_choice_of(engine->settings, index);
    check->first_finding = check->findings.count;
    check->wanted_cases = 0;
    for (size_t i = 0, count = pl_case_count(rule); i < count; i++)
        check->wanted_cases |= (unsigned)is_wanted(engine, check->choice, &rule->cases[i]) << i;

    if (check->wanted_cases == 0)
        return;
    if (rule->check_document)
        rule->check_document(check, check->document);
    if (rule->check_dataset)
        check_datasets(engine, check);
}

pl_findings pl_run_rules(const pl_engine *engine, const pl_document *document)
{
    pl_check check = {
        .document = document,
        .settings = engine->settings,
        .scratch = engine->scratch,
        .arena = engine->arena,
        .is_repairing = engine->is_repairing,
        .doubts = PL_NEW(engine->arena, pl_table_set, document->dataset_count),
    };
    for (pl_stage stage = 0; stage < PL_STAGE_COUNT; stage++)
        for (size_t index = 0; index < engine->catalogue.count; index++)
            if (engine->catalogue.rules[index]->stage == stage)
                run_rule(engine, &check, index);
    return check.findings;
}
