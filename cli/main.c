#include <errno.h>
#include <signal.h>
#include <string.h>

#include "batch.h"
#include "help.h"

static exit_code explain(const arguments *parsed)
{
    const char *name = parsed->operands[0];
    const char *nearest = proflint_rule_nearest(name);
    if (!nearest)
        return complain("there is no rule \"%s\"; `proflint rules` lists them", name);
    if (!strchr(nearest, '/'))
        return complain("%s is a family; `proflint rules` lists its rules", nearest);
    if (strcmp(nearest, name) != 0)
        return complain("there is no rule \"%s\"; did you mean %s?", name, nearest);
    print_rendered(stdout, proflint_render_rule(name, style_for(parsed, stdout)));
    return EXIT_CLEAN;
}

static exit_code dispatch(const arguments *parsed)
{
    if (parsed->wants_help) {
        print_help(stdout, parsed->command);
        return EXIT_CLEAN;
    }
    if (parsed->wants_version) {
        printf("proflint %s (%s decoder)\n", proflint_version(), proflint_code_path());
        return EXIT_CLEAN;
    }
    switch (parsed->command) {
    case VALIDATE:
    case REPAIR:
    case CONVERT:
        return run_batch(parsed);
    case RULES:
        print_rendered(stdout, proflint_render_rules(style_for(parsed, stdout)));
        return EXIT_CLEAN;
    case EXPLAIN:
        return explain(parsed);
    default:
        print_help(stderr, NO_COMMAND);
        return EXIT_TROUBLE;
    }
}

int main(int argc, char **argv)
{
    /* A limit on file size then fails the write, which removes its temporary file. */
    (void)signal(SIGXFSZ, SIG_IGN);

    arguments parsed;
    exit_code code = parse_arguments(argc, argv, &parsed);
    if (code == EXIT_CLEAN)
        code = dispatch(&parsed);
    free_arguments(&parsed);

    if (fflush(stdout) != 0 || ferror(stdout))
        code = complain("cannot write the report: %s", strerror(errno));
    return (int)code;
}
