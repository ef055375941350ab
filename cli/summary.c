#include "cli/summary.h"

#include <stdlib.h>
#include <string.h>

static rule_count *count_for(summary *counts, const char *rule, proflint_severity severity)
{
    for (size_t i = 0; i < counts->rule_count; i++)
        if (counts->rules[i].severity == severity && strcmp(counts->rules[i].rule, rule) == 0)
            return &counts->rules[i];
    counts->rules = make_room(counts->rules, counts->rule_count, sizeof *counts->rules);
    counts->rules[counts->rule_count] = (rule_count){copy_text(rule), .severity = severity};
    return &counts->rules[counts->rule_count++];
}

static void add_waiting(summary *counts, const char *flag, size_t findings)
{
    size_t i = 0;
    while (i < counts->waiting_count && strcmp(counts->waiting[i].option, flag) != 0)
        i++;
    if (i == counts->waiting_count) {
        counts->waiting = make_room(counts->waiting, i, sizeof *counts->waiting);
        counts->waiting[counts->waiting_count++] = (waiting_count){.option = copy_text(flag)};
    }
    counts->waiting[i].findings += findings;
}

static size_t *verdicts_of(summary *counts, const char *target)
{
    size_t i = 0;
    while (i < counts->target_count && strcmp(counts->targets[i].target, target) != 0)
        i++;
    if (i == counts->target_count) {
        counts->targets = make_room(counts->targets, i, sizeof *counts->targets);
        counts->targets[counts->target_count++] = (verdict_count){.target = copy_text(target)};
    }
    return counts->targets[i].files;
}

/* The option that a finding's fix waits for, or NULL. */
static const char *awaited_option(const proflint_finding *finding)
{
    static const char selecting[] = "--select";
    if (finding->fix == PROFLINT_FIX_NONE)
        return NULL;
    bool is_selecting =
        finding->needs && strncmp(finding->needs, selecting, strlen(selecting)) == 0;
    return is_selecting ? selecting : finding->needs;
}

static void count_finding(summary *counts, const proflint_finding *finding, bool has_fix)
{
    rule_count *row = count_for(counts, finding->rule, finding->severity);
    row->files = 1;
    row->findings++;
    row->fixes += has_fix;
}

summary summarise(const proflint_report *report, bool is_validation)
{
    summary counts = {
        .profiles = 1,
        .failed = !proflint_report_ok(report),
        .changed = proflint_report_changed(report),
        .known = (size_t)proflint_report_known_count(report),
    };
    const proflint_judgement *judgement;
    for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
        verdicts_of(&counts, judgement->target)[judgement->verdict]++;

    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_fix(report, i)); i++)
        count_finding(&counts, finding, true);

    size_t fixes = 0;
    bool is_blocked = false;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        const char *awaited = awaited_option(finding);
        bool has_fix = is_validation && finding->fix != PROFLINT_FIX_NONE && !awaited;
        count_finding(&counts, finding, has_fix);
        if (awaited)
            add_waiting(&counts, awaited, 1);
        fixes += has_fix;
        is_blocked |= finding->severity == PROFLINT_ERROR && !has_fix;
    }
    counts.held_back = is_blocked ? fixes : 0;
    return counts;
}

void add_summary(summary *total, const summary *more)
{
    total->profiles += more->profiles;
    total->failed += more->failed;
    total->changed += more->changed;
    total->known += more->known;
    total->held_back += more->held_back;
    for (size_t i = 0; i < more->rule_count; i++) {
        const rule_count *added = &more->rules[i];
        rule_count *row = count_for(total, added->rule, added->severity);
        row->files += added->files;
        row->findings += added->findings;
        row->fixes += added->fixes;
    }
    for (size_t i = 0; i < more->waiting_count; i++)
        add_waiting(total, more->waiting[i].option, more->waiting[i].findings);
    for (size_t i = 0; i < more->target_count; i++) {
        size_t *files = verdicts_of(total, more->targets[i].target);
        for (size_t verdict = 0; verdict < COUNT_OF(more->targets[i].files); verdict++)
            files[verdict] += more->targets[i].files[verdict];
    }
}

void add_unapplied(summary *total, const proflint_report *report, exit_code code)
{
    summary counts = summarise(report, true);
    counts.profiles = counts.failed = 0;
    add_summary(total, &counts);
    free_summary(&counts);
    total->fails_unapplied = code != EXIT_CLEAN;
}

/* Gravest first, and then commonest. */
static int compare_rules(const void *first, const void *second)
{
    const rule_count *a = first;
    const rule_count *b = second;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->findings != b->findings)
        return a->findings > b->findings ? -1 : 1;
    return strcmp(a->rule, b->rule);
}

