#include "report/paint.h"

const char *pl_color_of(proflint_severity severity)
{
    static const char *const colors[] = {
        [PROFLINT_NOTE] = "1;36",
        [PROFLINT_WARNING] = "1;33",
        [PROFLINT_ERROR] = "1;31",
    };
    return colors[severity];
}

void pl_paint(pl_painter painter, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = pl_vformat(painter.out->arena, format, arguments);
    va_end(arguments);
    if (painter.color)
        pl_append_format(painter.out, "\x1b[%sm%s\x1b[0m", color, text);
    else
        pl_append_text(painter.out, text);
}
