#include "gate/check/remarks.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"

enum {
    QUOTED_MESSAGE_SIZE = 128, /* which leaves a ground room for its rule and its advice */
};

void copy_bounded(char *to, size_t size, const char *text)
{
    static const char dots[] = "...";
    pl_str whole = {(const uint8_t *)text, strnlen(text, size)};
    if (whole.size < size) {
        memcpy(to, text, whole.size + 1);
        return;
    }
    size_t kept = pl_utf8_valid_prefix(pl_str_head(whole, size - sizeof dots));
    memcpy(to, text, kept);
    memcpy(to + kept, dots, sizeof dots);
}

/* ---- Remarks ---- */

/* MOST_REMARKS if there is none. */
static size_t find_place(remark_book *book, proflint_severity severity)
{
    if (book->count < MOST_REMARKS)
        return book->count++;
    for (size_t i = MOST_REMARKS; i-- > 0;)
        if (book->remarks[i].severity < severity)
            return i;
    return MOST_REMARKS;
}

void add_remark(remark_book *book, const char *service, const proflint_finding *finding,
                uint64_t count, bool is_fixed)
{
    char name[SERVICE_SIZE];
    copy_bounded(name, sizeof name, service);
    for (remark *like = book->remarks; like < book->remarks + book->count; like++) {
        if (like->is_fixed == is_fixed && strcmp(like->rule, finding->rule) == 0 &&
            strcmp(like->service, name) == 0) {
            like->count += count;
            like->severity = PL_MAX(like->severity, finding->severity);
            return;
        }
    }
    size_t place = find_place(book, finding->severity);
    if (place == MOST_REMARKS)
        return;
    copy_bounded(book->texts[place].service, SERVICE_SIZE, name);
    copy_bounded(book->texts[place].message, MESSAGE_SIZE, finding->message);
    book->remarks[place] = (remark){
        .service = book->texts[place].service,
        .rule = finding->rule,
        .severity = finding->severity,
        .is_fixed = is_fixed,
        .count = count,
        .message = book->texts[place].message,
    };
}

void withdraw_fixes(remark_book *book)
{
    for (size_t i = 0; i < book->count; i++)
        book->remarks[i].is_fixed = false;
}

/* ---- The reason for a refusal ---- */

/* `refusal` is that of the repair, or NULL if none was tried. */
static void describe_ground(char *to, const proflint_finding *finding, const char *refusal)
{
    const char *lead = "";
    const char *advice = finding->remedy;
    if (finding->needs) {
        lead = "the fix needs ";
        advice = finding->needs;
    } else if (finding->fix != PROFLINT_FIX_NONE) {
        advice = refusal ? refusal : "--mode enforce would mend it";
    }
    char message[QUOTED_MESSAGE_SIZE];
    copy_bounded(message, sizeof message, finding->message);
    char whole[2 * GROUND_SIZE];
    if (advice)
        snprintf(whole, sizeof whole, "%s: %s (%s%s)", finding->rule, message, lead, advice);
    else
        snprintf(whole, sizeof whole, "%s: %s", finding->rule, message);
    copy_bounded(to, GROUND_SIZE, whole);
}

static void add_ground(grounds *all, const proflint_finding *finding, const char *refusal)
{
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->rules[i], finding->rule) == 0)
            return;
    if (all->count == MOST_GROUNDS) {
        all->has_more = true;
        return;
    }
    all->rules[all->count] = finding->rule;
    describe_ground(all->texts[all->count++], finding, refusal);
}

bool is_ground(const proflint_report *report, const proflint_finding *finding)
{
    const proflint_finding *other;
    for (size_t i = 0; (other = proflint_report_finding(report, i)); i++)
        if (other->blocks)
            return finding->blocks;
    return finding->severity == PROFLINT_ERROR;
}

void add_grounds(grounds *all, const proflint_report *report)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (is_ground(report, finding))
            add_ground(all, finding, proflint_report_refusal(report));
}

const char *state_reason(grounds *all, uint64_t refused, uint64_t total)
{
    _Static_assert(MOST_GROUNDS * (GROUND_SIZE + 2) + 100 <= REASON_SIZE, "a reason must fit");
    char *end = all->reason;
    if (refused < total)
        end += snprintf(end, REASON_SIZE, "%" PRIu64 " of %" PRIu64 " profiles %s refused", refused,
                        total, refused == 1 ? "was" : "were");
    else
        end = stpcpy(end, "the upload was refused");
    for (size_t i = 0; i < all->count; i++)
        end = stpcpy(stpcpy(end, i == 0 ? ": " : "; "), all->texts[i]);
    stpcpy(end, all->has_more ? "; and more" : "");
    return all->reason;
}
