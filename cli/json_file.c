#include "cli/json_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/text_file.h"

#define SPACES " \t\r\n"

enum {
    LONGEST_QUOTE = 24,
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The last character before `place` that is no space, or NUL. */
static char last_before(const char *text, const char *place)
{
    while (place > text && strchr(SPACES, place[-1]))
        place--;
    return (char)(place > text ? place[-1] : '\0');
}

/* Where it wanted a key, cJSON points one byte past what it found instead. */
static const char *true_place(const char *text, const char *place)
{
    if (place == text || strchr(SPACES "\"0123456789", place[-1]))
        return place;
    char before = last_before(text, place - 1);
    return before == '{' || before == ',' ? place - 1 : place;
}

/* NULL if it is none of the usual slips. */
static const char *explain_syntax(const char *text, const char *place)
{
    char before = last_before(text, place);
    if (!place[strspn(place, SPACES)])
        return before ? "the text ends too soon" : "the file is empty; the least it can hold is {}";
    if (starts_with(place, "//") || starts_with(place, "/*") || *place == '#')
        return "JSON has no comments";
    if (before == ',' && (*place == '}' || *place == ']'))
        return "JSON allows no comma after the last item";
    if (*place == '\'' || starts_with(place, "\xe2\x80\x9c") || starts_with(place, "\xe2\x80\x98"))
        return "JSON takes only straight double quotes";
    if (*place == '\\')
        return "a backslash must be doubled; paths take / on every system";
    if (*place == '"' && before && !strchr("{[,:", before))
        return "a comma or a colon is missing";
    return NULL;
}

/* Without a cause, it quotes the text. */
static void complain_at(const char *path, const char *text, const char *place, const char *cause)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text; c < place; c++) {
        bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        bool continues_character = ((unsigned char)*c & 0xc0) == 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + !continues_character;
    }
    size_t length = strcspn(place, "\r\n");
    if (cause)
        complain("%s:%zu:%zu: %s", path, line, column, cause);
    else
        complain("%s:%zu:%zu: this is not valid JSON here: %.*s", path, line, column,
                 length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE, place);
}

static cJSON *parse(const char *path, const char *text)
{
    /* cJSON would silently end the string there. */
    const char *place = strstr(text, "\\u0000");
    if (place) {
        complain_at(path, text, place, "no text may hold a NUL");
        return NULL;
    }
    errno = 0;
    cJSON *tree = unless_starved(cJSON_ParseWithOpts(text, &place, true));
    if (!tree) {
        place = true_place(text, place ? place : text);
        complain_at(path, text, place, explain_syntax(text, place));
    }
    return tree;
}

cJSON *read_json_file(const char *path)
{
    char *text = read_text_file(path);
    cJSON *tree = text ? parse(path, text) : NULL;
    free(text);
    return tree;
}
