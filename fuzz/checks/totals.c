#include "fuzz/checks/totals.h"

#include "fuzz/checks/jobs.h"
#include "support/otlp.h"

void expect_totals_kept(const proflint_report *report)
{
    bool is_corrected =
        find_fix(report, "sample/wrapped-32") || find_fix(report, "flamegraph/negative-flat");
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        EXPECT((is_corrected || strcmp(total->before, total->after) == 0) &&
                   strcmp(total->lost, "0") == 0,
               "a total is not kept:\n%s", rendered(report, PROFLINT_STYLE_JSON));
}

static wide wide_of(const char *text)
{
    wide number = 0;
    for (const char *at = text + (*text == '-'); *at; at++)
        number = 10 * number + (*at - '0');
    return *text == '-' ? -number : number;
}

static bool sum_pprof(bytes payload, wide *sum)
{
    Profile *profile = try_parse(payload);
    if (!profile)
        return false;
    EACH(i, samples(profile))
    {
        values_list list = values(samples(profile).at[i]);
        if (list.count != types(profile).count)
            return false;
        EACH(j, list)
        *sum += list.at[j];
    }
    return true;
}

static bool sum_otlp(int layout, bytes payload, wide *sum)
{
    otlp parsed = new_otlp(layout);
    if (!decode_into(parsed.root, payload))
        return false;
    otlp_profiles list = profiles_of(parsed);
    EACH(i, list)
    {
        message profile = list.at[i].profile;
        EACH_OF(j, profile, SAMPLES)
        {
            message sample = child_at(profile, SAMPLES, j);
            size_t count = length(sample, VALUES);
            if (layout < FIRST_WITH_BLANK_ROWS && count != length(profile, "sample_type"))
                return false;
            for (size_t k = 0; k < count; k++)
                *sum += number_at(sample, VALUES, k);
            if (count == 0 && layout >= FIRST_WITH_BLANK_ROWS)
                *sum += length(sample, TIMESTAMPS);
        }
    }
    return true;
}

/* Whether the file is one message, of which the library has skipped nothing. */
static bool is_one_message(const proflint_report *reading)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(reading, i)); i++)
        if (strncmp(finding->rule, "input/", strlen("input/")) == 0 &&
            finding->severity == PROFLINT_ERROR)
            return false;
    return proflint_report_record_count(reading) <= 1;
}

static bool sum_values(bytes file, const proflint_report *reading, wide *sum)
{
    if (!is_one_message(reading) || is_json(file))
        return false;
    const char *layout = proflint_report_layout(reading, NULL);
    if (layout)
        return sum_otlp(layout_named(layout), file, sum);
    return has_format(reading, "pprof") && sum_pprof(file, sum);
}

void expect_sum(const proflint_report *report, ledger_side side, bytes file,
                const proflint_report *reading)
{
    const char *wrapping = proflint_report_wrapping(reading, 0);
    bool is_sound_gzip = side == AFTER && wrapping && strcmp(wrapping, "gzip") == 0 &&
                         !proflint_report_wrapping(reading, 1);
    wide counted = 0;
    if ((wrapping && !is_sound_gzip) ||
        !sum_values(wrapping ? gunzip(file) : file, reading, &counted))
        return;
    wide entered = 0;
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        entered += wide_of(side == BEFORE ? total->before : total->after);
    EXPECT(counted == entered, "the values of the %s add up to %s, unlike the ledger:\n%s",
           side == BEFORE ? "input" : "output", wide_text(counted),
           rendered(report, PROFLINT_STYLE_JSON));
}
