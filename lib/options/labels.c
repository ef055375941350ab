/* The option that names labels. */
#include <stdlib.h>

#include "lib/options/refusal.h"

proflint_status proflint_options_drop_label(proflint_options *options, const char *key)
{
    if (!key || !*key)
        return pl_refuse_option(options, "no label is named");
    size_t count = options->dropped_label_count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(options->dropped_labels[i], key) == 0)
            return PROFLINT_OK;

    char **keys = (char **)realloc((void *)options->dropped_labels, (count + 1) * sizeof *keys);
    if (!keys)
        return PROFLINT_NO_MEMORY;
    options->dropped_labels = keys;
    size_t size = strlen(key) + 1;
    keys[count] = malloc(size);
    if (!keys[count])
        return PROFLINT_NO_MEMORY;
    memcpy(keys[count], key, size);
    options->dropped_label_count++;
    return PROFLINT_OK;
}

void pl_free_label_keys(proflint_options *options)
{
    for (size_t i = 0; i < options->dropped_label_count; i++)
        free(options->dropped_labels[i]);
    free((void *)options->dropped_labels);
}
