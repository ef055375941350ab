#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments.h"

/* The help of one command, or with NO_COMMAND the program's. */
void print_help(FILE *stream, command which);

#endif
