#include "gate/http/message.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/console.h"

void add_field(http_fields *fields, pl_str name, pl_str value)
{
    char *text = require(malloc(name.size + value.size + 2));
    for (size_t i = 0; i < name.size; i++)
        text[i] = (char)tolower(name.data[i]);
    text[name.size] = '\0';
    char *copy = text + name.size + 1;
    if (value.size > 0)
        memcpy(copy, value.data, value.size);
    copy[value.size] = '\0';
    fields->items = make_room(fields->items, fields->count, sizeof *fields->items);
    fields->items[fields->count++] = (http_field){text, copy};
}

void copy_fields(http_fields *to, const http_fields *from)
{
    for (size_t i = 0; i < from->count; i++)
        add_field(to, pl_str_of(from->items[i].name), pl_str_of(from->items[i].value));
}

const char *find_field(const http_fields *fields, const char *name)
{
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(fields->items[i].name, name) == 0)
            return fields->items[i].value;
    return NULL;
}

const char *field_or_nothing(const http_fields *fields, const char *name)
{
    const char *value = find_field(fields, name);
    return value ? value : "";
}

size_t count_fields(const http_fields *fields, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->count; i++)
        count += strcmp(fields->items[i].name, name) == 0;
    return count;
}

/* Frees the fields that are marked, and closes the gaps. */
static void remove_marked(http_fields *fields, const bool *is_marked)
{
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++) {
        if (is_marked[i])
            free(fields->items[i].name);
        else
            fields->items[kept++] = fields->items[i];
    }
    fields->count = kept;
}

void set_field(http_fields *fields, const char *name, const char *value)
{
    size_t old_count = fields->count;
    if (value)
        add_field(fields, pl_str_of(name), pl_str_of(value));
    bool *is_marked = require(calloc(old_count + 1, sizeof *is_marked));
    for (size_t i = 0; i < old_count; i++)
        is_marked[i] = strcmp(fields->items[i].name, name) == 0;
    remove_marked(fields, is_marked);
    free(is_marked);
}

static bool lists(const char *list, const char *token)
{
    size_t length = strlen(token);
    while (*list) {
        list += strspn(list, ", \t");
        if (strcspn(list, ",; \t") == length && strncasecmp(list, token, length) == 0)
            return true;
        list += strcspn(list, ",");
    }
    return false;
}

bool has_token(const http_fields *fields, const char *name, const char *token)
{
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(fields->items[i].name, name) == 0 && lists(fields->items[i].value, token))
            return true;
    return false;
}

void drop_connection_fields(http_fields *fields)
{
    static const char *const names[] = {
        "connection", "content-length",   "expect", "host",    "http2-settings",
        "keep-alive", "proxy-connection", "te",     "upgrade", "transfer-encoding",
        NULL,
    };
    bool takes_trailers = has_token(fields, "te", "trailers");
    bool names_more = find_field(fields, "connection") != NULL;
    bool *is_marked = require(calloc(fields->count + 1, sizeof *is_marked));
    for (size_t i = 0; i < fields->count; i++) {
        const char *name = fields->items[i].name;
        is_marked[i] = pl_str_is_one_of(pl_str_of(name), names) ||
                       (names_more && has_token(fields, "connection", name));
    }
    remove_marked(fields, is_marked);
    free(is_marked);
    if (takes_trailers)
        add_field(fields, pl_str_of("te"), pl_str_of("trailers"));
}

void free_fields(http_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        free(fields->items[i].name);
    free(fields->items);
    *fields = (http_fields){0};
}

void free_head(http_head *head)
{
    free(head->method);
    free(head->target);
    free(head->authority);
    free_fields(&head->fields);
    *head = (http_head){0};
}
