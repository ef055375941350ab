/* A small JSON file as a tree whose numbers keep their text, and whose nodes know their place. */
#ifndef PL_LIB_EXPECT_NODE_H
#define PL_LIB_EXPECT_NODE_H

#include "proto/json/parse.h"

typedef struct pl_node_file {
    pl_arena *arena;
    pl_str text;
    const char **error;
} pl_node_file;

typedef struct pl_node {
    const pl_node_file *file;
    pl_json_kind kind;
    size_t offset;
    pl_str key;  /* in an object */
    pl_str text; /* of a scalar, with a NUL after it */
    size_t count;
    size_t position; /* among its siblings */
    struct pl_node *parent;
    struct pl_node *first;
    struct pl_node *last;
    struct pl_node *next;
} pl_node;

/* Loops over the items or members of a node, which may be NULL. */
#define PL_EACH_CHILD(child, node) \
    for (const pl_node *(child) = (node) ? (node)->first : NULL; (child); (child) = (child)->next)

/* The outermost object. A fault leaves as pl_refuse_node() does. */
const pl_node *pl_parse_nodes(const pl_node_file *file);

/* Such as "stacks[0].match"; "" for the outermost. */
const char *pl_path_of(const pl_node *node);

/* Sets the file's error to the node's position and path, followed by the text, and leaves by
 * pl_pool_fail() with PL_READ_FAILED. */
_Noreturn void pl_refuse_node(const pl_node *node, const char *format, ...) PL_PRINTF(2, 3);

/* Refuses all but an object with only these keys, once each. The list ends with NULL. */
void pl_require_keys(const pl_node *node, const char *const *keys, const char *example);

/* NULL if there is none. */
const pl_node *pl_node_member(const pl_node *node, const char *key);

#endif
