/* The characters of a JSON text: white space, strings and positions. */
#ifndef PL_PROTO_JSON_TEXT_H
#define PL_PROTO_JSON_TEXT_H

#include "base/buffer.h"

/* The first offset from `at` on that is not white space; text.size if there is none. */
size_t pl_json_skip_space(pl_str text, size_t at);

/* Where the value starts, after any BOM and white space. */
size_t pl_json_start(pl_str text);

/* "line 3, column 14". Columns count characters. */
const char *pl_json_position(pl_str text, size_t offset, pl_arena *arena);

/* A few characters from `offset` on, to show with a fault. */
pl_str pl_json_rest_of_line(pl_str text, size_t offset);

/* Appends what stands between the quotes of a well-formed string, with its escapes resolved. Half a
 * surrogate pair becomes its three bytes, which are not UTF-8, so that it is reported as such. */
void pl_json_unescape(pl_buffer *out, pl_str content);

/* Appends `text` as a string, in quotes. */
void pl_json_quote(pl_buffer *out, pl_str text);

#endif
