#include "cli/commands/path_set.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "cli/console.h"
#include "cli/signals.h"

/* Its low half is odd, so that an empty slot is all zeros. */
typedef XXH128_hash_t digest;

enum {
    FIRST_CAPACITY = 64,
    MOST_IN_MEMORY = 4096,
};

static digest digest_of(const char *path)
{
    digest hash = XXH3_128bits(path, strlen(path));
    hash.low64 |= 1;
    return hash;
}

/* The file's room is reserved, so only a failing device fails here. To go on could overwrite an
 * output. */
static void check_transfer(ssize_t count)
{
    if (count == sizeof(digest))
        return;
    (void)fputs("proflint: a temporary file has failed\n", stderr);
    end_program(EXIT_TROUBLE);
}

static digest get(const path_set *set, size_t slot)
{
    if (!set->file)
        return ((const digest *)set->memory)[slot];
    digest held = {0};
    check_transfer(pread(fileno(set->file), &held, sizeof held, (off_t)(slot * sizeof held)));
    return held;
}

static void put(path_set *set, size_t slot, digest hash)
{
    if (set->file)
        check_transfer(pwrite(fileno(set->file), &hash, sizeof hash, (off_t)(slot * sizeof hash)));
    else
        ((digest *)set->memory)[slot] = hash;
    set->count++;
}

/* Returns whether `hash` is there. Either way `slot` is where it belongs. */
static bool find(const path_set *set, digest hash, size_t *slot)
{
    for (*slot = hash.high64 % set->capacity;; *slot = (*slot + 1) % set->capacity) {
        digest held = get(set, *slot);
        if (held.low64 == 0 || XXH128_isEqual(held, hash))
            return held.low64 != 0;
    }
}

static path_set make_table(size_t capacity)
{
    FILE *file = capacity > MOST_IN_MEMORY ? tmpfile() : NULL;
    if (file && posix_fallocate(fileno(file), 0, (off_t)(capacity * sizeof(digest))) == 0)
        return (path_set){.file = file, .capacity = capacity};
    if (file)
        (void)fclose(file);
    return (path_set){.memory = require(calloc(capacity, sizeof(digest))), .capacity = capacity};
}

static void grow(path_set *set)
{
    path_set larger = make_table(set->capacity > 0 ? 4 * set->capacity : FIRST_CAPACITY);
    for (size_t i = 0; i < set->capacity; i++) {
        digest held = get(set, i);
        size_t slot = 0;
        if (held.low64 != 0 && !find(&larger, held, &slot))
            put(&larger, slot, held);
    }
    free_path_set(set);
    *set = larger;
}

bool has_path(const path_set *set, const char *path)
{
    size_t slot = 0;
    return set->count > 0 && find(set, digest_of(path), &slot);
}

bool add_path(path_set *set, const char *path)
{
    if (set->count >= set->capacity / 2)
        grow(set);
    digest hash = digest_of(path);
    size_t slot = 0;
    if (find(set, hash, &slot))
        return false;
    put(set, slot, hash);
    return true;
}

void free_path_set(path_set *set)
{
    if (set->file)
        (void)fclose(set->file);
    free(set->memory);
}
