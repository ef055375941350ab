#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/config.h"
#include "cli/moment.h"
#include "cli/paths.h"
#include "cli/words.h"

/* Long names are never abbreviated, so that a new option cannot break a script. */
static bool is_spelled(const option *row, const char *flag)
{
    return flag[1] == '-' ? strcmp(row->name, flag + 2) == 0 : row->letter == flag[1];
}

static exit_code refuse_option(const arguments *parsed, const char *flag)
{
    const command *chosen = parsed->command;
    const char **names = NULL;
    size_t count = 0;
    bool is_known = false;
    for (const option *row = options; row->name; row++) {
        is_known |= is_spelled(row, flag);
        if (!chosen || is_taken_by(row, chosen->id)) {
            names = make_room((void *)names, count, sizeof *names);
            names[count++] = row->name;
        }
    }

    char *help =
        format_text("; see `proflint %s%s--help`", chosen ? chosen->name : "", chosen ? " " : "");
    char *advice = suggest(flag + strspn(flag, "-"), names, count, "--", help);
    if (!is_known)
        complain("there is no option %s%s", flag, advice);
    else if (chosen)
        complain("%s does not take %s%s", chosen->name, flag, help);
    else
        complain("name the command before %s%s", flag, help);
    free(advice);
    free(help);
    free((void *)names);
    return EXIT_TROUBLE;
}

/* A misspelt time must not pass for a file that is missing, nor a file for a time. */
static bool is_meant_as_moment(const char *word)
{
    int64_t moment = 0;
    return word && (parse_moment(word, &moment) ||
                    (word[0] >= '0' && word[0] <= '9' &&
                     word[strspn(word, "0123456789-+:.TZ")] == '\0' && access(word, F_OK) != 0));
}

/* `value` is what was attached to the flag, if anything. It may take the next word instead. */
static exit_code take_option(arguments *parsed, const option *row, const char *value, char ***words)
{
    if (!takes_value(row) && value)
        return complain("--%s takes no value", row->name);
    if (row->kind == MOMENT && !value && !is_meant_as_moment((*words)[1]))
        value = PRESENT_MOMENT;
    if (takes_value(row) && !value && (*words)[1])
        value = *++*words;
    if (takes_value(row) && (!value || !*value))
        return complain("--%s needs a value", row->name);

    char *name = format_text("--%s", row->name);
    exit_code code = add_setting(&parsed->settings, row, row->kind == NOTHING ? "" : value,
                                 (source){FROM_FLAG, name, .folder = ""});
    free(name);
    return code;
}

static exit_code parse_option(arguments *parsed, char ***words)
{
    const char *word = **words;
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    char *flag = require(strndup(word, length));

    const option *row = options;
    while (row->name && !(is_spelled(row, flag) && is_taken_by(row, parsed->settings.command)))
        row++;
    const char *value = word[length] ? word + length + is_long : NULL;
    exit_code code = row->name ? take_option(parsed, row, value, words)
                               : refuse_option(parsed, is_long || !value ? flag : word);
    free(flag);
    return code;
}

static exit_code parse_command(arguments *parsed, const char *word)
{
    char *names = copy_text(commands->name);
    for (const command *other = commands + 1; other->name; other++)
        extend_text(&names, "|", other->name);
    int position = choose_word("the command", names, word);
    free(names);
    if (position < 0)
        return EXIT_TROUBLE;
    parsed->command = &commands[position];
    parsed->command_word = word;
    parsed->settings.command = parsed->command->id;
    return EXIT_CLEAN;
}

static exit_code parse_word(arguments *parsed, char *word)
{
    if (parsed->command) {
        parsed->operands[parsed->operand_count++] = word;
        return EXIT_CLEAN;
    }
    if (strcmp(word, "help") != 0)
        return parse_command(parsed, word);
    return add_setting(&parsed->settings, row_of(HELP), "",
                       (source){FROM_FLAG, word, .folder = ""});
}

static exit_code check_output_format(const arguments *parsed)
{
    if (!parsed->to)
        return complain("convert needs --to pprof, otlp, otlp-json, json or chrome-json");
    if (find_setting(&parsed->settings, TO_LAYOUT) && !strstr(parsed->to, "otlp"))
        return complain("--to-layout applies only to OTLP");
    if (find_setting(&parsed->settings, STRIP_ARGS) && strcmp(parsed->to, "chrome-json") != 0)
        return complain("--strip-args applies only to chrome-json");
    return EXIT_CLEAN;
}

