/* The names by which a baseline knows the model's tables and columns. They are the same for every
 * format and layout. Users' files hold them, so none may ever change. */
#ifndef PL_VALIDATE_FIELD_NAMES_H
#define PL_VALIDATE_FIELD_NAMES_H

#include "base/buffer.h"
#include "model/document.h"

/* Appends such as "function.filename", or "function" for a whole row. */
void pl_append_field_name(pl_buffer *out, pl_place place);

#endif
