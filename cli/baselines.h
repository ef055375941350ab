/* Baseline files: reading one, and recording a run's findings in a new one. */
#ifndef CLI_BASELINES_H
#define CLI_BASELINES_H

#include <pthread.h>

#include "cli/console.h"

/* NULL after a complaint. */
proflint_baseline *read_baseline(const char *path);

typedef struct recorder {
    pthread_mutex_t lock; /* over the rest */
    proflint_baseline *baseline;
    size_t left_out;
} recorder;

void open_recorder(recorder *notes);

/* Any thread may call this at any time. Returns whether every finding could be recorded. */
bool record_findings(recorder *notes, const proflint_report *report);

/* Writes the file, and says so on `stream`. */
exit_code write_baseline(const recorder *notes, const char *path, FILE *stream);

void close_recorder(recorder *notes);

#endif
