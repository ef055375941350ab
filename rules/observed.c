#include "rules/observed.h"

void pl_flag_observed(pl_check *check, unsigned case_index, pl_observation_kind kind)
{
    if (!check->settings->observations)
        return;
    const pl_observation *seen = &check->settings->observations->of[kind];
    if (seen->count == 0 || seen->data != check->data)
        return;
    if (pl_flag(check, case_index, seen->data ? seen->place : PL_NOWHERE)) {
        pl_say(check, "%s", seen->message);
        if (seen->advice)
            pl_suggest(check, "%s", seen->advice);
    }
    pl_count_as(check, seen->count);
}
