/* All the binaries that were given, to be found by build id or by file name. */
#ifndef PL_MODEL_BINARIES_H
#define PL_MODEL_BINARIES_H

#include "model/binary.h"

enum {
    PL_LONGEST_BUILD_ID = 256,
};

/* One way to find a binary. */
typedef struct pl_binary_key {
    pl_binary *binary; /* NULL for a file that cannot be used */
    pl_str text;       /* a build id without case, dashes or padding; or a path */
    uint32_t next;     /* the next with the same id or file name, from 1; or 0 */
} pl_binary_key;

/* Its arena holds the binaries too. */
typedef struct pl_binaries {
    pl_arena arena;
    PL_VECTOR(pl_binary *) all;
    PL_VECTOR(pl_binary_key) keys;
    pl_map by_id;
    pl_map by_name;
    pl_map unusable; /* by name too */
    uint32_t group_count;
} pl_binaries;

/* Whether an id is a placeholder: one byte, or zeros. */
bool pl_is_void_id(pl_str id);

/* Without its folders, and without the kernel's mark on a file that is gone. */
pl_str pl_file_name(pl_str path);

/* The binary with this GNU id, Go id or hash, or NULL. */
pl_binary *pl_binary_with_id(const pl_binaries *set, pl_str id);

/* The first key with the file name of `path`, or NULL; and the one after `key`. */
const pl_binary_key *pl_first_named(const pl_binaries *set, pl_str path);
const pl_binary_key *pl_next_named(const pl_binaries *set, const pl_binary_key *key);

/* The path of a file that cannot be used, and has the file name of `path`; empty if none has. */
pl_str pl_unusable_namesake(const pl_binaries *set, pl_str path);

/* Lets `binary` be found by `path`. With NULL, it notes that the file there cannot be used. */
void pl_name_binary(pl_binaries *set, pl_binary *binary, pl_str path);

/* Adds a new binary, which is in the set's arena. */
void pl_add_binary(pl_binaries *set, pl_binary *binary);

/* Lets `binary` be found by the path and the ids of `file`, which is of the same build. */
void pl_index_binary(pl_binaries *set, pl_binary *binary, const pl_binary *file);

#endif
