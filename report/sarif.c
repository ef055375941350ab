#include "report/sarif.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "report/catalogue.h"
#include "report/json_tree.h"

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* In SARIF's messages {0} is a placeholder and [text](target) a link. */
static const char *literal(pl_arena *arena, const char *text)
{
    pl_buffer out = {.arena = arena};
    for (const char *c = text; *c; c++) {
        pl_str byte = {(const uint8_t *)c, 1};
        if (*c == '{' || *c == '}')
            pl_append(&out, byte);
        else if (*c == '(' && c > text && c[-1] == ']')
            pl_append_text(&out, " ");
        pl_append(&out, byte);
    }
    return pl_buffer_text(&out);
}

static bool stands_for_itself(char c)
{
    return pl_is_letter(c) || pl_is_digit(c) || strchr("-._~/", c);
}

/* A relative path stays relative, which is how a code host finds the file in its repository. */
static const char *uri_of(pl_arena *arena, const char *path)
{
    if (strcmp(path, "-") == 0)
        return "stdin";
    pl_buffer uri = {.arena = arena};
    pl_append_text(&uri, *path == '/' ? "file://" : "");
    for (const char *c = path; *c; c++) {
        bool starts_name = c == path || c[-1] == '/';
        if (starts_name && c[0] == '.' && c[1] == '/')
            c++;
        else if (!stands_for_itself(*c))
            pl_append_format(&uri, "%%%02X", (unsigned char)*c);
        else if (*c != '/' || !starts_name || c == path)
            pl_append(&uri, (pl_str){(const uint8_t *)c, 1});
    }
    return uri.size > 0 ? pl_buffer_text(&uri) : ".";
}

static cJSON *add_message(pl_json *json, const char *key, const char *text)
{
    cJSON *message = pl_json_object(json, json->root, key);
    pl_json_text(json, message, "text", text);
    return message;
}

static void put_rule(pl_buffer *out, const pl_rule *rule)
{
    pl_arena *arena = out->arena;
    pl_buffer text = {.arena = arena};
    pl_buffer markdown = {.arena = arena};
    pl_render_explanation(&text, rule, false);
    pl_render_rule_markdown(&markdown, rule);
    const char *help = literal(arena, pl_buffer_text(&text));
    const char *formatted_help = literal(arena, pl_buffer_text(&markdown));
    const char *summary = literal(arena, rule->summary);
    const char *first_paragraph = literal(
        arena, pl_format(arena, "%.*s", (int)strcspn(rule->explanation, "\n"), rule->explanation));
    const char *family = pl_format(arena, "%.*s", (int)strcspn(rule->id, "/"), rule->id);

    pl_json json = pl_json_begin();
    pl_json_text(&json, json.root, "id", rule->id);
    add_message(&json, "shortDescription", summary);
    add_message(&json, "fullDescription", first_paragraph);
    pl_json_text(&json, add_message(&json, "help", help), "markdown", formatted_help);
    pl_json_text(&json, pl_json_object(&json, json.root, "defaultConfiguration"), "level",
                 pl_severity_name(pl_gravest_severity(rule)));
    cJSON *tags = pl_json_array(&json, pl_json_object(&json, json.root, "properties"), "tags");
    pl_json_text(&json, tags, NULL, family);
    pl_json_text(&json, tags, NULL, pl_origin_name(rule->origin));
    pl_json_end(&json, out);
}

void pl_render_sarif_start(pl_buffer *out, pl_catalogue catalogue)
{
    pl_append_text(out, "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{\n"
                        "\"tool\":{\"driver\":{\"name\":\"proflint\","
                        "\"version\":\"" PROFLINT_VERSION "\","
                        "\"semanticVersion\":\"" PROFLINT_VERSION "\",\"rules\":[\n");
    for (size_t i = 0; i < catalogue.count; i++) {
        pl_append_text(out, i > 0 ? "," : "");
        put_rule(out, catalogue.rules[i]);
    }
    pl_append_text(out, "]}},\"results\":[\n");
}

/* A profile has no lines, but GitHub shows only results that name one. */
static cJSON *add_location(pl_json *json, const char *uri)
{
    cJSON *location = pl_json_object(json, pl_json_array(json, json->root, "locations"), NULL);
    cJSON *physical = pl_json_object(json, location, "physicalLocation");
    pl_json_text(json, pl_json_object(json, physical, "artifactLocation"), "uri", uri);
    pl_json_count(json, pl_json_object(json, physical, "region"), "startLine", 1);
    return location;
}

