#include "validate/settings.h"

#include "base/buffer.h"

pl_choice pl_choice_of(const pl_settings *settings, size_t rule_index)
{
    unsigned mentions = settings->mentions ? settings->mentions[rule_index] : 0;
    if (mentions & (PL_ID_SELECTED | PL_ID_IGNORED))
        return mentions & PL_ID_IGNORED ? PL_IGNORED : PL_SELECTED;
    if (mentions)
        return mentions & PL_FAMILY_IGNORED ? PL_IGNORED : PL_SELECTED;
    return PL_BY_DEFAULT;
}

bool pl_is_family_of(pl_str name, const pl_rule *rule)
{
    return pl_str_equal(name, (pl_str){(const uint8_t *)rule->id, strcspn(rule->id, "/")});
}

const char *pl_fix_needs(const pl_settings *settings, const pl_rule *rule, pl_choice choice,
                         const pl_case *kind, pl_arena *arena)
{
    if (choice == PL_IGNORED)
        return "the rule, which --ignore takes away";
    if (choice != PL_SELECTED) {
        if ((kind->traits & PL_WASTE) && !settings->compact)
            return "--compact";
        bool is_plain_note = kind->severity == PROFLINT_NOTE && !(kind->traits & PL_WASTE);
        bool is_left = settings->is_converting && kind->severity == PROFLINT_WARNING &&
                       !(kind->traits & PL_HIDES_DATA);
        if (is_left && !(kind->traits & PL_ON_REQUEST))
            return "proflint repair";
        if (is_plain_note || (kind->traits & PL_ON_REQUEST))
            return pl_format(arena, "--select %s", rule->id);
    }
    if (kind->fix.fix_class == PROFLINT_FIX_LOSSY && !settings->lossy)
        return "--lossy";
    if (kind->fix.fix_class == PROFLINT_FIX_INFERRED && settings->no_infer)
        return "inference, which --no-infer stops";
    return NULL;
}
