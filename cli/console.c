#include "console.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *require(void *pointer)
{
    if (!pointer) {
        (void)fputs("proflint: out of memory\n", stderr);
        exit(EXIT_TROUBLE);
    }
    return pointer;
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

exit_code complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = vformat_text(format, arguments);
    va_end(arguments);

    char *printable = require(proflint_render_text(raw));
    (void)fflush(stdout);
    (void)fprintf(stderr, "proflint: %s\n", printable);
    free(printable);
    free(raw);
    return EXIT_TROUBLE;
}

void print_rendered(FILE *stream, char *text)
{
    (void)fputs(require(text), stream);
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
