#include "cli/policy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/baselines.h"
#include "cli/binaries.h"
#include "cli/files.h"
#include "cli/paths.h"

enum {
    LARGEST_EXPECTATIONS = 1 << 20,
};

/* The options for all inputs that the same globs cover. */
struct variant {
    bool *applies; /* for each setting */
    proflint_options *options;
};

/* Whether the id or family `name` takes in all that `other` does. */
static bool includes(const char *name, const char *other)
{
    size_t length = strlen(name);
    return strncmp(name, other, length) == 0 && (other[length] == '\0' || other[length] == '/');
}

static bool is_type_choice(const setting *item)
{
    return item->id == DROP_TYPE || item->id == KEEP_TYPE;
}

static bool is_rule_choice(const setting *item)
{
    return item->id == SELECT || item->id == IGNORE;
}

/* A higher layer's id needs no help against a lower one's family: the library ranks those. */
static bool overrides(const setting *higher, const setting *lower)
{
    if (higher->layer <= lower->layer)
        return false;
    if (is_rule_choice(lower))
        return is_rule_choice(higher) && includes(higher->text, lower->text);
    /* Any overrides may meet in one upload, and must not contradict each other then. */
    if (is_type_choice(lower) && higher->layer >= FROM_OVERRIDE)
        return is_type_choice(higher);
    if (lower->id == TARGET_LIMIT)
        return higher->id == TARGET_LIMIT && strcmp(higher->text, lower->text) == 0;
    return higher->id == lower->id &&
           (lower->id != SEVERITY || includes(higher->text, lower->text));
}

static bool is_in_force(const settings *list, const bool *applies, size_t index)
{
    for (size_t i = 0; i < list->count && applies[index]; i++)
        if (applies[i] && overrides(&list->items[i], &list->items[index]))
            return false;
    return applies[index];
}

/* Which settings apply to `path` or, with NULL, to any input. */
static bool *find_applying(const settings *list, const located_path *path)
{
    bool *applies = require(calloc(list->count + 1, sizeof *applies));
    for (size_t i = 0; i < list->count; i++) {
        const setting *item = &list->items[i];
        applies[i] = item->layer == FROM_PATH_IN_FILE ? path && glob_covers(&item->glob, path)
                                                      : item->layer < FROM_OVERRIDE;
    }
    return applies;
}

const option *apply_policy(const policy *rules, const bool *applies, proflint_options *made)
{
    const settings *list = rules->settings;
    proflint_status status = PROFLINT_OK;
    option_id last = REFERENCE;
    for (size_t i = 0; i < list->count && status == PROFLINT_OK; i++) {
        if (is_in_force(list, applies, i))
            status = apply_setting(&list->items[i], made);
        last = status == PROFLINT_OK ? REFERENCE : list->items[i].id;
    }
    if (status == PROFLINT_OK && rules->reference)
        status = proflint_options_set_reference(made, rules->reference, rules->reference_size);
    if (status == PROFLINT_OK && rules->expectations) {
        last = EXPECT;
        status =
            proflint_options_set_expectations(made, rules->expectations, rules->expectations_size);
    }
    if (status == PROFLINT_OK)
        status = proflint_options_set_baseline(made, rules->baseline);
    if (status == PROFLINT_NO_MEMORY)
        run_out_of_memory();
    return status == PROFLINT_OK ? NULL : row_of(last);
}

/* Takes over `applies`, and returns what apply_policy() does. */
static const option *add_variant(policy *rules, bool *applies)
{
    rules->variants = make_room(rules->variants, rules->variant_count, sizeof *rules->variants);
    variant *added = &rules->variants[rules->variant_count++];
    added->applies = applies;
    added->options = require(proflint_options_new());
    return apply_policy(rules, applies, added->options);
}

exit_code load_policy(policy *rules, const settings *list)
{
    *rules = (policy){.settings = list};
    for (size_t i = 0; i < list->count; i++)
        rules->depends_on_path |= list->items[i].layer == FROM_PATH_IN_FILE;

    const char *reference = setting_text(list, REFERENCE);
    if (reference) {
        const setting *max_size = find_setting(list, MAX_SIZE);
        size_t limit = max_size ? max_size->number : PROFLINT_DEFAULT_MAX_SIZE;
        rules->reference = load_file(reference, limit, &rules->reference_size);
        if (!rules->reference)
            return complain("cannot read %s: %s", reference, strerror(errno));
    }
    const char *expect = setting_text(list, EXPECT);
    if (expect) {
        rules->expectations = load_file(expect, LARGEST_EXPECTATIONS, &rules->expectations_size);
        if (!rules->expectations)
            return complain("cannot read %s: %s", expect, strerror(errno));
    }
    /* A new baseline is of all findings, whatever the old one knew. */
    const char *baseline = find_setting(list, WRITE_BASELINE) ? NULL : setting_text(list, BASELINE);
    rules->baseline = baseline ? read_baseline(baseline) : NULL;
    if (baseline && !rules->baseline)
        return EXIT_TROUBLE;
    const option *refused = add_variant(rules, find_applying(list, NULL));
    if (refused && refused->id == EXPECT)
        return complain("%s: %s", expect, proflint_options_error(rules->variants[0].options));
    if (refused)
        return complain("--%s: %s", refused->name,
                        proflint_options_error(rules->variants[0].options));
    return add_binaries(list, rules->variants[0].options);
}

proflint_options *common_options(policy *rules)
{
    return rules->variants[0].options;
}

const proflint_options *options_for(policy *rules, const char *path)
{
    if (!rules->depends_on_path || is_standard_stream(path))
        return rules->variants[0].options;

    located_path located = locate_path(path);
    bool *applies = find_applying(rules->settings, &located);
    free_located_path(&located);

    size_t size = rules->settings->count * sizeof *applies;
    size_t index = 0;
    while (index < rules->variant_count &&
           memcmp(rules->variants[index].applies, applies, size) != 0)
        index++;
    if (index < rules->variant_count) {
        free(applies);
    } else {
        add_variant(rules, applies);
        add_binaries(rules->settings, rules->variants[index].options);
    }
    return rules->variants[index].options;
}

void free_policy(policy *rules)
{
    for (size_t i = 0; i < rules->variant_count; i++) {
        free(rules->variants[i].applies);
        proflint_options_free(rules->variants[i].options);
    }
    free(rules->variants);
    free(rules->reference);
    free(rules->expectations);
    proflint_baseline_free(rules->baseline);
}
