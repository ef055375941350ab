/* The options that name sample types. */
#include <stdlib.h>

#include "lib/options/refusal.h"

/* A type's name may have spaces inside. */
static pl_str next_type(const char **list)
{
    const char *start = *list + strspn(*list, ", \t");
    size_t length = strcspn(start, ",");
    *list = start + length;
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    return (pl_str){(const uint8_t *)start, length};
}

static bool has_name(pl_type_names names, pl_str name)
{
    for (size_t i = 0; i < names.count; i++)
        if (pl_str_is(name, names.items[i]))
            return true;
    return false;
}

static char *copy_of(pl_str name)
{
    char *copy = calloc(name.size + 1, 1);
    return copy ? memcpy(copy, name.data, name.size) : NULL;
}

static bool add_name(pl_type_names *names, pl_str name)
{
    char **items = realloc((void *)names->items, (names->count + 1) * sizeof *items);
    if (!items)
        return false;
    names->items = items;
    items[names->count] = copy_of(name);
    return items[names->count] && ++names->count;
}

static pl_type_names *names_for(proflint_options *options, proflint_type_role role)
{
    pl_type_names *lists[] = {
        [PROFLINT_DROP_TYPES] = &options->types.dropped,
        [PROFLINT_KEEP_TYPES] = &options->types.kept,
        [PROFLINT_COUNTER_TYPES] = &options->delta.counters,
        [PROFLINT_GAUGE_TYPES] = &options->delta.gauges,
    };
    return lists[role];
}

proflint_status proflint_options_add_types(proflint_options *options, proflint_type_role role,
                                           const char *types)
{
    static const proflint_type_role opposites[] = {
        [PROFLINT_DROP_TYPES] = PROFLINT_KEEP_TYPES,
        [PROFLINT_KEEP_TYPES] = PROFLINT_DROP_TYPES,
        [PROFLINT_COUNTER_TYPES] = PROFLINT_GAUGE_TYPES,
        [PROFLINT_GAUGE_TYPES] = PROFLINT_COUNTER_TYPES,
    };
    if ((unsigned)role >= PL_COUNT_OF(opposites))
        return pl_refuse_option(options, "there is no role %d", (int)role);
    const char *rest = types;
    if (!types || next_type(&rest).size == 0)
        return pl_refuse_option(options, "no sample type is named");

    pl_str name;
    for (rest = types; (name = next_type(&rest)).size > 0;) {
        if (!has_name(*names_for(options, opposites[role]), name))
            continue;
        char copy[PL_LONGEST_QUOTED_NAME];
        pl_copy_name(copy, name);
        return pl_refuse_option(options, "%s cannot be both %s", copy,
                                role <= PROFLINT_KEEP_TYPES ? "dropped and kept"
                                                            : "a counter and a gauge");
    }
    pl_type_names *names = names_for(options, role);
    for (rest = types; (name = next_type(&rest)).size > 0;)
        if (!has_name(*names, name) && !add_name(names, name))
            return PROFLINT_NO_MEMORY;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_value(proflint_options *options, const char *type)
{
    if (!type || !*type)
        return pl_refuse_option(options, "no sample type is named");
    char *copy = copy_of(pl_str_of(type));
    if (!copy)
        return PROFLINT_NO_MEMORY;
    free(options->value);
    options->value = copy;
    return PROFLINT_OK;
}

void pl_free_type_names(proflint_options *options)
{
    for (proflint_type_role role = 0; role <= PROFLINT_GAUGE_TYPES; role++) {
        pl_type_names *names = names_for(options, role);
        for (size_t i = 0; i < names->count; i++)
            free(names->items[i]);
        free((void *)names->items);
    }
    free(options->value);
}
