#include "cli/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define ERASE_REST "\033[K"

enum {
    QUIET_MILLISECONDS = 500,
    REDRAW_MILLISECONDS = 100,
    LONGEST_LINE = 100,
};

static struct {
    bool is_started;
    atomic_bool is_drawn;
    pthread_mutex_t lock; /* over the rest, and the terminal */
    uint64_t start;
    uint64_t next_draw;
    uint64_t files;
    uint64_t bytes;
    char text[LONGEST_LINE];
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

uint64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void start_progress(void)
{
    const char *terminal = getenv("TERM");
    line.is_started = !(terminal && strcmp(terminal, "dumb") == 0) && isatty(STDERR_FILENO);
    line.start = milliseconds_now();
    line.next_draw = line.start + QUIET_MILLISECONDS;
}

void abandon_progress(void)
{
    if (atomic_exchange(&line.is_drawn, false))
        (void)!write(STDERR_FILENO, "\r" ERASE_REST, sizeof "\r" ERASE_REST - 1);
}

void stop_progress(void)
{
    abandon_progress();
    line.is_started = false;
}

/* A line that wrapped could not be erased. The cursor is left at its start, so that the output of
 * a program further down the pipe covers it. */
static void draw(void)
{
    struct winsize window;
    bool is_measured = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    line.is_drawn = true;
    (void)fprintf(stderr, "%.*s" ERASE_REST "\r", is_measured ? window.ws_col - 1 : LONGEST_LINE,
                  line.text);
}

void advance_progress(size_t files, size_t bytes)
{
    if (!line.is_started)
        return;
    pthread_mutex_lock(&line.lock);
    line.files += files;
    line.bytes += bytes;
    uint64_t now = milliseconds_now();
    if (now >= line.next_draw) {
        line.next_draw = now + REDRAW_MILLISECONDS;
        (void)snprintf(line.text, sizeof line.text,
                       "proflint: %" PRIu64 " file%s done, %.1f MiB read, %" PRIu64 " s",
                       line.files, line.files == 1 ? "" : "s", (double)line.bytes / (1 << 20),
                       (now - line.start) / 1000);
        draw();
    }
    pthread_mutex_unlock(&line.lock);
}

void hide_progress(void)
{
    if (!line.is_started)
        return;
    pthread_mutex_lock(&line.lock);
    abandon_progress();
}

void show_progress(void)
{
    if (!line.is_started)
        return;
    if (*line.text)
        draw();
    pthread_mutex_unlock(&line.lock);
}
