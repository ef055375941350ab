/* What the setters share: lists of names, and saying why a value is refused. */
#ifndef PL_LIB_OPTIONS_REFUSAL_H
#define PL_LIB_OPTIONS_REFUSAL_H

#include "lib/options.h"

enum {
    PL_LONGEST_QUOTED_NAME = 64,
};

/* Sets the options' error, and returns PROFLINT_BAD_ARGUMENT. */
proflint_status pl_refuse_option(proflint_options *options, const char *format, ...)
    PL_PRINTF(2, 3);

/* The same for a name that is none of `choices`. */
proflint_status pl_refuse_name(proflint_options *options, const char *what, const char *name,
                               const char *choices);

/* Copies a name that the user gave for quoting it back. No real one has anything but ASCII. */
void pl_copy_name(char copy[static PL_LONGEST_QUOTED_NAME], pl_str name);

/* Takes the next name off a list, without the spaces around it. */
pl_str pl_next_name(const char **list);

#endif