static exit_code check_destination(const arguments *parsed, bool is_from_stdin)
{
    bool is_convert = parsed->command->id == CONVERT;
    if (is_convert && check_output_format(parsed) != EXIT_CLEAN)
        return EXIT_TROUBLE;

    int destinations = (parsed->output != NULL) + (parsed->out_dir != NULL) + parsed->is_in_place;
    if (destinations > 1 || (destinations == 0 && !parsed->is_dry_run))
        return complain("%s, or --dry-run",
                        is_convert ? "convert needs one of -o FILE and --out-dir DIR"
                                   : "repair needs one of -o FILE, --out-dir DIR and --in-place");
    const char *other_way = is_convert ? "" : " or --in-place";
    if (parsed->output && parsed->operand_count > 1)
        return complain("-o takes one input; for several, use --out-dir%s", other_way);
    if (parsed->output && is_folder(parsed->operands[0]))
        return complain("-o takes one file; for a folder, use --out-dir%s", other_way);
    if (is_from_stdin && !is_convert && (parsed->out_dir || parsed->is_in_place))
        return complain("standard input has no name to write under; use -o");
    return EXIT_CLEAN;
}

/* A slip such as `--write-baseline *.pb.gz` must not cost a profile. */
static exit_code check_text_output(const arguments *parsed, option_id id)
{
    const char *path = setting_text(&parsed->settings, id);
    if (!path || is_standard_stream(path) || access(path, F_OK) != 0)
        return EXIT_CLEAN;
    bool is_profile = length_without_suffix(path) < strlen(path);
    for (size_t i = 0; i < parsed->operand_count && !is_profile; i++)
        is_profile = is_same_place(parsed->operands[i], path);
    return is_profile
               ? complain("--%s would replace the profile %s with text", row_of(id)->name, path)
               : EXIT_CLEAN;
}

static exit_code check_inputs(const arguments *parsed)
{
    if (parsed->operand_count == 0)
        return complain("name a file, a folder, or - for standard input");

    size_t operands_from_stdin = 0;
    for (size_t i = 0; i < parsed->operand_count; i++)
        operands_from_stdin += is_standard_stream(parsed->operands[i]);
    size_t from_stdin = operands_from_stdin;
    static const option_id read_files[] = {REFERENCE, CONFIG, BASELINE, EXPECT};
    for (size_t i = 0; i < COUNT_OF(read_files); i++) {
        const char *path = setting_text(&parsed->settings, read_files[i]);
        from_stdin += path && is_standard_stream(path);
    }
    if (from_stdin > 1)
        return complain("standard input can be read only once");
    if (parsed->new_baseline && setting_text(&parsed->settings, BASELINE))
        return complain("--write-baseline records all findings, and so takes no --baseline");
    if (parsed->command->id == DELTA)
        return parsed->output || parsed->is_dry_run ? EXIT_CLEAN
                                                    : complain("delta needs -o FILE, or --dry-run");
    if (parsed->command->id & (REPAIR | CONVERT))
        return check_destination(parsed, operands_from_stdin > 0);
    return worse(check_text_output(parsed, parsed->command->id == SHOW ? OUTPUT : REPORT_FILE),
                 check_text_output(parsed, WRITE_BASELINE));
}

static exit_code check_listen(const arguments *parsed)
{
    if (parsed->operand_count == 0)
        return complain("listen needs HOST:PORT, such as 127.0.0.1:4040; port 0 picks a free one");
    if (parsed->operand_count > 1)
        return complain("listen takes one address; to run \"%s\", put -- before it",
                        parsed->operands[1]);
    if (parsed->program && !*parsed->program)
        return complain("name a command after --");
    return check_inputs(parsed);
}

