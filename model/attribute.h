/* Labels, attributes and pairs, whichever way the dialect writes their keys and values. */
#ifndef PL_MODEL_ATTRIBUTE_H
#define PL_MODEL_ATTRIBUTE_H

#include "model/any_value.h"
#include "model/table.h"

/* Names from OpenTelemetry's semantic conventions. */
#define PL_KEY_BUILD_ID "process.executable.build_id."
#define PL_KEY_FRAME_TYPE "profile.frame.type"
#define PL_KEY_TYPE_ORDER "pprof.scope.sample_type_order"
#define PL_KEY_DEFAULT_TYPE "pprof.scope.default_sample_type"
#define PL_KEY_HAS_FUNCTIONS "pprof.mapping.has_functions"
#define PL_KEY_HAS_FILENAMES "pprof.mapping.has_filenames"
#define PL_KEY_HAS_LINE_NUMBERS "pprof.mapping.has_line_numbers"
#define PL_KEY_HAS_INLINE_FRAMES "pprof.mapping.has_inline_frames"

static inline pl_str pl_attribute_key(const pl_dataset *data, uint32_t attribute)
{
    pl_str key = data->attributes.inline_key[attribute];
    return key.size > 0 ? key : pl_text(data, data->attributes.key[attribute]);
}

static inline pl_value pl_attribute_value(const pl_dataset *data, uint32_t attribute)
{
    return (pl_value){data->attributes.value[attribute], data->attributes.embedded[attribute]};
}

static inline pl_str pl_pair_key(const pl_dataset *data, uint32_t pair)
{
    pl_str key = data->pairs.inline_key[pair];
    return key.size > 0 ? key : pl_text(data, data->pairs.key[pair]);
}

static inline pl_value pl_pair_value(const pl_dataset *data, uint32_t pair)
{
    return (pl_value){data->pairs.value[pair], data->pairs.embedded[pair]};
}

/* The first of `labels` whose key starts with `prefix`, as a row of PL_LABELS; else PL_NO_ROW. */
static inline uint32_t pl_find_label(const pl_dataset *data, pl_span labels, const char *prefix)
{
    PL_EACH_ITEM (label, labels)
        if (pl_str_starts_with(pl_attribute_key(data, pl_row_of(data->labels.attribute[label])),
                               prefix))
            return label;
    return PL_NO_ROW;
}

#endif
