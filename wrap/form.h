/* Multipart forms as a server reads them (Go's mime/multipart), and how to write one back.
 * wrap/multipart.c is for those that a person has saved. */
#ifndef PL_WRAP_FORM_H
#define PL_WRAP_FORM_H

#include "base/buffer.h"

typedef struct pl_form_part {
    pl_str headers; /* with the blank line after them */
    pl_str content;
    pl_str name;
    bool is_file;
} pl_form_part;

typedef struct pl_form {
    pl_str boundary; /* empty if the text is no form */
    pl_str newline;
    pl_str preamble;
    PL_VECTOR(pl_form_part) parts;
    pl_str epilogue;
    const char *fault; /* why the parts end early, or NULL */
} pl_form;

/* The boundary that a content type gives, if a server can read it there; otherwise empty. */
pl_str pl_declared_boundary(pl_str content_type);

/* The boundary that a text opens with; otherwise empty. */
pl_str pl_apparent_boundary(pl_str text);

pl_form pl_read_form(pl_str text, pl_str boundary, pl_arena *arena);

/* Fills in the name, which stays empty if a server could not read it, and whether it is a file.
 * Returns false if the server would refuse the headers. */
bool pl_read_part_headers(pl_form_part *part);

/* Makes a part the file of that name, and keeps its other headers. */
void pl_make_file_part(pl_form_part *part, const char *name, pl_str newline, pl_arena *arena);

/* It gives the form another boundary if a part could be taken to hold its own. */
pl_str pl_write_form(pl_form *form, pl_arena *arena);

pl_str pl_type_of_form(pl_str boundary, pl_arena *arena);

#endif
