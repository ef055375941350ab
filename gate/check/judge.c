/* From the rulings on an upload's items to the decision on all of it. */
#include "gate/check/judge.h"

#include <stdlib.h>

#include "cli/console.h"
#include "gate/check/quarantine/dossier.h"
#include "gate/check/quarantine/store.h"
#include "gate/check/remarks.h"
#include "gate/check/trial.h"
#include "gate/clock.h"

/* What is known of the upload in hand. */
typedef struct docket {
    upload sent;
    proflint_route route;
    int64_t arrival;
    uint64_t profiles[OUTCOME_COUNT]; /* by the outcome of their items */
    lapse lapse;
    decision made;
    char service[SERVICE_SIZE];
    char culprit[SERVICE_SIZE]; /* the first service whose profiles were mended or refused */
    grounds grounds;
    dossier dossier;
} docket;

struct judge {
    gate_policy *rules;
    const quarantine_setup *quarantine;
    court court;
    docket now;
    remark_book book;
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
    free(self);
}

static bool has_quarantine(const judge *self)
{
    return self->quarantine && self->quarantine->folder;
}

static void take_remarks(judge *self, const char *service, ruling ruled)
{
    bool is_mended = ruled.outcome == OUTCOME_MENDED;
    const proflint_report *report = is_mended ? self->court.repair : self->court.validation;
    const proflint_finding *finding;
    for (size_t i = 0; is_mended && (finding = proflint_report_fix(report, i)); i++)
        add_remark(&self->book, service, finding, finding->count, true);
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        add_remark(&self->book, service, finding, finding->count, false);
}

static void take_evidence(judge *self, const char *service, const treatment *how, ruling ruled)
{
    static const char *const actions[] = {
        [OUTCOME_FAULTY] = "forwarded",
        [OUTCOME_MENDED] = "mended",
        [OUTCOME_REFUSED] = "refused",
    };
    docket *now = &self->now;
    bool is_alone = proflint_upload_item_count(self->court.upload) == 1;
    if (!has_quarantine(self) || ruled.outcome == OUTCOME_HEALTHY ||
        (ruled.outcome == OUTCOME_FAULTY && is_alone))
        return;
    char name[SERVICE_SIZE];
    copy_bounded(name, sizeof name, service);
    if (ruled.outcome != OUTCOME_FAULTY && !*now->culprit)
        memcpy(now->culprit, name, sizeof name);
    file_item(&now->dossier, name, how->mode, actions[ruled.outcome], self->court.validation,
              ruled.has_repair ? self->court.repair : NULL);
}

static lapse hear_item(judge *self, size_t item, const char *tenant)
{
    docket *now = &self->now;
    court *room = &self->court;
    const char *service = proflint_upload_service(room->upload, item);
    const treatment *how = treatment_for(self->rules, tenant, service);
    ruling ruled = try_item(room, item, how, now->arrival);
    if (ruled.lapse)
        return ruled.lapse;

    bool is_otlp = now->route == PROFLINT_ROUTE_OTLP;
    now->profiles[ruled.outcome] +=
        is_otlp ? PL_MAX(proflint_report_profile_count(room->validation), 1) : 1;
    take_remarks(self, service, ruled);
    take_evidence(self, service, how, ruled);
    if (ruled.outcome != OUTCOME_REFUSED) {
        now->made.expects_refusal |= foresees_refusal(room, item, ruled, now->route);
        return LAPSE_NONE;
    }
    add_grounds(&now->grounds, ruled.has_repair ? room->repair : room->validation);
    return proflint_upload_leave_out(room->upload, item) == PROFLINT_OK ? LAPSE_NONE : LAPSE_FAILED;
}

/* Nothing was forwarded, so nothing was fixed. */
static void refuse_all(judge *self, uint64_t total)
{
    decision *made = &self->now.made;
    made->outcome = OUTCOME_REFUSED;
    made->refused_count = total;
    made->expects_refusal = false;
    for (size_t i = 0; i < self->book.count; i++)
        self->book.remarks[i].is_fixed = false;
}

static lapse rebuild(judge *self)
{
    const proflint_request *request = NULL;
    if (proflint_upload_rebuild(self->court.upload, &request) != PROFLINT_OK)
        return LAPSE_FAILED;
    self->now.made.rewritten = (upload){
        request->target, request->content_type, request->encoding, {request->body, request->size}};
    return LAPSE_NONE;
}

static lapse sum_up(judge *self)
{
    docket *now = &self->now;
    decision *made = &now->made;
    uint64_t refused = now->profiles[OUTCOME_REFUSED];
    uint64_t total = 0;
    for (outcome each = 0; each < OUTCOME_COUNT; each++) {
        total += now->profiles[each];
        if (now->profiles[each] > 0)
            made->outcome = each == OUTCOME_REFUSED ? OUTCOME_PARTIAL : each;
    }
    made->refused_count = refused;
    /* Parca's reply has no way to say that it took only some. */
    if (refused > 0 && (refused == total || now->route == PROFLINT_ROUTE_WRITE_RAW))
        refuse_all(self, total);
    if (refused > 0)
        made->reason = state_reason(&now->grounds, made->refused_count, total);
    made->remarks = self->book.remarks;
    made->remark_count = self->book.count;

    bool is_rewritten = made->outcome == OUTCOME_MENDED || made->outcome == OUTCOME_PARTIAL;
    made->is_quarantined = has_quarantine(self) && (is_rewritten || refused > 0);
    return is_rewritten ? rebuild(self) : LAPSE_NONE;
}

static lapse hear_upload(judge *self, const char *tenant)
{
    docket *now = &self->now;
    const upload *sent = &now->sent;
    proflint_upload *opened = self->court.upload;
    if (proflint_upload_open(opened, treatment_for(self->rules, tenant, "")->options, sent->target,
                             sent->content_type, sent->encoding, sent->body.data,
                             sent->body.size) != PROFLINT_OK)
        return LAPSE_FAILED;
    copy_bounded(now->service, sizeof now->service, proflint_upload_service(opened, 0));
    for (size_t item = 0; item < proflint_upload_item_count(opened); item++) {
        lapse why = hear_item(self, item, tenant);
        if (why)
            return why;
    }
    return sum_up(self);
}

const decision *decide(judge *self, const upload *sent, const char *tenant, int64_t arrival)
{
    int64_t start = nanoseconds_on(CLOCK_MONOTONIC);
    docket *now = &self->now;
    clear_dossier(&now->dossier);
    self->book.count = 0;
    *now = (docket){
        .sent = *sent,
        .route = proflint_route_of(sent->target, sent->content_type, sent->encoding),
        .arrival = arrival,
        .made = {.rewritten = {"", "", "", {0}}, .reason = "", .service = now->service},
    };
    now->lapse = hear_upload(self, tenant);
    now->made.nanoseconds = (uint64_t)(nanoseconds_on(CLOCK_MONOTONIC) - start);
    return now->lapse ? NULL : &now->made;
}

lapse why_undecided(const judge *self)
{
    return self->now.lapse;
}

int keep_evidence(judge *self)
{
    const docket *now = &self->now;
    if (now->lapse || !now->made.is_quarantined)
        return 0;
    char *head = describe_request(&now->sent);
    char *report = write_report(&now->dossier, &now->sent, &now->made, now->arrival);
    int cause =
        store_evidence(self->quarantine, &(evidence){now->arrival, now->culprit, pl_str_of(head),
                                                     now->sent.body, pl_str_of(report)});
    free(report);
    free(head);
    return cause;
}
