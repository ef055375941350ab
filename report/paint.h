/* Text with or without colour. */
#ifndef PL_REPORT_PAINT_H
#define PL_REPORT_PAINT_H

#include "base/buffer.h"
#include "proflint.h"

typedef struct pl_painter {
    pl_buffer *out;
    bool color;
} pl_painter;

/* Parameters of the terminal's "select graphic rendition". */
#define PL_BOLD "1"
#define PL_GUTTER "1;34"
#define PL_GOOD "1;32"

const char *pl_color_of(proflint_severity severity);

void pl_paint(pl_painter painter, const char *color, const char *format, ...) PL_PRINTF(3, 4);

#endif
