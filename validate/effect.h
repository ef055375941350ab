/* Who minds a fault, in words that fit the document's format. */
#ifndef PL_VALIDATE_EFFECT_H
#define PL_VALIDATE_EFFECT_H

#include "validate/rule.h"

const char *pl_effect_in(const pl_document *document, const pl_rule *rule, const pl_case *kind);

#endif
