/* From the rulings on an upload's items to the decision on all of it. */
#include "gate/check/judge.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/check/hearing.h"
#include "gate/check/quarantine/store.h"
#include "gate/clock.h"

struct judge {
    gate_policy *rules;
    const quarantine_setup *quarantine;
    court court;

    /* Of the last upload. */
    docket now;
    remark_book book;
    char service[SERVICE_SIZE];
    char *report; /* or NULL */
    decision made;
    lapse lapse;
};

judge *new_judge(gate_policy *rules, const quarantine_setup *quarantine)
{
    judge *self = require(calloc(1, sizeof *self));
    self->rules = rules;
    self->quarantine = quarantine;
    self->court = open_court();
    return self;
}

void free_judge(judge *self)
{
    if (!self)
        return;
    clear_dossier(&self->now.dossier);
    close_court(&self->court);
    free(self->report);
    free(self);
}

static lapse rebuild(judge *self)
{
    decision *made = &self->made;
    const proflint_request *request = NULL;
    proflint_status status = proflint_upload_rebuild(self->court.upload, &request);
    /* What was mended cannot share a dictionary with what is to stay as it came. */
    if (status == PROFLINT_BAD_ARGUMENT && made->outcome == OUTCOME_MENDED) {
        made->outcome = OUTCOME_FAULTY;
        return LAPSE_NONE;
    }
    if (status != PROFLINT_OK)
        return LAPSE_FAILED;
    made->rewritten = (upload){
        request->target, request->content_type, request->encoding, {request->body, request->size}};
    return LAPSE_NONE;
}

static bool has_quarantine(const judge *self)
{
    return self->quarantine && self->quarantine->folder;
}

static lapse sum_up(judge *self)
{
    docket *now = &self->now;
    decision *made = &self->made;
    uint64_t refused = now->profiles[OUTCOME_REFUSED];
    uint64_t total = 0;
    for (outcome each = 0; each < OUTCOME_COUNT; each++) {
        total += now->profiles[each];
        made->outcome = now->profiles[each] > 0 ? each : made->outcome;
    }
    /* Parca's reply has no way to say that it took only some. */
    if (refused > 0 && refused < total && now->route != PROFLINT_ROUTE_WRITE_RAW)
        made->outcome = OUTCOME_PARTIAL;
    lapse why = is_rewritten(made->outcome) ? rebuild(self) : LAPSE_NONE;

    bool is_forwarded = made->outcome != OUTCOME_REFUSED;
    made->refused_count = is_forwarded ? refused : total;
    if (refused > 0)
        made->reason = state_reason(&now->grounds, made->refused_count, total);
    if (!is_rewritten(made->outcome))
        withdraw_fixes(&self->book);
    made->remarks = self->book.remarks;
    made->remark_count = self->book.count;
    made->expects_refusal = is_forwarded && now->expects_refusal;
    if (why || !now->keeps_evidence || (is_forwarded && !is_rewritten(made->outcome)))
        return why;
    made->is_quarantined = has_quarantine(self);
    if (is_record(&now->sent))
        made->report = self->report = write_report(&now->dossier, &now->sent, made, now->arrival);
    return LAPSE_NONE;
}

static lapse reach_decision(judge *self, const upload *sent, const char *tenant)
{
    proflint_upload *opened = self->court.upload;
    const proflint_options *common = treatment_for(self->rules, tenant, "")->options;
    pl_str body = sent->body;
    proflint_status status =
        is_record(sent) ? proflint_upload_open_record(opened, common, body.data, body.size)
                        : proflint_upload_open(opened, common, sent->target, sent->content_type,
                                               sent->encoding, body.data, body.size);
    if (status != PROFLINT_OK)
        return LAPSE_FAILED;
    self->now.route = proflint_upload_route(opened);
    copy_bounded(self->service, sizeof self->service, proflint_upload_service(opened, 0));
    lapse why = hear_upload(&self->now, &self->court, self->rules, tenant);
    return why ? why : sum_up(self);
}

const decision *decide(judge *self, const upload *sent, const char *tenant, int64_t arrival)
{
    int64_t start = nanoseconds_on(CLOCK_MONOTONIC);
    clear_dossier(&self->now.dossier);
    free(self->report);
    self->report = NULL;
    self->book.count = 0;
    self->now = (docket){
        .sent = *sent,
        .arrival = arrival,
        .keeps_evidence = has_quarantine(self) || is_record(sent),
        .book = &self->book,
    };
    self->made = (decision){
        .rewritten = {"", "", "", {0}}, .reason = "", .service = self->service, .report = ""};
    self->lapse = reach_decision(self, sent, tenant);
    self->made.nanoseconds = (uint64_t)(nanoseconds_on(CLOCK_MONOTONIC) - start);
    return self->lapse ? NULL : &self->made;
}

lapse why_undecided(const judge *self)
{
    return self->lapse;
}

int keep_evidence(judge *self)
{
    const docket *now = &self->now;
    if (self->lapse || !self->made.is_quarantined)
        return 0;
    char *head = describe_request(&now->sent);
    char *report = write_report(&now->dossier, &now->sent, &self->made, now->arrival);
    evidence item = {now->arrival, now->culprit, pl_str_of(head), now->sent.body,
                     pl_str_of(report)};
    int cause = store_evidence(self->quarantine, &item);
    free(report);
    free(head);
    return cause;
}
