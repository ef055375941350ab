/* The options that say how profiles are read and written. */
#include <stdlib.h>

#include "lib/options/refusal.h"
#include "model/folded.h"
#include "proto/otlp/otlp.h"
#include "report/result.h"
#include "wrap/lines.h"

proflint_status proflint_options_set_layout(proflint_options *options, const char *layout)
{
    const pl_layout *known = layout ? pl_otlp_layout_named(layout) : NULL;
    if (!known)
        return pl_refuse_name(options, "layout", layout, "1.3 to 1.10");
    options->layout = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_output_layout(proflint_options *options, const char *layout)
{
    const pl_layout *known = layout ? pl_otlp_layout_named(layout) : NULL;
    if (!known || known < &pl_otlp_layouts[PL_OTLP_1_7])
        return pl_refuse_name(options, "output layout", layout, "1.7 to 1.10");
    options->output_layout = known;
    return PROFLINT_OK;
}

static pl_file_format format_named(const char *name)
{
    for (pl_file_format format = PL_FORMAT_PPROF; name && format <= PL_FORMAT_FOLDED; format++)
        if (strcmp(name, pl_format_name(format)) == 0)
            return format;
    return name && strcmp(name, "otlp-json") == 0 ? PL_FORMAT_OTLP : PL_FORMAT_UNKNOWN;
}

proflint_status proflint_options_set_input_format(proflint_options *options, const char *format)
{
    if (format_named(format) == PL_FORMAT_UNKNOWN)
        return pl_refuse_name(options, "input format", format,
                              "pprof, otlp, parca, perfetto, legacy and folded");
    options->input_format = format_named(format);
    return PROFLINT_OK;
}

proflint_status proflint_options_set_output_format(proflint_options *options, const char *format)
{
    pl_file_format named = format_named(format);
    bool is_chrome = format && strcmp(format, "chrome-json") == 0;
    bool is_editable = format && strcmp(format, "json") == 0;
    if (named != PL_FORMAT_PPROF && named != PL_FORMAT_OTLP && !is_chrome && !is_editable)
        return pl_refuse_name(options, "output format", format,
                              "pprof, otlp, otlp-json, json and chrome-json");
    options->output_format = named;
    options->is_output_json = format && strcmp(format, "otlp-json") == 0;
    options->is_output_chrome = is_chrome;
    options->is_output_editable = is_editable;
    return PROFLINT_OK;
}

static bool are_sample_types(const char *types)
{
    pl_str rest = pl_str_of(types);
    for (size_t count = 0; count < PL_FOLDED_MOST_COLUMNS; count++) {
        pl_str unit = pl_take_until(&rest, ',');
        if (pl_take_until(&unit, '/').size == 0 || unit.size == 0)
            return false;
        if (rest.size == 0)
            return true;
    }
    return false;
}

proflint_status proflint_options_set_sample_type(proflint_options *options, const char *type)
{
    if (!type || !are_sample_types(type))
        return pl_refuse_option(options,
                                "a sample type is NAME/UNIT, such as cpu/nanoseconds; folded text "
                                "may have up to %d, with commas between",
                                PL_FOLDED_MOST_COLUMNS);
    char *copy = strdup(type);
    if (!copy)
        return PROFLINT_NO_MEMORY;
    free(options->sample_type);
    options->sample_type = copy;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_pid(proflint_options *options, uint64_t pid)
{
    options->trace.has_pid = true;
    options->trace.pid = pid;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_heap(proflint_options *options, const char *heap)
{
    if (!heap || !*heap)
        return pl_refuse_option(options, "a heap needs a name");
    char *copy = strdup(heap);
    if (!copy)
        return PROFLINT_NO_MEMORY;
    free(options->heap);
    options->trace.heap = options->heap = copy;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_dump_time(proflint_options *options, int64_t time)
{
    options->trace.has_time = true;
    options->trace.time = time;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_compression(proflint_options *options,
                                                 proflint_compression compression)
{
    if ((unsigned)compression > PROFLINT_COMPRESS_ZSTD)
        return pl_refuse_option(options, "there is no compression %d", (int)compression);
    options->compression = compression;
    return PROFLINT_OK;
}
