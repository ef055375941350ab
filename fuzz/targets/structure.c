/* Rules, fixes and conversions. An input is a line with a command and its flags, and then a
 * profile. fuzz/mutator.c changes both, and keeps the wire sound. */
#include "fuzz/checks/promises.h"
#include "fuzz/programs.h"
#include "fuzz/seeds.h"
#include "support/faults.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static terms read_flags(const char *line)
{
    proflint_options *options = options_for(NULL);
    proflint_options *for_output = options_for(NULL);
    bool may_lose = false;
    for (const char *at = line; (at = strstr(at, " --"));) {
        at++;
        const char *flag = text_of("%.*s", (int)strcspn(at, " "), at);
        EXPECT(apply_flag(flag, options), "%s is refused", flag);
        bool drops_type = starts_with(flag, "--drop-type");
        if (!drops_type)
            apply_flag(flag, for_output);
        if (starts_with(flag, "--to-layout="))
            apply_flag(text_of("--layout%s", strchr(flag, '=')), for_output);
        may_lose |= drops_type || starts_with(flag, "--lossy");
    }
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    return (terms){options, for_output, may_lose};
}

/* ---- Commands ---- */

static void run_repair(subject given, terms agreed)
{
    check_repair(given, agreed);
}

static void run_convert(subject given, terms agreed)
{
    check_conversion(given, agreed);
}

static void run_show(subject given, terms agreed)
{
    run_streamed(PROFLINT_SHOW, agreed.options, given.input);
}

static void run_anonymize(subject given, terms agreed)
{
    run_job(proflint_anonymize, agreed.options, given.input);
}

/* Editable JSON stands for the very profile, faults and all. */
static void run_edit(subject given, terms agreed)
{
    const proflint_report *report =
        run_job(proflint_convert, converting_to("json", 0), given.input);
    if (!proflint_report_ok(report))
        return;
    const proflint_report *again = examine(agreed.options, output_of(report)).validation;
    if (!find_finding(again, "input/limit"))
        assert_int_equal(proflint_report_sample_count(again),
                         proflint_report_sample_count(given.validation));
}

static void run_delta(subject given, terms agreed)
{
    bytes input = exact_copy(given.input);
    proflint_report *report = warm_report();
    assert_int_equal(
        proflint_diff(report, agreed.options, input.data, input.size, input.data, input.size),
        PROFLINT_OK);
    EXPECT(proflint_report_ok(report) || proflint_report_refusal(report),
           "a profile differs from itself");
    assert_int_equal(
        proflint_delta(report, agreed.options, input.data, input.size, input.data, input.size),
        PROFLINT_OK);
    if (!proflint_report_ok(report))
        expect_refused(report);
}

static const struct {
    const char *name;
    void (*run)(subject given, terms agreed);
} commands[] = {
    {"repair", run_repair},       {"convert", run_convert}, {"show", run_show},
    {"anonymize", run_anonymize}, {"edit", run_edit},       {"delta", run_delta},
};

static void run(bytes input)
{
    const char *line = take_line(&input);
    terms agreed = read_flags(line);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (starts_with(line, commands[i].name))
            commands[i].run(examine(agreed.options, input), agreed);
}

/* ---- Seeds ---- */

/* With the flags that wake its rule. */
static void sow_example(example found, sow_function *sow)
{
    if (found.is_wrapped || found.is_json || strcmp(found.format, "unknown") == 0)
        return;
    const char *line = "repair --lossy";
    const char *flags[] = {text_of("--target=%s", found.family),
                           text_of("--select=%s", found.family)};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (apply_flag(flags[i], new_options()))
            line = text_of("%s %s", line, flags[i]);
    sow(join(bytes_of(text_of("%s\n", line)), found.content));
}

static bytes generate(dice *d)
{
    static const char *const lines[] = {"repair --compact\n",
                                        "convert --to=otlp\n",
                                        "convert --to=otlp-json\n",
                                        "convert\n",
                                        "show --view=dump\n",
                                        "anonymize\n",
                                        "edit\n",
                                        "delta\n"};
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    bytes profile = one_in(d, 2) ? generate_faulty_profile(d, false).input
                                 : generate_faulty_otlp(d, layout, 2).input;
    return join(bytes_of(PICK(d, lines)), profile);
}

static void seed(sow_function *sow)
{
    for_each_example(sow_example, sow);
    sow_generated(60, generate, sow);
}

const fuzz_target structure_target = {"structure", run, seed};
