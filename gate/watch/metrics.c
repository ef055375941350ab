#include "gate/watch/metrics.h"

#include <inttypes.h>

#include "gate/log/text.h"
#include "gate/watch/memory.h"
#include "gate/watch/tally.h"

/* A metric whose samples are being written. */
typedef struct family {
    struct evbuffer *out;
    const char *name;
} family;

/* Its value is printable, and no longer than a service's name. */
typedef struct label {
    const char *name;
    const char *value;
} label;

static const label no_label = {0};

static family declare(struct evbuffer *out, const char *name, const char *type, const char *help)
{
    evbuffer_add_printf(out, "# HELP proflint_%s %s\n# TYPE proflint_%s %s\n", name, help, name,
                        type);
    return (family){out, name};
}

static void put_label(struct evbuffer *out, char before, label pair)
{
    char quoted[QUOTED_SIZE(SERVICE_NAME_SIZE)];
    write_quoted(quoted, pair.value);
    evbuffer_add_printf(out, "%c%s=%s", before, pair.name, quoted);
}

static void put_sample(family metric, label first, label second, uint64_t value)
{
    evbuffer_add_printf(metric.out, "proflint_%s", metric.name);
    if (first.name)
        put_label(metric.out, '{', first);
    if (second.name)
        put_label(metric.out, ',', second);
    evbuffer_add_printf(metric.out, "%s %" PRIu64 "\n", first.name ? "}" : "", value);
}

static void put_counter(struct evbuffer *out, const char *name, uint64_t value, const char *help)
{
    put_sample(declare(out, name, "counter", help), no_label, no_label, value);
}

static void put_gauge(struct evbuffer *out, const char *name, uint64_t value, const char *help)
{
    put_sample(declare(out, name, "gauge", help), no_label, no_label, value);
}

static label route_label(size_t route)
{
    return (label){"route", proflint_route_name((proflint_route)route)};
}

static void put_requests(const watch *self, struct evbuffer *out)
{
    size_t first = self->sources->kafka ? first_route(self) : PROFLINT_ROUTE_NONE;
    family metric = declare(out, "requests_total", "counter",
                            "Requests, by how they ended. Those of route none only pass through.");
    for (size_t route = first; route < end_of_routes(self); route++)
        for (size_t how = 0; how < ENDING_COUNT; how++)
            put_sample(metric, route_label(route), (label){"ending", ending_names[how]},
                       self->routes[route].endings[how]);

    metric = declare(out, "received_bytes_total", "counter", "Bodies of requests, as they came.");
    for (size_t route = first; route < end_of_routes(self); route++)
        put_sample(metric, route_label(route), no_label, self->routes[route].bytes);
}

static void put_uploads(const watch *self, struct evbuffer *out)
{
    family metric = declare(out, "uploads_total", "counter", "Uploads, by what the gate did.");
    for (size_t route = first_route(self); route < end_of_routes(self); route++)
        for (size_t result = 0; result <= TURNED_AWAY; result++)
            put_sample(metric, route_label(route), (label){"outcome", outcome_names[result]},
                       self->routes[route].uploads[result]);

    metric = declare(out, "refused_profiles_total", "counter",
                     "Profiles that were refused, alone or out of a batch.");
    for (size_t route = first_route(self); route < end_of_routes(self); route++)
        put_sample(metric, route_label(route), no_label, self->routes[route].refused_profiles);

    metric = declare(out, "contradictions_total", "counter",
                     "Uploads that the upstream accepted or declined against the verdict.");
    for (size_t route = first_route(self); route < end_of_routes(self); route++) {
        put_sample(metric, route_label(route), (label){"upstream", "accepted"},
                   self->routes[route].unexpectedly_accepted);
        put_sample(metric, route_label(route), (label){"upstream", "declined"},
                   self->routes[route].unexpectedly_declined);
    }
}

static void put_by_reason(family metric, const uint64_t counts[LAPSE_COUNT])
{
    for (size_t why = LAPSE_NONE + 1; why < LAPSE_COUNT; why++)
        put_sample(metric, (label){"reason", lapse_names[why]}, no_label, counts[why]);
}

static void put_lapses(const watch *self, struct evbuffer *out)
{
    put_by_reason(declare(out, "unchecked_total", "counter", "Uploads forwarded without a check."),
                  self->unchecked);
    put_by_reason(declare(out, "turned_away_total", "counter",
                          "Requests neither checked nor forwarded: the gate was full, or failed "
                          "closed."),
                  self->turned_away);

    uint64_t all = 0;
    for (size_t result = 0; result <= TURNED_AWAY; result++)
        all += count_uploads(self, result);
    declare(out, "unchecked_ratio", "gauge", "The share of all uploads so far passed unchecked.");
    evbuffer_add_printf(out, "proflint_unchecked_ratio %g\n",
                        (double)count_uploads(self, OUTCOME_UNCHECKED) / (double)PL_MAX(all, 1));
}

static void put_findings(const watch *self, struct evbuffer *out)
{
    const rule_tally *end = self->rule_count ? self->rules + self->rule_count : self->rules;
    family metric = declare(out, "findings_total", "counter",
                            "Findings. A rule counts once for each service in an upload.");
    for (const rule_tally *each = self->rules; each != end; each++)
        for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
            if (each->findings[severity] > 0)
                put_sample(metric, (label){"rule", each->rule},
                           (label){"severity", severity_names[severity]}, each->findings[severity]);

    metric = declare(out, "fixes_total", "counter", "Findings that were mended.");
    for (const rule_tally *each = self->rules; each != end; each++)
        put_sample(metric, (label){"rule", each->rule}, no_label, each->fixes);

    metric = declare(out, "service_findings_total", "counter",
                     "Findings by service. Those beyond the cap are under " OTHER_SERVICES ".");
    for (size_t i = 0; i < self->services.count; i++) {
        const service *sender = &self->services.services[i];
        for (size_t j = 0; j < sender->fault_count; j++)
            put_sample(metric, (label){"service", sender->name},
                       (label){"rule", sender->faults[j].rule}, sender->faults[j].count);
    }
}

