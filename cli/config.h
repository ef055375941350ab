/* The configuration file. docs/configuration.md describes it. */
#ifndef CLI_CONFIG_H
#define CLI_CONFIG_H

#include "cli/settings.h"

/* Adds a file's settings, below any flags. The whole file is checked, whatever the command, and
 * the first fault is complained of. */
exit_code read_config(const char *path, settings *list);

/* The same for the file that the flags choose: by default the nearest .proflint.json in the working
 * folder or above it, if there is one. */
exit_code configure(settings *list);

#endif
