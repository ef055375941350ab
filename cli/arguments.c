#include "arguments.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum option_id {
    HELP,
    VERSION,
    FORMAT,
    COLOR,
    SELECT,
    IGNORE,
    NOTES,
    FAIL_ON,
    KIND,
    REFERENCE,
    COUNT_FROM,
    MAX_SIZE,
    OUTPUT,
    OUT_DIR,
    IN_PLACE,
    DRY_RUN,
    LOSSY,
    MAX_LOSS,
    NO_INFER,
    COMPACT,
    COMPRESS,
    LAYOUT,
    INPUT_FORMAT,
    TO,
    TO_LAYOUT,
    VALUE,
} option_id;

enum {
    WRITES = REPAIR | CONVERT,
    CHECKS = VALIDATE | WRITES,
    ANY = CHECKS | RULES | EXPLAIN,
};

typedef struct option {
    const char *name;
    unsigned commands;
    char letter;
    bool has_value;
} option;

static const option options[] = {
    [HELP] = {"help", ANY, 'h', false},
    [VERSION] = {"version", ANY, 'V', false},
    [FORMAT] = {"format", CHECKS | RULES, 0, true},
    [COLOR] = {"color", ANY, 0, true},
    [SELECT] = {"select", CHECKS, 0, true},
    [IGNORE] = {"ignore", CHECKS, 0, true},
    [NOTES] = {"notes", CHECKS, 0, false},
    [FAIL_ON] = {"fail-on", VALIDATE, 0, true},
    [KIND] = {"kind", CHECKS, 0, true},
    [REFERENCE] = {"reference", CHECKS, 0, true},
    [COUNT_FROM] = {"count-from", CHECKS, 0, true},
    [MAX_SIZE] = {"max-size", CHECKS, 0, true},
    [OUTPUT] = {"output", WRITES, 'o', true},
    [OUT_DIR] = {"out-dir", WRITES, 0, true},
    [IN_PLACE] = {"in-place", REPAIR, 0, false},
    [DRY_RUN] = {"dry-run", WRITES, 0, false},
    [LOSSY] = {"lossy", WRITES, 0, false},
    [MAX_LOSS] = {"max-loss", WRITES, 0, true},
    [NO_INFER] = {"no-infer", WRITES, 0, false},
    [COMPACT] = {"compact", WRITES, 0, false},
    [COMPRESS] = {"compress", WRITES, 0, true},
    [LAYOUT] = {"layout", CHECKS, 0, true},
    [INPUT_FORMAT] = {"input-format", CHECKS, 0, true},
    [TO] = {"to", CONVERT, 0, true},
    [TO_LAYOUT] = {"to-layout", CONVERT, 0, true},
    [VALUE] = {"value", CONVERT, 0, true},
};

/* A word that an option or the command may be, in a list that ends with a NULL word. */
typedef struct choice {
    const char *word;
    int value;
} choice;

static const choice commands[] = {{"validate", VALIDATE}, {"repair", REPAIR},
                                  {"convert", CONVERT},   {"rules", RULES},
                                  {"explain", EXPLAIN},   {0}};
static const choice report_formats[] = {
    {"text", PROFLINT_STYLE_TEXT}, {"json", PROFLINT_STYLE_JSON}, {0}};
static const choice rule_formats[] = {{"text", PROFLINT_STYLE_TEXT},
                                      {"json", PROFLINT_STYLE_JSON},
                                      {"markdown", PROFLINT_STYLE_MARKDOWN},
                                      {0}};
static const choice colors[] = {
    {"auto", COLOR_AUTO}, {"always", COLOR_ALWAYS}, {"never", COLOR_NEVER}, {0}};
static const choice severities[] = {
    {"error", PROFLINT_ERROR}, {"warning", PROFLINT_WARNING}, {"note", PROFLINT_NOTE}, {0}};
static const choice compressions[] = {{"gzip", PROFLINT_COMPRESS_GZIP},
                                      {"zstd", PROFLINT_COMPRESS_ZSTD},
                                      {"none", PROFLINT_COMPRESS_NONE},
                                      {0}};
static const choice origins[] = {{"0", 0}, {"1", 1}, {0}};

/* The value of `word`, or -1 after a complaint. */
static int choose(const char *what, const choice *choices, const char *word)
{
    for (const choice *c = choices; c->word; c++)
        if (strcmp(c->word, word) == 0)
            return c->value;

    char *list = format_text("%s", choices->word);
    for (const choice *c = choices + 1; c->word; c++) {
        char *longer = format_text("%s%s%s", list, c[1].word ? ", " : " or ", c->word);
        free(list);
        list = longer;
    }
    complain("%s must be %s, not \"%s\"", what, list, word);
    free(list);
    return -1;
}

static exit_code check_setter(const arguments *parsed, option_id id, proflint_status status)
{
    if (status == PROFLINT_OK)
        return EXIT_CLEAN;
    return complain("--%s: %s", options[id].name,
                    status == PROFLINT_BAD_ARGUMENT ? proflint_options_error(parsed->options)
                                                    : proflint_status_text(status));
}

