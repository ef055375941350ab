/* The options that name rules. */
#include "lib/options/refusal.h"
#include "rules/catalogue.h"

static void add_wish(pl_wish *wish, pl_wish more)
{
    wish->mentions |= more.mentions;
    wish->id_severity = more.id_severity ? more.id_severity : wish->id_severity;
    wish->family_severity = more.family_severity ? more.family_severity : wish->family_severity;
}

/* Returns whether `name` is known. With empty wishes it only tests that. */
static bool mention(proflint_options *options, pl_str name, pl_wish as_id, pl_wish as_family)
{
    bool is_known = false;
    for (size_t i = 0; i < pl_all_rules.count; i++) {
        bool is_id = pl_str_is(name, pl_all_rules.rules[i]->id);
        if (is_id || pl_is_family_of(name, pl_all_rules.rules[i])) {
            add_wish(&options->wishes[i], is_id ? as_id : as_family);
            is_known = true;
        }
    }
    return is_known;
}

static proflint_status mention_all(proflint_options *options, const char *rules, pl_wish as_id,
                                   pl_wish as_family)
{
    if (!rules)
        return pl_refuse_option(options, "no rule is named");
    pl_str name;
    for (const char *rest = rules; (name = pl_next_name(&rest)).size > 0;) {
        if (mention(options, name, (pl_wish){0}, (pl_wish){0}))
            continue;
        char copy[PL_LONGEST_QUOTED_NAME];
        pl_copy_name(copy, name);
        const char *nearest = proflint_rule_nearest(copy);
        return nearest ? pl_refuse_option(options,
                                          "there is no rule or family \"%s\"; did you mean %s?",
                                          copy, nearest)
                       : pl_refuse_option(options, "there is no rule or family \"%s\"", copy);
    }
    for (const char *rest = rules; (name = pl_next_name(&rest)).size > 0;)
        mention(options, name, as_id, as_family);
    return PROFLINT_OK;
}

proflint_status proflint_options_select(proflint_options *options, const char *rules)
{
    return mention_all(options, rules, (pl_wish){.mentions = PL_ID_SELECTED},
                       (pl_wish){.mentions = PL_FAMILY_SELECTED});
}

proflint_status proflint_options_ignore(proflint_options *options, const char *rules)
{
    return mention_all(options, rules, (pl_wish){.mentions = PL_ID_IGNORED},
                       (pl_wish){.mentions = PL_FAMILY_IGNORED});
}

proflint_status proflint_options_set_severity(proflint_options *options, const char *rules,
                                              proflint_severity severity)
{
    if ((unsigned)severity > PROFLINT_ERROR)
        return pl_refuse_option(options, "there is no severity %d", (int)severity);
    uint8_t wished = (uint8_t)(severity + 1);
    return mention_all(options, rules, (pl_wish){.id_severity = wished},
                       (pl_wish){.family_severity = wished});
}
