/* The command delta. */
#ifndef CLI_DELTA_H
#define CLI_DELTA_H

#include "arguments.h"

exit_code run_delta(const arguments *parsed);

#endif