/* Viewers show little but the message, so it says where, who minds and what to do. */
static const char *describe(pl_arena *arena, const proflint_finding *finding)
{
    pl_buffer text = {.arena = arena};
    pl_append_text(&text, finding->message);
    if (*finding->path)
        pl_append_format(&text, "\nat: %s", finding->path);
    if (finding->count > 1)
        pl_append_format(&text, "\noccurrences: %" PRIu64, finding->count);
    for (size_t i = 0; i < finding->detail_count; i++)
        pl_append_format(&text, "\n%s: %s", finding->details[i]->label, finding->details[i]->text);
    pl_append_format(&text, "\neffect: %s", finding->effect);
    for (size_t i = 0; i < finding->judgement_count; i++)
        if (!strstr(finding->effect, finding->judgements[i]->reason))
            pl_append_format(&text, "\n%s", finding->judgements[i]->reason);

    const char *fix_class = pl_fix_class_name(finding->fix);
    if (finding->remedy && !fix_class)
        pl_append_format(&text, "\nhelp: %s", finding->remedy);
    else if (finding->remedy)
        pl_append_format(&text, "\nfix (%s%s): %s", finding->needs ? "needs " : "",
                         finding->needs ? finding->needs : fix_class, finding->remedy);
    return literal(arena, pl_buffer_text(&text));
}

static void add_verdict(pl_json *json, cJSON *object, const proflint_judgement *judgement)
{
    pl_json_text(json, object, judgement->target, pl_verdict_name(judgement->verdict));
}

static void add_properties(pl_json *json, const pl_finding *whole, const pl_judgements *verdicts)
{
    const proflint_finding *finding = &whole->shown;
    cJSON *properties = pl_json_object(json, json->root, "properties");
    pl_json_count(json, properties, "count", finding->count);
    if (whole->sites.items[0].has_offset)
        pl_json_count(json, properties, "offset", finding->offset);
    if (finding->record >= 0)
        pl_json_count(json, properties, "record", (uint64_t)finding->record);
    pl_json_text(json, properties, "fix", pl_fix_class_name(finding->fix));
    pl_json_text(json, properties, "needs", finding->needs);
    if (verdicts->count == 0)
        return;
    cJSON *on_finding = pl_json_object(json, properties, "targets");
    for (size_t i = 0; i < finding->judgement_count; i++)
        add_verdict(json, on_finding, finding->judgements[i]);
    cJSON *on_input = pl_json_object(json, properties, "verdicts");
    for (size_t i = 0; i < verdicts->count; i++)
        add_verdict(json, on_input, &verdicts->items[i]);
}

static void put_result(pl_buffer *out, const pl_finding *whole, const pl_judgements *verdicts,
                       const char *uri)
{
    const proflint_finding *finding = &whole->shown;
    const char *message = describe(out->arena, finding);

    pl_json json = pl_json_begin();
    pl_json_text(&json, json.root, "ruleId", finding->rule);
    pl_json_text(&json, json.root, "level", pl_severity_name(finding->severity));
    add_message(&json, "message", message);
    cJSON *location = add_location(&json, uri);
    if (*finding->path) {
        cJSON *logical =
            pl_json_object(&json, pl_json_array(&json, location, "logicalLocations"), NULL);
        pl_json_text(&json, logical, "fullyQualifiedName", finding->path);
        pl_json_text(&json, logical, "kind", "member");
    }
    if (finding->fingerprint) {
        /* GitHub reads only the second. Without it, it would hash the file's first line, and open
         * a new alert for every new profile. */
        cJSON *prints = pl_json_object(&json, json.root, "partialFingerprints");
        pl_json_text(&json, prints, "proflint/v1", finding->fingerprint);
        pl_json_text(&json, prints, "primaryLocationLineHash", finding->fingerprint);
    }
    add_properties(&json, whole, verdicts);
    pl_json_end(&json, out);
}

void pl_render_sarif_results(pl_buffer *out, const pl_result *result, const char *input)
{
    const char *uri = uri_of(out->arena, input);
    for (size_t i = 0; i < result->findings.count; i++) {
        pl_append_text(out, i > 0 ? "," : "");
        put_result(out, result->findings.items[i], &result->verdicts, uri);
    }
}

void pl_render_sarif_notification(pl_buffer *out, const char *input, const char *cause)
{
    pl_arena *arena = out->arena;
    const char *message = literal(
        arena,
        pl_printable(arena, pl_str_of(input ? pl_format(arena, "%s: %s", input, cause) : cause)));
    const char *uri = input ? uri_of(arena, input) : NULL;

    pl_json json = pl_json_begin();
    pl_json_text(&json, json.root, "level", "error");
    add_message(&json, "message", message);
    if (uri)
        add_location(&json, uri);
    pl_json_end(&json, out);
}
