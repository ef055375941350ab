/* The manual and the shells' completions, made from the tables of vocabulary.h and printed to
 * standard output. */
#ifndef CLI_COMMANDS_GENERATE_H
#define CLI_COMMANDS_GENERATE_H

void print_manual(void);
void print_bash_completions(void);
void print_zsh_completions(void);
void print_fish_completions(void);

#endif
