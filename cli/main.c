#include <string.h>

#include "cli/commands/anonymize.h"
#include "cli/commands/batch.h"
#include "cli/commands/delta.h"
#include "cli/commands/diff.h"
#include "cli/commands/gate.h"
#include "cli/commands/generate.h"
#include "cli/commands/show.h"
#include "cli/help.h"
#include "cli/signals.h"
#include "cli/words.h"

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

static exit_code generate(const arguments *parsed)
{
    /* In the order of the command's words. */
    static void (*const printers[])(void) = {print_manual, print_bash_completions,
                                             print_zsh_completions, print_fish_completions};
    int position = choose_word("what to generate", parsed->command->words, parsed->operands[0]);
    if (position < 0)
        return EXIT_TROUBLE;
    printers[position]();
    return EXIT_CLEAN;
}

static exit_code dispatch(const arguments *parsed, char **words)
{
    if (find_setting(&parsed->settings, HELP)) {
        print_help(stdout, parsed->command);
        return EXIT_CLEAN;
    }
    if (find_setting(&parsed->settings, VERSION)) {
        print_version();
        return EXIT_CLEAN;
    }
    switch (parsed->settings.command) {
    case VALIDATE:
    case REPAIR:
    case CONVERT:
        return run_batch(parsed);
    case DELTA:
        return run_delta(parsed);
    case DIFF:
        return run_diff(parsed);
    case SHOW:
        return run_show(parsed);
    case ANONYMIZE:
        return run_anonymize(parsed);
    case GATE:
    case LISTEN:
        return become_gate(parsed, words);
    case RULES:
        print_rendered(stdout, proflint_render_rules(style_for(parsed, stdout)));
        return EXIT_CLEAN;
    case EXPLAIN:
        return explain(parsed);
    case GENERATE:
        return generate(parsed);
    default:
        print_help(stderr, NULL);
        return EXIT_TROUBLE;
    }
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    handle_signals();
    arguments parsed;
    exit_code code = parse_arguments(argc, argv, &parsed);
    if (code == EXIT_CLEAN)
        code = dispatch(&parsed, argv);
    free_arguments(&parsed);
    return (int)close_output(code);
}
