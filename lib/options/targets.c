/* The options that choose consumers, and their limits. */
#include <stdio.h>

#include "lib/options/refusal.h"
#include "rules/catalogue.h"
#include "targets/catalogue.h"

/* Suggests the nearest of `choices`, or else lists them. `what` is such as "target". */
static proflint_status refuse_choice(proflint_options *options, const char *what, pl_str name,
                                     const char *const *choices, size_t count)
{
    char copy[PL_LONGEST_QUOTED_NAME];
    pl_copy_name(copy, name);
    const char *nearest = proflint_nearest_word(copy, choices, count);
    if (nearest)
        return pl_refuse_option(options, "there is no %s \"%s\"; did you mean %s?", what, copy,
                                nearest);

    char list[PL_ERROR_TEXT_SIZE / 2] = "";
    for (size_t i = 0, size = 0; i < count && size < sizeof list; i++)
        size += (size_t)snprintf(list + size, sizeof list - size, "%s%s",
                                 i == 0          ? ""
                                 : i + 1 < count ? ", "
                                                 : " and ",
                                 choices[i]);
    return pl_refuse_name(options, what, copy, list);
}

static proflint_status refuse_target(proflint_options *options, pl_str name, bool takes_all)
{
    const char *names[PL_TARGET_END];
    size_t count = 0;
    for (pl_target_id id = PL_NO_TARGET + 1; id < PL_TARGET_END; id++)
        names[count++] = pl_all_targets[id]->name;
    names[count] = "all";
    return refuse_choice(options, "target", name, names, count + takes_all);
}

static proflint_status refuse_limit(proflint_options *options, const pl_target *target,
                                    const char *limit)
{
    const char *names[PL_MOST_TARGET_LIMITS];
    size_t count = 0;
    for (; count < PL_MOST_TARGET_LIMITS && target->limits[count].name; count++)
        names[count] = target->limits[count].name;
    return count > 0 ? refuse_choice(options, "limit", pl_str_of(limit), names, count)
                     : pl_refuse_option(options, "%s has no limits", target->name);
}

proflint_status proflint_options_add_targets(proflint_options *options, const char *targets)
{
    pl_audience audience = options->settings.audience;
    pl_str name;
    for (const char *rest = targets ? targets : ""; (name = pl_next_name(&rest)).size > 0;) {
        if (pl_str_is(name, "all"))
            audience.wants_all = true;
        else if (pl_target_named(name) == PL_NO_TARGET)
            return refuse_target(options, name, true);
        else
            audience.named |= PL_TARGET_BIT(pl_target_named(name));
    }
    if (pl_possible_targets(&audience) == 0)
        return pl_refuse_option(options, "no target is named");

    options->settings.audience = audience;
    for (size_t i = 0; i < pl_all_rules.count; i++)
        options->wishes[i].is_minded =
            pl_targets_minding(pl_all_targets, pl_possible_targets(&audience),
                               pl_all_rules.rules[i]) != 0;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_target_limit(proflint_options *options, const char *name,
                                                  uint64_t value)
{
    name = name ? name : "";
    pl_str target_name = pl_str_head(pl_str_of(name), strcspn(name, "."));
    pl_target_id id = pl_target_named(target_name);
    if (id == PL_NO_TARGET)
        return refuse_target(options, target_name, false);

    const pl_target *target = pl_all_targets[id];
    const char *limit = name + target_name.size + (name[target_name.size] != '\0');
    size_t position = pl_limit_position(target, limit);
    if (position == PL_MOST_TARGET_LIMITS)
        return refuse_limit(options, target, limit);
    if (value == 0)
        return pl_refuse_option(options, "a limit must be at least 1");
    options->settings.audience.limits[id][position] = value;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_now(proflint_options *options, int64_t now)
{
    if (now < 0)
        return pl_refuse_option(options, "the time must not be before 1970");
    options->settings.audience.now = now;
    return PROFLINT_OK;
}
