/* The command `anonymize`. */
#ifndef CLI_ANONYMIZE_H
#define CLI_ANONYMIZE_H

#include "arguments.h"

exit_code run_anonymize(const arguments *parsed);

#endif
