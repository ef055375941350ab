#include "cli/settings.h"

#include <stdlib.h>
#include <string.h>

#include "cli/moment.h"
#include "cli/numbers.h"
#include "cli/paths.h"
#include "cli/words.h"

/* In the order of their words. */
static const proflint_severity severities[] = {PROFLINT_ERROR, PROFLINT_WARNING, PROFLINT_NOTE};
static const proflint_compression compressions[] = {PROFLINT_COMPRESS_GZIP, PROFLINT_COMPRESS_ZSTD,
                                                    PROFLINT_COMPRESS_NONE};

static proflint_status add_types(proflint_options *target, proflint_type_role role,
                                 const char *types)
{
    return types ? proflint_options_add_types(target, role, types) : PROFLINT_OK;
}

static proflint_status drop_labels(proflint_options *target, const char *keys)
{
    if (!keys)
        return PROFLINT_OK;
    proflint_status status = PROFLINT_OK;
    char *copy = copy_text(keys);
    for (char *rest = copy; rest && status == PROFLINT_OK;) {
        const char *key = strsep(&rest, ",");
        status = proflint_options_drop_label(target, key == copy ? key : key + strspn(key, " "));
    }
    free(copy);
    return status;
}

proflint_status apply_setting(const setting *item, proflint_options *target)
{
    bool is_on = item->text != NULL;
    switch (item->id) {
    case TARGET:
        return is_on ? proflint_options_add_targets(target, item->text) : PROFLINT_OK;
    case TARGET_LIMIT:
        return proflint_options_set_target_limit(target, item->text, item->number);
    case NOW:
        return proflint_options_set_now(target, item->nanoseconds);
    case DROP_TYPE:
        return add_types(target, PROFLINT_DROP_TYPES, item->text);
    case KEEP_TYPE:
        return add_types(target, PROFLINT_KEEP_TYPES, item->text);
    case DROP_LABEL:
        return drop_labels(target, item->text);
    case ANNOTATE:
        return proflint_options_set_switch(target, PROFLINT_ANNOTATE, is_on);
    case COUNTER:
        return add_types(target, PROFLINT_COUNTER_TYPES, item->text);
    case GAUGE:
        return add_types(target, PROFLINT_GAUGE_TYPES, item->text);
    case GAUGES:
        return proflint_options_set_switch(target, PROFLINT_SUBTRACT_GAUGES, item->number > 0);
    case ON_RESET:
        return proflint_options_set_switch(target, PROFLINT_TAKE_RESET, item->number > 0);
    case SELECT:
        return proflint_options_select(target, item->text);
    case IGNORE:
        return proflint_options_ignore(target, item->text);
    case FAIL_ON:
        return proflint_options_set_fail_on(target, severities[item->number]);
    case SEVERITY:
        return proflint_options_set_severity(target, item->text, severities[item->number]);
    case WRITE_BASELINE:
        return proflint_options_set_switch(target, PROFLINT_KEEP_SUBJECTS, is_on);
    case VIEW:
        return proflint_options_set_view(target, item->text);
    case PID:
        return proflint_options_set_pid(target, item->number);
    case SAMPLE_TYPE:
        return proflint_options_set_sample_type(target, item->text);
    case HEAP:
        return proflint_options_set_heap(target, item->text);
    case AT:
        return proflint_options_set_dump_time(target, item->nanoseconds);
    case STRIP_ARGS:
        return proflint_options_set_switch(target, PROFLINT_STRIP_ARGS, is_on);
    case EXACT:
        return proflint_options_set_switch(target, PROFLINT_EXACT, is_on);
    case NOTES:
        return proflint_options_set_switch(target, PROFLINT_NOTES, is_on);
    case LOSSY:
        return proflint_options_set_switch(target, PROFLINT_LOSSY, is_on);
    case NO_INFER:
        return proflint_options_set_switch(target, PROFLINT_NO_INFER, is_on);
    case COMPACT:
        return proflint_options_set_switch(target, PROFLINT_COMPACT, is_on);
    case OUT_DIR:
        return proflint_options_set_switch(target, PROFLINT_SPLIT, is_on);
    case MAX_LOSS:
        return proflint_options_set_max_loss(target, item->percent);
    case TOLERANCE:
        return proflint_options_set_tolerance(target, item->percent);
    case COMPRESS:
        return proflint_options_set_compression(target, compressions[item->number]);
    case KIND:
        return proflint_options_set_kind(target, item->text);
    case COUNT_FROM:
        return proflint_options_set_count_from(target, (unsigned)item->number);
    case LAYOUT:
        return proflint_options_set_layout(target, item->text);
    case INPUT_FORMAT:
        return proflint_options_set_input_format(target, item->text);
    case TO:
        return proflint_options_set_output_format(target, item->text);
    case TO_LAYOUT:
        return proflint_options_set_output_layout(target, item->text);
    case VALUE:
        return proflint_options_set_value(target, item->text);
    case MAX_SIZE:
        return proflint_options_set_max_size(target, item->number);
    case MAX_LAYERS:
        return proflint_options_set_limit(target, PROFLINT_MAX_LAYERS, item->number);
    case MAX_NESTING:
        return proflint_options_set_limit(target, PROFLINT_MAX_NESTING, item->number);
    case MAX_FINDINGS:
        return proflint_options_set_limit(target, PROFLINT_MAX_FINDINGS, item->number);
    default:
        return PROFLINT_OK;
    }
}

