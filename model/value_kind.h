/* Whether a sample type's values add up over a process's life, or describe one moment. */
#ifndef PL_MODEL_VALUE_KIND_H
#define PL_MODEL_VALUE_KIND_H

typedef enum pl_value_kind {
    PL_KIND_UNKNOWN,
    PL_COUNTER, /* it only grows, so two snapshots are subtracted */
    PL_GAUGE,   /* it rises and falls */
} pl_value_kind;

#endif
