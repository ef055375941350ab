/* A line on a terminal's standard error that shows a long run to be alive. It needs no thread:
 * whoever makes progress draws it. Until it is started, these functions do nothing. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stddef.h>
#include <stdint.h>

/* For the main thread, while there is no other. */
void start_progress(void);
void stop_progress(void);

/* Counts files that are done and bytes that were read. */
void advance_progress(size_t files, size_t bytes);

/* Whatever else is written to the terminal goes between these two. They do not nest. */
void hide_progress(void);
void show_progress(void);

/* Erases the line as the program ends. A signal handler may call it. */
void abandon_progress(void);

/* Since some fixed moment. */
uint64_t milliseconds_now(void);

#endif
