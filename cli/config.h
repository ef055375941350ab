/* The configuration file. docs/configuration.md describes it. */
#ifndef CLI_CONFIG_H
#define CLI_CONFIG_H

#include "settings.h"

/* The nearest .proflint.json in the working folder or above it, for the caller to free; or NULL. */
char *find_config(void);

/* Adds a file's settings, below any flags. The whole file is checked, whatever the command, and
 * the first fault is complained of. */
exit_code read_config(const char *path, settings *list);

#endif
