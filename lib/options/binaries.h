#ifndef PL_LIB_OPTIONS_BINARIES_H
#define PL_LIB_OPTIONS_BINARIES_H

#include "lib/options.h"

/* For proflint_options_free(). */
void pl_free_binaries(proflint_options *options);

#endif
