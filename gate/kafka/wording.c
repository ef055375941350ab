#include "gate/kafka/wording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/console.h"
#include "gate/watch/tally.h"

const char *outcome_of_letter(const record *from)
{
    if (from->ending == ENDING_DECLINED)
        return ending_names[ENDING_DECLINED];
    return outcome_names[from->made ? from->made->outcome : TURNED_AWAY];
}

char *reason_for_letter(const record *from)
{
    const decision *made = from->made;
    if (from->ending == ENDING_DECLINED)
        return format_text("the broker would not take the record%s: %s",
                           made && is_rewritten(made->outcome) ? " once it was mended" : "",
                           rd_kafka_err2str(from->objection));
    return made ? copy_text(made->reason)
                : format_text("the record could not be checked: %s", lapse_names[from->lapse]);
}

static void set_header(rd_kafka_headers_t *headers, const char *name, const char *text)
{
    rd_kafka_header_remove(headers, name);
    if (*text)
        rd_kafka_header_add(headers, name, -1, text, (ssize_t)strcspn(text, "\n"));
}

static bool is_first_fix_by_its_rule(const decision *made, size_t index)
{
    const remark *fix = &made->remarks[index];
    for (size_t i = 0; i < index; i++)
        if (made->remarks[i].is_fixed && strcmp(made->remarks[i].rule, fix->rule) == 0)
            return false;
    return fix->is_fixed;
}

static void mark_as_rewritten(rd_kafka_headers_t *headers, const decision *made)
{
    char *rules = copy_text("");
    for (size_t i = 0; i < made->remark_count; i++)
        if (is_first_fix_by_its_rule(made, i))
            extend_text(&rules, *rules ? "," : "", made->remarks[i].rule);
    set_header(headers, "proflint-mended", rules);
    free(rules);

    char count[24] = "";
    if (made->refused_count > 0)
        snprintf(count, sizeof count, "%" PRIu64, made->refused_count);
    set_header(headers, "proflint-refused-profiles", count);
}

static void mark_as_dead(rd_kafka_headers_t *headers, const record *from)
{
    char *reason = reason_for_letter(from);
    bool has_report = from->duty == DUTY_FULL_LETTER && from->made;
    set_header(headers, "proflint-outcome", outcome_of_letter(from));
    set_header(headers, "proflint-reason", reason);
    set_header(headers, "proflint-source", from->source);
    set_header(headers, "proflint-report", has_report ? from->made->report : "");
    set_header(headers, "proflint-omitted", from->duty == DUTY_NOTICE ? "record" : "");
    free(reason);
}

kafka_message word_message(const record *from)
{
    if (from->duty == DUTY_NOTICE) {
        kafka_message notice = {pl_str_of(from->source), pl_str_of(""),
                                .headers = require(rd_kafka_headers_new(0))};
        mark_as_dead(notice.headers, from);
        return notice;
    }
    kafka_message message = {from->key, from->value, PL_MAX(from->timestamp, 0),
                             require(rd_kafka_headers_copy(from->headers))};
    if (from->duty == DUTY_FULL_LETTER || from->duty == DUTY_BRIEF_LETTER) {
        mark_as_dead(message.headers, from);
    } else if (from->duty == DUTY_FORWARD && from->made && is_rewritten(from->made->outcome)) {
        message.value = from->made->rewritten.body;
        mark_as_rewritten(message.headers, from->made);
    }
    return message;
}
