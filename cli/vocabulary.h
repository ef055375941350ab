/* The commands and the options, as tables. The parser, the configuration's keys, the help, the
 * manual and the completions all come from them. */
#ifndef CLI_VOCABULARY_H
#define CLI_VOCABULARY_H

#include <stdbool.h>
#include <stddef.h>

/* Bits, so that an option can name the commands that take it. */
typedef enum command_id {
    NO_COMMAND = 0,
    VALIDATE = 1 << 0,
    REPAIR = 1 << 1,
    CONVERT = 1 << 2,
    DELTA = 1 << 3,
    SHOW = 1 << 4,
    GATE = 1 << 5,
    LISTEN = 1 << 6,
    RULES = 1 << 7,
    EXPLAIN = 1 << 8,
    GENERATE = 1 << 9,
    DIFF = 1 << 10,
    ANONYMIZE = 1 << 11,
    ANY_COMMAND = (ANONYMIZE << 1) - 1,
} command_id;

/* What an option's value, or a command's operand, is. */
typedef enum value_kind {
    NOTHING,   /* a switch */
    NEGATION,  /* a switch that takes back another option */
    WORD,      /* one of `words` */
    NAME,      /* text that the library judges; `words`, if any, are for completing */
    NAME_LIST, /* the same, with commas between */
    LIMIT_LIST,
    MOMENT, /* it may be left out */
    COUNT,
    INTEGER, /* it may be negative */
    SIZE,
    PERCENT,
    DURATION,
    ADDRESS, /* or a URL; the gate judges it */
    FILE_PATH,
    FOLDER_PATH,
    GLOB,
    RULE,
    RULE_LIST,
    SEVERITY_LIST,
} value_kind;

/* Texts of several lines end each with a newline. */
typedef struct command {
    command_id id;
    value_kind operand;
    const char *name;
    const char *words; /* separated by | */
    const char *summary;
    const char *usage; /* a line for each form, without the program's name */
    const char *description;
    const char *examples;
    const char *exit_codes; /* or NULL */
} command;

typedef enum option_id {
    HELP,
    VERSION,
    CONFIG,
    JOBS,
    FORMAT,
    COLOR,
    EXCLUDE,
    TARGET,
    TARGET_LIMIT,
    NOW,
    SELECT,
    IGNORE,
    NOTES,
    FAIL_ON,
    SEVERITY,
    BASELINE,
    WRITE_BASELINE,
    EXPECT,
    KIND,
    REFERENCE,
    BINARY,
    COUNT_FROM,
    LAYOUT,
    INPUT_FORMAT,
    SAMPLE_TYPE,
    MAX_SIZE,
    MAX_LAYERS,
    MAX_NESTING,
    MAX_FINDINGS,
    REPORT_FILE,
    OUTPUT,
    OUT_DIR,
    IN_PLACE,
    DRY_RUN,
    LOSSY,
    MAX_LOSS,
    NO_INFER,
    COMPACT,
    DROP_TYPE,
    KEEP_TYPE,
    DROP_LABEL,
    ANNOTATE,
    GAUGES,
    ON_RESET,
    COUNTER,
    GAUGE,
    TOLERANCE,
    COMPRESS,
    TO,
    TO_LAYOUT,
    VALUE,
    VIEW,
    PID,
    HEAP,
    AT,
    STRIP_ARGS,
    EXACT,
    LISTEN_AT,
    UPSTREAM,
    MODE,
    MEND_WARNINGS,
    FAIL_CLOSED,
    ADMIN,
    QUARANTINE,
    QUARANTINE_SIZE,
    TLS_CERT,
    TLS_KEY,
    TLS_CLIENT_CA,
    UPSTREAM_CA,
    UPSTREAM_CERT,
    UPSTREAM_KEY,
    UPSTREAM_INSECURE,
    KAFKA,
    FROM_TOPIC,
    TO_TOPIC,
    DEAD_LETTER,
    GROUP,
    KAFKA_CONFIG,
    KAFKA_OPTION,
    WORKERS,
    MAX_BODY,
    MAX_BUFFERED,
    MAX_CONNECTIONS,
    MAX_REQUESTS,
    IDLE_TIMEOUT,
    CLIENT_TIMEOUT,
    CONNECT_TIMEOUT,
    UPSTREAM_TIMEOUT,
    STREAM_TIMEOUT,
    CHECK_TIMEOUT,
    DRAIN_TIMEOUT,
    UPLOAD_COUNT,
    TIMEOUT,
    SAVE,
    FOR_TENANT, /* these two say whom an override is for, and have no row */
    FOR_SERVICE,
    OPTION_COUNT,
} option_id;

typedef enum topic {
    OF_GATE,
    OF_TLS,
    OF_KAFKA,
    OF_LISTEN,
    OF_OUTPUT,
    OF_DELTA,
    OF_TARGETS,
    OF_RULES,
    OF_FIXES,
    OF_INPUT,
    OF_LIMITS,
    OF_TIMEOUTS,
    OF_RUN,
} topic;

/* An option has a row for each spelling, and for each meaning that it has to some commands. */
typedef struct option {
    option_id id;
    topic topic;
    const char *name;
    unsigned commands;
    value_kind kind;
    const char *placeholder; /* for the value; without one, the words stand for it */
    const char *words;       /* separated by | */
    const char *key;         /* in the configuration, or NULL */
    const char *help;
    char letter;
} option;

/* Both end with a row whose name is NULL. Options are in order of topic. */
extern const command commands[];
extern const option options[];

extern const char program_summary[];
extern const char *const topic_names[];

/* The first of the option's rows. */
const option *row_of(option_id id);

static inline bool takes_value(const option *row)
{
    return row->kind != NOTHING && row->kind != NEGATION;
}

/* Whether giving the option again adds to it. */
static inline bool is_repeatable(const option *row)
{
    return row->kind == NAME_LIST || row->kind == LIMIT_LIST || row->kind == RULE_LIST ||
           row->kind == SEVERITY_LIST || row->kind == GLOB || row->id == BINARY ||
           row->id == KAFKA_OPTION;
}

/* How the help shows the value. */
static inline const char *value_name(const option *row)
{
    return row->placeholder ? row->placeholder : row->words;
}

/* Whether the row applies to a command or, with NO_COMMAND, before one. */
static inline bool is_taken_by(const option *row, command_id which)
{
    return which == NO_COMMAND ? row->commands == ANY_COMMAND : (row->commands & which) != 0;
}

#endif
