#ifndef CLI_COMMANDS_BATCH_H
#define CLI_COMMANDS_BATCH_H

#include "cli/arguments.h"

/* Validates, repairs or converts every input. One that fails does not stop the rest. Whatever can
 * be seen from outside happens in the order of the inputs, so it is the same at any number of
 * threads. */
exit_code run_batch(const arguments *parsed);

#endif
