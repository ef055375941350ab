/* Loading the binaries. */
#include "lib/options/binaries.h"

#include <stdlib.h>

#include "lib/options/refusal.h"
#include "proto/elf/read.h"

typedef struct store {
    pl_binaries set; /* first, since the settings point to it */
    pl_pool pool;
    char *folder; /* that was announced last, or NULL */
    uint32_t folder_group;
    pl_binary *last;       /* what the last file is, or NULL */
    bool is_last_unusable; /* and in a folder */
} store;

static store *store_of(const proflint_options *options)
{
    union {
        const pl_binaries *set;
        store *whole;
    } owned = {options->settings.binaries};
    return owned.whole;
}

static void free_store(store *all)
{
    if (!all)
        return;
    pl_arena_clear(&all->set.arena);
    pl_pool_release(&all->pool);
    free(all->folder);
    free(all);
}

void pl_free_binaries(proflint_options *options)
{
    free_store(store_of(options));
}

static proflint_status announce_folder(store *all, const char *path)
{
    char *copy = strdup(path);
    if (!copy)
        return PROFLINT_NO_MEMORY;
    free(all->folder);
    all->folder = copy;
    all->folder_group = all->set.group_count++;
    return PROFLINT_OK;
}

typedef struct naming {
    store *all;
    const char *path;
} naming;

static void enter_name(void *context)
{
    const naming *asked = context;
    pl_name_binary(&asked->all->set, asked->all->last, pl_str_of(asked->path));
}

static proflint_status name_last(store *all, const char *path)
{
    return pl_pool_try(&all->pool, enter_name, &(naming){all, path}) == PL_COMPLETED
               ? PROFLINT_OK
               : PROFLINT_NO_MEMORY;
}

static proflint_status add_file(proflint_options *options, store *all, const char *path,
                                pl_str bytes)
{
    bool is_in_folder = all->folder && pl_str_starts_with(pl_str_of(path), all->folder);
    uint32_t group = is_in_folder ? all->folder_group : all->set.group_count++;
    const char *problem = NULL;
    if (pl_read_elf(&all->set, path, group, bytes, &all->last, &problem) != PL_COMPLETED)
        return PROFLINT_NO_MEMORY;
    all->is_last_unusable = problem && is_in_folder;
    if (all->is_last_unusable && name_last(all, path) != PROFLINT_OK)
        return PROFLINT_NO_MEMORY;
    return problem ? pl_refuse_option(options, "the file %s", problem) : PROFLINT_OK;
}

proflint_status proflint_options_add_binary(proflint_options *options, const char *path,
                                            const void *data, size_t size)
{
    if (!path || (!data && size > 0))
        return pl_refuse_option(options, "the binary or its path is NULL");
    store *all = store_of(options);
    if (!all) {
        all = calloc(1, sizeof *all);
        if (!all)
            return PROFLINT_NO_MEMORY;
        all->pool.budget = SIZE_MAX / 2;
        all->set.arena.pool = &all->pool;
        options->settings.binaries = &all->set;
    }
    return size == 0 && pl_str_ends_with(pl_str_of(path), "/")
               ? announce_folder(all, path)
               : add_file(options, all, path, (pl_str){data, size});
}

proflint_status proflint_options_add_binary_name(proflint_options *options, const char *path)
{
    store *all = store_of(options);
    if (!path || !all || !(all->last || all->is_last_unusable))
        return pl_refuse_option(options, "the name is NULL, or follows no binary");
    return name_last(all, path);
}
