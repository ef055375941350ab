#include "rules/catalogue.h"

#define PL_RULE(name) extern const pl_rule name;
#include "rules/list.inc"
#undef PL_RULE

#define PL_RULE(name) &(name),
static const pl_rule *const rules[] = {
#include "rules/list.inc"
};

const pl_catalogue pl_all_rules = {rules, PL_COUNT_OF(rules)};

const char *const pl_families[] = {
#include "rules/families.inc"
    NULL,
};

const pl_rule *pl_rule_named(const char *id)
{
    for (size_t i = 0; i < PL_COUNT_OF(rules); i++)
        if (strcmp(rules[i]->id, id) == 0)
            return rules[i];
    return NULL;
}
