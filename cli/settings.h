/* The options that a user has set, by flag or in the configuration: checked, and not yet applied.
 */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "cli/console.h"
#include "cli/globs.h"
#include "cli/vocabulary.h"

/* What a higher layer says of a rule replaces all that the lower ones do. */
typedef unsigned layer;
enum {
    FROM_FILE,
    FROM_PATH_IN_FILE,
    FROM_FLAG,
    FROM_OVERRIDE, /* the gate's first; each later one is a layer higher */
};

/* Where a setting was found. */
typedef struct source {
    layer layer;
    const char *name;   /* for a complaint, such as "--jobs" */
    const char *folder; /* that paths and globs start at; "" for the working folder */
    const char *paths;  /* FROM_PATH_IN_FILE: a glob of the inputs that it is for */
} source;

/* A list of rules makes a setting for each. */
typedef struct setting {
    option_id id;
    layer layer;
    char *text;    /* "" for a switch, and NULL for a negation */
    size_t number; /* a count, a size, milliseconds, or a word's position among the choices */
    double percent;
    int64_t nanoseconds;
    path_glob glob; /* the value of EXCLUDE, or the inputs that the setting is for */
} setting;

/* All zeros, with a command, is empty. */
typedef struct settings {
    command_id command; /* options that it does not take are checked and dropped */
    setting *items;
    size_t count;
} settings;

/* Complains of a bad value. `value` is NULL to take the option back. */
exit_code add_setting(settings *list, const option *row, const char *value, source from);

/* Of those with the highest layer below the overrides, the last. NULL if there is none. */
const setting *find_setting(const settings *list, option_id id);

/* Its text; NULL too if it was taken back. */
const char *setting_text(const settings *list, option_id id);

/* Its number, or `otherwise` if there is no such setting. */
size_t setting_number(const settings *list, option_id id, size_t otherwise);

/* Hands a setting to the library, unless it is the command line's own or names a file. */
proflint_status apply_setting(const setting *item, proflint_options *target);

/* Whether a walk is to pass over `path`. */
bool is_excluded(const settings *list, const char *path);

void free_settings(settings *list);

#endif
