#ifndef PL_VALIDATE_FINDING_H
#define PL_VALIDATE_FINDING_H

#include "validate/consequences.h"
#include "validate/subjects.h"
#include "validate/users.h"

enum {
    PL_MAX_DETAILS = 6,
};

/* An occurrence whose place is kept. */
typedef struct pl_site {
    proflint_place shown; /* filled in last, from `place` or `offset` */
    const char *message;
    uint64_t count; /* of the occurrences that it stands for */
    pl_place place; /* with the row that it had when read */
    size_t dataset;
    const char *path; /* that an importer gave, or NULL */
    size_t offset;    /* of a fault that is in no table, or PL_NO_OFFSET */
    bool is_in_text;  /* `offset` counts bytes of JSON */
    bool has_offset;  /* the one shown points at something */
} pl_site;

/* A finding as the library shows it, with what the engine needs besides. */
typedef struct pl_finding {
    proflint_finding shown; /* its places and fingerprint are filled in last */
    const pl_case *kind;
    pl_table table;           /* if its rule gives each table a finding; otherwise PL_NO_TABLE */
    PL_VECTOR(pl_site) sites; /* at least one */
    pl_subjects subjects;     /* if the settings keep them */
    uint64_t fingerprint;
    pl_consequences *consequences; /* NULL if no target has met it */
    struct pl_blame *blame;        /* NULL unless profiles are traced, and in a copy */
    proflint_severity floor;       /* to which they have raised it; otherwise a note */
    bool is_placed;
    bool is_in_output;
    bool is_hidden;        /* its rule is ignored, or it is a note that nobody asked for */
    bool is_known;         /* the baseline has it */
    bool leaves_unchecked; /* the input, which therefore no baseline can excuse */
    bool is_fixed;         /* repair may apply its fix, and has */
    const proflint_detail *details[PL_MAX_DETAILS];
} pl_finding;

typedef PL_VECTOR(pl_finding *) pl_findings;

/* A copy that owns all its text, without sites or subjects. */
pl_finding *pl_copy_finding(const pl_finding *finding, pl_arena *arena);

/* Adds a line of context, unless there are enough. */
void pl_add_detail(pl_finding *finding, pl_arena *arena, const char *label, const char *text);

/* Adds the names by which a reader would know `place`: its stack, function, mapping and so on. */
void pl_describe_place(pl_finding *finding, pl_arena *arena, pl_users *users, pl_place place);

#endif
