/* From settings to the library's options, which may differ from one input to the next. */
#ifndef CLI_POLICY_H
#define CLI_POLICY_H

#include "cli/settings.h"

typedef struct variant variant;

typedef struct policy {
    const settings *settings;
    void *reference;
    size_t reference_size;
    void *expectations;
    size_t expectations_size;
    proflint_baseline *baseline;
    bool depends_on_path;
    variant *variants; /* the first is for inputs that no glob covers */
    size_t variant_count;
} policy;

/* Reads the files that the settings name, and complains if it cannot. The settings are borrowed.
 * Call free_policy() whatever it returns. */
exit_code load_policy(policy *rules, const settings *list);

/* Valid until the policy is freed. Any thread may use the result, but only one at a time may ask.
 */
const proflint_options *options_for(policy *rules, const char *path);

/* Those for an input that has no path. They stay the policy's. */
proflint_options *common_options(policy *rules);

/* Sets `made` by the settings for which `applies` is true. Each has been tried out alone, so only
 * two that contradict each other, the reference or the expectations can be refused. Returns the
 * option that is, or NULL. */
const option *apply_policy(const policy *rules, const bool *applies, proflint_options *made);

void free_policy(policy *rules);

#endif
