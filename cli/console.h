/* Messages, colour and exit codes. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stdio.h>

#include "proflint.h"

/* Of several, the greatest is the program's. */
typedef enum exit_code {
    EXIT_CLEAN = 0,
    EXIT_FAULTS = 1,
    EXIT_TROUBLE = 2,
} exit_code;

typedef enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER,
} color_choice;

#if defined(__GNUC__)
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))
#else
#define PRINTF_LIKE
#endif

/* Prints a line to standard error, with anything unprintable escaped. Returns EXIT_TROUBLE. */
exit_code complain(const char *format, ...) PRINTF_LIKE;

/* Exits if `pointer` is NULL, which means that memory ran out. */
void *require(void *pointer);

/* sprintf() into memory for the caller to free. */
char *format_text(const char *format, ...) PRINTF_LIKE;

/* Prints and frees what a proflint_render function returned. */
void print_rendered(FILE *stream, char *text);

/* Text, in colour if `stream` is a terminal that wants it. */
proflint_style text_style(FILE *stream, color_choice choice);

#endif
