/* Parca flame graphs, made and written without the library. */
#ifndef TESTS_SUPPORT_FLAMEGRAPH_H
#define TESTS_SUPPORT_FLAMEGRAPH_H

#include "support/random.h"

enum {
    GRAPH_LOCATIONS = 12,
    GRAPH_LINES = 3, /* of a location, at most */
};

typedef struct graph_node {
    size_t parent;
    size_t location; /* from 0 */
    size_t line;
    int64_t own[2]; /* value and difference */
} graph_node;

/* Nodes are depth first, and the root is 0. Line k of location n is in the function "fn.k". */
typedef struct graph {
    graph_node *nodes;
    size_t count;
    size_t line_counts[GRAPH_LOCATIONS];
} graph;

typedef struct graph_form {
    bool is_json;
    bool is_snake_case;
    bool has_defaults; /* and nulls, as the gateway writes them */
    bool has_plain_numbers;
    bool has_tables_first;
    bool is_inline;
    bool is_bare;
    bool has_unknown_fields; /* each with the text UNKNOWN_TEXT */

    /* Faults. */
    bool counts_from_zero;
    bool counts_lines_from_one;
    bool lacks_empty_string;
    int64_t total_error;
    size_t dangling_node; /* or 0 */
} graph_form;

#define UNKNOWN_TEXT "from a later Parca"

/* Every location is used, and the first is at the top. Some inlined runs stop short. */
graph roll_graph(dice *d);
graph_form roll_form(dice *d);

/* One stack of that many frames, with a value of 1 at its leaf. */
graph chain_of(size_t depth);

bytes write_graph(graph g, graph_form form);

/* What `show --view folded` must print for the value (0) or the difference (1). The dangling node
 * of `form` is [unknown]. */
const char *folded_graph(graph g, graph_form form, size_t type);

#endif
