/* What a profile says of itself, as a set of facts: each is a name and a text. */
#include <inttypes.h>
#include <stdio.h>

#include "transform/diff/source.h"

static void note(pl_diff_source *s, uint32_t name, uint32_t word)
{
    pl_diff *diff = s->diff;
    uint32_t key[] = {name, word};
    uint32_t fact = pl_diff_number_list(&diff->facts, key, PL_COUNT_OF(key));
    if (fact == diff->fact_sides.count)
        PL_PUSH(diff->arena, diff->fact_sides) = 0;
    diff->fact_sides.items[fact] |= (uint8_t)(1U << s->side);
}

void pl_diff_note_fact(pl_diff_source *s, const char *name, uint32_t word)
{
    if (word != 0)
        note(s, pl_diff_marker(s->diff, name, (pl_str){0}), word);
}

static uint32_t word_of_number(pl_diff *diff, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return pl_diff_word(diff, pl_str_of(digits));
}

static void note_number(pl_diff_source *s, const char *name, int64_t number)
{
    if (number != 0)
        pl_diff_note_fact(s, name, word_of_number(s->diff, number));
}

/* The field of a pprof that an attribute stands for; "" if it says only how to convert, and NULL
 * if it is no such attribute. */
static const char *field_of(pl_str key)
{
    static const char *const fields[] = {"drop_frames", "keep_frames", "doc_url"};
    static const char prefix[] = "pprof.profile.";
    if (pl_str_is(key, PL_KEY_TYPE_ORDER) || pl_str_starts_with(key, "proflint."))
        return "";
    if (pl_str_is(key, PL_KEY_DEFAULT_TYPE))
        return "default_sample_type";
    if (pl_str_starts_with(key, "pprof.profile.comment"))
        return "comment";
    key = pl_str_skip(key, pl_str_starts_with(key, prefix) ? sizeof prefix - 1 : 0);
    for (size_t i = 0; i < PL_COUNT_OF(fields); i++)
        if (pl_str_is(key, fields[i]))
            return fields[i];
    return NULL;
}

/* Empties the list of labels into facts. */
static void note_attributes(pl_diff_source *s, const char *what)
{
    pl_diff *diff = s->diff;
    for (size_t i = 0; i < s->listed.count; i++) {
        pl_diff_slice label = pl_diff_list_of(&diff->labels, s->listed.items[i].label);
        const char *field = field_of(pl_diff_text(diff, label.items[0]));
        bool is_compared = field ? *field != '\0' : diff->is_all_otlp;
        pl_omit(diff->uncompared, what, !field && !is_compared);
        for (size_t k = 1; is_compared && k < label.count; k++) {
            const pl_diff_scalar *scalar = pl_diff_object(&diff->scalars, label.items[k]);
            uint32_t word = scalar->kind == PL_ANY_INT
                                ? word_of_number(diff, (int64_t)scalar->content)
                                : (uint32_t)scalar->content;
            pl_diff_spend(diff, 1);
            if (field)
                pl_diff_note_fact(s, field, word);
            else
                note(s, label.items[0], word);
        }
    }
    s->listed.count = 0;
}

static void note_string(pl_diff_source *s, const char *name, pl_ref string)
{
    if (string != PL_UNSET)
        pl_diff_note_fact(s, name, pl_diff_read_word(s, string));
}

/* A container's times stand in for those that its profile lacks. */
static void note_times(pl_diff_source *s, uint32_t profile)
{
    const pl_dataset *data = s->data;
    uint64_t time = (uint64_t)data->profiles.time[profile];
    uint64_t duration = (uint64_t)data->profiles.duration[profile];
    if (data->containers.count > 0) {
        uint64_t end = (uint64_t)data->containers.end[0];
        time = time ? time : (uint64_t)data->containers.start[0];
        duration = duration == 0 && time != 0 && end > time ? end - time : duration;
    }
    note_number(s, "time_nanos", (int64_t)time);
    note_number(s, "duration_nanos", (int64_t)duration);
}

void pl_diff_read_header(pl_diff_source *s, uint32_t profile)
{
    const pl_dataset *data = s->data;
    const pl_profiles *from = &data->profiles;
    note_times(s, profile);
    note_number(s, "period", from->period[profile]);
    PL_EACH_ITEM (type, from->period_type[profile]) {
        note_string(s, "period_type", data->period_types.name[type]);
        note_string(s, "period_unit", data->period_types.unit[type]);
    }
    PL_EACH_ITEM (comment, from->comments[profile])
        note_string(s, "comment", data->comments.text[comment]);
    note_string(s, "default_sample_type", from->default_type[profile]);
    note_string(s, "drop_frames", from->drop_frames[profile]);
    note_string(s, "keep_frames", from->keep_frames[profile]);
    note_string(s, "doc_url", from->doc_url[profile]);
    pl_diff_list_labels(s, PL_HEADER_LABEL_ATTRIBUTE, from->labels[profile]);
    pl_diff_list_pairs(s, from->pairs[profile], NULL);
    note_attributes(s, "profile attributes");
    pl_omit(s->diff->uncompared, "original payloads", from->payload[profile].size > 0);
}

void pl_diff_read_scope(pl_diff_source *s, uint32_t scope)
{
    const pl_scopes *from = &s->data->scopes;
    if (s->diff->is_all_otlp) {
        pl_diff_note_fact(s, "scope_name", pl_diff_word(s->diff, from->name[scope]));
        pl_diff_note_fact(s, "scope_version", pl_diff_word(s->diff, from->version[scope]));
    }
    pl_diff_list_pairs(s, from->pairs[scope], NULL);
    note_attributes(s, "scope attributes");
}
