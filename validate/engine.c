#include "validate/engine.h"

#include "model/flamegraph.h"
#include "validate/blame.h"

static bool is_in_scope(const pl_rule *rule, const pl_dataset *data)
{
    return rule->trees != (pl_is_call_tree(data) ? PL_NOT_TREES : PL_ONLY_TREES);
}

static void apply_pending(const pl_engine *engine, pl_check *check, size_t dataset)
{
    if (check->pending.count == 0)
        return;
    engine->apply(engine->context, dataset, check->pending.items, check->pending.count);
    memset(&check->pending, 0, sizeof check->pending);
    check->kept_fit = NULL;
}

static void check_datasets(const pl_engine *engine, pl_check *check)
{
    for (size_t i = 0; i < check->document->dataset_count; i++) {
        if (check->doubts[i] & (check->stance.rule->needs | PL_TABLE_BIT(PL_PROFILES)) ||
            !is_in_scope(check->stance.rule, &check->document->datasets[i]))
            continue;
        check->data = &check->document->datasets[i];
        check->stance.rule->check_dataset(check, check->data);
        for (size_t k = check->first_finding; k < check->findings.count; k++) {
            const pl_finding *finding = check->findings.items[k];
            if (finding->consequences)
                pl_weigh_drops(finding->consequences, check->data, check->arena, engine->scratch);
            if (finding->blame)
                pl_settle_blame(finding->blame, check->document, check->data, engine->scratch);
        }
        apply_pending(engine, check, i);
        check->users = NULL;
        if (engine->scratch->blocks)
            pl_arena_clear(engine->scratch);
    }
    check->data = NULL;
}

static void check_upload(const pl_engine *engine, pl_check *check)
{
    check->stance.rule->check_upload(check, engine->upload);
    apply_pending(engine, check, 0);
    if (engine->scratch->blocks)
        pl_arena_clear(engine->scratch);
}

/* Takes back what severities and the baseline made of a finding, where an input would otherwise
 * pass for lack of checks, or a repair write what the reference reader refuses. */
static void uphold(const pl_check *check, pl_finding *finding)
{
    const pl_case *kind = finding->kind;
    if (kind->severity != PROFLINT_ERROR)
        return;
    bool is_refused = kind->traits & PL_REFUSED;
    bool is_unreadable =
        check->stance.rule->stage == PL_STAGE_INPUT && is_refused && !(kind->traits & PL_REWRAPS);
    pl_table_set doubted = kind->traits & (PL_ROOT_CAUSE | PL_REWRAPS) ? 0 : check->doubted;

    finding->leaves_unchecked = is_unreadable || (doubted & PL_TABLE_BIT(PL_PROFILES));
    finding->is_known &= !finding->leaves_unchecked;
    if (is_unreadable || doubted || (check->is_repairing && is_refused && !finding->is_fixed)) {
        finding->shown.severity = PROFLINT_ERROR;
        finding->is_hidden = check->stance.choice == PL_IGNORED;
    }
}

static bool is_or_carries_pprof(const pl_document *document)
{
    return document->format == PL_FORMAT_PPROF ||
           (document->format == PL_FORMAT_PARCA && document->dataset_count > 0 &&
            pl_follows(document->datasets, PL_READ_BY_PPROF));
}

static bool applies(const pl_check *check, const pl_rule *rule)
{
    const pl_document *document = check->document;
    if ((rule->is_otlp_only && document->format != PL_FORMAT_OTLP) ||
        (rule->is_pprof_only && !is_or_carries_pprof(document)) ||
        (rule->needs_sure_layout && document->is_layout_guessed))
        return false;
    if (!rule->target)
        return true;
    /* A rule that is selected without its target runs as if that were named. */
    pl_target_set bit = PL_TARGET_BIT(rule->target);
    pl_audience alone = {.catalogue = check->settings->audience.catalogue, .named = bit};
    pl_readership who = pl_possible_targets(&check->settings->audience) & bit
                            ? check->readership
                            : pl_readership_of(&alone, document);
    return document->format != PL_FORMAT_UNKNOWN && (who.readers & bit);
}

static void run_step(const pl_engine *engine, pl_check *check, const pl_step *step)
{
    const pl_rule *rule = step->stance.rule;
    if ((engine->upload != NULL) != (rule->check_upload != NULL) || !applies(check, rule))
        return;
    check->reactions = NULL;
    check->stance = step->stance;
    check->wanted_cases = step->wanted_cases;
    check->first_finding = check->findings.count;
    check->site_count = 0;
    check->doubted = 0;
    if (rule->check_document)
        rule->check_document(check, check->document);
    if (rule->check_dataset)
        check_datasets(engine, check);
    if (rule->check_upload)
        check_upload(engine, check);
    for (size_t i = check->first_finding; i < check->findings.count; i++)
        uphold(check, check->findings.items[i]);
}

/* A refusal that no finding accounts for lies behind the first error, which hid it from the rules.
 */
static void enforce_refusal(const pl_check *check, pl_target_id target)
{
    pl_consequences *first = NULL;
    for (size_t i = 0; i < check->findings.count; i++) {
        const pl_finding *finding = check->findings.items[i];
        pl_consequences *all = finding->consequences;
        if (!all || !(all->targets & PL_TARGET_BIT(target)))
            continue;
        if (all->of[target].verdict == PL_REJECTS)
            return;
        if (!first && finding->kind->severity == PROFLINT_ERROR)
            first = all;
    }
    if (first)
        first->of[target] =
            (pl_consequence){.verdict = PL_REJECTS, .effect = check->rulings.refusals[target]};
}

pl_findings pl_run_rules(const pl_engine *engine, const pl_document *document)
{
    pl_check check = {
        .document = document,
        .settings = engine->plan->settings,
        .readership = pl_readership_of(&engine->plan->settings->audience, document),
        .scratch = engine->scratch,
        .arena = engine->arena,
        .is_repairing = engine->plan->is_repairing,
        .subject_text = {.arena = engine->arena},
        .doubts = PL_NEW(engine->arena, pl_table_set, document->dataset_count),
    };
    if (check.settings->traces_profiles && document->format == PL_FORMAT_OTLP)
        check.traced_profiles = pl_count_profiles(document);
    for (size_t i = 0; i < engine->plan->count; i++)
        run_step(engine, &check, &engine->plan->steps[i]);
    PL_EACH_TARGET (id, check.readership.readers)
        if (check.rulings.refusals[id])
            enforce_refusal(&check, id);
    return check.findings;
}