static void put_check_times(const watch *self, struct evbuffer *out)
{
    declare(out, "check_duration_seconds", "histogram",
            "The time that a worker took to check and mend an upload.");
    uint64_t count = 0;
    for (size_t i = 0; i <= TIME_BOUND_COUNT; i++) {
        char bound[16] = "+Inf";
        if (i < TIME_BOUND_COUNT)
            snprintf(bound, sizeof bound, "%g", (double)time_bounds[i] / 1e6);
        count += self->check_times[i];
        put_sample((family){out, "check_duration_seconds_bucket"}, (label){"le", bound}, no_label,
                   count);
    }
    evbuffer_add_printf(out, "proflint_check_duration_seconds_sum %.9f\n",
                        (double)self->check_nanoseconds / 1e9);
    put_sample((family){out, "check_duration_seconds_count"}, no_label, no_label, count);
}

static void put_connections(const watched *now, struct evbuffer *out)
{
    put_gauge(out, "client_connections", now->clients->open, "Open connections from clients.");
    put_counter(out, "client_connections_accepted_total", now->clients->accepted,
                "Connections taken from clients.");
    put_counter(out, "bad_requests_total", now->clients->bad_requests,
                "Malformed, ambiguous, oversized or slow heads, and failed handshakes.");
    put_gauge(out, "upstream_connections", now->upstream->open,
              "Open connections to the upstream.");
    put_counter(out, "upstream_connections_opened_total", now->upstream->opened,
                "Connections made to the upstream.");
    put_counter(out, "upstream_connect_failures_total", now->upstream->failed,
                "Attempts to connect to the upstream that failed.");
    put_gauge(out, "upstream_reachable", seems_reachable(now->upstream),
              "0 if the last attempt to connect failed, and otherwise 1.");
}

static void put_kafka(const kafka_counts *now, struct evbuffer *out)
{
    put_gauge(out, "kafka_partitions", now->partitions, "Partitions that this gate has.");
    put_gauge(out, "kafka_lag_records", now->lag, "Their records that are not yet delivered.");
    put_counter(out, "kafka_dead_letters_total", now->dead_letters,
                "Records that the dead-letter topic has taken.");
    put_counter(out, "kafka_omitted_records_total", now->omitted,
                "Those of them that are only a notice, as the broker would not take more.");
    put_counter(out, "kafka_retries_total", now->retries,
                "Writes that failed for another cause than the record, and were tried again.");
    put_counter(out, "kafka_commit_failures_total", now->commit_failures,
                "Commits of offsets that failed.");
    put_counter(out, "kafka_rebalances_total", now->rebalances,
                "Times that the group has assigned partitions to this gate.");
}

static void put_load(const watched *now, struct evbuffer *out)
{
    put_gauge(out, "requests_in_flight", *now->requests, "Requests that are not yet over.");
    put_gauge(out, "buffered_bytes", now->buffered->used, "What is held for requests in flight.");
    put_gauge(out, "buffer_limit_bytes", now->buffered->limit, "The most that may be held.");
    put_gauge(out, "workers", now->checks->workers, "Worker processes that are running.");
    put_counter(out, "worker_restarts_total", now->checks->restarts,
                "Workers that were replaced after they died or hung.");
    put_gauge(out, "queued_checks", now->checks->queued, "Uploads that wait for a worker.");

    family metric = declare(out, "resident_memory_bytes", "gauge",
                            "Resident memory of the main process, and of all workers.");
    put_sample(metric, (label){"process", "gate"}, no_label, own_resident_memory());
    put_sample(metric, (label){"process", "workers"}, no_label, childrens_resident_memory());
}

static void put_housekeeping(const watch *self, struct evbuffer *out)
{
    put_counter(out, "quarantined_total", self->quarantined, "Uploads sent to the quarantine.");
    put_counter(out, "quarantine_failures_total", self->sources->checks->quarantine_failures,
                "Those of them that could not be kept.");
    put_counter(out, "log_lines_suppressed_total", count_log()->suppressed,
                "Lines left out of the log for their rate.");
    put_counter(out, "log_lines_dropped_total", count_log()->dropped,
                "Lines that standard error would not take.");

    family metric = declare(out, "reloads_total", "counter", "Reloads of the configuration.");
    put_sample(metric, (label){"result", "success"}, no_label, self->reloads);
    put_sample(metric, (label){"result", "failure"}, no_label, self->failed_reloads);
    put_gauge(out, "last_reload_successful", !self->has_last_reload_failed,
              "0 if the last reload failed, and otherwise 1.");
    put_gauge(out, "ready", !why_unready(self), "1 if /readyz succeeds, and otherwise 0.");
    put_gauge(out, "start_time_seconds", (uint64_t)self->started,
              "When the gate started, since 1970.");
    put_sample(declare(out, "build_info", "gauge", "Always 1; the label has the version."),
               (label){"version", proflint_version()}, no_label, 1);
}

void write_metrics(const watch *self, struct evbuffer *out)
{
    put_requests(self, out);
    put_uploads(self, out);
    put_lapses(self, out);
    put_findings(self, out);
    put_check_times(self, out);
    if (self->sources->kafka)
        put_kafka(self->sources->kafka, out);
    else
        put_connections(self->sources, out);
    put_load(self->sources, out);
    put_housekeeping(self, out);
}
