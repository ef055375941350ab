/* The profiles of Push and WriteRaw are items already. Those of OTLP are one item, which is divided
 * where they must fare differently: once for each further treatment, and to leave some out. */
#include "gate/check/hearing.h"

#include <stdlib.h>

#include "cli/console.h"

enum {
    /* Each leaves out all the profiles that are seen to be hopeless. One is usual, but a fault can
     * hide others from the rules. */
    MOST_SIFTINGS = 6,
};

typedef struct hearing {
    docket *now;
    court *room;
    gate_policy *rules;
    const char *tenant;
} hearing;

static size_t count_traced(const proflint_report *report)
{
    return proflint_report_service(report, 0) ? (size_t)proflint_report_profile_count(report) : 0;
}

/* ---- One treatment ---- */

static lapse close_case(const hearing *self, const ruling *ruled)
{
    if (ruled->lapse)
        return ruled->lapse;
    enter_ruling(self->now, self->room, ruled, NULL);
    if (ruled->outcome == OUTCOME_REFUSED)
        proflint_upload_leave_out(self->room->upload, ruled->item);
    if (!is_record(&self->now->sent)) /* a broker takes whatever it is given */
        self->now->expects_refusal |= foresees_refusal(self->room, ruled, self->now->route);
    return LAPSE_NONE;
}

/* A flag for each profile, for the caller to free. */
static bool *find_hopeless(const proflint_report *report, size_t count)
{
    bool *is_hopeless = require(calloc(count + 1, sizeof *is_hopeless));
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        if (!finding->profiles || !is_ground(report, finding))
            continue;
        for (size_t k = 0; k < count; k++)
            is_hopeless[k] |= finding->profiles[k];
    }
    return is_hopeless;
}

/* Moves the profiles that make an item hopeless out of it, if it has others. They are refused, or
 * else go on as they came. */
static bool sift(const hearing *self, const ruling *ruled)
{
    court *room = self->room;
    const proflint_report *report = ruled->has_repair ? room->repair : room->validation;
    size_t count = count_traced(report);
    size_t added = proflint_upload_item_count(room->upload);
    bool *moves = find_hopeless(report, count);
    bool is_divided =
        proflint_upload_divide(room->upload, ruled->item, moves, count) == PROFLINT_OK;
    if (is_divided && ruled->outcome == OUTCOME_REFUSED) {
        proflint_upload_leave_out(room->upload, added);
        enter_ruling(self->now, room, ruled, moves);
    } else if (is_divided) {
        ruling apart = examine(room, added, ruled->how, self->now->arrival);
        close_case(self, &apart);
    }
    free(moves);
    return is_divided;
}

/* Goes on with an item that has been examined. */
static lapse settle_item(const hearing *self, ruling ruled)
{
    apply_mode(self->room, &ruled);
    for (int siftings = 0;
         !ruled.lapse && ruled.is_hopeless && siftings < MOST_SIFTINGS && sift(self, &ruled);
         siftings++) {
        ruled = examine(self->room, ruled.item, ruled.how, self->now->arrival);
        apply_mode(self->room, &ruled);
    }
    return close_case(self, &ruled);
}

static lapse hear_item(const hearing *self, size_t item, const treatment *how)
{
    return settle_item(self, examine(self->room, item, how, self->now->arrival));
}

/* ---- Several ---- */

typedef struct treatments {
    const treatment **of; /* each profile */
    size_t count;
} treatments;

static treatments list_treatments(const hearing *self)
{
    const proflint_report *report = self->room->validation;
    treatments list = {.count = count_traced(report)};
    list.of = require(calloc(list.count + 1, sizeof *list.of));
    const char *last = NULL;
    for (size_t i = 0; i < list.count; i++) {
        const char *service = proflint_report_service(report, i);
        list.of[i] =
            service == last ? list.of[i - 1] : treatment_for(self->rules, self->tenant, service);
        last = service;
    }
    return list;
}

/* The first profile whose treatment differs from that of profile 0; or else 0. */
static size_t find_other(const treatments *list)
{
    for (size_t i = 1; i < list->count; i++)
        if (list->of[i] != list->of[0])
            return i;
    return 0;
}

static const treatment *find_mildest(const treatments *list)
{
    const treatment *mildest = list->of[0];
    for (size_t i = 1; i < list->count; i++)
        mildest = list->of[i]->mode < mildest->mode ? list->of[i] : mildest;
    return mildest;
}

/* Moves the profiles of one treatment from the first item, and from the list, to a new item. */
static proflint_status set_apart(const hearing *self, treatments *list, const treatment *how)
{
    bool *moves = require(calloc(list->count, sizeof *moves));
    for (size_t i = 0; i < list->count; i++)
        moves[i] = list->of[i] == how;
    proflint_status status = proflint_upload_divide(self->room->upload, 0, moves, list->count);
    free(moves);
    if (status != PROFLINT_OK)
        return status;
    size_t staying = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->of[i] != how)
            list->of[staying++] = list->of[i];
    list->count = staying;
    return PROFLINT_OK;
}

/* Profiles that cannot be told apart share one fate, so none is judged more harshly than its own
 * service asks. */
static lapse hear_each_treatment(const hearing *self, treatments *list)
{
    for (size_t profile; (profile = find_other(list)) != 0;) {
        const treatment *other = list->of[profile];
        proflint_status status = set_apart(self, list, other);
        if (status == PROFLINT_BAD_ARGUMENT)
            break;
        size_t last = proflint_upload_item_count(self->room->upload) - 1;
        lapse why = status == PROFLINT_OK ? hear_item(self, last, other) : LAPSE_FAILED;
        if (why)
            return why;
    }
    return hear_item(self, 0, find_mildest(list));
}

/* The first look at a request shows its services, and for most it is the only one. */
static lapse hear_export(const hearing *self, const treatment *likely)
{
    ruling ruled = examine(self->room, 0, likely, self->now->arrival);
    treatments list = list_treatments(self);
    bool is_as_likely = list.count == 0 || (list.of[0] == likely && find_other(&list) == 0);
    lapse why = is_as_likely ? settle_item(self, ruled) : hear_each_treatment(self, &list);
    free(list.of);
    return why;
}

lapse hear_upload(docket *now, court *room, gate_policy *rules, const char *tenant)
{
    const hearing self = {now, room, rules, tenant};
    lapse why = LAPSE_NONE;
    for (size_t item = 0, count = proflint_upload_item_count(room->upload); item < count && !why;
         item++) {
        const treatment *how =
            treatment_for(rules, tenant, proflint_upload_service(room->upload, item));
        why = now->route == PROFLINT_ROUTE_OTLP ? hear_export(&self, how)
                                                : hear_item(&self, item, how);
    }
    return why;
}
