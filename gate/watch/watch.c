/* Counts each request, and logs those that an operator should hear of. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "cli/console.h"
#include "gate/clock.h"
#include "gate/log/text.h"
#include "gate/watch/tally.h"

enum {
    NUMBER_SIZE = 24,
};

watch *new_watch(const watched *sources)
{
    watch *self = require(calloc(1, sizeof *self));
    self->sources = sources;
    self->started = time(NULL);
    start_services(&self->services);
    return self;
}

void free_watch(watch *self)
{
    if (!self)
        return;
    free_services(&self->services);
    free(self->rules);
    free(self);
}

void record_reload(watch *self, bool has_succeeded)
{
    self->reloads += has_succeeded;
    self->failed_reloads += !has_succeeded;
    self->has_last_reload_failed = !has_succeeded;
}

/* NULL for 0, which leaves it out of the log. */
static const char *spell(char text[NUMBER_SIZE], uint64_t number)
{
    snprintf(text, NUMBER_SIZE, "%" PRIu64, number);
    return number ? text : NULL;
}

static rule_tally *tally_of_rule(watch *self, const char *rule)
{
    rule_tally wanted = {0};
    fit_text(wanted.rule, sizeof wanted.rule, rule);
    for (size_t i = 0; i < self->rule_count; i++)
        if (strcmp(self->rules[i].rule, wanted.rule) == 0)
            return &self->rules[i];
    self->rules = make_room(self->rules, self->rule_count, sizeof *self->rules);
    self->rules[self->rule_count] = wanted;
    return &self->rules[self->rule_count++];
}

static fate fate_of(const remark *found, outcome result)
{
    if (result == OUTCOME_REFUSED)
        return FATE_REFUSED;
    if (found->is_fixed)
        return FATE_MENDED;
    bool is_cause = result == OUTCOME_PARTIAL && found->severity == PROFLINT_ERROR;
    return is_cause ? FATE_BATCH_SPLIT : FATE_FORWARDED;
}

static void record_remark(watch *self, const request_record *record, const remark *found)
{
    const decision *made = record->decision;
    fate what = fate_of(found, made->outcome);
    rule_tally *rule = tally_of_rule(self, found->rule);
    rule->findings[found->severity]++;
    rule->fixes += what == FATE_MENDED;
    service_fault *fault =
        count_fault(&self->services, found, what, self->requests, steady_milliseconds());
    if (made->outcome == OUTCOME_HEALTHY)
        return;

    char count[NUMBER_SIZE];
    char status[NUMBER_SIZE];
    bool is_grave = found->severity == PROFLINT_ERROR && what != FATE_MENDED;
    log_subject(&fault->quota, is_grave ? LOG_WARNING : LOG_INFO, "finding", "service",
                found->service, "rule", found->rule, "severity", severity_names[found->severity],
                "count", spell(count, found->count), "action", fate_names[what], "route",
                proflint_route_name(record->route), "outcome", outcome_names[made->outcome],
                "ending", ending_names[record->ending], "status", spell(status, record->status),
                "peer", record->peer, "message", found->message, NULL);
}

static void record_check_time(watch *self, uint64_t nanoseconds)
{
    size_t bucket = 0;
    while (bucket < TIME_BOUND_COUNT && nanoseconds > time_bounds[bucket] * 1000)
        bucket++;
    self->check_times[bucket]++;
    self->check_nanoseconds += nanoseconds;
}

static void record_contradiction(watch *self, const request_record *record)
{
    const decision *made = record->decision;
    bool is_accepted = record->ending == ENDING_ACCEPTED;
    route_tally *route = &self->routes[record->route];
    route->unexpectedly_accepted += is_accepted;
    route->unexpectedly_declined += !is_accepted;

    uint64_t hash = pl_hash_bytes(pl_hash_seed(), pl_str_of(made->service));
    char status[NUMBER_SIZE];
    log_subject(&self->contradictions[is_accepted][hash % CONTRADICTION_QUOTAS],
                is_accepted ? LOG_INFO : LOG_WARNING,
                is_accepted ? "unexpectedly_accepted" : "unexpectedly_declined", "service",
                made->service, "route", proflint_route_name(record->route), "outcome",
                outcome_names[made->outcome], "status", spell(status, record->status), "peer",
                record->peer, NULL);
}

static void record_decision(watch *self, const request_record *record)
{
    const decision *made = record->decision;
    route_tally *route = &self->routes[record->route];
    route->uploads[made->outcome]++;
    route->refused_profiles += made->refused_count;
    self->quarantined += made->is_quarantined;
    record_check_time(self, made->nanoseconds);
    for (size_t i = 0; i < made->remark_count; i++)
        record_remark(self, record, &made->remarks[i]);
    if (record->route != PROFLINT_ROUTE_RECORD &&
        record->ending == (made->expects_refusal ? ENDING_ACCEPTED : ENDING_DECLINED))
        record_contradiction(self, record);
}

static void record_lapse(watch *self, const request_record *record)
{
    bool is_turned_away = record->ending == ENDING_NOT_FORWARDED;
    size_t result = is_turned_away ? TURNED_AWAY : OUTCOME_UNCHECKED;
    if (record->route != PROFLINT_ROUTE_NONE)
        self->routes[record->route].uploads[result]++;
    (is_turned_away ? self->turned_away : self->unchecked)[record->lapse]++;
    log_event(LOG_WARNING, outcome_names[result], "reason", lapse_names[record->lapse], "route",
              proflint_route_name(record->route), "peer", record->peer, NULL);
}

void record_request(watch *self, const request_record *record)
{
    self->requests++;
    route_tally *route = &self->routes[record->route];
    route->endings[record->ending]++;
    route->bytes += record->size;
    if (record->decision)
        record_decision(self, record);
    else if (record->lapse != LAPSE_NONE)
        record_lapse(self, record);
    if (record->ending == ENDING_NO_REPLY)
        log_event(LOG_ERROR, "no_reply", "cause", record->cause, "route",
                  proflint_route_name(record->route), "service",
                  record->decision ? record->decision->service : NULL, "peer", record->peer, NULL);
}
