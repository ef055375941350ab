#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/progress.h"
#include "cli/signals.h"

/* Kept, because errno belongs to whichever thread met the failure. */
static int output_failure;

static char **diverted_complaint;

void run_out_of_memory(void)
{
    (void)fputs("proflint: out of memory\n", stderr);
    end_program(EXIT_TROUBLE);
}

void *require(void *pointer)
{
    if (!pointer)
        run_out_of_memory();
    return pointer;
}

void *unless_starved(void *result)
{
    return errno == ENOMEM ? require(result) : result;
}

void *make_room(void *items, size_t count, size_t item_size)
{
    /* The array has room up to the next power of two. */
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? require(realloc(items, (2 * count + 1) * item_size)) : items;
}

#if defined(__GNUC__)
__attribute__((format(printf, 1, 0)))
#endif
static char *
vformat_text(const char *format, va_list arguments)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = require(open_memstream(&text, &size));
    bool is_written = vfprintf(stream, format, arguments) >= 0;
    return require(fclose(stream) == 0 && is_written ? text : NULL);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return text;
}

char *copy_text(const char *text)
{
    return require(strdup(text));
}

void extend_text(char **text, const char *separator, const char *more)
{
    size_t length = strlen(*text);
    *text = require(realloc(*text, length + strlen(separator) + strlen(more) + 1));
    stpcpy(stpcpy(*text + length, separator), more);
}

void occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool print_bytes(FILE *stream, const void *data, size_t size)
{
    bool is_written = fwrite(data, 1, size, stream) == size;
    if (!is_written && stream == stdout && !output_failure)
        output_failure = errno;
    return is_written;
}

bool flush_output(void)
{
    if (!output_failure && (fflush(stdout) != 0 || ferror(stdout)))
        output_failure = errno ? errno : EIO;
    return !output_failure;
}

exit_code close_output(exit_code code)
{
    return flush_output() ? code : complain_of_writing("the report", output_failure);
}

exit_code complain_of_writing(const char *path, int cause)
{
    if (cause == EPIPE)
        return EXIT_TROUBLE;
    return complain("cannot write %s: %s", strcmp(path, "-") == 0 ? "to standard output" : path,
                    strerror(cause));
}

exit_code complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = vformat_text(format, arguments);
    va_end(arguments);

    char *printable = require(proflint_render_text(raw));
    if (!diverted_complaint) {
        hide_progress();
        flush_output();
        (void)fprintf(stderr, "proflint: %s\n", printable);
        show_progress();
    } else if (!*diverted_complaint) {
        *diverted_complaint = copy_text(printable);
    }
    free(printable);
    free(raw);
    return EXIT_TROUBLE;
}

void divert_complaints(char **first)
{
    diverted_complaint = first;
}

void print_rendered(FILE *stream, char *text)
{
    print_bytes(stream, text, strlen(require(text)));
    free(text);
}

proflint_style text_style(FILE *stream, color_choice choice)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool is_wanted = choice == COLOR_ALWAYS ||
                     (choice == COLOR_AUTO && !(no_color && *no_color) &&
                      !(terminal && strcmp(terminal, "dumb") == 0) && isatty(fileno(stream)));
    return is_wanted ? PROFLINT_STYLE_COLOR : PROFLINT_STYLE_TEXT;
}
