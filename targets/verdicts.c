#include "targets/verdicts.h"

static void add_reason(pl_standing *standing, proflint_verdict verdict, const char *rule)
{
    if (verdict > standing->verdict)
        *standing = (pl_standing){.verdict = verdict, .remark = standing->remark};
    if (verdict < standing->verdict || verdict == PL_ACCEPTED)
        return;
    size_t i = 0;
    while (i < PL_MOST_REASONS && standing->rules[i] && standing->rules[i] != rule)
        i++;
    if (i < PL_MOST_REASONS)
        standing->rules[i] = rule;
    else
        standing->has_more_rules = true;
}

/* Of bytes that are no profile, those that are known to take them all the same. */
static pl_target_set takers_of(const pl_audience *audience, const pl_consequences *all)
{
    pl_target_set takers = 0;
    PL_EACH_TARGET (id, all->targets)
        if (all->of[id].effect && all->of[id].verdict != PL_REJECTS)
            takers |= PL_TARGET_BIT(id) & (audience->catalogue[id]->suits ? audience->named : ~0U);
    return takers;
}

/* One target's own rule says nothing of whom the others ran for. */
static bool is_own_finding(const pl_consequences *all)
{
    bool is_own = false;
    PL_EACH_TARGET (id, all ? all->targets : 0)
        is_own |= all->of[id].has_title;
    return is_own;
}

static pl_target_set find_judges(const pl_audience *audience, const pl_document *document,
                                 pl_findings findings)
{
    pl_readership who = pl_readership_of(audience, document);
    bool is_profile = document->format != PL_FORMAT_UNKNOWN;
    pl_target_set judges = is_profile ? who.addressed | who.unfit : 0;
    for (size_t i = 0; i < findings.count; i++) {
        const pl_consequences *all = findings.items[i]->consequences;
        if (!is_profile && all)
            judges |= takers_of(audience, all);
        /* Its fix may have changed whom the document suits, but the rules ran for these. */
        if ((findings.items[i]->kind->traits & PL_ROOT_CAUSE) && !is_own_finding(all))
            return (judges & ~who.readers) | (all ? all->targets : 0);
    }
    return judges;
}

void pl_judge(pl_verdicts *verdicts, const pl_audience *audience, const pl_document *document,
              pl_findings findings, bool skips_fixed, pl_arena *arena)
{
    if (pl_possible_targets(audience) == 0)
        return;
    verdicts->judged |= find_judges(audience, document, findings);
    /* input/unread-format is silent where no conversion would help, but the verdict stands. */
    bool is_unread = !document->layout && findings.count > 0;
    pl_target_set unfit = is_unread ? pl_readership_of(audience, document).unfit : 0;
    PL_EACH_TARGET (id, unfit)
        add_reason(&verdicts->of[id], PL_REJECTS, findings.items[0]->shown.rule);
    for (size_t i = 0; i < findings.count; i++) {
        const pl_finding *finding = findings.items[i];
        if (!finding->consequences || (skips_fixed && finding->is_fixed))
            continue;
        PL_EACH_TARGET (id, finding->consequences->targets) {
            pl_standing *standing = &verdicts->of[id];
            add_reason(standing, finding->consequences->of[id].verdict, finding->shown.rule);
            if ((finding->kind->traits & PL_REMARKS) && !standing->remark)
                standing->remark = pl_format(arena, "%s", finding->shown.message);
        }
    }
}

static const char *give_reason(const pl_standing *standing, pl_arena *arena)
{
    pl_buffer reason = {.arena = arena};
    for (size_t i = 0; i < PL_MOST_REASONS && standing->rules[i]; i++)
        pl_append_format(&reason, "%s%s", i > 0 ? ", " : "", standing->rules[i]);
    pl_append_text(&reason, standing->has_more_rules ? " and more" : "");
    if (standing->remark && standing->verdict != PL_REJECTS)
        pl_append_format(&reason, "%s%s", reason.size > 0 ? "; " : "", standing->remark);
    return pl_buffer_text(&reason);
}

pl_judgements pl_list_verdicts(const pl_verdicts *verdicts, const pl_audience *audience,
                               pl_arena *arena)
{
    pl_judgements list = {0};
    PL_EACH_TARGET (id, verdicts->judged | audience->named) {
        const pl_standing *standing = &verdicts->of[id];
        proflint_judgement judgement = {audience->catalogue[id]->name, standing->verdict,
                                        give_reason(standing, arena)};
        if (!(verdicts->judged & PL_TARGET_BIT(id)) && standing->verdict != PL_REJECTS)
            judgement =
                (proflint_judgement){judgement.target, PL_REJECTS, "there is no profile for it"};
        PL_PUSH(arena, list) = judgement;
    }
    return list;
}
