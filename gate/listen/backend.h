/* What the backend of an upload's route would answer, whatever the user selects or ignores. */
#ifndef GATE_LISTEN_BACKEND_H
#define GATE_LISTEN_BACKEND_H

#include "cli/settings.h"
#include "gate/check/remarks.h"
#include "gate/proxy/replies.h"

typedef struct answer {
    bool is_refusal;
    problem what;
    const char *backend; /* as --target names it */
    char reason[REASON_SIZE];
} answer;

typedef struct backend {
    const char *name;
    proflint_options *options;
} backend;

typedef struct backends {
    backend of[PROFLINT_ROUTE_WRITE_RAW + 1];
} backends;

/* They take their limits from `list`. */
void open_backends(backends *self, const settings *list);

/* `scratch` is overwritten. With a `now` of 0 a profile may be of any age. */
answer ask_backend(const backends *self, proflint_route route, proflint_upload *opened, int64_t now,
                   proflint_report *scratch);

void close_backends(backends *self);

#endif
