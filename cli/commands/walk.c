#include "cli/commands/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/paths.h"

/* What an operand is, unless that is the errno of its absence. */
enum {
    A_FILE = 0,
    A_FOLDER = -1,
};

/* A folder's entries, packed: each is its d_type, and then its name with the NUL. */
struct listing {
    listing *outer;
    char *folder;
    char *entries;
    const char **names; /* into `entries`, in order */
    size_t count;
    size_t next;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Returns 0, or the errno of a failure. */
static int read_entries(listing *list, DIR *folder)
{
    size_t size = 0;
    size_t capacity = 0;
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        if (entry->d_name[0] == '.')
            continue;
        size_t length = strlen(entry->d_name) + 1;
        if (size + 1 + length > capacity) {
            capacity = 2 * (size + 1 + length);
            list->entries = require(realloc(list->entries, capacity));
        }
        list->entries[size] = (char)entry->d_type;
        memcpy(list->entries + size + 1, entry->d_name, length);
        size += 1 + length;
        list->count++;
    }
    return errno;
}

static void sort_entries(listing *list)
{
    list->names = require(calloc(list->count + 1, sizeof *list->names));
    const char *entry = list->entries;
    for (size_t i = 0; i < list->count; i++) {
        list->names[i] = entry + 1;
        entry += 1 + strlen(entry + 1) + 1;
    }
    qsort((void *)list->names, list->count, sizeof *list->names, compare_names);
}

static void leave_folder(walk *state)
{
    listing *list = state->innermost;
    state->innermost = list->outer;
    free(list->folder);
    free(list->entries);
    free((void *)list->names);
    free(list);
}

/* Returns 0, or the errno of a failure. */
static int enter_folder(walk *state, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    listing *list = require(malloc(sizeof *list));
    *list = (listing){.outer = state->innermost, .folder = join_path(path, "")};
    state->innermost = list;
    int failure = read_entries(list, folder);
    closedir(folder);
    if (failure)
        leave_folder(state);
    else
        sort_entries(list);
    return failure;
}

/* Returns whether the next operand is an input, as opposed to a folder that is now entered. */
static bool take_operand(walk *state, input *found)
{
    int failure = state->operand_states[state->next_operand];
    const char *operand = state->parsed->operands[state->next_operand++];
    if (failure == A_FOLDER && (failure = enter_folder(state, operand)) == 0) {
        state->root_length = state->innermost ? strlen(state->innermost->folder) : 0;
        return false;
    }
    char *path = copy_text(operand);
    *found = (input){path, path + folder_length(path), .failure = failure};
    return true;
}

/* Returns whether the entry is an input. A broken link is one if it has a profile's suffix. */
static bool examine(walk *state, unsigned char type, input *found)
{
    struct stat status;
    if (type == DT_UNKNOWN)
        type = lstat(found->path, &status) == 0 ? (unsigned char)IFTODT(status.st_mode) : DT_LNK;
    if (type == DT_DIR) {
        if (state->parsed->out_dir && is_same_place(found->path, state->parsed->out_dir))
            return false;
        found->failure = enter_folder(state, found->path);
        return found->failure != 0;
    }
    found->is_optional = length_without_suffix(found->path) == strlen(found->path);
    found->is_link = type == DT_LNK;
    if (!found->is_link)
        return type == DT_REG;
    return stat(found->path, &status) == 0 ? S_ISREG(status.st_mode) : !found->is_optional;
}

static bool take_entry(walk *state, input *found)
{
    listing *list = state->innermost;
    const char *name = list->names[list->next++];
    char *path = join_path(list->folder, name);
    *found = (input){path, .relative = path + state->root_length};
    if (!is_excluded(&state->parsed->settings, path) &&
        examine(state, (unsigned char)name[-1], found))
        return true;
    free(path);
    return false;
}

walk start_walk(const arguments *parsed)
{
    int *states = require(calloc(parsed->operand_count + 1, sizeof *states));
    for (size_t i = 0; i < parsed->operand_count; i++) {
        struct stat status;
        if (is_standard_stream(parsed->operands[i]))
            states[i] = A_FILE;
        else if (stat(parsed->operands[i], &status) != 0)
            states[i] = errno;
        else
            states[i] = S_ISDIR(status.st_mode) ? A_FOLDER : A_FILE;
    }
    return (walk){.parsed = parsed, .operand_states = states};
}

bool next_input(walk *state, input *found)
{
    while (state->innermost || state->next_operand < state->parsed->operand_count) {
        if (state->innermost && state->innermost->next == state->innermost->count)
            leave_folder(state);
        else if (state->innermost ? take_entry(state, found) : take_operand(state, found))
            return true;
    }
    return false;
}

void end_walk(walk *state)
{
    while (state->innermost)
        leave_folder(state);
    free(state->operand_states);
}
