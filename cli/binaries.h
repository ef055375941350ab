/* Handing the files and folders of --binary to the library. */
#ifndef CLI_BINARIES_H
#define CLI_BINARIES_H

#include "cli/settings.h"

/* Complains of the first that cannot be used. */
exit_code add_binaries(const settings *list, proflint_options *target);

#endif
