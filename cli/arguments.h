/* The command line, parsed and checked. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "console.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum command {
    NO_COMMAND = 0,
    VALIDATE = 1 << 0,
    REPAIR = 1 << 1,
    RULES = 1 << 2,
    EXPLAIN = 1 << 3,
    CONVERT = 1 << 4,
} command;

typedef struct arguments {
    command command;
    bool wants_help;
    bool wants_version;
    const char **operands;
    size_t operand_count;

    proflint_options *options;
    proflint_style format; /* PROFLINT_STYLE_TEXT stands for colour too */
    color_choice color;
    size_t max_size;
    const char *reference;

    /* What is written, and where. */
    const char *to;
    bool has_to_layout;
    const char *output;
    const char *out_dir;
    bool is_in_place;
    bool is_dry_run;
} arguments;

/* Complains of wrong usage. Call free_arguments() whatever it returns. */
exit_code parse_arguments(int count, char **words, arguments *parsed);
void free_arguments(arguments *parsed);

/* The style in which to print to `stream`. */
proflint_style style_for(const arguments *parsed, FILE *stream);

#endif
