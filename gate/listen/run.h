/* `proflint listen`, from its arguments to its exit code. */
#ifndef GATE_LISTEN_RUN_H
#define GATE_LISTEN_RUN_H

#include "cli/console.h"

/* `words` are the program's own, with the command among them. */
exit_code run_listen(int count, char **words);

#endif
