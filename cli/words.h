/* Choosing among words, and suggesting the one that was meant. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include <stddef.h>

/* The position of `word` among `words`, which are separated by |. Otherwise -1, after a complaint
 * that says what `subject` must be. */
int choose_word(const char *subject, const char *words, const char *word);

/* "; did you mean PREFIX...?" or, if no candidate is near, `otherwise`. For the caller to free. */
char *suggest(const char *typed, const char *const *candidates, size_t count, const char *prefix,
              const char *otherwise);

#endif
