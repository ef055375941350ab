#include "gate/listen/examiner.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/moment.h"
#include "cli/transfer.h"
#include "gate/clock.h"

exit_code open_examiner(examiner *self, const arguments *parsed)
{
    const settings *list = &parsed->settings;
    const setting *count = find_setting(list, UPLOAD_COUNT);
    *self = (examiner){
        .parsed = parsed,
        .upload = require(proflint_upload_new()),
        .report = require(proflint_report_new()),
        .wanted = count ? count->number : 0,
    };
    open_backends(&self->backends, list);
    if (parsed->new_baseline)
        open_recorder(&self->findings);
    if (load_policy(&self->rules, list) != EXIT_CLEAN)
        return EXIT_TROUBLE;
    self->options = common_options(&self->rules);
    const char *folder = setting_text(list, SAVE);
    if (folder && !open_archive(&self->saved, folder))
        return EXIT_TROUBLE;
    return open_reporter(&self->reports, parsed);
}

bool has_enough(const examiner *self)
{
    return self->wanted > 0 && self->counted >= self->wanted;
}

/* The command shares these streams. Node.js makes them non-blocking, and then a slow reader would
 * cost us a report. */
static void reclaim_streams(void)
{
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        int flags = fcntl(file, F_GETFL);
        if (flags >= 0 && flags & O_NONBLOCK)
            fcntl(file, F_SETFL, flags & ~O_NONBLOCK);
    }
}

void fail_run(examiner *self, const char *subject, const char *cause, exit_code code)
{
    reclaim_streams();
    self->is_stopped |=
        !report_failure(&self->reports, subject ? subject : "listen", cause) || !flush_output();
    complain("%s%s%s", subject ? subject : "", subject ? ": " : "", cause);
    self->worst = worse(self->worst, code);
}

/* Whether the upload is within --count. Those that follow depend on timing, and must not decide the
 * result. */
static bool admit_upload(examiner *self)
{
    reclaim_streams();
    bool is_wanted = !has_enough(self);
    ++*(is_wanted ? &self->arrived : &self->surplus);
    return is_wanted;
}

/* Under --save a file's path names the latest upload. `path` is NULL if it could not be written. */
static char *name_upload(examiner *self, char *path)
{
    if (self->saved.folder && !path)
        self->worst = EXIT_TROUBLE;
    return path ? path : format_text("upload %zu", self->arrived);
}

static void say_unchecked(examiner *self, const upload *sent, const char *what)
{
    char *name =
        name_upload(self, self->saved.folder ? save_request(&self->saved, sent, "", false) : NULL);
    complain("%s was not checked, and does not count: it is %s", name, what);
    free(name);
}

void pass_over_upload(examiner *self, const upload *sent, const char *what)
{
    if (admit_upload(self))
        say_unchecked(self, sent, what);
}

void fail_upload(examiner *self, const char *cause)
{
    if (!admit_upload(self))
        return;
    char *name = format_text("upload %zu", self->arrived);
    fail_run(self, name, cause, EXIT_FAULTS);
    free(name);
    self->counted++;
    self->total.profiles++;
    self->total.failed++;
}

static bool holds_profile(const proflint_report *report)
{
    const char *format = proflint_report_format(report);
    return strcmp(format, "unknown") != 0 &&
           (strcmp(format, "otlp") != 0 || proflint_report_profile_count(report) > 0);
}

/* The upload whose items are being reported. */
typedef struct review {
    const upload *sent;
    proflint_route route;
    char *request_name; /* once the request has been saved whole */
    bool is_reported;
    bool has_profile;
    exit_code code;
} review;

static bool faults_envelope(const proflint_report *report)
{
    static const char family[] = "upload/";
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (strncmp(finding->rule, family, sizeof family - 1) == 0)
            return true;
    return false;
}

static char *number_item(const examiner *self, const char *upload_name, size_t item)
{
    return proflint_upload_item_count(self->upload) > 1
               ? format_text("%s, profile %zu", upload_name, item + 1)
               : copy_text(upload_name);
}

/* Saves what it takes to see the item's findings again: its profile, or else all of the request. */
static char *save_item(examiner *self, review *now, size_t item)
{
    const char *service = proflint_upload_service(self->upload, item);
    pl_str profile = {0};
    profile.data = proflint_upload_profile(self->upload, item, &profile.size);
    if (profile.data && !faults_envelope(self->report))
        return name_upload(self, save_profile(&self->saved, profile, now->route, service));
    if (!now->request_name)
        now->request_name = name_upload(self, save_request(&self->saved, now->sent, service, true));
    return number_item(self, now->request_name, item);
}

static char *name_item(examiner *self, size_t item)
{
    char *upload_name = name_upload(self, NULL);
    char *name = number_item(self, upload_name, item);
    free(upload_name);
    char service[SERVICE_SIZE];
    copy_bounded(service, sizeof service, proflint_upload_service(self->upload, item));
    if (*service) {
        extend_text(&name, " (", service);
        extend_text(&name, "", ")");
    }
    return name;
}

static exit_code publish_report(examiner *self, const char *name, bool is_of_profile)
{
    exit_code code = exit_code_of(self->report, PROFLINT_VALIDATE);
    if (self->parsed->new_baseline && record_findings(&self->findings, self->report))
        code = EXIT_CLEAN;
    if (is_of_profile) {
        summary counts = summarise(self->report, true);
        add_summary(&self->total, &counts);
        free_summary(&counts);
    } else {
        add_unapplied(&self->total, self->report, code);
    }
    entry rendered = render_entry(&self->reports, self->report, name, NULL);
    self->is_stopped |= !report_entry(&self->reports, &rendered) || !flush_output();
    free_entry(&rendered);
    return code;
}

