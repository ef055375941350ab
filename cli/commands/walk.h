/* From the paths on the command line to files, one at a time.
 *
 * Folders give their files in order of name, at any depth, and only the names in the folders on
 * the way to the current file are in memory. A walk passes over hidden and excluded entries, links
 * to folders, the --out-dir, and whatever is no regular file. */
#ifndef CLI_COMMANDS_WALK_H
#define CLI_COMMANDS_WALK_H

#include "cli/arguments.h"

typedef struct input {
    char *path;
    const char *relative; /* the end of `path`: its name under the folder that was given */
    bool is_optional;     /* found in a folder, without a profile's suffix: skip it if it is none */
    bool is_link;         /* found in a folder, but perhaps lying elsewhere */
    int failure;          /* the errno of a path that is not there, or cannot be listed */
} input;

typedef struct listing listing;

typedef struct walk {
    const arguments *parsed;
    int *operand_states;
    size_t next_operand;
    size_t root_length;
    listing *innermost;
} walk;

/* What the operands are is settled here, so that no output can become one. */
walk start_walk(const arguments *parsed);

/* Returns false at the end. Otherwise the caller frees the input's path. */
bool next_input(walk *state, input *found);

void end_walk(walk *state);

#endif
