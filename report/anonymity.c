#include "report/anonymity.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "report/json_tree.h"

static void put_count(pl_buffer *out, const char *verb, uint64_t count, const char *noun,
                      const char *rest)
{
    if (count > 0)
        pl_append_format(out, "%10s  %" PRIu64 " %s%s%s\n", verb, count, noun, pl_plural(count),
                         rest);
}

static void put_redactions(pl_buffer *out, const pl_anonymity *outcome)
{
    const pl_redactions *done = &outcome->done;
    if (outcome->source != PL_FORMAT_UNKNOWN)
        pl_append_format(out, "%10s  from %s to pprof, so the faults of that format are gone\n",
                         "converted", pl_format_name(outcome->source));
    put_count(out, "replaced", done->strings, "string", ": names, paths, ids, keys and values");
    put_count(out, "replaced", done->numbers, "number", " in labels");
    put_count(out, "replaced", done->lost_words, "well-known word",
              ", in use as a name or value too");
    put_count(out, "blanked", done->blanked_bytes, "byte", " of unknown or unreadable data");
    if (done->has_extras)
        pl_append_format(out, "%10s  comments and original payloads\n",
                         outcome->has_dropped_extras ? "dropped" : "blanked");
    put_count(out, "dropped", done->headers, "HTTP header", "");
    put_count(out, "kept", done->kept_words, "well-known word", ", such as types, units and keys");
    pl_append_format(out,
                     "%10s  addresses, line numbers, values, times, labels with a unit, and the "
                     "lengths of strings\n",
                     "kept");
    for (size_t i = 0; i < outcome->differences.count; i++) {
        const pl_difference *one = &outcome->differences.items[i];
        pl_append_format(out, "%10s  %s[%s]: %" PRIu64 " before, %" PRIu64 " after\n", "differs",
                         pl_severity_name(one->severity), one->rule, one->before, one->after);
    }
}

static void render_text(pl_buffer *out, const pl_result *result, const char *input,
                        const char *output)
{
    if (result->ok)
        put_redactions(out, result->anonymity);
    pl_append_printable(out, pl_str_of(input));
    if (!result->ok) {
        pl_append_format(out, ": not anonymized: %s\n", result->refusal);
        return;
    }
    size_t count = result->findings.count;
    if (result->anonymity->differences.count > 0)
        pl_append_text(out, ": anonymized, but the findings differ");
    else if (count == 0)
        pl_append_text(out, ": anonymized, with no findings before or after");
    else
        pl_append_format(out, ": anonymized, with the same %zu finding%s", count, pl_plural(count));
    if (output) {
        pl_append_text(out, "; wrote ");
        pl_append_printable(out, pl_str_of(output));
    }
    pl_append_text(out, "\n");
}

static void add_outcome(pl_json *json, const pl_anonymity *outcome)
{
    const pl_redactions *done = &outcome->done;
    const char *extras = outcome->has_dropped_extras ? "dropped" : "blanked";
    pl_json_text(json, json->root, "converted_from",
                 outcome->source != PL_FORMAT_UNKNOWN ? pl_format_name(outcome->source) : NULL);
    pl_json_count(json, json->root, "replaced_strings", done->strings);
    pl_json_count(json, json->root, "replaced_numbers", done->numbers);
    pl_json_count(json, json->root, "replaced_words", done->lost_words);
    pl_json_count(json, json->root, "kept_words", done->kept_words);
    pl_json_count(json, json->root, "blanked_bytes", done->blanked_bytes);
    pl_json_count(json, json->root, "dropped_headers", done->headers);
    pl_json_text(json, json->root, "comments_and_payloads", done->has_extras ? extras : NULL);
    pl_json_add(json, json->root, "same_findings",
                cJSON_CreateBool(outcome->differences.count == 0));
    cJSON *list = pl_json_array(json, json->root, "differences");
    for (size_t i = 0; i < outcome->differences.count; i++) {
        const pl_difference *one = &outcome->differences.items[i];
        cJSON *entry = pl_json_object(json, list, NULL);
        pl_json_text(json, entry, "rule", one->rule);
        pl_json_text(json, entry, "severity", pl_severity_name(one->severity));
        pl_json_count(json, entry, "before", one->before);
        pl_json_count(json, entry, "after", one->after);
    }
}

static const char *in_utf8(pl_arena *arena, const char *name)
{
    pl_buffer valid = {.arena = arena};
    pl_append_valid(&valid, pl_str_of(name));
    return pl_buffer_text(&valid);
}

static void render_json(pl_buffer *out, const pl_result *result, const char *input,
                        const char *output)
{
    input = in_utf8(out->arena, input);
    output = output ? in_utf8(out->arena, output) : NULL;
    pl_json json = pl_json_begin();
    pl_json_text(&json, json.root, "input", input);
    pl_json_text(&json, json.root, "output", output);
    pl_json_text(&json, json.root, "format", pl_format_name(result->format));
    pl_json_add(&json, json.root, "ok", cJSON_CreateBool(result->ok));
    if (result->ok)
        add_outcome(&json, result->anonymity);
    else
        pl_json_text(&json, json.root, "refusal", result->refusal);
    pl_json_end(&json, out);
}

void pl_render_anonymity(pl_buffer *out, const pl_result *result, proflint_style style,
                         const char *input, const char *output)
{
    (style == PROFLINT_STYLE_JSON ? render_json : render_text)(out, result, input, output);
}
