#include "gate/kafka/properties.h"

#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/text_file.h"

#define BLANKS " \t"

static char *copy_trimmed(const char *text, size_t length)
{
    size_t start = strspn(text, BLANKS);
    while (length > start && strchr(BLANKS, text[length - 1]))
        length--;
    return format_text("%.*s", length > start ? (int)(length - start) : 0, text + start);
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

bool add_property(properties *list, const char *pair, const char *origin)
{
    pair += strspn(pair, BLANKS);
    unsigned sides = take_prefix(&pair, "consumer.")   ? CONSUMER
                     : take_prefix(&pair, "producer.") ? PRODUCER
                                                       : CONSUMER | PRODUCER;
    size_t length = strcspn(pair, "=");
    if (length == 0 || !pair[length]) {
        complain("%s: a property is written NAME=VALUE, on one line", origin);
        return false;
    }
    const char *value = pair + length + 1;
    list->items = make_room(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (property){sides, copy_trimmed(pair, length),
                                            copy_trimmed(value, strlen(value)), copy_text(origin)};
    return true;
}

static bool add_line(properties *list, const char *line, const char *path, size_t number)
{
    line += strspn(line, BLANKS);
    if (!*line || *line == '#' || *line == '!')
        return true;
    char *origin = format_text("%s:%zu", path, number);
    bool is_sound = add_property(list, line, origin);
    free(origin);
    return is_sound;
}

bool add_properties_of_file(properties *list, const char *path)
{
    char *text = read_text_file(path);
    bool is_sound = text != NULL;
    size_t number = 1;
    for (char *line = text; is_sound && *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        is_sound = add_line(list, line, path, number);
        line = next;
    }
    free(text);
    return is_sound;
}

bool are_same_properties(const properties *a, const properties *b)
{
    bool are_same = a->count == b->count;
    for (size_t i = 0; are_same && i < a->count; i++)
        are_same = a->items[i].sides == b->items[i].sides &&
                   strcmp(a->items[i].name, b->items[i].name) == 0 &&
                   strcmp(a->items[i].value, b->items[i].value) == 0;
    return are_same;
}

static bool is_secret(const property *each)
{
    static const char *const signs[] = {
        "password", "passphrase", "secret", "key.pem", "username", "jaas", "oauthbearer.config"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(each->name, signs[i]))
            return *each->value != 0;
    return false;
}

/* Of the longest secret that `text` starts with, or 0. */
static size_t secret_length(const properties *list, const char *text)
{
    size_t longest = 0;
    for (const property *each = list->items; each != list->items + list->count; each++) {
        size_t length = *each->value == *text ? strlen(each->value) : 0;
        if (length > longest && strncmp(text, each->value, length) == 0 && is_secret(each))
            longest = length;
    }
    return longest;
}

char *without_secrets(const properties *list, const char *text)
{
    if (list->count == 0)
        return copy_text(text);
    char *clean = NULL;
    size_t size = 0;
    FILE *out = require(open_memstream(&clean, &size));
    while (*text) {
        size_t length = secret_length(list, text);
        if (length > 0)
            fputs("[secret]", out);
        else
            fputc(*text, out);
        text += length > 0 ? length : 1;
    }
    fclose(out);
    return require(clean);
}

void free_properties(properties *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].value);
        free(list->items[i].origin);
    }
    free(list->items);
    *list = (properties){0};
}
