/* What the quarantine keeps, in which form, and within which bounds. */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/json.h"
#include "support/judging.h"

#define FIRST "20231114T221420.123456789Z"

enum {
    SMALL = 20000,
    LARGE = 1 << 20,
};

static judge *keeping(const char *folder, uint64_t size)
{
    return judge_keeping("'mode': 'enforce'", (quarantine_setup){folder, size});
}

static int keep(judge *self, const char *service)
{
    upload sent =
        ingest_of(text_of("/ingest?name=%s&format=pprof", service), pprof_that_is(HOPELESS));
    assert_true(decided(self, sent)->is_quarantined);
    return keep_evidence(self);
}

static void free_listing(void *listing)
{
    globfree(listing);
}

static const glob_t *list(const char *folder, const char *pattern)
{
    glob_t *found = NEW(glob_t, 1);
    glob(text_of("%s/%s", folder, pattern), GLOB_PERIOD, NULL, found);
    return release_with_scope(found, free_listing);
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts;
}

static uint64_t size_of(const char *folder)
{
    const glob_t *all = list(folder, "*");
    uint64_t size = 0;
    for (size_t i = 0; i < all->gl_pathc; i++)
        if (S_ISREG(facts_of(all->gl_pathv[i]).st_mode))
            size += (uint64_t)facts_of(all->gl_pathv[i]).st_size;
    return size;
}

static size_t count_of(const char *folder, const char *service)
{
    const glob_t *requests = list(folder, "*.upload.http");
    size_t count = 0;
    for (size_t i = 0; i < requests->gl_pathc; i++)
        count += strstr((const char *)read_file(requests->gl_pathv[i]).data, service) != NULL;
    return count;
}

TEST(version_1_is_written_so_and_validate_reads_it)
{
    const char *folder = text_of("%s/made/here", new_folder());
    judge *self = keeping(folder, LARGE);
    upload sent = ingest_of("/ingest?token=secret&name=shop&x&format=pprof&from=1700000000",
                            pprof_that_is(HOPELESS));
    const char *reason = decide(self, &sent, "tenant", arrival)->reason;
    assert_int_equal(keep_evidence(self), 0);
    assert_int_equal(facts_of(folder).st_mode & 0777, 0700);
    const char *request = text_of("%s/" FIRST ".upload.http", folder);
    const char *report = text_of("%s/" FIRST ".report.json", folder);
    assert_int_equal(facts_of(request).st_mode & 0777, 0600);
    assert_int_equal(facts_of(report).st_mode & 0777, 0600);

    bytes saved = http_message("POST /ingest?name=shop&format=pprof&from=1700000000 HTTP/1.1\r\n"
                               "Content-Type: application/octet-stream\r\n",
                               body_of(&sent));
    assert_true(same_bytes(read_file(request), saved));
    expect_finding(validate(NULL, saved), "sample/value-count");

    const char *text = (const char *)read_file(report).data;
    const char *start = text_of(
        "{\"version\":1,\"time\":\"2023-11-14T22:14:20.123456789Z\",\"route\":\"ingest\","
        "\"service\":\"shop\",\"outcome\":\"refused\",\"refused_profiles\":1,\"reason\":\"%s\","
        "\"items\":[{\"service\":\"shop\",\"mode\":\"enforce\",\"action\":\"refused\","
        "\"validation\":{",
        reason);
    assert_string_equal(text_of("%.*s", (int)strlen(start), text), start);
    const cJSON *item = member(parse_json(text), "items")->child;
    assert_string_equal(member_text(member(member(item, "validation"), "findings")->child, "rule"),
                        "sample/value-count");
    assert_true(cJSON_IsFalse(member(member(item, "repair"), "ok")));
    assert_null(strstr(text, "tenant"));
}

TEST(only_what_is_changed_or_refused_is_kept)
{
    const char *folder = new_folder();
    judge *self = judge_keeping("'mode': 'repair'", (quarantine_setup){folder, LARGE});
    for (health given = HEALTHY; given <= HOPELESS; given++) {
        assert_int_equal(decided(self, ingest_of(INGEST, pprof_that_is(given)))->is_quarantined,
                         given == MENDABLE);
        assert_int_equal(keep_evidence(self), 0);
    }
    assert_int_equal(count_of(folder, "shop"), 1);
}

/* As a file it has more: pprof cannot open a request. */
static void expect_same_findings(upload sent)
{
    const char *folder = new_folder();
    judge *self = judge_keeping("'mode': 'reject'", (quarantine_setup){folder, LARGE});
    const decision *made = decided(self, sent);
    assert_int_equal(keep_evidence(self), 0);
    assert_int_equal(list(folder, "*.http")->gl_pathc, 1);
    const proflint_report *report = validate(NULL, read_file(list(folder, "*.http")->gl_pathv[0]));
    assert_true(made->remark_count > 0);
    for (size_t i = 0; i < made->remark_count; i++)
        assert_int_equal(expect_finding(report, made->remarks[i].rule)->count,
                         made->remarks[i].count);
}