static void print_rules(FILE *stream, summary *total, const char *fix_heading)
{
    static const char *const severities[] = {
        [PROFLINT_NOTE] = "note", [PROFLINT_WARNING] = "warning", [PROFLINT_ERROR] = "error"};
    qsort(total->rules, total->rule_count, sizeof *total->rules, compare_rules);
    int width = 0;
    for (size_t i = 0; i < total->rule_count; i++)
        if (width < (int)strlen(total->rules[i].rule))
            width = (int)strlen(total->rules[i].rule);

    (void)fprintf(stream, "  %-*s  severity  %6s  findings  %s\n", width, "rule", "files",
                  fix_heading);
    for (size_t i = 0; i < total->rule_count; i++) {
        const rule_count *row = &total->rules[i];
        (void)fprintf(stream, "  %-*s  %-8s  %6zu  %8zu  %*zu\n", width, row->rule,
                      severities[row->severity], row->files, row->findings,
                      (int)strlen(fix_heading), row->fixes);
    }
    (void)fputc('\n', stream);
}

/* In the order of the option's words, whichever the first input had. */
static int compare_targets(const void *first, const void *second)
{
    const char *words = row_of(TARGET)->words;
    const char *a = strstr(words, ((const verdict_count *)first)->target);
    const char *b = strstr(words, ((const verdict_count *)second)->target);
    return (a > b) - (a < b);
}

static void print_verdicts(FILE *stream, summary *total)
{
    qsort(total->targets, total->target_count, sizeof *total->targets, compare_targets);
    (void)fprintf(stream, "  target     accepted     lossy  rejected\n");
    for (size_t i = 0; i < total->target_count; i++) {
        const size_t *files = total->targets[i].files;
        (void)fprintf(stream, "  %-9s  %8zu  %8zu  %8zu\n", total->targets[i].target,
                      files[PROFLINT_VERDICT_ACCEPTED], files[PROFLINT_VERDICT_LOSSY],
                      files[PROFLINT_VERDICT_REJECTED]);
    }
    (void)fputc('\n', stream);
}

static bool only_validates(const arguments *parsed)
{
    return parsed->command->id & (VALIDATE | LISTEN);
}

static void print_fixes(FILE *stream, const summary *total, const arguments *parsed)
{
    size_t findings = 0;
    size_t fixes = 0;
    for (size_t i = 0; i < total->rule_count; i++) {
        findings += total->rules[i].findings;
        fixes += total->rules[i].fixes;
    }
    (void)fprintf(stream, "%zu finding%s: ", findings, plural(findings));
    if (only_validates(parsed) && fixes == 0)
        (void)fputs("`proflint repair` would fix none", stream);
    else if (only_validates(parsed))
        (void)fprintf(stream, "`proflint repair` has a fix for %zu", fixes);
    else
        (void)fprintf(stream, "%zu %sfixed", fixes, parsed->is_dry_run ? "would be " : "");
    for (size_t i = 0; i < total->waiting_count; i++) {
        size_t count = total->waiting[i].findings;
        (void)fprintf(stream, "; %zu %sneed%s %s", count, fixes > 0 ? "more " : "",
                      count == 1 ? "s" : "", total->waiting[i].option);
    }
    (void)fputc('\n', stream);
    if (total->held_back > 0)
        (void)fprintf(stream, "%zu of the %zu %s that repair refuses for another error\n",
                      total->held_back, fixes,
                      total->held_back == 1 ? "is in a file" : "are in files");
}

static void print_files(FILE *stream, const summary *total, const arguments *parsed)
{
    (void)fprintf(stream, "%zu profile%s: ", total->profiles, plural(total->profiles));
    if (parsed->command->id == CONVERT)
        (void)fprintf(stream, "%zu %s, %zu not", total->changed,
                      parsed->is_dry_run ? "would convert" : "converted", total->failed);
    else if (parsed->command->id == REPAIR)
        (void)fprintf(stream, "%zu %s, %zu beyond repair", total->changed,
                      parsed->is_dry_run ? "would change" : "changed", total->failed);
    else
        (void)fprintf(stream, "%zu ok, %zu failed", total->profiles - total->failed, total->failed);
    if (total->skipped > 0)
        (void)fprintf(stream, "; %zu other file%s skipped", total->skipped, plural(total->skipped));
    if (total->repeated > 0)
        (void)fprintf(stream, "; %zu reached twice", total->repeated);
    if (total->troubled > 0)
        (void)fprintf(stream, "; %zu could not be read or written", total->troubled);
    if (total->fails_unapplied)
        (void)fputs("; the run fails for an expectation that no profile was for", stream);
    (void)fputc('\n', stream);
}

void print_summary(FILE *stream, summary *total, const arguments *parsed)
{
    (void)fputc('\n', stream);
    if (total->target_count > 0)
        print_verdicts(stream, total);
    if (total->rule_count > 0) {
        print_rules(stream, total,
                    only_validates(parsed) || parsed->is_dry_run ? "fixable" : "fixed");
        print_fixes(stream, total, parsed);
    }
    if (total->known > 0)
        (void)fprintf(stream, "%zu finding%s known from the baseline\n", total->known,
                      plural(total->known));
    print_files(stream, total, parsed);
}

void free_summary(summary *counts)
{
    for (size_t i = 0; i < counts->rule_count; i++)
        free(counts->rules[i].rule);
    for (size_t i = 0; i < counts->waiting_count; i++)
        free(counts->waiting[i].option);
    for (size_t i = 0; i < counts->target_count; i++)
        free(counts->targets[i].target);
    free(counts->targets);
    free(counts->rules);
    free(counts->waiting);
}
