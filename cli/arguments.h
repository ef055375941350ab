/* The command line and the configuration, parsed and checked. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/settings.h"

typedef struct arguments {
    const command *command;   /* or NULL */
    const char *command_word; /* the very argument that named it */
    const char **operands;
    size_t operand_count;
    char **program; /* the words after listen's --, or NULL */
    settings settings;

    /* What is written, and where: those settings that every input consults. */
    const char *to;
    const char *output;
    const char *out_dir;
    const char *new_baseline;
    bool is_in_place;
    bool is_dry_run;
} arguments;

/* Complains of wrong usage. Call free_arguments() whatever it returns. The configuration of gate
 * and listen is left for their own program to read, since a pipe can be read only once. */
exit_code parse_arguments(int count, char **words, arguments *parsed);
void free_arguments(arguments *parsed);

/* Reads the configuration that was left. */
exit_code complete_arguments(arguments *parsed);

/* The style of --format, for printing to `stream`. */
proflint_style style_for(const arguments *parsed, FILE *stream);

/* The same for text, whatever the format. */
proflint_style text_style_for(const arguments *parsed, FILE *stream);

#endif
