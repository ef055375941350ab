#include "gate/check/docket.h"

/* Some profiles of a report, which has none listed unless it is on OTLP. */
typedef struct profile_set {
    const proflint_report *report;
    const bool *masks[2]; /* it has those that are in both; NULL is all */
} profile_set;

/* The service of the set's first profile from *position on, which it moves past; else NULL. */
static const char *next_service(const profile_set *set, size_t *position)
{
    for (const char *service; (service = proflint_report_service(set->report, *position));) {
        size_t at = (*position)++;
        if ((!set->masks[0] || set->masks[0][at]) && (!set->masks[1] || set->masks[1][at]))
            return service;
    }
    return NULL;
}

/* NULL if the set has several services, or none. */
static const char *sole_service(const profile_set *set)
{
    size_t position = 0;
    const char *first = next_service(set, &position);
    for (const char *other; first && (other = next_service(set, &position));)
        if (other != first && strcmp(other, first) != 0)
            return NULL;
    return first;
}

/* A fault of the whole request is no one service's, unless there is but one. Services that have a
 * fault in common may also share its occurrences, so each counts its profiles that have it. */
static void remark_on(docket *self, const ruling *ruled, profile_set set,
                      const proflint_finding *finding, bool is_fixed)
{
    const bool *only = set.masks[0];
    profile_set touched = {set.report, {finding->profiles}};
    const char *sole =
        proflint_report_service(set.report, 0) ? sole_service(&touched) : ruled->service;
    set.masks[1] = finding->profiles;
    size_t position = 0;
    if (only && (!finding->profiles || !next_service(&set, &position)))
        return;
    if (sole || !finding->profiles) {
        add_remark(self->book, sole ? sole : "", finding, finding->count, is_fixed);
        return;
    }
    position = 0;
    for (const char *service; (service = next_service(&set, &position));)
        add_remark(self->book, service, finding, 1, is_fixed);
}

static void take_remarks(docket *self, const ruling *ruled, profile_set set)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_fix(set.report, i)); i++)
        remark_on(self, ruled, set, finding, true);
    for (size_t i = 0; (finding = proflint_report_finding(set.report, i)); i++)
        remark_on(self, ruled, set, finding, false);
}

static void take_evidence(docket *self, const court *room, const ruling *ruled, profile_set set)
{
    static const char *const actions[] = {
        [OUTCOME_FAULTY] = "forwarded",
        [OUTCOME_MENDED] = "mended",
        [OUTCOME_REFUSED] = "refused",
    };
    const proflint_finding *first = proflint_report_fix(set.report, 0);
    set.masks[1] = first ? first->profiles : NULL;
    const char *service = next_service(&set, &(size_t){0});
    char name[SERVICE_SIZE];
    copy_bounded(name, sizeof name, service ? service : ruled->service);
    if (ruled->outcome != OUTCOME_FAULTY && !*self->culprit)
        memcpy(self->culprit, name, sizeof name);
    file_item(&self->dossier, name, ruled->how->mode, actions[ruled->outcome], room->validation,
              ruled->has_repair ? room->repair : NULL);
}

void enter_ruling(docket *self, const court *room, const ruling *ruled, const bool *only)
{
    profile_set set = {decisive_report(room, ruled), {only}};
    uint64_t count = 0;
    for (size_t position = 0; only && next_service(&set, &position);)
        count++;
    if (!only && self->route == PROFLINT_ROUTE_OTLP)
        count = proflint_report_profile_count(room->validation);
    self->profiles[ruled->outcome] += PL_MAX(count, 1);

    take_remarks(self, ruled, set);
    if (ruled->outcome == OUTCOME_REFUSED)
        add_grounds(&self->grounds, set.report);
    bool may_be_kept =
        ruled->outcome != OUTCOME_FAULTY || proflint_upload_item_count(room->upload) > 1;
    if (self->keeps_evidence && ruled->outcome != OUTCOME_HEALTHY && may_be_kept)
        take_evidence(self, room, ruled, set);
}
