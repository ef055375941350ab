/* Text from anywhere, made fit for a log line, a metric's label or a page. */
#ifndef GATE_LOG_TEXT_H
#define GATE_LOG_TEXT_H

#include <stddef.h>

/* Copies `text` as printable UTF-8, with \xNN for any other byte. What does not fit is cut, and an
 * ellipsis says so. `capacity` counts the NUL and is at least 8. */
void fit_text(char *out, size_t capacity, const char *text);

/* Writes printable text in quotes, which JSON and Prometheus read alike, and returns the NUL after
 * it. `out` needs QUOTED_SIZE() of the text's size. */
char *write_quoted(char *out, const char *text);

#define QUOTED_SIZE(size) (2 * (size) + 3)

#endif
