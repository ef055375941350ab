#include "transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"

static ptrdiff_t read_input(void *context, void *buffer, size_t size)
{
    transfer *t = context;
    ssize_t count = read_some(t->fd, buffer, size);
    if (count < 0 || (t->keeps_input && !add_to_spool(&t->input, buffer, (size_t)count))) {
        t->cause = errno;
        return -1;
    }
    t->size += count;
    return count;
}

static void add_part(transfer *t, const char *name)
{
    /* The array has room up to the next power of two. */
    if ((t->part_count & (t->part_count - 1)) == 0)
        t->parts = require(realloc(t->parts, (2 * t->part_count + 1) * sizeof *t->parts));
    t->parts[t->part_count++] = (part){name ? format_text("%s", name) : NULL, t->output.size, 0};
}

static bool write_output(void *context, const char *name, const void *data, size_t size)
{
    transfer *t = context;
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

proflint_status run_transfer(transfer *t, const char *path, proflint_job job,
                             const proflint_options *options, proflint_report *report)
{
    struct stat status;
    t->fd = is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (t->fd < 0 || fstat(t->fd, &status) != 0) {
        t->cause = errno;
        return PROFLINT_READ_FAILED;
    }
    t->size = 0;
    t->start = S_ISREG(status.st_mode) ? lseek(t->fd, 0, SEEK_CUR) : -1;
    t->keeps_input = t->keeps_output && job == PROFLINT_REPAIR && t->start < 0;

    size_t size_hint =
        t->start >= 0 && status.st_size > t->start ? (size_t)(status.st_size - t->start) : 0;
    proflint_status outcome =
        proflint_run_stream(report, options, job, read_input, write_output, t, size_hint);
    if (t->part_count == 0)
        add_part(t, NULL);
    return outcome;
}

content content_of_part(const transfer *t, const proflint_report *report, size_t index)
{
    if (proflint_report_changed(report))
        return spooled_content(&t->output, t->parts[index].start, t->parts[index].size);
    return t->keeps_input ? spooled_content(&t->input, 0, t->size)
                          : (content){t->fd, NULL, t->start, t->size};
}

void end_transfer(transfer *t)
{
    if (t->fd >= 0)
        close(t->fd);
    while (t->part_count > 0)
        free(t->parts[--t->part_count].name);
    empty_spool(&t->input);
    empty_spool(&t->output);
}

void free_transfer(transfer *t)
{
    free_spool(&t->input);
    free_spool(&t->output);
    free(t->parts);
}
