#ifndef PL_VALIDATE_FINDING_H
#define PL_VALIDATE_FINDING_H

#include "validate/rule.h"

enum {
    PL_MAX_DETAILS = 6,
};

/* A finding as the library shows it, with what the engine needs besides. */
typedef struct pl_finding {
    proflint_finding shown; /* its path and offset are filled in last, from `place` or `offset` */
    const pl_case *kind;
    pl_place place; /* of the first occurrence, with the row that it had when read */
    size_t dataset;
    size_t offset;   /* of a fault that is in no table, or PL_NO_OFFSET */
    bool is_in_text; /* `offset` counts bytes of JSON */
    bool is_per_table;
    bool is_placed;
    bool is_in_output;
    bool has_offset; /* the one shown points at something */
    bool is_hidden;  /* its rule is ignored */
    bool is_fixed;   /* repair may apply its fix, and has */
    const proflint_detail *details[PL_MAX_DETAILS];
} pl_finding;

typedef PL_VECTOR(pl_finding *) pl_findings;

/* A copy that owns all its text. */
pl_finding *pl_copy_finding(const pl_finding *finding, pl_arena *arena);

/* Adds a line of context, unless there are enough. */
void pl_add_detail(pl_finding *finding, pl_arena *arena, const char *label, const char *text);

/* Adds the names by which a reader would know `place`: its stack, function, mapping and so on. */
void pl_describe_place(pl_finding *finding, pl_arena *arena, const pl_dataset *data,
                       pl_place place);

#endif
