/* Listing rule ids, and guessing the name that was meant. */
#include "rules/catalogue.h"

enum {
    LONGEST_NAME = 63,
    SHORTEST_ABBREVIATION = 3,
};

const char *proflint_rule_id(size_t index)
{
    return index < pl_all_rules.count ? pl_all_rules.rules[index]->id : NULL;
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. `typed` is at most
 * LONGEST_NAME long. */
static size_t distance(const char *typed, const char *real)
{
    size_t length = strlen(typed);
    size_t rows[3][LONGEST_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        rows[0][i] = i;
    size_t r = 1;
    for (; real[r - 1]; r++) {
        size_t *row = rows[r % 3];
        const size_t *above = rows[(r - 1) % 3];
        row[0] = r;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = above[i - 1] + (typed[i - 1] != real[r - 1]);
            row[i] = PL_MIN(changed, PL_MIN(above[i], row[i - 1]) + 1);
            if (r > 1 && i > 1 && typed[i - 1] == real[r - 2] && typed[i - 2] == real[r - 1])
                row[i] = PL_MIN(row[i], rows[(r - 2) % 3][i - 2] + 1);
        }
    }
    return rows[(r - 1) % 3][length];
}

typedef struct guess {
    char typed[LONGEST_NAME + 1]; /* in lower case, as all names are */
    const char *nearest;
    size_t cost; /* what a candidate must beat */
} guess;

static guess start_guess(const char *typed)
{
    guess best = {.cost = 0};
    size_t length = typed ? strlen(typed) : SIZE_MAX;
    if (length > LONGEST_NAME)
        return best;
    for (size_t i = 0; i < length; i++)
        best.typed[i] =
            (char)(typed[i] >= 'A' && typed[i] <= 'Z' ? typed[i] - 'A' + 'a' : typed[i]);
    best.cost = length / 3 + 1;
    return best;
}

/* Proposes `answer` if `spelling` is nearer than anything so far. An abbreviation is just near
 * enough. */
static void consider(guess *best, const char *spelling, const char *answer)
{
    if (best->cost == 0)
        return;
    size_t length = strlen(best->typed);
    size_t cost = distance(best->typed, spelling);
    if (length >= SHORTEST_ABBREVIATION && strncmp(best->typed, spelling, length) == 0)
        cost = PL_MIN(cost, length / 3);
    if (cost < best->cost) {
        best->nearest = answer;
        best->cost = cost;
    }
}

const char *proflint_rule_nearest(const char *name)
{
    guess best = start_guess(name);
    for (const char *const *family = pl_families; *family; family++)
        consider(&best, *family, *family);
    for (size_t i = 0; i < pl_all_rules.count; i++) {
        const char *id = pl_all_rules.rules[i]->id;
        consider(&best, strchr(best.typed, '/') ? id : strchr(id, '/') + 1, id);
    }
    return best.nearest;
}

const char *proflint_nearest_word(const char *typed, const char *const *words, size_t count)
{
    guess best = start_guess(typed);
    for (size_t i = 0; i < count; i++)
        consider(&best, words[i], words[i]);
    return best.nearest;
}
