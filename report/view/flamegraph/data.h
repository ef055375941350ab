/* A portrait as the JSON that profile.js describes. */
#ifndef PL_REPORT_VIEW_FLAMEGRAPH_DATA_H
#define PL_REPORT_VIEW_FLAMEGRAPH_DATA_H

#include "report/view/view.h"

/* The JSON is valid UTF-8 and has no '<', so it can stand in a script element as it is. */
void pl_put_flame_data(pl_page *page, const pl_portrait *portrait);

#endif
