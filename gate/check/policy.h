/* What is done with the uploads of each tenant and service. */
#ifndef GATE_CHECK_POLICY_H
#define GATE_CHECK_POLICY_H

#include "gate/check/parcel.h"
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
    bool drops_labels;         /* so a healthy upload is repaired too */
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
 * same pointer, which is valid until the policy forgets it or is freed. */
const treatment *treatment_for(gate_policy *rules, const char *tenant, const char *service);

admission admission_for(const gate_policy *rules, const char *tenant);

/* While this is on, every treatment only observes. It is for an upload that was forwarded under an
 * earlier policy. */
void restrict_to_observing(gate_policy *rules, bool is_on);

/* Globs can combine in more ways than should be remembered. Once it has many treatments, the owner
 * has it forget them between two uploads. */
bool has_many_treatments(const gate_policy *rules);
void forget_treatments(gate_policy *rules);

/* All that a policy is, the files that it read included, for another process of this program. */
void pack_gate_policy(const gate_policy *rules, parcel *out);

/* It borrows nothing. NULL if the bytes are no policy. */
gate_policy *unpack_gate_policy(unpacker *in);

/* NULL is allowed. */
void free_gate_policy(gate_policy *rules);

#endif
