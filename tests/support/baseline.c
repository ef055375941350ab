#include "support/baseline.h"

#include <stdlib.h>

static void free_baseline(void *baseline)
{
    proflint_baseline_free(baseline);
}

proflint_baseline *new_baseline(void)
{
    return release_with_scope(proflint_baseline_new(), free_baseline);
}

const char *saved(const proflint_baseline *baseline)
{
    return release_with_scope(proflint_baseline_save(baseline), free);
}

proflint_baseline *loaded(const char *file)
{
    proflint_baseline *baseline = new_baseline();
    bytes text = exact_copy(bytes_of(file));
    EXPECT(proflint_baseline_load(baseline, text.data, text.size) == PROFLINT_OK, "%s:\n%s",
           proflint_baseline_error(baseline), file);
    return baseline;
}

const char *baseline_of(bytes input)
{
    proflint_baseline *baseline = new_baseline();
    const proflint_report *report = validate(options_with(PROFLINT_KEEP_SUBJECTS), input);
    assert_int_equal(proflint_baseline_add(baseline, report, NULL), PROFLINT_OK);
    return saved(baseline);
}

proflint_options *knowing(const char *file)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_baseline(options, loaded(file)), PROFLINT_OK);
    return options;
}
