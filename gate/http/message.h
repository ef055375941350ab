/* The head and the trailers of an HTTP message, whatever the version that carries it. */
#ifndef GATE_HTTP_MESSAGE_H
#define GATE_HTTP_MESSAGE_H

#include "base/base.h"

typedef enum http_version {
    HTTP_1,
    HTTP_2,
} http_version;

typedef struct http_field {
    char *name; /* in lower case */
    const char *value;
} http_field;

/* In the order in which they came. All zeros is empty. */
typedef struct http_fields {
    http_field *items;
    size_t count;
} http_fields;

enum {
    UNKNOWN_LENGTH = -1,
};

/* It owns its strings. Its fields leave out what concerns one connection only: Host,
 * Content-Length, Expect and the hop-by-hop fields, except `te: trailers`. */
typedef struct http_head {
    char *method;    /* of a request */
    char *target;    /* its path and query, or "*" */
    char *authority; /* may be NULL in what a client sent */
    unsigned status; /* of a reply; at least 200 */
    http_fields fields;
    int64_t length; /* of the body as declared, or UNKNOWN_LENGTH */
} http_head;

/* Copies both, and lowers the name. Neither may hold NUL, CR or LF. */
void add_field(http_fields *fields, pl_str name, pl_str value);

/* Appends all of `from`. */
void copy_fields(http_fields *to, const http_fields *from);

/* The value of the first field of that name, or NULL. */
const char *find_field(const http_fields *fields, const char *name);

/* The same, or "". */
const char *field_or_nothing(const http_fields *fields, const char *name);

size_t count_fields(const http_fields *fields, const char *name);

/* Replaces all fields of that name; with NULL, removes them. */
void set_field(http_fields *fields, const char *name, const char *value);

/* Whether any field of that name lists `token`, between commas and in any case. */
bool has_token(const http_fields *fields, const char *name, const char *token);

/* Removes what a head leaves out, and the fields that Connection names. */
void drop_connection_fields(http_fields *fields);

/* These leave all zeros. */
void free_fields(http_fields *fields);
void free_head(http_head *head);

#endif
