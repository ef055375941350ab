/* Sample types as a user names them: "name" or "name/unit". */
#ifndef PL_TRANSFORM_TYPE_NAMES_H
#define PL_TRANSFORM_TYPE_NAMES_H

#include "base/buffer.h"
#include "base/utf8.h"
#include "transform/convert.h"

/* All zeros is empty. */
typedef struct pl_type_names {
    char **items;
    size_t count;
} pl_type_names;

/* Whether `name` stands for this row of PL_SAMPLE_TYPES. */
static inline bool pl_names_type(const char *name, const pl_dataset *data, uint32_t type)
{
    return pl_is_chosen_type(pl_str_of(name), pl_text(data, data->sample_types.name[type]),
                             pl_text(data, data->sample_types.unit[type]));
}

static inline bool pl_lists_type(pl_type_names names, const pl_dataset *data, uint32_t type)
{
    for (size_t i = 0; i < names.count; i++)
        if (pl_names_type(names.items[i], data, type))
            return true;
    return false;
}

/* What --drop-type and --keep-type come to. */
typedef struct pl_type_choice {
    pl_type_names dropped;
    pl_type_names kept; /* if there are any, all others go */
} pl_type_choice;

static inline bool pl_is_unwanted(const pl_type_choice *choice, const pl_dataset *data,
                                  uint32_t type)
{
    return pl_lists_type(choice->dropped, data, type) ||
           (choice->kept.count > 0 && !pl_lists_type(choice->kept, data, type));
}

/* Such as "cpu/nanoseconds"; printable. */
static inline const char *pl_describe_type(const pl_dataset *data, const pl_value_types *types,
                                           uint32_t row, pl_arena *arena)
{
    return pl_format(arena, "%s/%s", pl_excerpt(arena, pl_text(data, types->name[row])),
                     pl_excerpt(arena, pl_text(data, types->unit[row])));
}

#endif
