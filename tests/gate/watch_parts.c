/* What a running gate cannot be made to show in good time: every kind of standard error, full, and
 * the passing of a quarter of an hour. */
#include <cjson/cJSON.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/utf8.h"
#include "gate/log/sink.h"
#include "gate/log/text.h"
#include "gate/watch/services.h"
#include "support/test.h"

enum {
    READING_END,
    WRITING_END,
    MINUTE = 60 * 1000,
};

static int real_stderr;

static void divert_stderr(int to)
{
    real_stderr = dup(STDERR_FILENO);
    dup2(to, STDERR_FILENO);
}

static void restore_stderr(void)
{
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
}

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

/* Reads lines up to one that holds `last`, and returns them as an array. */
static cJSON *read_entries(FILE *from, const char *last)
{
    cJSON *entries = release_with_scope(cJSON_CreateArray(), delete_json);
    char line[LONGEST_LINE + 2];
    do {
        assert_non_null(fgets(line, sizeof line, from));
        assert_int_equal(pl_utf8_valid_prefix(pl_str_of(line)), strlen(line));
        cJSON *entry = cJSON_ParseWithOpts(line, NULL, true);
        EXPECT(entry, "not JSON: %s", line);
        cJSON_AddItemToArray(entries, entry);
    } while (!strstr(line, last));
    return entries;
}

static uint64_t number_in(const cJSON *entry, const char *key)
{
    const cJSON *number = cJSON_GetObjectItem(entry, key);
    return number ? (uint64_t)number->valueint : 0;
}

/* What `write_lines` logs. It must end with the event "stopped". */
static cJSON *entries_of(void (*write_lines)(void))
{
    FILE *file = tmpfile();
    divert_stderr(fileno(file));
    write_lines();
    restore_stderr();
    rewind(file);
    cJSON *entries = read_entries(file, "\"stopped\"");
    fclose(file);
    return entries;
}

TEST(text_is_made_printable_and_cut_between_characters)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"exactly 11.", "exactly 11."},
        {"exactly 12..", "exactly …"},
        {"a\nb\xff", "a\\x0ab\\xff"},
        {"ééééééé", "éééé…"},
        {"aéééééé", "aééé…"},
        {"\xe2\x80\xa8", "\\xe2\\x80…"},
        {"\xf0\x9f\x98", "\\xf0\\x9f…"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char fitted[12];
        fit_text(fitted, sizeof fitted, cases[i][0]);
        assert_string_equal(fitted, cases[i][1]);
    }
}

static void log_awkward_texts(void)
{
    char *bytes = NEW(char, 100000);
    for (size_t i = 0; i < 99999; i++)
        bytes[i] = (char)(1 + i % 255);
    char *quotes = memset(NEW(char, 5001), '"', 5000);
    log_event(LOG_ERROR, "stopped", "absent", NULL, "a", bytes, "b", quotes, "c", quotes, "d",
              bytes, "short", "\"\\é", NULL);
}

TEST(a_line_is_bounded_json_whatever_it_is_given)
{
    const cJSON *entry = entries_of(log_awkward_texts)->child;
    assert_string_equal(cJSON_GetObjectItem(entry, "level")->valuestring, "error");
    assert_string_equal(cJSON_GetObjectItem(entry, "short")->valuestring, "\"\\é");
    assert_null(cJSON_GetObjectItem(entry, "absent"));
}

static void log_floods(void)
{
    log_quota noisy = {0};
    log_quota quiet = {0};
    for (int i = 0; i < 100; i++) {
        log_event(LOG_INFO, "flood", NULL);
        log_event(LOG_INFO, "reloaded", NULL);
        log_subject(&noisy, LOG_INFO, "noise", NULL);
    }
    log_subject(&quiet, LOG_INFO, "noise", "from", "quiet", NULL);
    noisy.restored_at = 0;
    log_subject(&noisy, LOG_INFO, "noise", "from", "noisy, later", NULL);
    log_event(LOG_INFO, "stopped", NULL);
}

static bool has(const cJSON *entry, const char *key, const char *text)
{
    const char *found = cJSON_GetStringValue(cJSON_GetObjectItem(entry, key));
    return found && strcmp(found, text) == 0;
}

TEST(every_line_is_written_or_accounted_for)
{
    uint64_t floods = 0, noise = 0, reloads = 0, quiet = 0, owned_up = 0;
    const cJSON *entries = entries_of(log_floods);
    for (const cJSON *entry = entries->child; entry; entry = entry->next) {
        uint64_t suppressed = number_in(entry, "suppressed");
        floods += has(entry, "event", "flood") ? 1 + suppressed : 0;
        floods += has(entry, "of", "flood") ? suppressed : 0;
        noise += has(entry, "event", "noise") ? 1 + suppressed : 0;
        noise += has(entry, "of", "noise") ? suppressed : 0;
        reloads += has(entry, "event", "reloaded");
        quiet += has(entry, "from", "quiet");
        owned_up += has(entry, "from", "noisy, later") ? suppressed : 0;
    }
    assert_int_equal(floods, 100);
    assert_int_equal(noise, 102);
    assert_int_equal(reloads, 100);
    assert_int_equal(quiet, 1);
    assert_in_range(owned_up, 90, 97);
    assert_in_range(cJSON_GetArraySize(entries), 100, 140);
}

