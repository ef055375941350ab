#ifndef PL_LIB_REPORT_H
#define PL_LIB_REPORT_H

#include "lib/workspace.h"
#include "report/result.h"

struct proflint_report {
    pl_workspace space;
    pl_result result;
};

#endif
