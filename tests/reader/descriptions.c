/* The descriptions of targets name rules and cases in strings, which no compiler checks. */
#include "rules/catalogue.h"
#include "support/test.h"
#include "targets/catalogue.h"

static bool can_match(const pl_reaction *reaction, const pl_rule *rule)
{
    if (!pl_is_about(reaction, rule) || rule->target ||
        (reaction->format == PL_FORMAT_PPROF && rule->is_otlp_only) ||
        (reaction->format == PL_FORMAT_OTLP && rule->is_pprof_only))
        return false;
    for (size_t i = 0; reaction->when && i < pl_case_count(rule); i++)
        if (rule->cases[i].when && strcmp(rule->cases[i].when, reaction->when) == 0)
            return true;
    return !reaction->when;
}

TEST(every_reaction_is_to_a_general_rule_and_one_of_its_cases)
{
    for (pl_target_id id = PL_NO_TARGET + 1; id < PL_TARGET_END; id++) {
        const pl_target *target = pl_all_targets[id];
        for (const pl_reaction *reaction = target->reactions; reaction->rule; reaction++) {
            size_t matches = 0;
            for (size_t i = 0; i < pl_all_rules.count; i++)
                matches += can_match(reaction, pl_all_rules.rules[i]);
            EXPECT(matches > 0, "%s reacts to %s (%s), which does not exist", target->name,
                   reaction->rule, reaction->when ? reaction->when : "any case");
            EXPECT(reaction->effect || reaction->verdict == PL_ACCEPTED ||
                       reaction->drops != PL_DROPS_NOTHING,
                   "%s does not say what it does with %s", target->name, reaction->rule);
        }
    }
}

TEST(the_rules_of_a_target_are_its_family)
{
    for (size_t i = 0; i < pl_all_rules.count; i++) {
        const pl_rule *rule = pl_all_rules.rules[i];
        pl_str family = {(const uint8_t *)rule->id, strcspn(rule->id, "/")};
        EXPECT(rule->target == pl_target_named(family), "%s has the wrong target", rule->id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_reaction_is_to_a_general_rule_and_one_of_its_cases),
        CASE(the_rules_of_a_target_are_its_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
