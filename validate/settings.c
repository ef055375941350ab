#include "validate/settings.h"

#include "base/buffer.h"

static pl_choice choice_of(unsigned mentions)
{
    if (mentions & (PL_ID_SELECTED | PL_ID_IGNORED))
        return mentions & PL_ID_IGNORED ? PL_IGNORED : PL_SELECTED;
    if (mentions)
        return mentions & PL_FAMILY_IGNORED ? PL_IGNORED : PL_SELECTED;
    return PL_BY_DEFAULT;
}

pl_stance pl_stance_on(const pl_settings *settings, pl_catalogue catalogue, size_t rule_index)
{
    pl_wish wish = settings->wishes ? settings->wishes[rule_index] : (pl_wish){0};
    unsigned severity = wish.id_severity ? wish.id_severity : wish.family_severity;
    return (pl_stance){catalogue.rules[rule_index],
                       choice_of(wish.mentions),
                       severity > 0,
                       (proflint_severity)(severity > 0 ? severity - 1 : 0),
                       wish.is_minded,
                       PROFLINT_NOTE};
}

uint64_t pl_limit_of(const pl_settings *settings, pl_target_id target, const char *name)
{
    const pl_target *described = settings->audience.catalogue[target];
    size_t position = pl_limit_position(described, name);
    assert(position < PL_MOST_TARGET_LIMITS);
    uint64_t chosen = settings->audience.limits[target][position];
    return chosen != 0 ? chosen : described->limits[position].usual;
}

bool pl_is_family_of(pl_str name, const pl_rule *rule)
{
    return pl_str_equal(name, (pl_str){(const uint8_t *)rule->id, strcspn(rule->id, "/")});
}

bool pl_is_reported(const pl_settings *settings, pl_stance stance, const pl_case *kind,
                    bool is_repairing)
{
    if (stance.choice != PL_BY_DEFAULT)
        return stance.choice == PL_SELECTED;
    return pl_severity_of(stance, kind) != PROFLINT_NOTE || settings->notes ||
           (is_repairing && settings->compact && (kind->traits & PL_WASTE));
}

/* The severity by which a fix is or is not applied unasked. Lowering it cannot withhold a fix that
 * the output depends on, and raising it does not make a guess any surer. */
static proflint_severity urgency_of(const pl_settings *settings, pl_stance stance,
                                    const pl_case *kind)
{
    if ((kind->traits & PL_REFUSED) || (settings->is_converting && (kind->traits & PL_HIDES_DATA)))
        return kind->severity;
    proflint_severity severity = pl_severity_of(stance, kind);
    return stance.rule->origin == PROFLINT_HEURISTIC
               ? PL_MIN(severity, PL_MAX(kind->severity, stance.floor))
               : severity;
}

/* What would ask for the fix of a rule that is not selected; NULL if nothing has to. */
static const char *request_for(const pl_settings *settings, pl_stance stance, const pl_case *kind,
                               pl_arena *arena)
{
    proflint_severity urgency = urgency_of(settings, stance, kind);
    if (urgency == PROFLINT_NOTE && (kind->traits & (PL_WASTE | PL_ON_REQUEST)) == PL_WASTE)
        return settings->compact ? NULL : "--compact";
    if (urgency == PROFLINT_NOTE || (kind->traits & PL_ON_REQUEST) ||
        ((kind->traits & PL_FOR_TARGETS) && stance.floor == PROFLINT_NOTE))
        return pl_format(arena, "--select %s", stance.rule->id);
    if (urgency == PROFLINT_ERROR || stance.floor != PROFLINT_NOTE)
        return NULL;
    if (settings->is_converting && !(kind->traits & PL_HIDES_DATA))
        return "proflint repair";
    /* Whatever is written has no root cause left, and none of the wrapping that it was read from.
     */
    if (settings->leaves_warnings && pl_severity_of(stance, kind) != PROFLINT_ERROR &&
        !(kind->traits & (PL_REFUSED | PL_ROOT_CAUSE | PL_REWRAPS)))
        return "--mend-warnings";
    return NULL;
}

const char *pl_fix_needs(const pl_settings *settings, pl_stance stance, const pl_case *kind,
                         pl_arena *arena)
{
    if (stance.choice == PL_IGNORED)
        return "the rule, which --ignore takes away";
    if (kind->fix.needs)
        return kind->fix.needs;
    if ((kind->traits & PL_CHANGES_LAYOUT) && settings->is_converting)
        return "a --to-layout that the targets read";
    const char *request =
        stance.choice == PL_SELECTED ? NULL : request_for(settings, stance, kind, arena);
    if (request)
        return request;
    if ((kind->traits & PL_SPLITS) && !settings->may_split)
        return "--out-dir";
    if (kind->fix.fix_class == PROFLINT_FIX_LOSSY && !settings->lossy)
        return "--lossy";
    if (kind->fix.fix_class == PROFLINT_FIX_INFERRED && settings->no_infer)
        return "inference, which --no-infer stops";
    return NULL;
}
