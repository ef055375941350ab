/* All rules. The build lists them: rules/FAMILY/NAME.c defines pl_rule_FAMILY_NAME. */
#ifndef PL_RULES_CATALOGUE_H
#define PL_RULES_CATALOGUE_H

#include "validate/rule.h"

extern const pl_catalogue pl_all_rules;

/* The names of the families, ending with NULL. */
extern const char *const pl_families[];

/* NULL if there is none. */
const pl_rule *pl_rule_named(const char *id);

#endif
