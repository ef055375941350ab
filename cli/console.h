/* Messages, colour and exit codes. Only one thread at a time may print. */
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

static inline exit_code worse(exit_code a, exit_code b)
{
    return a > b ? a : b;
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* In the order of the words of --color. */
typedef enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER,
} color_choice;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__)
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))
#else
#define PRINTF_LIKE
#endif

/* Prints a line to standard error, with anything unprintable escaped. Returns EXIT_TROUBLE. */
exit_code complain(const char *format, ...) PRINTF_LIKE;

/* Until this is called again with NULL, complaints are not printed, and `*first` gets the first of
 * them, for the caller to free. It must start as NULL. */
void divert_complaints(char **first);

_Noreturn void run_out_of_memory(void);

/* Exits if `pointer` is NULL, which means that memory ran out. */
void *require(void *pointer);

/* The same where NULL has other causes too, which errno tells apart. */
void *unless_starved(void *result);

/* Returns `items` with room for one more than `count`. Only this may have allocated it. */
void *make_room(void *items, size_t count, size_t item_size);

/* sprintf() and strdup(), into memory for the caller to free. */
char *format_text(const char *format, ...) PRINTF_LIKE;
char *copy_text(const char *text);

/* Appends `separator` and `more` to text that came from one of those two. */
void extend_text(char **text, const char *separator, const char *more);

/* A file would otherwise take the number of a closed stream, and get the reports. Opened the wrong
 * way round, the stream still fails when it is used. */
void occupy_closed_streams(void);

/* fwrite(), and fflush() of standard output. They note why that failed, for close_output(). */
bool print_bytes(FILE *stream, const void *data, size_t size);
bool flush_output(void);

/* Returns `code`, unless standard output could not be written. */
exit_code close_output(exit_code code);

/* Complains that `path` cannot be written, but not of a pipe whose reader has had enough. */
exit_code complain_of_writing(const char *path, int cause);

/* Prints and frees what a proflint_render function returned. */
void print_rendered(FILE *stream, char *text);

/* Text, in colour if `stream` is a terminal that wants it. */
proflint_style text_style(FILE *stream, color_choice choice);

#endif
