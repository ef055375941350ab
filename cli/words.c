#include "cli/words.h"

#include <stdlib.h>
#include <string.h>

#include "cli/console.h"

char *suggest(const char *typed, const char *const *candidates, size_t count, const char *prefix,
              const char *otherwise)
{
    const char *nearest = proflint_nearest_word(typed, candidates, count);
    return nearest ? format_text("; did you mean %s%s?", prefix, nearest) : copy_text(otherwise);
}

static void refuse(const char *subject, const char *const *choices, size_t count, const char *word)
{
    char *list = copy_text("");
    for (size_t i = 0; i < count; i++)
        extend_text(&list, i == 0 ? "" : i + 1 < count ? ", " : " or ", choices[i]);
    char *advice = suggest(word, choices, count, "", "");
    complain("%s must be %s, not \"%s\"%s", subject, list, word, advice);
    free(advice);
    free(list);
}

int choose_word(const char *subject, const char *words, const char *word)
{
    char *copy = copy_text(words);
    const char **choices = require(calloc(strlen(words) + 1, sizeof *choices));
    size_t count = 0;
    int position = -1;
    for (char *rest = copy; rest; count++) {
        choices[count] = strsep(&rest, "|");
        if (strcmp(choices[count], word) == 0)
            position = (int)count;
    }
    if (position < 0)
        refuse(subject, choices, count, word);
    free((void *)choices);
    free(copy);
    return position;
}
