#include "lib/expect/miss.h"

#include "rules/catalogue.h"

static pl_stance stance_on(const pl_settings *settings, const char *id)
{
    size_t index = 0;
    while (strcmp(pl_all_rules.rules[index]->id, id) != 0)
        index++;
    return pl_stance_on(settings, pl_all_rules, index);
}

void pl_enter_miss(pl_job *job, const pl_miss *miss)
{
    const pl_settings *settings = job->plan.settings;
    pl_arena *arena = &job->space->result;
    pl_stance stance = stance_on(settings, miss->rule);
    const pl_case *kind = stance.rule->cases;
    if (!pl_is_reported(settings, stance, kind, false))
        return;

    pl_subject subject = {stance.rule->id, "", miss->subject ? miss->subject : "", kind->severity};
    pl_finding draft = {
        .shown =
            {
                .rule = stance.rule->id,
                .severity = pl_severity_of(stance, kind),
                .origin = stance.rule->origin,
                .count = 1,
                .message = miss->message,
                .effect = kind->effect,
                .remedy = miss->advice ? miss->advice : kind->fix.remedy,
            },
        .kind = kind,
        .table = PL_NO_TABLE,
        .fingerprint = pl_fingerprint(subject),
        .is_known = miss->subject && settings->baseline && pl_covers(settings->baseline, subject),
        .leaves_unchecked = !miss->subject,
    };
    pl_finding *finding = pl_copy_finding(&draft, arena);
    for (size_t i = 0; i < miss->detail_count; i++)
        pl_add_detail(finding, arena, miss->details[i].label,
                      pl_format(arena, "%s", miss->details[i].text));
    PL_PUSH(arena, finding->sites) = (pl_site){
        .shown = {.path = "", .record = -1},
        .message = finding->shown.message,
        .count = 1,
        .place = PL_NOWHERE,
        .offset = PL_NO_OFFSET,
    };
    PL_PUSH(arena, job->of_input) = finding;
    if (settings->keeps_subjects && miss->subject)
        pl_add_subject(&job->result->subjects, subject);
}
