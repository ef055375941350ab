/* The manual page, in roff. */
#include <stdio.h>
#include <string.h>

#include "cli/commands/generate.h"
#include "cli/vocabulary.h"
#include "proflint.h"

static const char description[] =
    ".SH DESCRIPTION\n"
    ".B proflint\n"
    "names each fault of a profile, where it is and who minds, and rewrites the profile so that\n"
    "it conforms.\n"
    "The format and its wrapping are recognised from the bytes.\n"
    ".PP\n"
    "A folder is walked in order of name, without hidden entries or links to folders.\n"
    "A file in it that is no profile is skipped, unless it has a profile's suffix.\n"
    "Reports, exit codes and written files are the same at any number of threads, and a file is\n"
    "written whole or not at all.\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n"
    ".B NO_COLOR\n"
    "No colour, unless \\fB\\-\\-color always\\fR is given.\n"
    ".TP\n"
    ".B PROFLINT_PORTABLE\n"
    "Decode without AVX2.\n"
    ".TP\n"
    ".B NOTIFY_SOCKET\n"
    "Where the gate tells systemd that it is ready, reloading or stopping.\n"
    ".SH EXIT STATUS\n"
    ".TP\n"
    ".B 0\n"
    "Success.\n"
    ".TP\n"
    ".B 1\n"
    "An input has faults that fail validation, or that prevent its repair or conversion.\n"
    ".TP\n"
    ".B 2\n"
    "Wrong usage or configuration, or a file that cannot be read or written.\n"
    ".SH SEE ALSO\n"
    "\\fBproflint rules\\fR lists the rules, and \\fBproflint explain\\fR describes each.\n";

/* Prints up to the end of a line, so that it reads, and can be pasted, as it was written. */
static void print_text(const char *text)
{
    (void)fputs("\\&", stdout);
    for (; *text && *text != '\n'; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        if (escape)
            (void)fputs(escape, stdout);
        else
            putchar(*text);
    }
}

static void print_line(const char *lead, const char *text, const char *tail)
{
    (void)fputs(lead, stdout);
    print_text(text);
    puts(tail);
}

static void print_verbatim(const char *lead, const char *lines)
{
    puts(".nf");
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
        print_line(lead, line, "");
    puts(".fi");
}

static void print_command(const command *which)
{
    printf(".SS %s\n", which->name);
    print_line("", which->description, "\n.PP\n.RS");
    print_verbatim("", which->examples);
    puts(".RE");
    if (which->exit_codes)
        print_line(".PP\nExit codes: ", which->exit_codes, "");
}

static void print_option(const option *row)
{
    puts(".TP");
    if (row->letter)
        printf("\\fB\\-%c\\fR, ", row->letter);
    (void)fputs("\\fB\\-\\-", stdout);
    print_text(row->name);
    if (takes_value(row))
        print_line("\\fR \\fI", value_name(row), "\\fR");
    else
        puts("\\fR");

    const char *separator = "";
    for (const command *each = commands; each->name && row->commands != ANY_COMMAND; each++) {
        if (is_taken_by(row, each->id)) {
            printf("%s\\fI%s\\fR", separator, each->name);
            separator = ", ";
        }
    }
    print_line(*separator ? ":\n" : "", row->help, "");
}

static void print_files(void)
{
    puts(".SH FILES\n"
         ".TP\n"
         ".I .proflint.json\n"
         "The configuration, looked for in the working folder and then upwards.\n"
         "Flags win over it.\n"
         "It is a JSON object with these keys, most of them options:");
    for (const option *row = options; row->name; row++)
        if (row->key)
            printf(".BR %s ,\n", row->key);
    puts(".BR version ,\n"
         ".BR targets ,\n"
         ".B limits\n"
         "(an object of the limits),\n"
         ".B overrides\n"
         "(a list of the gate's settings for a tenant or a service) and\n"
         ".B per_path_ignores\n"
         "(an object from globs to lists of rules).\n"
         "Paths and globs start at its folder.");
}

void print_manual(void)
{
    puts(".TH PROFLINT 1 \"\" \"proflint " PROFLINT_VERSION "\" \"User Commands\"\n"
         ".nh\n"
         ".ad l\n"
         ".SH NAME");
    printf("proflint \\- %s\n.SH SYNOPSIS\n", program_summary);
    for (const command *each = commands; each->name; each++)
        print_verbatim("\\fBproflint\\fR ", each->usage);
    printf("%s.SH COMMANDS\n", description);
    for (const command *each = commands; each->name; each++)
        print_command(each);

    puts(".SH OPTIONS");
    for (const option *row = options; row->name; row++) {
        if (row == options || row[-1].topic != row->topic)
            printf(".SS %s\n", topic_names[row->topic]);
        print_option(row);
    }
    print_files();
    (void)fputs(closing, stdout);
}
