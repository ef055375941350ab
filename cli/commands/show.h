#ifndef CLI_COMMANDS_SHOW_H
#define CLI_COMMANDS_SHOW_H

#include "cli/arguments.h"

/* Writes a view of the one input: to standard output as it is made, or whole to a file. */
exit_code run_show(const arguments *parsed);

#endif
