/* Joining the reports of many inputs into one document. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/render.h"
#include "report/junit.h"
#include "report/sarif.h"
#include "rules/catalogue.h"

enum {
    MOST_NOTIFICATIONS = 1000,
};

struct proflint_log {
    proflint_style style;
    proflint_write_function *write;
    void *context;
    proflint_status status;
    bool is_started;
    bool is_list_open; /* SARIF: the next item needs a comma */

    /* SARIF's notifications follow all its results, so they wait here. */
    char *notifications[MOST_NOTIFICATIONS];
    size_t failure_count;
};

proflint_log *proflint_log_new(proflint_style style, proflint_write_function *write, void *context)
{
    proflint_log *log = write && pl_is_report_style(style) ? calloc(1, sizeof *log) : NULL;
    if (log) {
        log->style = style;
        log->write = write;
        log->context = context;
    }
    return log;
}

void proflint_log_free(proflint_log *log)
{
    for (size_t i = 0; log && i < PL_MIN(log->failure_count, MOST_NOTIFICATIONS); i++)
        free(log->notifications[i]);
    free(log);
}

/* NULL is a rendering that ran out of memory. */
static void put(proflint_log *log, const char *text)
{
    if (log->status != PROFLINT_OK)
        return;
    if (!text)
        log->status = PROFLINT_NO_MEMORY;
    else if (*text && !log->write(log->context, NULL, text, strlen(text)))
        log->status = PROFLINT_WRITE_FAILED;
}

static void put_item(proflint_log *log, const char *text)
{
    if (log->style == PROFLINT_STYLE_SARIF && text && *text) {
        put(log, log->is_list_open ? "," : "");
        log->is_list_open = true;
    }
    put(log, text);
}

static void render_start(pl_buffer *out, const pl_render_request *wanted)
{
    if (wanted->style == PROFLINT_STYLE_SARIF)
        pl_render_sarif_start(out, pl_all_rules);
    else if (wanted->style == PROFLINT_STYLE_JUNIT)
        pl_append_text(out, PL_JUNIT_START);
}

static void start(proflint_log *log)
{
    if (log->is_started)
        return;
    log->is_started = true;
    char *text = pl_render(render_start, (pl_render_request){.style = log->style});
    put(log, text);
    free(text);
}

proflint_status proflint_log_add(proflint_log *log, const char *entry)
{
    if (!entry)
        return PROFLINT_BAD_ARGUMENT;
    start(log);
    put_item(log, entry);
    return log->status;
}

static void render_failure(pl_buffer *out, const pl_render_request *wanted)
{
    if (wanted->style == PROFLINT_STYLE_SARIF)
        pl_render_sarif_notification(out, wanted->input, wanted->result->failure);
    else if (wanted->style == PROFLINT_STYLE_JUNIT)
        pl_render_junit_suite(out, wanted->result, wanted->input);
    else if (wanted->style == PROFLINT_STYLE_JSON)
        pl_render_json(out, wanted->result, wanted->input, NULL);
}

static char *failure_text(const proflint_log *log, const char *input, const char *cause)
{
    return pl_render(render_failure, (pl_render_request){log->style, &(pl_result){.failure = cause},
                                                         .input = input});
}

proflint_status proflint_log_add_failure(proflint_log *log, const char *input, const char *cause)
{
    if (!input || !cause)
        return PROFLINT_BAD_ARGUMENT;
    start(log);
    if (log->style != PROFLINT_STYLE_SARIF) {
        char *text = failure_text(log, input, cause);
        put(log, text);
        free(text);
    } else if (log->failure_count++ < MOST_NOTIFICATIONS) {
        log->notifications[log->failure_count - 1] = failure_text(log, input, cause);
    }
    return log->status;
}

static void finish_sarif(proflint_log *log, bool is_whole)
{
    put(log, is_whole && log->failure_count == 0 ? PL_SARIF_AFTER_RESULTS("true")
                                                 : PL_SARIF_AFTER_RESULTS("false"));
    log->is_list_open = false;
    for (size_t i = 0; i < PL_MIN(log->failure_count, MOST_NOTIFICATIONS); i++)
        put_item(log, log->notifications[i]);
    if (log->failure_count > MOST_NOTIFICATIONS) {
        char cause[sizeof "18446744073709551615 more could not be checked"];
        (void)snprintf(cause, sizeof cause, "%zu more could not be checked",
                       log->failure_count - MOST_NOTIFICATIONS);
        char *text = failure_text(log, NULL, cause);
        put_item(log, text);
        free(text);
    }
    put(log, PL_SARIF_END);
}

proflint_status proflint_log_finish(proflint_log *log, bool is_whole)
{
    start(log);
    if (log->style == PROFLINT_STYLE_SARIF)
        finish_sarif(log, is_whole);
    else if (log->style == PROFLINT_STYLE_JUNIT)
        put(log, PL_JUNIT_END);

    proflint_status status = log->status;
    if (status == PROFLINT_OK)
        log->status = PROFLINT_BAD_ARGUMENT;
    return status;
}
