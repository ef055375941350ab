#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/vocabulary.h"

/* The help of one command, or with NULL the program's. */
void print_help(FILE *stream, const command *which);

void print_version(void);

#endif
