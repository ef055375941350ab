/* The command `anonymize`. */
#ifndef CLI_COMMANDS_ANONYMIZE_H
#define CLI_COMMANDS_ANONYMIZE_H

#include "cli/arguments.h"

exit_code run_anonymize(const arguments *parsed);

#endif
