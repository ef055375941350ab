/* Where the reports of a run go: to a standard stream and, with validate's -o, to a file too. */
#ifndef CLI_REPORTER_H
#define CLI_REPORTER_H

#include "cli/arguments.h"

enum {
    MOST_CHANNELS = 2,
};

typedef struct channel {
    FILE *stream;
    proflint_style style;
    proflint_log *log;
    bool is_terminal;
    int failure; /* an errno */
} channel;

/* It stays where it was opened. */
typedef struct reporter {
    channel channels[MOST_CHANNELS]; /* the standard stream, and then the file's temporary */
    size_t channel_count;
    const char *path; /* of the file */
    uint64_t next_flush;
} reporter;

/* One input's report, in the style of each channel. All zeros is none. */
typedef struct entry {
    char *texts[MOST_CHANNELS];
} entry;

/* Call free_reporter() whatever it returns. */
exit_code open_reporter(reporter *out, const arguments *parsed);

/* Any thread may call this at any time. */
entry render_entry(const reporter *out, const proflint_report *report, const char *input,
                   const char *output);
void free_entry(entry *rendered);

/* These return false once the reports can no longer be written. */
bool report_entry(reporter *out, const entry *rendered);
bool report_failure(reporter *out, const char *input, const char *cause);

/* Completes the reports, and puts the file in its place. */
exit_code finish_reports(reporter *out, bool is_whole);

/* Where text for people can follow the reports. */
FILE *summary_stream(const reporter *out);

void free_reporter(reporter *out);

#endif
