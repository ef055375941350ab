/* The names that Prometheus allows, which Parca's types and labels have to be. */
#ifndef PL_RULES_PROMETHEUS_NAMES_H
#define PL_RULES_PROMETHEUS_NAMES_H

#include "base/arena.h"

static inline bool pl_is_name_character(uint8_t c)
{
    return pl_is_digit(c) || c == '_' || pl_is_letter(c);
}

/* `name` with one _ for each character that is not allowed. */
pl_str pl_prometheus_name(pl_str name, pl_arena *arena);

#endif
