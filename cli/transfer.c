#include "cli/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/paths.h"
#include "cli/progress.h"

static ptrdiff_t read_input(void *context, void *buffer, size_t size)
{
    transfer *t = context;
    if (t->is_cancelled && *t->is_cancelled) {
        t->cause = ECANCELED;
        return -1;
    }
    ssize_t count = read_some(t->fd, buffer, size);
    if (count < 0 || (t->keeps_input && !add_to_spool(&t->input, buffer, (size_t)count))) {
        t->cause = errno;
        return -1;
    }
    t->size += count;
    advance_progress(0, (size_t)count);
    return count;
}

static void add_part(transfer *t, const char *name)
{
    t->parts = make_room(t->parts, t->part_count, sizeof *t->parts);
    t->parts[t->part_count++] = (part){name ? copy_text(name) : NULL, t->output.size, 0};
}

static bool write_output(void *context, const char *name, const void *data, size_t size)
{
    transfer *t = context;
    if (t->direct_output)
        return print_bytes(t->direct_output, data, size);
    if (!t->keeps_output)
        return true;
    if (name || t->part_count == 0)
        add_part(t, name);
    t->parts[t->part_count - 1].size += (off_t)size;
    if (add_to_spool(&t->output, data, size))
        return true;
    t->cause = errno;
    return false;
}

static void close_input(transfer *t)
{
    if (t->is_open)
        close(t->fd);
    t->is_open = false;
}

proflint_status run_transfer(transfer *t, const char *path, proflint_job job,
                             const proflint_options *options, proflint_report *report)
{
    struct stat status;
    bool is_inherited = is_standard_stream(path);
    t->fd = is_inherited ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    t->is_open = t->fd >= 0;
    if (!t->is_open || fstat(t->fd, &status) != 0) {
        t->cause = errno;
        return PROFLINT_READ_FAILED;
    }
    t->start = !S_ISREG(status.st_mode) ? -1 : is_inherited ? lseek(t->fd, 0, SEEK_CUR) : 0;
    t->keeps_input = t->keeps_output && job == PROFLINT_REPAIR && t->start < 0;

    size_t size_hint =
        t->start >= 0 && status.st_size > t->start ? (size_t)(status.st_size - t->start) : 0;
    proflint_status outcome =
        proflint_run_stream(report, options, job, read_input, write_output, t, size_hint);
    if (t->part_count == 0)
        add_part(t, NULL);
    t->is_changed = job == PROFLINT_SHOW || proflint_report_changed(report);
    const char *format = proflint_report_format(report);
    t->becomes_pprof = strcmp(format, "perfetto") == 0 || strcmp(format, "legacy") == 0 ||
                       strcmp(format, "folded") == 0;
    const char *outermost = proflint_report_wrapping(report, 0);
    if (outermost && strcmp(outermost, "proflint-json") == 0)
        t->stands_for = strcmp(format, "otlp") == 0 ? "otlp" : "pprof";
    if (!t->keeps_output)
        close_input(t);
    return outcome;
}

const char *cause_of_failure(const transfer *t, proflint_status status)
{
    return status == PROFLINT_READ_FAILED || status == PROFLINT_WRITE_FAILED
               ? strerror(t->cause)
               : proflint_status_text(status);
}

exit_code complain_of_transfer(const transfer *t, proflint_status status, const char *path)
{
    const char *verb = status == PROFLINT_READ_FAILED    ? "read"
                       : status == PROFLINT_WRITE_FAILED ? "hold the output of"
                                                         : "check";
    return complain("cannot %s %s: %s", verb, path, cause_of_failure(t, status));
}

/* A repair that no finding stops was asked for something that it cannot do. */
exit_code exit_code_of(const proflint_report *report, proflint_job job)
{
    if (proflint_report_ok(report))
        return EXIT_CLEAN;
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (job == PROFLINT_VALIDATE || finding->blocks)
            return EXIT_FAULTS;
    return EXIT_TROUBLE;
}

content content_of_part(const transfer *t, size_t index)
{
    if (t->is_changed)
        return spooled_content(&t->output, t->parts[index].start, t->parts[index].size);
    return t->keeps_input ? spooled_content(&t->input, 0, t->size)
                          : (content){t->fd, NULL, t->start, t->size};
}

void free_transfer(transfer *t)
{
    close_input(t);
    for (size_t i = 0; i < t->part_count; i++)
        free(t->parts[i].name);
    free(t->parts);
    free_spool(&t->input);
    free_spool(&t->output);
}
