#include "cli/reporter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/paths.h"
#include "cli/progress.h"

enum {
    /* So that a slow run's reports reach a CI log as they come, and a closed pipe is soon found. */
    FLUSH_MILLISECONDS = 50,
};

static bool write_to_channel(void *context, const char *name, const void *data, size_t size)
{
    (void)name;
    channel *to = context;
    if (print_bytes(to->stream, data, size))
        return true;
    to->failure = errno;
    return false;
}

static void add_channel(reporter *out, FILE *stream, proflint_style style)
{
    channel *added = &out->channels[out->channel_count++];
    *added = (channel){.stream = stream, .style = style, .is_terminal = isatty(fileno(stream))};
    added->log = require(proflint_log_new(style, write_to_channel, added));
}

exit_code open_reporter(reporter *out, const arguments *parsed)
{
    const char *product = parsed->output ? parsed->output : parsed->new_baseline;
    FILE *stream = product && is_standard_stream(product) ? stderr : stdout;
    const char *path = setting_text(&parsed->settings, REPORT_FILE);
    *out = (reporter){.path = path && !is_standard_stream(path) ? path : NULL};
    if (!out->path) {
        add_channel(out, stream, style_for(parsed, stream));
        return EXIT_CLEAN;
    }

    FILE *waiting = tmpfile();
    if (!waiting)
        return complain_of_writing(path, errno);
    add_channel(out, stream, text_style_for(parsed, stream));
    proflint_style style = style_for(parsed, waiting);
    add_channel(out, waiting, style == PROFLINT_STYLE_COLOR ? PROFLINT_STYLE_TEXT : style);
    return EXIT_CLEAN;
}

entry render_entry(const reporter *out, const proflint_report *report, const char *input,
                   const char *output)
{
    entry rendered = {0};
    for (size_t i = 0; i < out->channel_count; i++)
        rendered.texts[i] =
            require(proflint_render_report(report, out->channels[i].style, input, output));
    return rendered;
}

void free_entry(entry *rendered)
{
    for (size_t i = 0; i < MOST_CHANNELS; i++)
        free(rendered->texts[i]);
}

/* Adds an entry to each log or, without one, a failure. */
static bool add_to_logs(reporter *out, const entry *rendered, const char *input, const char *cause)
{
    bool is_terminal = out->channels[0].is_terminal;
    if (is_terminal)
        hide_progress();
    bool is_written = true;
    for (size_t i = 0; i < out->channel_count; i++) {
        proflint_log *log = out->channels[i].log;
        proflint_status status = rendered ? proflint_log_add(log, rendered->texts[i])
                                          : proflint_log_add_failure(log, input, cause);
        is_written &= status == PROFLINT_OK;
    }
    uint64_t now = milliseconds_now();
    if (is_terminal || now >= out->next_flush) {
        is_written &= flush_output();
        out->next_flush = now + FLUSH_MILLISECONDS;
    }
    if (is_terminal)
        show_progress();
    return is_written;
}

bool report_entry(reporter *out, const entry *rendered)
{
    return add_to_logs(out, rendered, NULL, NULL);
}

bool report_failure(reporter *out, const char *input, const char *cause)
{
    return add_to_logs(out, NULL, input, cause);
}

static exit_code place_file(const reporter *out, const channel *waiting)
{
    if (waiting->failure)
        return complain_of_writing(out->path, waiting->failure);
    if (fflush(waiting->stream) == 0 &&
        write_file(out->path,
                   (content){.fd = fileno(waiting->stream), .size = ftello(waiting->stream)},
                   false))
        return EXIT_CLEAN;
    return complain_of_writing(out->path, errno);
}

exit_code finish_reports(reporter *out, bool is_whole)
{
    for (size_t i = 0; i < out->channel_count; i++)
        if (proflint_log_finish(out->channels[i].log, is_whole) == PROFLINT_NO_MEMORY)
            run_out_of_memory();

    /* A run that standard output cut short leaves no file. close_output() says why. */
    if (out->channels[0].failure || !flush_output())
        return EXIT_TROUBLE;
    return out->path ? place_file(out, &out->channels[1]) : EXIT_CLEAN;
}

FILE *summary_stream(const reporter *out)
{
    const channel *first = &out->channels[0];
    bool is_text = first->style == PROFLINT_STYLE_TEXT || first->style == PROFLINT_STYLE_COLOR;
    return is_text ? first->stream : stderr;
}

void free_reporter(reporter *out)
{
    for (size_t i = 0; i < out->channel_count; i++)
        proflint_log_free(out->channels[i].log);
    if (out->channel_count > 1)
        (void)fclose(out->channels[1].stream);
}
