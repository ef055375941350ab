#include "gate/listen/archive.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/files.h"
#include "cli/paths.h"
#include "gate/check/quarantine/dossier.h"

enum {
    DIGITS = 6,
    LONGEST_SERVICE = 48,
};

/* Numbers go on from those of an earlier run, so that names sort by arrival. */
static bool find_last_number(archive *self)
{
    DIR *listing = opendir(self->folder);
    if (!listing)
        return false;
    for (const struct dirent *each; (each = readdir(listing));)
        if (strspn(each->d_name, "0123456789") == DIGITS)
            self->last_number = PL_MAX(self->last_number, strtoul(each->d_name, NULL, 10));
    closedir(listing);
    return true;
}

bool open_archive(archive *self, const char *folder)
{
    *self = (archive){.folder = folder};
    char *inside = join_path(folder, "file");
    bool is_usable =
        make_parent_folders(inside) && find_last_number(self) && access(folder, W_OK | X_OK) == 0;
    if (!is_usable)
        complain("cannot save uploads in %s: %s", folder, strerror(errno));
    free(inside);
    return is_usable;
}

static char *next_path(archive *self, const char *service, const char *suffix)
{
    char safe[LONGEST_SERVICE + 1] = "";
    for (size_t i = 0; i < LONGEST_SERVICE && service[i]; i++)
        safe[i] =
            (char)(isalnum((unsigned char)service[i]) || service[i] == '-' ? service[i] : '_');
    char *name =
        format_text("%0*zu%s%s%s", DIGITS, ++self->last_number, *safe ? "-" : "", safe, suffix);
    char *path = join_path(self->folder, name);
    free(name);
    return path;
}

/* Returns an errno, or 0. It leaves the file whole or not at all. */
static int write_new_file(const char *path, const char *head, pl_str body)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    bool is_written = write_all(file, head, strlen(head)) && write_all(file, body.data, body.size);
    int cause = is_written ? 0 : errno;
    if (close(file) != 0 && !cause)
        cause = errno;
    if (cause)
        unlink(path);
    return cause;
}

static char *save(archive *self, const char *head, pl_str body, const char *service,
                  const char *suffix)
{
    char *path = NULL;
    int cause = EEXIST;
    while (cause == EEXIST) {
        free(path);
        path = next_path(self, service, suffix);
        cause = write_new_file(path, head, body);
    }
    if (!cause)
        return path;
    complain_of_writing(path, cause);
    free(path);
    return NULL;
}

char *save_profile(archive *self, pl_str profile, proflint_route route, const char *service)
{
    const char *suffix = pl_str_starts_with(profile, "\x1f\x8b") ? ".pb.gz" : ".pb";
    if (route == PROFLINT_ROUTE_OTLP)
        suffix = pl_str_starts_with(profile, "{") ? ".otlp.json" : ".otlp";
    return save(self, "", profile, service, suffix);
}

char *save_request(archive *self, const upload *sent, const char *service, bool is_checked)
{
    char *head = describe_request(sent);
    char *path =
        save(self, head, sent->body, service, is_checked ? ".upload.http" : ".unchecked.http");
    free(head);
    return path;
}