static exit_code parse_word(setting *item, const char *words, const char *word, source from)
{
    int position = choose_word(from.name, words, word);
    item->number = position < 0 ? 0 : (size_t)position;
    return position < 0 ? EXIT_TROUBLE : EXIT_CLEAN;
}

/* Of RULE=LEVEL, it leaves the rule as the text. */
static exit_code parse_severity(setting *item, source from)
{
    char *level = strchr(item->text, '=');
    if (!level || level == item->text)
        return complain("%s must be such as mapping/overlap=error, not \"%s\"", from.name,
                        item->text);
    *level++ = '\0';
    return parse_word(item, row_of(FAIL_ON)->words, level, from);
}

/* Of TARGET.NAME=N, it leaves the limit's name as the text. */
static exit_code parse_limit(setting *item, source from)
{
    char *value = strchr(item->text, '=');
    if (!value)
        return complain("%s must be such as pyroscope.samples=32000, not \"%s\"", from.name,
                        item->text);
    *value++ = '\0';
    return parse_size(value, &item->number)
               ? EXIT_CLEAN
               : complain("%s: a limit is a whole number such as 32000 or 8M, not \"%s\"",
                          from.name, value);
}

/* Works out the rest of `item` from its text. */
static exit_code parse_value(setting *item, const option *row, source from)
{
    const char *wanted = NULL;
    if (row->kind == SEVERITY_LIST)
        return parse_severity(item, from);
    if (row->kind == LIMIT_LIST)
        return parse_limit(item, from);
    if (row->words && row->kind != NAME && row->kind != NAME_LIST)
        return parse_word(item, row->words, item->text, from);
    if ((row->kind == COUNT && !parse_count(item->text, &item->number)) ||
        (row->kind == INTEGER && !parse_integer(item->text, &item->nanoseconds)))
        wanted = "a whole number";
    else if (row->kind == SIZE && !parse_size(item->text, &item->number))
        wanted = "a size such as 64M or 2G";
    else if (row->kind == PERCENT && !parse_percent(item->text, &item->percent))
        wanted = "a percentage such as 2.5";
    else if (row->kind == DURATION && !parse_duration(item->text, &item->number))
        wanted = "a time such as 250ms, 30s or 10m, of at most 30 days";
    else if (row->kind == MOMENT && !parse_moment(item->text, &item->nanoseconds))
        wanted = "seconds since 1970, or a time such as 2025-01-31T12:00:00Z";
    else if (row->kind == GLOB || from.paths)
        item->glob = make_glob(from.folder, from.paths ? from.paths : item->text);
    return wanted ? complain("%s must be %s, not \"%s\"", from.name, wanted, item->text)
                  : EXIT_CLEAN;
}

/* The library is the judge of its own options. */
static exit_code try_out(const setting *item, source from)
{
    proflint_options *trial = require(proflint_options_new());
    proflint_status status = apply_setting(item, trial);
    if (status != PROFLINT_OK)
        complain("%s: %s", from.name,
                 status == PROFLINT_BAD_ARGUMENT ? proflint_options_error(trial)
                                                 : proflint_status_text(status));
    proflint_options_free(trial);
    return status == PROFLINT_OK ? EXIT_CLEAN : EXIT_TROUBLE;
}

static void free_setting(setting *item)
{
    free(item->text);
    free_glob(&item->glob);
}

static exit_code add_one(settings *list, const option *row, const char *value, source from)
{
    setting item = {.id = row->id, .layer = from.layer};
    exit_code code = EXIT_CLEAN;
    if (value) {
        bool is_path = row->kind == FILE_PATH || row->kind == FOLDER_PATH;
        item.text = join_path(is_path ? from.folder : "", value);
        code = parse_value(&item, row, from);
    }
    if (code == EXIT_CLEAN)
        code = try_out(&item, from);

    if (code == EXIT_CLEAN && is_taken_by(row, list->command)) {
        list->items = make_room(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = item;
    } else {
        free_setting(&item);
    }
    return code;
}

exit_code add_setting(settings *list, const option *row, const char *value, source from)
{
    if (row->kind != RULE_LIST && row->kind != SEVERITY_LIST && row->kind != LIMIT_LIST)
        return add_one(list, row, value, from);

    exit_code code = EXIT_CLEAN;
    char *copy = copy_text(value);
    for (char *rest = copy; rest && code == EXIT_CLEAN;) {
        const char *name = strsep(&rest, row->kind == LIMIT_LIST ? "," : ", \t");
        if (*name)
            code = add_one(list, row, name, from);
    }
    free(copy);
    return code;
}

const setting *find_setting(const settings *list, option_id id)
{
    const setting *found = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const setting *item = &list->items[i];
        if (item->id == id && item->layer < FROM_OVERRIDE &&
            (!found || item->layer >= found->layer))
            found = item;
    }
    return found;
}

size_t setting_number(const settings *list, option_id id, size_t otherwise)
{
    const setting *found = find_setting(list, id);
    return found ? found->number : otherwise;
}

const char *setting_text(const settings *list, option_id id)
{
    const setting *found = find_setting(list, id);
    return found ? found->text : NULL;
}

bool is_excluded(const settings *list, const char *path)
{
    if (!find_setting(list, EXCLUDE))
        return false;
    located_path located = locate_path(path);
    bool is_match = false;
    for (size_t i = 0; i < list->count && !is_match; i++)
        is_match = list->items[i].id == EXCLUDE && glob_matches(&list->items[i].glob, &located);
    free_located_path(&located);
    return is_match;
}

void free_settings(settings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_setting(&list->items[i]);
    free(list->items);
}
