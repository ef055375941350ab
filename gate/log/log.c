#include "gate/log/log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/base.h"
#include "gate/clock.h"
#include "gate/log/sink.h"
#include "gate/log/text.h"

enum {
    TEXT_SIZE = 1024,
    KEY_SIZE = 48,
    TAIL_SIZE = 96, /* of the numbers and the brace that end a line */
    MAX_EVENTS = 64,
};

typedef struct pace {
    uint64_t burst;
    uint64_t milliseconds; /* between lines once the burst is spent */
} pace;

static const pace event_pace = {10, 5000};
static const pace subject_pace = {3, 60000};

typedef struct event_account {
    const char *event;
    log_quota quota;
    uint64_t unreported; /* suppressed lines, of any subject, that no line has owned up to */
} event_account;

typedef struct line {
    char text[LONGEST_LINE];
    size_t size;
} line;

static event_account accounts[MAX_EVENTS];
static log_counts counts;
static uint64_t reported_drops;

const log_counts *count_log(void)
{
    return &counts;
}

/* A pair for which there is no room is left out. */
static void add_text(line *out, const char *key, const char *text)
{
    char fitted[TEXT_SIZE];
    char pair[1 + QUOTED_SIZE(KEY_SIZE) + QUOTED_SIZE(TEXT_SIZE)] = ",";
    fit_text(fitted, KEY_SIZE, key);
    char *end = stpcpy(write_quoted(pair + 1, fitted), ":");
    fit_text(fitted, TEXT_SIZE, text);
    size_t size = (size_t)(write_quoted(end, fitted) - pair);
    if (out->size + size + TAIL_SIZE > sizeof out->text)
        return;
    memcpy(out->text + out->size, pair, size);
    out->size += size;
}

static void add_count(line *out, const char *key, uint64_t count)
{
    if (count > 0)
        out->size += (size_t)sprintf(out->text + out->size, ",\"%s\":%" PRIu64, key, count);
}

static void begin_line(line *out, log_level level, const char *event)
{
    static const char *const levels[] = {"info", "warning", "error"};
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    out->size = strftime(out->text, sizeof out->text, "{\"time\":\"%Y-%m-%dT%H:%M:%S", &parts);
    out->size += (size_t)sprintf(out->text + out->size, ".%03ldZ\"", now.tv_nsec / 1000000);
    add_text(out, "level", levels[level]);
    add_text(out, "event", event);
}

static bool end_line(line *out, uint64_t suppressed)
{
    add_count(out, "suppressed", suppressed);
    add_count(out, "dropped", counts.dropped - reported_drops);
    out->text[out->size++] = '}';
    out->text[out->size++] = '\n';
    bool is_taken = offer_line(out->text, out->size);
    if (is_taken)
        reported_drops = counts.dropped;
    else
        counts.dropped++;
    return is_taken;
}

/* Should there ever be more events than accounts, the rest share the last. */
static event_account *account_of(const char *event)
{
    event_account *account = accounts;
    while (account < &accounts[MAX_EVENTS - 1] && account->event &&
           strcmp(account->event, event) != 0)
        account++;
    account->event = event;
    return account;
}

static bool spend(log_quota *quota, const pace *allowed)
{
    uint64_t now = steady_milliseconds();
    uint64_t restored_at = PL_MAX(quota->restored_at, now) + allowed->milliseconds;
    if (restored_at > now + allowed->burst * allowed->milliseconds)
        return false;
    quota->restored_at = restored_at;
    return true;
}

static bool is_lifecycle(const char *event)
{
    static const char *const events[] = {"listening", "started", "reloaded", "reload_failed",
                                         "draining",  "stopped", NULL};
    return pl_str_is_one_of(pl_str_of(event), events);
}

/* No further line will come to carry these numbers. */
static void settle_accounts(void)
{
    for (size_t i = 0; i < MAX_EVENTS; i++) {
        if (accounts[i].unreported == 0)
            continue;
        line out;
        begin_line(&out, LOG_INFO, "lines_suppressed");
        add_text(&out, "of", accounts[i].event);
        end_line(&out, accounts[i].unreported);
    }
}

static void log_pairs(log_quota *subject, log_level level, const char *event, va_list pairs)
{
    event_account *account = account_of(event);
    log_quota *quota = subject ? subject : &account->quota;
    if (!is_lifecycle(event) && !spend(quota, subject ? &subject_pace : &event_pace)) {
        quota->suppressed++;
        account->unreported++;
        counts.suppressed++;
        return;
    }

    int callers_errno = errno;
    if (strcmp(event, "stopped") == 0)
        settle_accounts();
    line out;
    begin_line(&out, level, event);
    for (const char *key; (key = va_arg(pairs, const char *));) {
        const char *text = va_arg(pairs, const char *);
        if (text)
            add_text(&out, key, text);
    }
    if (end_line(&out, quota->suppressed)) {
        account->unreported -= PL_MIN(account->unreported, quota->suppressed);
        quota->suppressed = 0;
    }
    errno = callers_errno;
}

void log_event(log_level level, const char *event, ...)
{
    va_list pairs;
    va_start(pairs, event);
    log_pairs(NULL, level, event, pairs);
    va_end(pairs);
}

void log_subject(log_quota *subject, log_level level, const char *event, ...)
{
    va_list pairs;
    va_start(pairs, event);
    log_pairs(subject, level, event, pairs);
    va_end(pairs);
}
