#include "cli/help.h"

#include <string.h>

#include "proflint.h"

enum {
    WIDTH = 80,
    HELP_COLUMN = 26,
};

/* Fills lines that start at `indent`. The cursor is at `column` already. */
static void print_filled(FILE *stream, const char *text, int column, int indent)
{
    for (bool is_first = true; *text; is_first = false) {
        int length = (int)strcspn(text, " ");
        if (!is_first && column + 1 + length > WIDTH)
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        else if (!is_first)
            column += fprintf(stream, " ");
        column += fprintf(stream, "%.*s", length, text);
        text += length;
        text += strspn(text, " ");
    }
    (void)fputc('\n', stream);
}

static void print_lines(FILE *stream, const char *first_lead, const char *lead, const char *lines)
{
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        (void)fprintf(stream, "%s%.*s\n", line == lines ? first_lead : lead,
                      (int)strcspn(line, "\n"), line);
}

static void print_option(FILE *stream, const option *row)
{
    int column = fprintf(stream, "  ");
    if (row->letter)
        column += fprintf(stream, "-%c, ", row->letter);
    column += fprintf(stream, "--%s", row->name);
    if (takes_value(row))
        column += fprintf(stream, " %s", value_name(row));
    if (column + 2 > HELP_COLUMN)
        column = fprintf(stream, "\n") - 1;
    (void)fprintf(stream, "%*s", HELP_COLUMN - column, "");
    print_filled(stream, row->help, HELP_COLUMN, HELP_COLUMN);
}

static void print_command(FILE *stream, const command *which)
{
    print_lines(stream, "Usage: proflint ", "       proflint ", which->usage);
    (void)fputc('\n', stream);
    print_filled(stream, which->description, 0, 0);

    const option *previous = NULL;
    for (const option *row = options; row->name; row++) {
        if (!is_taken_by(row, which->id))
            continue;
        if (!previous || previous->topic != row->topic)
            (void)fprintf(stream, "\n%s:\n", topic_names[row->topic]);
        print_option(stream, row);
        previous = row;
    }

    print_lines(stream, "\nExamples:\n  ", "  ", which->examples);
    if (which->exit_codes)
        print_filled(stream, which->exit_codes, fprintf(stream, "\nExit codes: ") - 1, 0);
}

static void print_overview(FILE *stream)
{
    (void)fprintf(stream, "proflint: %s.\n\nUsage:\n", program_summary);
    for (const command *each = commands; each->name; each++)
        (void)fprintf(stream, "  proflint %-14s  %s\n", each->name, each->summary);
    (void)fputs("  proflint COMMAND --help  list a command's options\n"
                "  proflint --version\n"
                "\n"
                "Examples:\n",
                stream);
    for (const command *each = commands; each->name; each++)
        (void)fprintf(stream, "  %.*s\n", (int)strcspn(each->examples, "\n"), each->examples);
    (void)fputs("\n"
                "Exit codes: 0 success; 1 the input has faults; 2 wrong usage, or a file that\n"
                "cannot be read or written.\n",
                stream);
}

void print_help(FILE *stream, const command *which)
{
    if (which)
        print_command(stream, which);
    else
        print_overview(stream);
}

void print_version(void)
{
    printf("proflint %s (%s decoder)\n", proflint_version(), proflint_code_path());
}
