/* What is done with the uploads of each tenant and service. */
#ifndef GATE_CHECK_POLICY_H
#define GATE_CHECK_POLICY_H

#include "proflint.h"

struct settings;

/* In the order of the words of --mode. */
typedef enum gate_mode {
    MODE_OBSERVE,
    MODE_REPAIR,
    MODE_ENFORCE,
    MODE_REJECT,
} gate_mode;

typedef struct treatment {
    gate_mode mode;
    bool mends_warnings;
    proflint_options *options; /* the user of a treatment sets their time */
} treatment;

/* What must be known before an upload's body has been read. */
typedef struct admission {
    bool only_observes; /* whatever the service */
    bool fails_closed;
    size_t max_body;
} admission;

typedef struct gate_policy gate_policy;

/* Reads the files that the settings name; it complains and returns NULL if it cannot. The settings
 * are borrowed. */
gate_policy *load_gate_policy(const struct settings *list);

/* `tenant` and `service` are "" where there is none. Uploads that the same settings cover get the
 * same pointer, which is valid until the policy is freed. */
const treatment *treatment_for(gate_policy *rules, const char *tenant, const char *service);

admission admission_for(const gate_policy *rules, const char *tenant);

/* NULL is allowed. */
void free_gate_policy(gate_policy *rules);

#endif
