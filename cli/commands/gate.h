/* The gate is a program of its own, so that this one loads no network library. */
#ifndef CLI_COMMANDS_GATE_H
#define CLI_COMMANDS_GATE_H

#include "cli/arguments.h"

/* Replaces this process with that program, and hands it `words`: without the command if that is
 * gate, and otherwise with the command first. It returns only after a complaint. */
exit_code become_gate(const arguments *parsed, char **words);

#endif
