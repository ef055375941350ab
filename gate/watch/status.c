#include "gate/watch/status.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/watch/tally.h"

enum {
    MAX_ROWS = 500,
};

typedef struct row {
    const service *sender;
    const service_fault *fault;
} row;

static const char opening[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content=\"width=device-width\">\n<title>proflint gate</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }\n"
    "body { margin: 1.5em 2em }\n"
    "h1 { font-size: 1.4em } h2 { font-size: 1.1em; margin: 1.6em 0 .4em }\n"
    "table { border-collapse: collapse }\n"
    "th, td { padding: .3em 1.2em .3em 0; border-bottom: 1px solid #8884; text-align: left;\n"
    "  vertical-align: baseline; white-space: nowrap }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    ".text { white-space: normal; overflow-wrap: anywhere; min-width: 11em }\n"
    ".error { color: #d33; font-weight: 600 } .warning { color: #b70 }\n"
    "</style>\n<h1>proflint gate</h1>\n";

static void put(struct evbuffer *out, const char *markup)
{
    evbuffer_add(out, markup, strlen(markup));
}

static void put_escaped(struct evbuffer *out, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "<>&\"'");
        evbuffer_add(out, text, plain);
        text += plain;
        if (*text)
            evbuffer_add_printf(out, "&#%d;", *text++);
    }
}

static void put_duration(struct evbuffer *out, uint64_t seconds)
{
    static const struct {
        uint64_t seconds;
        const char *name;
    } units[] = {{86400, "days"}, {3600, "h"}, {60, "min"}, {1, "s"}};
    size_t unit = 0;
    while (unit + 1 < PL_COUNT_OF(units) && seconds < 2 * units[unit].seconds)
        unit++;
    evbuffer_add_printf(out, "%" PRIu64 " %s", seconds / units[unit].seconds, units[unit].name);
}

static void put_state(const watch *self, struct evbuffer *out)
{
    evbuffer_add_printf(out, "<p>Version %s, up for ", proflint_version());
    put_duration(out, (uint64_t)PL_MAX(time(NULL) - self->started, 0));
    put(out, ". See also <a href=metrics>metrics</a> and <a href=readyz>readyz</a>.\n");
    if (why_unready(self)) {
        put(out, "<p class=error>Not ready: ");
        put_escaped(out, why_unready(self));
        put(out, ".\n");
    }
    if (!seems_reachable(self->sources->upstream))
        put(out, "<p class=error>The last attempt to reach the upstream failed.\n");
    if (self->has_last_reload_failed)
        put(out, "<p class=error>The last reload failed, so the earlier configuration holds.\n");
}

static void put_uploads(const watch *self, struct evbuffer *out)
{
    put(out, "<h2>Uploads</h2>\n<table>\n<tr><th>route");
    for (size_t result = 0; result <= TURNED_AWAY; result++)
        evbuffer_add_printf(out, "<th class=number>%s", outcome_names[result]);
    for (size_t route = first_route(self); route < end_of_routes(self); route++) {
        evbuffer_add_printf(out, "\n<tr><td>%s", proflint_route_name((proflint_route)route));
        for (size_t result = 0; result <= TURNED_AWAY; result++)
            evbuffer_add_printf(out, "<td class=number>%" PRIu64,
                                self->routes[route].uploads[result]);
    }
    uint64_t passed = 0;
    for (size_t how = 0; how < ENDING_COUNT; how++)
        passed += self->routes[PROFLINT_ROUTE_NONE].endings[how];
    put(out, "\n</table>\n");
    if (!self->sources->kafka)
        evbuffer_add_printf(out, "<p>Other requests, which the gate does not read: %" PRIu64 "\n",
                            passed);
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    int order = PL_COMPARE(b->fault->severity, a->fault->severity);
    order = order ? order : PL_COMPARE(b->fault->fate, a->fault->fate);
    order = order ? order : PL_COMPARE(b->fault->count, a->fault->count);
    order = order ? order : strcmp(a->sender->name, b->sender->name);
    return order ? order : strcmp(a->fault->rule, b->fault->rule);
}

static void put_row(struct evbuffer *out, row shown, uint64_t now)
{
    const service_fault *fault = shown.fault;
    const char *severity = severity_names[fault->severity];
    put(out, "<tr><td class=text>");
    put_escaped(out, shown.sender->name);
    put(out, "<td><code>");
    put_escaped(out, fault->rule);
    evbuffer_add_printf(out, "</code><td class=%s>%s<td>%s<td class=number>%" PRIu64 "<td>",
                        severity, severity, fate_names[fault->fate], fault->count);
    put_duration(out, (now - fault->last_seen) / 1000);
    put(out, " ago<td class=text>");
    put_escaped(out, fault->example);
    put(out, "\n");
}

static void put_faults(const service_table *table, struct evbuffer *out)
{
    row *rows = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++) {
        for (size_t j = 0; j < table->services[i].fault_count; j++) {
            rows = make_room(rows, count, sizeof *rows);
            rows[count++] = (row){&table->services[i], &table->services[i].faults[j]};
        }
    }
    put(out, "<h2>Faults by service</h2>\n");
    if (count == 0) {
        put(out, "<p>None so far.\n");
        return;
    }

    qsort(rows, count, sizeof *rows, compare_rows);
    put(out, "<table>\n<tr><th>service<th>rule<th>severity<th>last action<th class=number>uploads"
             "<th>last seen<th>example\n");
    uint64_t now = steady_milliseconds();
    for (size_t i = 0; i < PL_MIN(count, MAX_ROWS); i++)
        put_row(out, rows[i], now);
    put(out, "</table>\n");
    if (count > MAX_ROWS)
        evbuffer_add_printf(out, "<p>The metrics have %zu more.\n", count - MAX_ROWS);
    put(out, "<p><code>proflint explain RULE</code> says what a rule means and what to do.\n");
    free(rows);
}

void write_status_page(const watch *self, struct evbuffer *out)
{
    put(out, opening);
    put_state(self, out);
    put_uploads(self, out);
    put_faults(&self->services, out);
}
