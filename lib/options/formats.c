/* The options that say how profiles are read and written. */
#include "lib/options/refusal.h"
#include "proto/otlp/otlp.h"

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
    if (name && strcmp(name, "pprof") == 0)
        return PL_FORMAT_PPROF;
    return name && (strcmp(name, "otlp") == 0 || strcmp(name, "otlp-json") == 0)
               ? PL_FORMAT_OTLP
               : PL_FORMAT_UNKNOWN;
}

proflint_status proflint_options_set_input_format(proflint_options *options, const char *format)
{
    if (format_named(format) == PL_FORMAT_UNKNOWN)
        return pl_refuse_name(options, "input format", format, "pprof and otlp");
    options->input_format = format_named(format);
    return PROFLINT_OK;
}

proflint_status proflint_options_set_output_format(proflint_options *options, const char *format)
{
    if (format_named(format) == PL_FORMAT_UNKNOWN)
        return pl_refuse_name(options, "output format", format, "pprof, otlp and otlp-json");
    options->output_format = format_named(format);
    options->is_output_json = strcmp(format, "otlp-json") == 0;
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
