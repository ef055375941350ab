#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "arguments.h"

/* Validates, repairs or converts every input. One that fails does not stop the rest. */
exit_code run_batch(const arguments *parsed);

#endif
