/* Listing rule ids, and guessing the one that was meant. */
#include "rules/catalogue.h"

enum {
    LONGEST_NAME = 63,
};

const char *proflint_rule_id(size_t index)
{
    return index < pl_all_rules.count ? pl_all_rules.rules[index]->id : NULL;
}

/* Levenshtein's distance. `typed` is at most LONGEST_NAME long. */
static size_t distance(const char *typed, const char *real)
{
    size_t length = strlen(typed);
    size_t costs[LONGEST_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        costs[i] = i;
    for (; *real; real++) {
        size_t diagonal = costs[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (typed[i - 1] != *real);
            diagonal = costs[i];
            costs[i] = PL_MIN(replaced, PL_MIN(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[length];
}

const char *proflint_rule_nearest(const char *name)
{
    if (!name || strlen(name) > LONGEST_NAME)
        return NULL;

    const char *nearest = NULL;
    size_t least = strlen(name) / 3 + 1;
    for (const char *const *family = pl_families; *family; family++) {
        if (distance(name, *family) < least) {
            least = distance(name, *family);
            nearest = *family;
        }
    }
    for (size_t i = 0; i < pl_all_rules.count; i++) {
        const char *id = pl_all_rules.rules[i]->id;
        size_t cost = distance(name, strchr(name, '/') ? id : strchr(id, '/') + 1);
        if (cost < least) {
            least = cost;
            nearest = id;
        }
    }
    return nearest;
}
