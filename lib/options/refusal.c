#include "lib/options/refusal.h"

#include <stdio.h>

#include "base/utf8.h"

proflint_status pl_refuse_option(proflint_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(options->error, sizeof options->error, format, arguments);
    va_end(arguments);
    options->error[pl_utf8_valid_prefix(pl_str_of(options->error))] = '\0';
    return PROFLINT_BAD_ARGUMENT;
}

void pl_copy_name(char copy[static PL_LONGEST_QUOTED_NAME], pl_str name)
{
    size_t size = PL_MIN(name.size, PL_LONGEST_QUOTED_NAME - 1);
    for (size_t i = 0; i < size; i++)
        copy[i] = (char)(name.data[i] >= ' ' && name.data[i] <= '~' ? name.data[i] : '?');
    copy[size] = '\0';
}

proflint_status pl_refuse_name(proflint_options *options, const char *what, const char *name,
                               const char *choices)
{
    char copy[PL_LONGEST_QUOTED_NAME];
    pl_copy_name(copy, pl_str_of(name ? name : ""));
    return pl_refuse_option(options, "there is no %s \"%s\"; the %ss are %s", what, copy, what,
                            choices);
}

pl_str pl_next_name(const char **list)
{
    const char *start = *list + strspn(*list, ", \t");
    size_t length = strcspn(start, ", \t");
    *list = start + length;
    return (pl_str){(const uint8_t *)start, length};
}
