/* The command `diff`. */
#ifndef CLI_COMMANDS_DIFF_H
#define CLI_COMMANDS_DIFF_H

#include "cli/arguments.h"

exit_code run_diff(const arguments *parsed);

#endif