/* A write that waited would hang the test. Closes both ends. */
static void overfill(const int ends[2])
{
    const char *padding = text_of("%0999d", 0);
    uint64_t before = count_log()->dropped;
    uint64_t offered = 0;
    divert_stderr(ends[WRITING_END]);
    for (; count_log()->dropped < before + 5; offered++)
        log_event(LOG_INFO, "reloaded", "padding", padding, NULL);

    /* Then it is read, until a last line gets through. */
    FILE *copy = tmpfile();
    fcntl(ends[READING_END], F_SETFL, O_NONBLOCK);
    char bytes[4096];
    uint64_t dropped;
    do {
        for (ssize_t size; (size = read(ends[READING_END], bytes, sizeof bytes)) > 0;)
            fwrite(bytes, 1, (size_t)size, copy);
        dropped = count_log()->dropped;
        log_event(LOG_INFO, "draining", NULL);
        offered++;
    } while (count_log()->dropped > dropped);
    log_event(LOG_INFO, "draining", NULL); /* finishes that line, if need be */
    restore_stderr();
    assert_int_equal(fcntl(ends[WRITING_END], F_GETFL) & O_NONBLOCK, 0);
    close(ends[WRITING_END]);
    fcntl(ends[READING_END], F_SETFL, 0);
    for (ssize_t size; (size = read(ends[READING_END], bytes, sizeof bytes)) > 0;)
        fwrite(bytes, 1, (size_t)size, copy);
    close(ends[READING_END]);

    rewind(copy);
    uint64_t accounted = 0;
    for (const cJSON *entry = read_entries(copy, "draining")->child; entry; entry = entry->next)
        accounted += 1 + number_in(entry, "dropped");
    fclose(copy);
    assert_int_equal(accounted, offered);
}

TEST(a_full_pipe_costs_lines_and_no_time)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    overfill(ends);
}

TEST(so_does_a_full_socket)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    overfill(ends);
}

TEST(so_does_a_full_terminal)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0)
        skip();
    assert_int_equal(unlockpt(master), 0);
    overfill((int[]){master, open(ptsname(master), O_WRONLY | O_NOCTTY)});
}

static void release_services(void *table)
{
    free_services(table);
}

static service_table *new_table(void)
{
    service_table *table = NEW(service_table, 1);
    start_services(table);
    return release_with_scope(table, release_services);
}

/* Sends an upload with two faults, and tells whether they were counted under that name. */
static bool is_named(service_table *table, const char *name, uint64_t now)
{
    static uint64_t serial;
    serial++;
    count_fault(table, &(remark){name, "a/b", .message = ""}, FATE_MENDED, serial, now);
    count_fault(table, &(remark){name, "c/d", .message = ""}, FATE_MENDED, serial, now);
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->services[i].name, name) == 0)
            return true;
    return false;
}

TEST(names_used_once_displace_nobody_and_keep_nobody_out)
{
    service_table *table = new_table();
    assert_true(is_named(table, "early", 0) && is_named(table, "early", 0));
    for (int i = 1; i < 3000; i++)
        assert_int_equal(is_named(table, text_of("flood%d", i), 1), i < MAX_SERVICES);
    assert_int_equal(table->services[0].faults[0].count, 3000 - MAX_SERVICES);
    assert_false(is_named(table, "late", 2));
    assert_true(is_named(table, "late", 2));
    assert_true(is_named(table, "early", 3));
    assert_int_equal(table->services[1].faults[0].count, 3);
}

TEST(a_service_keeps_its_place_until_it_has_long_been_quiet)
{
    service_table *table = new_table();
    for (int i = 0; i < 2 * MAX_SERVICES; i++)
        assert_true(is_named(table, text_of("old%d", i / 2), 0));
    for (uint64_t minute = 0; minute <= 15; minute++)
        assert_int_equal(is_named(table, "new", minute * MINUTE), minute == 15);
}

TEST(a_service_has_only_so_many_rules)
{
    service_table *table = new_table();
    for (int i = 0; i < MAX_SERVICE_RULES + 3; i++)
        count_fault(table, &(remark){"", text_of("r/%d", i), .message = ""}, FATE_MENDED, 1, 0);
    assert_string_equal(table->services[1].name, UNNAMED_SERVICE);
    assert_int_equal(table->services[1].fault_count, MAX_SERVICE_RULES);
    assert_int_equal(table->services[0].fault_count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(text_is_made_printable_and_cut_between_characters),
        CASE(a_line_is_bounded_json_whatever_it_is_given),
        CASE(every_line_is_written_or_accounted_for),
        CASE(a_full_pipe_costs_lines_and_no_time),
        CASE(so_does_a_full_socket),
        CASE(so_does_a_full_terminal),
        CASE(names_used_once_displace_nobody_and_keep_nobody_out),
        CASE(a_service_keeps_its_place_until_it_has_long_been_quiet),
        CASE(a_service_has_only_so_many_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
