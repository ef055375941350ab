#include "report/junit.h"

#include "base/utf8.h"

static const char *entity_for(char c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    default:
        return NULL;
    }
}

/* Printable text as XML. U+FFFE and U+FFFF are printable UTF-8, but no XML may hold them. */
static const char *escaped(pl_arena *arena, const char *text)
{
    pl_buffer out = {.arena = arena};
    for (const char *c = text; *c; c++) {
        const char *entity = entity_for(*c);
        if (entity) {
            pl_append_text(&out, entity);
        } else if (c[0] == '\xef' && c[1] == '\xbf' && (c[2] == '\xbe' || c[2] == '\xbf')) {
            c += 2;
            pl_append_format(&out, "\\xef\\xbf\\x%02x", (unsigned char)*c);
        } else {
            pl_append(&out, (pl_str){(const uint8_t *)c, 1});
        }
    }
    return pl_buffer_text(&out);
}

/* Any bytes as XML. */
static const char *attribute(pl_arena *arena, const char *bytes)
{
    return escaped(arena, pl_printable(arena, pl_str_of(bytes)));
}

static void put_findings(pl_buffer *out, const pl_result *result, const char *input)
{
    pl_arena *arena = out->arena;
    pl_buffer report = {.arena = arena};
    pl_render_text(&report, result, input, NULL, false);
    const char *body = escaped(arena, pl_buffer_text(&report));
    if (result->ok) {
        pl_append_format(out, "      <system-out>%s</system-out>\n", body);
        return;
    }
    const proflint_finding *gravest = &result->findings.items[0]->shown;
    pl_append_format(out, "      <failure type=\"%s\" message=\"%s: %s\">%s</failure>\n",
                     gravest->rule, gravest->rule, escaped(arena, gravest->message), body);
}

static void put_verdicts(pl_buffer *out, const pl_judgements *verdicts)
{
    if (verdicts->count == 0)
        return;
    pl_append_text(out, "    <properties>\n");
    for (size_t i = 0; i < verdicts->count; i++)
        pl_append_format(out, "      <property name=\"verdict.%s\" value=\"%s\"/>\n",
                         verdicts->items[i].target, pl_verdict_name(verdicts->items[i].verdict));
    pl_append_text(out, "    </properties>\n");
}

void pl_render_junit_suite(pl_buffer *out, const pl_result *result, const char *input)
{
    const char *name = attribute(out->arena, input);
    bool has_findings = result->findings.count > 0;
    bool is_unchecked = !result->ok && !has_findings;
    pl_append_format(out,
                     "  <testsuite name=\"%s\" tests=\"1\" failures=\"%d\" errors=\"%d\" "
                     "skipped=\"0\" time=\"0\">\n",
                     name, !result->ok && has_findings, is_unchecked);
    put_verdicts(out, &result->verdicts);
    pl_append_format(out,
                     "    <testcase classname=\"proflint\" name=\"%s\" file=\"%s\" time=\"0\">\n",
                     name, name);
    if (has_findings) {
        put_findings(out, result, input);
    } else if (is_unchecked) {
        const char *cause = attribute(out->arena, result->failure ? result->failure : "no result");
        pl_append_format(out, "      <error type=\"unchecked\" message=\"%s\">%s: %s</error>\n",
                         cause, name, cause);
    }
    pl_append_text(out, "    </testcase>\n  </testsuite>\n");
}