static exit_code set_max_loss(arguments *parsed, const char *value)
{
    char *end = NULL;
    double percent = strtod(value, &end);
    if (end == value || (*end && strcmp(end, "%") != 0))
        return complain("--max-loss must be a percentage such as 2.5, not \"%s\"", value);
    return check_setter(parsed, MAX_LOSS, proflint_options_set_max_loss(parsed->options, percent));
}

static exit_code set_max_size(arguments *parsed, const char *value)
{
    static const char multiples[] = "KkMmGg";
    char *end = NULL;
    uintmax_t size = strtoumax(value, &end, 10);
    const char *multiple = *end ? strchr(multiples, *end) : NULL;
    unsigned shift = multiple ? 10 * (1 + (unsigned)(multiple - multiples) / 2) : 0;
    end += multiple != NULL;
    if (*value < '0' || *value > '9' || size > SIZE_MAX >> shift ||
        (*end && strcmp(end, "B") != 0 && !(multiple && strcmp(end, "iB") == 0)))
        return complain("--max-size must be a size such as 64M or 2G, not \"%s\"", value);
    parsed->max_size = (size_t)size << shift;
    return check_setter(parsed, MAX_SIZE,
                        proflint_options_set_max_size(parsed->options, parsed->max_size));
}

static exit_code set_choice(arguments *parsed, option_id id, const char *value)
{
    proflint_options *target = parsed->options;
    int chosen = -1;
    if (id == FORMAT) {
        chosen =
            choose("--format", parsed->command == RULES ? rule_formats : report_formats, value);
        parsed->format = (proflint_style)chosen;
    } else if (id == COLOR) {
        chosen = choose("--color", colors, value);
        parsed->color = (color_choice)chosen;
    } else if (id == FAIL_ON && (chosen = choose("--fail-on", severities, value)) >= 0) {
        return check_setter(parsed, id,
                            proflint_options_set_fail_on(target, (proflint_severity)chosen));
    } else if (id == COMPRESS && (chosen = choose("--compress", compressions, value)) >= 0) {
        return check_setter(parsed, id,
                            proflint_options_set_compression(target, (proflint_compression)chosen));
    } else if (id == COUNT_FROM && (chosen = choose("--count-from", origins, value)) >= 0) {
        return check_setter(parsed, id, proflint_options_set_count_from(target, (unsigned)chosen));
    }
    return chosen < 0 ? EXIT_TROUBLE : EXIT_CLEAN;
}

static exit_code set_value(arguments *parsed, option_id id, const char *value)
{
    switch (id) {
    case SELECT:
        return check_setter(parsed, id, proflint_options_select(parsed->options, value));
    case IGNORE:
        return check_setter(parsed, id, proflint_options_ignore(parsed->options, value));
    case KIND:
        return check_setter(parsed, id, proflint_options_set_kind(parsed->options, value));
    case LAYOUT:
        return check_setter(parsed, id, proflint_options_set_layout(parsed->options, value));
    case INPUT_FORMAT:
        return check_setter(parsed, id, proflint_options_set_input_format(parsed->options, value));
    case TO:
        parsed->to = value;
        return check_setter(parsed, id, proflint_options_set_output_format(parsed->options, value));
    case TO_LAYOUT:
        parsed->has_to_layout = true;
        return check_setter(parsed, id, proflint_options_set_output_layout(parsed->options, value));
    case VALUE:
        return check_setter(parsed, id, proflint_options_set_value(parsed->options, value));
    case MAX_LOSS:
        return set_max_loss(parsed, value);
    case MAX_SIZE:
        return set_max_size(parsed, value);
    case REFERENCE:
        parsed->reference = value;
        return EXIT_CLEAN;
    case OUTPUT:
        parsed->output = value;
        return EXIT_CLEAN;
    case OUT_DIR:
        parsed->out_dir = value;
        return check_setter(parsed, id,
                            proflint_options_set_switch(parsed->options, PROFLINT_SPLIT, true));
    default:
        return set_choice(parsed, id, value);
    }
}

static void set_flag(arguments *parsed, option_id id)
{
    parsed->wants_help |= id == HELP;
    parsed->wants_version |= id == VERSION;
    parsed->is_in_place |= id == IN_PLACE;
    parsed->is_dry_run |= id == DRY_RUN;

    static const option_id switches[] = {
        [PROFLINT_NOTES] = NOTES,
        [PROFLINT_LOSSY] = LOSSY,
        [PROFLINT_NO_INFER] = NO_INFER,
        [PROFLINT_COMPACT] = COMPACT,
    };
    for (size_t which = 0; which < COUNT_OF(switches); which++)
        if (switches[which] == id)
            proflint_options_set_switch(parsed->options, (proflint_switch)which, true);
}

/* Long names are never abbreviated, so that a new option cannot break a script. */
static const option *find_option(const char *word, const char **attached_value)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    *attached_value = word[length] ? word + length + is_long : NULL;
    for (const option *o = options; o < options + COUNT_OF(options); o++)
        if (is_long ? strlen(o->name) == length - 2 && strncmp(o->name, word + 2, length - 2) == 0
                    : o->letter == word[1])
            return o;
    return NULL;
}

