#include "cli/binaries.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/paths.h"

static const char elf_magic[] = "\177ELF";

/* Mapped, so that only the parts that the library looks at are read. */
typedef struct mapped_file {
    void *data;
    size_t size;
} mapped_file;

/* Returns NULL, or why it failed. */
static const char *map_file(const char *path, mapped_file *file)
{
    *file = (mapped_file){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return strerror(errno);
    const char *problem = NULL;
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        problem = "it is no regular file";
    } else if ((uintmax_t)status.st_size > SIZE_MAX / 2) {
        problem = strerror(EFBIG);
    } else if (status.st_size > 0) {
        void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (data == MAP_FAILED)
            problem = strerror(errno);
        else
            *file = (mapped_file){data, (size_t)status.st_size};
    }
    close(fd);
    return problem;
}

static void unmap_file(mapped_file file)
{
    if (file.data)
        munmap(file.data, file.size);
}

static bool is_taken(proflint_status status)
{
    if (status == PROFLINT_NO_MEMORY)
        run_out_of_memory();
    return status == PROFLINT_OK;
}

/* A mapping may have the name of a link, or any name that it leads to. */
static void add_link_names(proflint_options *target, const char *path)
{
    char *name = follow_link(path);
    for (int i = 0;
         i < MOST_LINKS && name && is_taken(proflint_options_add_binary_name(target, name)); i++) {
        char *next = follow_link(name);
        free(name);
        name = next;
    }
    free(name);
}

/* Returns NULL, or why the file cannot be used. */
static const char *hand_over(proflint_options *target, const char *path, mapped_file file)
{
    bool is_added = is_taken(proflint_options_add_binary(target, path, file.data, file.size));
    return is_added ? NULL : proflint_options_error(target);
}

static exit_code add_file(proflint_options *target, const char *path)
{
    mapped_file file;
    const char *problem = map_file(path, &file);
    if (problem)
        return complain("--binary: cannot read %s: %s", path, problem);
    problem = hand_over(target, path, file);
    unmap_file(file);
    if (problem)
        return complain("--binary %s: %s", path, problem);
    add_link_names(target, path);
    return EXIT_CLEAN;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* True too of a file that is cut within the magic number, or could not be read. */
static bool may_be_elf(mapped_file file)
{
    size_t size = file.size < strlen(elf_magic) ? file.size : strlen(elf_magic);
    return size == 0 || memcmp(file.data, elf_magic, size) == 0;
}

/* Returns whether the file was added. The library remembers one that cannot be, which fails only
 * the profiles that need it. */
static bool add_entry(proflint_options *target, const FTSENT *entry)
{
    const char *path = entry->fts_path;
    mapped_file file = {0};
    const char *problem = NULL;
    struct stat status;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        problem = strerror(entry->fts_errno);
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return false;
    else
        problem = map_file(path, &file);
    /* Links that lead nowhere are common in a build's folder. */
    if (problem && (entry->fts_info != FTS_SL || access(path, F_OK) == 0))
        complain("--binary: cannot read %s: %s", path, problem);

    bool is_added = false;
    if (may_be_elf(file)) {
        problem = hand_over(target, path, file);
        is_added = !problem;
        if (problem && file.size > 0)
            complain("--binary %s: %s", path, problem);
        add_link_names(target, path);
    }
    unmap_file(file);
    return is_added;
}

/* Unlike a walk for profiles it takes hidden entries, since debug files are in .build-id. */
static exit_code add_folder(proflint_options *target, const char *path)
{
    char *roots[] = {join_path(path, ""), NULL};
    hand_over(target, roots[0], (mapped_file){0});
    FTS *tree =
        require(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries));
    size_t count = 0;
    for (const FTSENT *entry; (entry = fts_read(tree));)
        count += add_entry(target, entry);
    fts_close(tree);
    free(roots[0]);
    return count > 0 ? EXIT_CLEAN
                     : complain("--binary: %s holds no ELF file that can be used", path);
}

exit_code add_binaries(const settings *list, proflint_options *target)
{
    /* Flags replace the configuration's list. */
    const setting *last = find_setting(list, BINARY);
    exit_code code = EXIT_CLEAN;
    for (size_t i = 0; last && i < list->count && code == EXIT_CLEAN; i++) {
        const setting *item = &list->items[i];
        if (item->id == BINARY && item->layer == last->layer)
            code = is_folder(item->text) ? add_folder(target, item->text)
                                         : add_file(target, item->text);
    }
    return code;
}
