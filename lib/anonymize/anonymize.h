#ifndef PL_LIB_ANONYMIZE_ANONYMIZE_H
#define PL_LIB_ANONYMIZE_ANONYMIZE_H

#include "proflint.h"

/* For proflint_run_stream(). The whole input is held. */
proflint_status pl_anonymize_stream(proflint_report *report, const proflint_options *options,
                                    proflint_read_function *read, proflint_write_function *write,
                                    void *context);

#endif