TEST(a_kept_upload_has_the_findings_that_the_gate_saw)
{
    Profile *timeless = pprof_that_is(HOPELESS);
    PB(Profile_set_time_nanos)(timeless, 1700000000);
    expect_same_findings(ingest_of(INGEST, timeless));
    expect_same_findings(ingest_of("/ingest?name=shop", pprof_that_is(MENDABLE)));
    expect_same_findings(request_of(INGEST, "", LITERAL("no profile at all")));
    expect_same_findings(request_of(INGEST, "", LITERAL("")));
    expect_same_findings(request_of(PUSH, "application/proto", LITERAL("\x0a\x7f")));

    bytes batch = join(series_of(true, "good", HEALTHY), series_of(true, "lost", HOPELESS));
    upload call = request_of(PUSH, "application/grpc", with_byte(grpc_frame(gzip(batch)), 0, 1));
    call.encoding = "gzip";
    expect_same_findings(call);

    bytes raw = replaced(base64(serialize(pprof_that_is(HOPELESS))), LITERAL("\n"), LITERAL(""));
    const char *json = text_of("{\"series\":[{\"samples\":[{\"rawProfile\":\"%.*s\"}]}]}",
                               (int)raw.size, (const char *)raw.data);
    expect_same_findings(request_of(PUSH, "application/json", bytes_of(json)));
}

TEST(the_oldest_go_and_other_files_stay)
{
    const char *folder = new_folder();
    const char *note = text_of("%s/20200101T000000.000000000Z.upload.http.note", folder);
    put_file(note, "");
    for (int i = 0; i < 40; i++) {
        assert_int_equal(keep(keeping(folder, SMALL), text_of("s%02d", i)), 0);
        assert_in_range(size_of(folder), 1, SMALL);
    }
    assert_in_range(size_of(folder), SMALL * 3 / 4, SMALL);
    size_t kept = count_of(folder, "name=s");
    assert_int_equal(list(folder, "*.report.json")->gl_pathc, kept);
    for (size_t i = 0; i < 40; i++)
        assert_int_equal(count_of(folder, text_of("name=s%02zu", i)), i >= 40 - kept);

    keeping(folder, SMALL / 4);
    assert_in_range(size_of(folder), 1, SMALL / 4);
    assert_int_equal(count_of(folder, "name=s39"), 1);
    assert_int_equal(keep(keeping(folder, 100), "s40"), EFBIG);
    assert_int_equal(access(note, F_OK), 0);
}

TEST(a_noisy_service_pushes_out_only_its_own)
{
    const char *folder = new_folder();
    assert_int_equal(keep(keeping(folder, SMALL), "quiet"), 0);
    for (int start = 0; start < 2; start++) {
        judge *self = keeping(folder, SMALL);
        for (int i = 0; i < 30; i++)
            assert_int_equal(keep(self, "noisy"), 0);
    }
    assert_int_equal(count_of(folder, "quiet"), 1);
    assert_in_range(count_of(folder, "noisy"), 5, 29);
}

TEST(the_size_holds_across_processes)
{
    const char *folder = new_folder();
    judge *self = keeping(folder, SMALL);
    decided(self, ingest_of(INGEST, pprof_that_is(HOPELESS)));
    pid_t children[3];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        if ((children[i] = fork()) != 0)
            continue;
        for (int left = 30; left > 0; left--)
            keep_evidence(self);
        _exit(0);
    }
    for (size_t i = 0; i < COUNT_OF(children); i++)
        assert_int_equal(waitpid(children[i], NULL, 0), children[i]);
    assert_in_range(size_of(folder), SMALL * 3 / 4, SMALL);
    assert_int_equal(list(folder, "*.report.json")->gl_pathc, count_of(folder, "shop"));
}

TEST(it_recovers_from_tidying_and_from_a_torn_index)
{
    char *folder = new_folder();
    judge *self = keeping(folder, SMALL);
    for (int i = 0; i < 40; i++) {
        if (i == 5)
            remove_folder(folder);
        if (i == 25)
            put_file(text_of("%s/.proflint-index", folder), "half of an index, at best");
        assert_int_equal(keep(self, "shop"), 0);
    }
    assert_in_range(size_of(folder), SMALL * 3 / 4, SMALL);
}

TEST(a_failed_write_leaves_nothing_behind)
{
    const char *folder = new_folder();
    judge *self = keeping(folder, LARGE);
    decided(self, ingest_of(INGEST, pprof_that_is(HOPELESS)));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    int cause = keep_evidence(self);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(cause, EFBIG);
    assert_in_range(size_of(folder), 0, 8);
    assert_int_equal(keep_evidence(self), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(version_1_is_written_so_and_validate_reads_it),
        CASE(only_what_is_changed_or_refused_is_kept),
        CASE(a_kept_upload_has_the_findings_that_the_gate_saw),
        CASE(the_oldest_go_and_other_files_stay),
        CASE(a_noisy_service_pushes_out_only_its_own),
        CASE(the_size_holds_across_processes),
        CASE(it_recovers_from_tidying_and_from_a_torn_index),
        CASE(a_failed_write_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
