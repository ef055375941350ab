/* The command delta. */
#ifndef CLI_COMMANDS_DELTA_H
#define CLI_COMMANDS_DELTA_H

#include "cli/arguments.h"

exit_code run_delta(const arguments *parsed);

#endif
