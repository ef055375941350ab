/* Reading the values of the configuration into settings. Whatever returns an exit code complains of
 * the first fault. */
#ifndef CLI_CONFIG_VALUES_H
#define CLI_CONFIG_VALUES_H

#include "cli/json_file.h"
#include "cli/settings.h"

typedef struct reader {
    const char *path; /* for complaints; within an override, it names that too */
    settings *list;
    source from;        /* of the value in hand */
    const char *target; /* whose limits are in hand, or NULL */
    bool is_set[OPTION_COUNT];
} reader;

typedef exit_code member_reader(reader *file, const cJSON *member);

/* fail_on, fail-on and failOn are one key. */
bool is_same_key(const char *a, const char *b);
bool is_same_text(const char *a, const char *b);

/* Whether it is the option's key, or its flag's name. */
bool names_option(const char *key, const option *row);

/* Complains of a key that is none of `keys`, and suggests one however it was spelled, or else
 * lists them. */
exit_code refuse_key(const reader *file, const char *what, const char *key, const char *const *keys,
                     size_t count);
exit_code refuse_type(const reader *file, const cJSON *value, const char *wanted);

/* Reads each member of an object, with its key added to the name that complaints give. A null is
 * as good as left out. */
exit_code read_object(reader *file, const cJSON *object, member_reader *read_member,
                      bool (*is_same)(const char *, const char *));

/* A lone string stands for a list of one. */
const cJSON *first_item(const cJSON *list);
const cJSON *next_item(const cJSON *list, const cJSON *item);

exit_code read_strings(reader *file, const option *row, const cJSON *list);

/* For a tenant or a service. */
bool can_be_overridden(const option *row);

exit_code read_option(reader *file, const option *row, const cJSON *value);

/* The object of limits: the input's, the gate's and the consumers'. */
exit_code read_limits(reader *file, const cJSON *object);

#endif
