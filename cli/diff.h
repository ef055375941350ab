/* The command `diff`. */
#ifndef CLI_DIFF_H
#define CLI_DIFF_H

#include "arguments.h"

exit_code run_diff(const arguments *parsed);

#endif
