/* One JSON object as a series of tokens. This is all that knows of yajl. */
#ifndef PL_PROTO_JSON_PARSE_H
#define PL_PROTO_JSON_PARSE_H

#include "model/any_value.h"

enum {
    /* Objects and arrays: the envelope's, and four for each level of a key-value list. */
    PL_JSON_DEEPEST = 12 + 4 * PL_DEEPEST_VALUE,
};

typedef enum pl_json_kind {
    PL_JSON_NULL,
    PL_JSON_FALSE,
    PL_JSON_TRUE,
    PL_JSON_NUMBER,
    PL_JSON_STRING,
    PL_JSON_KEY,
    PL_JSON_OBJECT,
    PL_JSON_ARRAY,
    PL_JSON_END, /* of either */
} pl_json_kind;

typedef struct pl_json_token {
    pl_json_kind kind;
    size_t start; /* in the text, with any quotes */
    size_t end;
    pl_str content; /* of a number, string or key, unescaped; valid until the next token */
} pl_json_token;

typedef enum pl_json_status {
    PL_JSON_SOUND,
    PL_JSON_STOPPED, /* by the handler */
    PL_JSON_CUT,
    PL_JSON_MALFORMED,
    PL_JSON_TOO_DEEP,
} pl_json_status;

typedef struct pl_json_result {
    pl_json_status status;
    size_t offset;        /* of the fault */
    const char *expected; /* there, if the text is malformed */
} pl_json_result;

/* Returns whether to go on. */
typedef bool pl_json_handler(void *context, const pl_json_token *token);

typedef struct pl_json_parser pl_json_parser;

/* A parser takes one text at a time, and uses its memory again for the next. */
pl_json_parser *pl_json_new_parser(pl_arena *arena);

/* The same without a limit on depth, for a handler that does not recurse. */
pl_json_parser *pl_json_new_deep_parser(pl_arena *arena);

/* Hands over the tokens of `text` up to its first fault. Strings are not checked for UTF-8. */
pl_json_result pl_json_parse(pl_json_parser *parser, pl_str text, pl_json_handler *handler,
                             void *context);

static inline pl_str pl_json_source(pl_str text, const pl_json_token *token)
{
    return (pl_str){text.data + token->start, token->end - token->start};
}

#endif