static void check_item(examiner *self, review *now, size_t item)
{
    proflint_status status =
        proflint_upload_validate(self->upload, item, self->report, self->options);
    bool has_profile = holds_profile(self->report);
    if (status == PROFLINT_OK && !has_profile && !proflint_report_finding(self->report, 0))
        return;
    char *name = self->saved.folder ? save_item(self, now, item) : name_item(self, item);
    if (status == PROFLINT_OK)
        now->code = worse(now->code, publish_report(self, name, true));
    else
        fail_run(self, name, proflint_status_text(status), EXIT_TROUBLE);
    free(name);
    self->applied |= proflint_report_applied(self->report);
    now->is_reported = true;
    now->has_profile |= has_profile;
}

static void check_items(examiner *self, const upload *sent, proflint_route route,
                        const answer *given)
{
    review now = {.sent = sent, .route = route};
    for (size_t item = 0; item < proflint_upload_item_count(self->upload); item++)
        check_item(self, &now, item);
    free(now.request_name);
    self->worst = worse(self->worst, now.code);
    if (now.has_profile || now.code != EXIT_CLEAN)
        self->counted++;
    else if (now.is_reported)
        complain("upload %zu holds no profile that can be checked, and does not count",
                 self->arrived);
    else if (proflint_upload_profile(self->upload, 0, NULL)) /* its fault is ignored */
        say_unchecked(self, sent, "no profile");
    else
        say_unchecked(self, sent,
                      route == PROFLINT_ROUTE_INGEST && sent->body.size > 0 ? "folded text"
                                                                            : "empty");
    if (given->is_refusal && now.code == EXIT_CLEAN)
        complain(
            "upload %zu does not fail the run, but was refused as --target %s would have it: %s",
            self->arrived, given->backend, given->reason);
}

/* Without a time, --now means the arrival of each upload. */
static int64_t moment_of_upload(const settings *list)
{
    const setting *now = find_setting(list, NOW);
    if (!now)
        return 0;
    return strcmp(now->text, PRESENT_MOMENT) == 0 ? nanoseconds_on(CLOCK_REALTIME)
                                                  : now->nanoseconds;
}

answer examine_upload(examiner *self, const upload *sent)
{
    int64_t now = moment_of_upload(&self->parsed->settings);
    proflint_options_set_now(self->options, now);
    if (proflint_upload_open(self->upload, self->options, sent->target, sent->content_type,
                             sent->encoding, sent->body.data, sent->body.size) != PROFLINT_OK) {
        fail_run(self, NULL, "memory ran out for an upload", EXIT_TROUBLE);
        return (answer){true, PROBLEM_UNAVAILABLE, .reason = "the upload could not be checked"};
    }
    proflint_route route = proflint_route_of(sent->target, sent->content_type, sent->encoding);
    answer given = ask_backend(&self->backends, route, self->upload, now, self->report);
    if (admit_upload(self))
        check_items(self, sent, route, &given);
    return given;
}

static void check_count(examiner *self)
{
    char *cause = NULL;
    if (self->arrived == 0)
        cause = copy_text("no upload arrived");
    else if (self->counted == 0)
        cause = format_text("no upload could be checked, of the %zu that arrived", self->arrived);
    else if (self->counted < self->wanted)
        cause = format_text("only %zu of %zu uploads arrived that could be checked", self->counted,
                            self->wanted);
    if (cause)
        fail_run(self, NULL, cause, EXIT_FAULTS);
    free(cause);
}

/* Expectations that were for no upload get a report of their own, under their file's name. */
static void check_applied(examiner *self, const char *path)
{
    if (proflint_validate_applied(self->report, self->options, self->applied) != PROFLINT_OK)
        run_out_of_memory();
    if (proflint_report_finding(self->report, 0))
        self->worst = worse(self->worst, publish_report(self, path, false));
}

exit_code conclude_examiner(examiner *self)
{
    reclaim_streams();
    const char *expect = setting_text(&self->parsed->settings, EXPECT);
    if (expect && self->counted > 0 && !self->is_stopped)
        check_applied(self, expect);
    if (self->worst != EXIT_TROUBLE && !self->is_stopped)
        check_count(self);
    exit_code code = worse(self->worst, finish_reports(&self->reports, !self->is_stopped));
    if (self->is_stopped)
        return EXIT_TROUBLE;
    FILE *out = summary_stream(&self->reports);
    if (self->total.profiles > 0)
        print_summary(out, &self->total, self->parsed);
    if (self->surplus > 0)
        (void)fprintf(out, "%zu more upload%s after --count was reached, and did not count\n",
                      self->surplus, self->surplus == 1 ? " came" : "s came");

    const char *path = self->parsed->new_baseline;
    if (path && (code == EXIT_TROUBLE || self->counted < PL_MAX(self->wanted, 1)))
        complain("%s is not written, since the run is incomplete", path);
    else if (path)
        code = worse(code, write_baseline(&self->findings, path, out));
    return code;
}

void close_examiner(examiner *self)
{
    if (self->parsed->new_baseline)
        close_recorder(&self->findings);
    free_summary(&self->total);
    free_reporter(&self->reports);
    close_backends(&self->backends);
    proflint_report_free(self->report);
    proflint_upload_free(self->upload);
    free_policy(&self->rules);
}