/* Takes the option at **words, and its value. */
static exit_code parse_option(arguments *parsed, char ***words)
{
    const char *word = **words;
    const char *value = NULL;
    const option *found = find_option(word, &value);
    if (!found)
        return complain("there is no option %s; see `proflint --help`", word);
    if (parsed->command ? !(found->commands & parsed->command) : found->commands != ANY)
        return parsed->command
                   ? complain("this command does not take --%s; see `proflint --help`", found->name)
                   : complain("name the command before --%s; see `proflint --help`", found->name);

    option_id id = (option_id)(found - options);
    if (!found->has_value) {
        set_flag(parsed, id);
        return value ? complain("--%s takes no value", found->name) : EXIT_CLEAN;
    }
    if (!value && (*words)[1])
        value = *++*words;
    if (!value || !*value)
        return complain("--%s needs a value", found->name);
    return set_value(parsed, id, value);
}

static exit_code parse_word(arguments *parsed, const char *word)
{
    if (parsed->command) {
        parsed->operands[parsed->operand_count++] = word;
    } else if (strcmp(word, "help") == 0) {
        parsed->wants_help = true;
    } else {
        int chosen = choose("the command", commands, word);
        if (chosen < 0)
            return EXIT_TROUBLE;
        parsed->command = (command)chosen;
    }
    return EXIT_CLEAN;
}

static exit_code check_destination(const arguments *parsed, bool is_from_stdin)
{
    bool is_convert = parsed->command == CONVERT;
    if (is_convert && !parsed->to)
        return complain("convert needs --to pprof, --to otlp or --to otlp-json");
    if (parsed->has_to_layout && parsed->to && strcmp(parsed->to, "pprof") == 0)
        return complain("--to-layout applies only to OTLP");

    int destinations = (parsed->output != NULL) + (parsed->out_dir != NULL) + parsed->is_in_place;
    if (destinations > 1 || (destinations == 0 && !parsed->is_dry_run))
        return complain("%s, or --dry-run",
                        is_convert ? "convert needs one of -o FILE and --out-dir DIR"
                                   : "repair needs one of -o FILE, --out-dir DIR and --in-place");
    if (parsed->output && parsed->operand_count > 1)
        return complain("-o takes one input; for several, use --out-dir%s",
                        is_convert ? "" : " or --in-place");
    if (is_from_stdin && !is_convert && (parsed->out_dir || parsed->is_in_place))
        return complain("standard input has no name to write under; use -o");
    return EXIT_CLEAN;
}

static exit_code check_operands(const arguments *parsed)
{
    size_t count = parsed->operand_count;
    if (parsed->command == RULES)
        return count == 0
                   ? EXIT_CLEAN
                   : complain(
                         "rules takes no operand; to read about one, use `proflint explain RULE`");
    if (parsed->command == EXPLAIN)
        return count == 1 ? EXIT_CLEAN
                          : complain("explain takes one rule; `proflint rules` lists them");
    if (count == 0)
        return complain("name a file, a folder, or - for standard input");

    size_t from_stdin = 0;
    for (size_t i = 0; i < count; i++)
        from_stdin += is_standard_stream(parsed->operands[i]);
    if (from_stdin + (parsed->reference && is_standard_stream(parsed->reference)) > 1)
        return complain("standard input can be read only once");
    return parsed->command == VALIDATE ? EXIT_CLEAN : check_destination(parsed, from_stdin > 0);
}

static exit_code load_reference(const arguments *parsed)
{
    size_t size = 0;
    void *data = read_file(parsed->reference, parsed->max_size, &size);
    if (!data)
        return complain("cannot read %s: %s", parsed->reference, strerror(errno));
    exit_code code = check_setter(parsed, REFERENCE,
                                  proflint_options_set_reference(parsed->options, data, size));
    free(data);
    return code;
}

exit_code parse_arguments(int count, char **words, arguments *parsed)
{
    *parsed = (arguments){
        .operands = require(calloc((size_t)count + 1, sizeof *parsed->operands)),
        .options = require(proflint_options_new()),
        .max_size = PROFLINT_DEFAULT_MAX_SIZE,
    };
    bool takes_options = true;
    for (words += count > 0; *words; words++) {
        exit_code code = EXIT_CLEAN;
        if (takes_options && strcmp(*words, "--") == 0)
            takes_options = false;
        else if (takes_options && (*words)[0] == '-' && (*words)[1])
            code = parse_option(parsed, &words);
        else
            code = parse_word(parsed, *words);
        if (code != EXIT_CLEAN)
            return code;
    }

    if (parsed->wants_help || parsed->wants_version || !parsed->command)
        return EXIT_CLEAN;
    exit_code code = check_operands(parsed);
    return code == EXIT_CLEAN && parsed->reference ? load_reference(parsed) : code;
}

void free_arguments(arguments *parsed)
{
    proflint_options_free(parsed->options);
    free((void *)parsed->operands);
}

proflint_style style_for(const arguments *parsed, FILE *stream)
{
    return parsed->format == PROFLINT_STYLE_TEXT ? text_style(stream, parsed->color)
                                                 : parsed->format;
}
