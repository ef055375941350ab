/* What a quarantine keeps of an upload. Every later release must read both forms. */
#ifndef GATE_CHECK_QUARANTINE_DOSSIER_H
#define GATE_CHECK_QUARANTINE_DOSSIER_H

#include "gate/check/decision.h"
#include "gate/check/policy.h"

/* The library's reports on the items of an upload. All zeros is an empty one. */
typedef struct dossier {
    struct cJSON *items;
    size_t left_out; /* for being too many */
} dossier;

/* `action` is "mended", "refused" or "forwarded". `repair` may be NULL. */
void file_item(dossier *self, const char *service, gate_mode mode, const char *action,
               const proflint_report *validation, const proflint_report *repair);
void clear_dossier(dossier *self);

/* These return text for the caller to free. */
char *write_report(const dossier *self, const upload *sent, const decision *made, int64_t arrival);

/* The head of an HTTP/1.1 request, with nothing that could be a secret. */
char *describe_request(const upload *sent);

#endif
