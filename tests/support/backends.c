#include "support/backends.h"

proflint_options *sent_to(proflint_options *options, const char *targets)
{
    assert_int_equal(proflint_options_add_targets(options, targets), PROFLINT_OK);
    return options;
}

const proflint_judgement *judgement_of(const proflint_report *report, const char *target)
{
    const proflint_judgement *judgement;
    for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
        if (strcmp(judgement->target, target) == 0)
            return judgement;
    FAIL("%s has no verdict", target);
}

void expect_all_accept(const proflint_report *report)
{
    assert_non_null(proflint_report_verdict(report, 0));
    const proflint_judgement *judgement;
    for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
        EXPECT(judgement->verdict == PROFLINT_VERDICT_ACCEPTED, "%s does not accept it:\n%s",
               judgement->target, rendered(report, PROFLINT_STYLE_TEXT));
}

static bool has_value(message attribute)
{
    return encode(CHILD(attribute, "value")).size > 0;
}

static const char *why_samples_are_refused(message profile)
{
    uint64_t start = (uint64_t)NUMBER(profile, "time_unix_nano");
    uint64_t duration = (uint64_t)NUMBER(profile, "duration_nano");
    message first = CHILD(profile, SAMPLES);
    EACH_OF (i, profile, SAMPLES) {
        message sample = child_at(profile, SAMPLES, i);
        if (is_set(sample, VALUES) != is_set(first, VALUES) ||
            is_set(sample, TIMESTAMPS) != is_set(first, TIMESTAMPS))
            return "samples differ in shape";
        if (length(sample, VALUES) > 1 && !is_set(sample, TIMESTAMPS))
            return "a sample has several values and no timestamps";
        EACH_OF (j, sample, TIMESTAMPS)
            if ((uint64_t)number_at(sample, TIMESTAMPS, j) - start >= duration)
                return "a timestamp is outside the window";
    }
    return is_set(profile, SAMPLES) ? NULL : "a profile has no samples";
}

static const char *why_profile_is_refused(otlp_profile p)
{
    if (!is_set(p.resource, "resource") || !is_set(p.scope, "scope") ||
        !is_set(p.profile, "period_type"))
        return "a message is left out";
    message resource = CHILD(p.resource, "resource");
    EACH_OF (i, resource, "attributes") {
        message pair = child_at(resource, "attributes", i);
        if (!is_set(pair, "key") || !has_value(pair))
            return "a resource's attribute lacks its inline key or its value";
    }
    return why_samples_are_refused(p.profile);
}

const char *why_backends_refuse(otlp payload)
{
    message tables = CHILD(payload.root, "dictionary");
    EACH_OF (i, tables, "link_table") {
        message link = child_at(tables, "link_table", i);
        if (BYTES(link, "trace_id").size != (i > 0 ? 16 : 0) ||
            BYTES(link, "span_id").size != (i > 0 ? 8 : 0))
            return "a link's id has the wrong length";
    }
    for (size_t i = 1; i < length(tables, "attribute_table"); i++)
        if (!has_value(child_at(tables, "attribute_table", i)))
            return "an attribute has no value";

    otlp_profiles list = profiles_of(payload);
    const char *reason = list.count > 0 ? NULL : "there is no profile";
    for (size_t i = 0; i < list.count && !reason; i++)
        reason = why_profile_is_refused(list.at[i]);
    return reason;
}