static exit_code check_operands(const arguments *parsed)
{
    size_t count = parsed->operand_count;
    switch (parsed->command->id) {
    case GATE:
        return count == 0
                   ? EXIT_CLEAN
                   : complain("gate takes no operand, such as \"%s\"; use --listen HOST:PORT "
                              "and --upstream URL",
                              parsed->operands[0]);
    case LISTEN:
        return check_listen(parsed);
    case RULES:
        return count == 0 ? EXIT_CLEAN
                          : complain("rules takes no operand; to read about one, use `proflint "
                                     "explain RULE`");
    case EXPLAIN:
        return count == 1 ? EXIT_CLEAN
                          : complain("explain takes one rule; `proflint rules` lists them");
    case GENERATE:
        return count == 1 ? EXIT_CLEAN
                          : complain("generate takes one of %s", parsed->command->words);
    case DELTA:
        return count == 2 && !is_folder(parsed->operands[0]) && !is_folder(parsed->operands[1])
                   ? check_inputs(parsed)
                   : complain(
                         "delta takes two files: the earlier snapshot, and then the later one");
    case DIFF:
        for (size_t i = 0; i < count; i++)
            if (is_folder(parsed->operands[i]))
                return complain("%s is a folder; diff compares two files, so name one in it",
                                parsed->operands[i]);
        return count == 2
                   ? check_inputs(parsed)
                   : complain("diff takes two files, of which one may be - for standard input");
    case SHOW:
    case ANONYMIZE:
        return count == 1 && !is_folder(parsed->operands[0])
                   ? check_inputs(parsed)
                   : complain("%s takes one file, or - for standard input", parsed->command->name);
    default:
        return check_inputs(parsed);
    }
}

/* The report must not replace a file that the run depends on, such as a committed baseline. */
static exit_code check_report_file(const arguments *parsed)
{
    static const option_id others[] = {BASELINE, WRITE_BASELINE, CONFIG, REFERENCE, EXPECT};
    const settings *list = &parsed->settings;
    const char *path = setting_text(list, parsed->command->id == SHOW ? OUTPUT : REPORT_FILE);
    if (!path || is_standard_stream(path))
        return EXIT_CLEAN;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return EXIT_CLEAN;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *other = setting_text(list, others[i]);
        if (other && is_same_place(path, other))
            return complain("--output and --%s name the same file, %s", row_of(others[i])->name,
                            path);
    }
    return EXIT_CLEAN;
}

exit_code complete_arguments(arguments *parsed)
{
    exit_code code = configure(&parsed->settings);
    return code == EXIT_CLEAN ? check_report_file(parsed) : code;
}

exit_code parse_arguments(int count, char **words, arguments *parsed)
{
    *parsed = (arguments){.operands = require(calloc((size_t)count + 1, sizeof *parsed->operands))};
    bool takes_options = true;
    for (words += count > 0; *words && !parsed->program; words++) {
        exit_code code = EXIT_CLEAN;
        bool is_divider = takes_options && strcmp(*words, "--") == 0;
        if (is_divider && parsed->settings.command == LISTEN)
            parsed->program = words + 1;
        else if (is_divider)
            takes_options = false;
        else if (takes_options && (*words)[0] == '-' && (*words)[1])
            code = parse_option(parsed, &words);
        else
            code = parse_word(parsed, *words);
        if (code != EXIT_CLEAN)
            return code;
    }

    settings *list = &parsed->settings;
    if (find_setting(list, HELP) || find_setting(list, VERSION) || !parsed->command)
        return EXIT_CLEAN;
    parsed->to = setting_text(list, TO);
    parsed->output = setting_text(list, OUTPUT);
    parsed->out_dir = setting_text(list, OUT_DIR);
    parsed->new_baseline = setting_text(list, WRITE_BASELINE);
    parsed->is_in_place = setting_text(list, IN_PLACE) != NULL;
    parsed->is_dry_run = setting_text(list, DRY_RUN) != NULL;
    exit_code code = check_operands(parsed);
    return code != EXIT_CLEAN || list->command & (GATE | LISTEN) ? code
                                                                 : complete_arguments(parsed);
}

void free_arguments(arguments *parsed)
{
    free_settings(&parsed->settings);
    free((void *)parsed->operands);
}

proflint_style text_style_for(const arguments *parsed, FILE *stream)
{
    const setting *color = find_setting(&parsed->settings, COLOR);
    return text_style(stream, color ? (color_choice)color->number : COLOR_AUTO);
}

proflint_style style_for(const arguments *parsed, FILE *stream)
{
    static const char *const names[] = {
        [PROFLINT_STYLE_JSON] = "json",
        [PROFLINT_STYLE_MARKDOWN] = "markdown",
        [PROFLINT_STYLE_SARIF] = "sarif",
        [PROFLINT_STYLE_JUNIT] = "junit",
    };
    const char *format = setting_text(&parsed->settings, FORMAT);
    for (size_t style = PROFLINT_STYLE_JSON; format && style < COUNT_OF(names); style++)
        if (strcmp(names[style], format) == 0)
            return (proflint_style)style;
    return text_style_for(parsed, stream);
}
