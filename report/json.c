/* A result for programs. */
#include <stdio.h>

#include "base/utf8.h"
#include "report/json_tree.h"
#include "report/result.h"

static const char *valid_name(pl_arena *arena, const char *name)
{
    if (!name)
        return NULL;
    pl_buffer text = {.arena = arena};
    pl_append_valid(&text, pl_str_of(name));
    return pl_buffer_text(&text);
}

static void add_position(pl_json *json, cJSON *object, const proflint_place *place)
{
    if (place->record >= 0)
        pl_json_count(json, object, "record", (uint64_t)place->record);
    pl_json_text(json, object, "path", place->path);
    pl_json_count(json, object, "offset", place->offset);
}

static void add_occurrences(pl_json *json, cJSON *object, const pl_finding *finding,
                            const pl_result *result)
{
    pl_json_count(json, object, "count", finding->shown.count);
    if (result->job == PROFLINT_DELTA)
        pl_json_text(json, object, "in",
                     finding->is_in_output         ? "output"
                     : finding->shown.is_in_before ? "before"
                                                   : "after");
    add_position(json, object, &finding->sites.items[0].shown);
    pl_json_text(json, object, "message", finding->shown.message);
    if (!result->lists_places)
        return;
    cJSON *places = pl_json_add(json, object, "places", cJSON_CreateArray());
    for (size_t i = 1; i < finding->sites.count; i++) {
        cJSON *place = pl_json_add(json, places, NULL, cJSON_CreateObject());
        add_position(json, place, &finding->sites.items[i].shown);
        pl_json_text(json, place, "message", finding->sites.items[i].message);
    }
}

static void add_judgements(pl_json *json, cJSON *object, const proflint_finding *finding)
{
    if (finding->judgement_count == 0)
        return;
    cJSON *targets = pl_json_add(json, object, "targets", cJSON_CreateObject());
    for (size_t i = 0; i < finding->judgement_count; i++) {
        const proflint_judgement *judgement = finding->judgements[i];
        cJSON *target = pl_json_add(json, targets, judgement->target, cJSON_CreateObject());
        pl_json_text(json, target, "verdict", pl_verdict_name(judgement->verdict));
        pl_json_text(json, target, "effect", judgement->reason);
    }
}

/* A label that comes again is numbered, since readers keep only one of two equal keys. */
static void add_details(pl_json *json, cJSON *object, const proflint_finding *finding)
{
    cJSON *details = pl_json_add(json, object, "details", cJSON_CreateObject());
    for (size_t i = 0; i < finding->detail_count; i++) {
        const char *label = finding->details[i]->label;
        size_t number = 1;
        for (size_t earlier = 0; earlier < i; earlier++)
            number += strcmp(finding->details[earlier]->label, label) == 0;
        char key[96];
        snprintf(key, sizeof key, "%.64s %zu", label, number);
        json->has_failed |=
            !cJSON_AddStringToObject(details, number == 1 ? label : key, finding->details[i]->text);
    }
}

static void add_finding(pl_json *json, cJSON *array, const pl_finding *whole,
                        const pl_result *result)
{
    const proflint_finding *finding = &whole->shown;
    cJSON *object = pl_json_add(json, array, NULL, cJSON_CreateObject());
    pl_json_text(json, object, "rule", finding->rule);
    pl_json_text(json, object, "severity", pl_severity_name(finding->severity));
    pl_json_text(json, object, "origin", pl_origin_name(finding->origin));
    add_occurrences(json, object, whole, result);
    pl_json_text(json, object, "when", whole->kind->when);
    pl_json_text(json, object, "effect", finding->effect);
    add_judgements(json, object, finding);
    pl_json_text(json, object, "fix", pl_fix_class_name(finding->fix));
    pl_json_text(json, object, "remedy", finding->remedy);
    pl_json_text(json, object, "needs", finding->needs);
    pl_json_text(json, object, "fingerprint", finding->fingerprint);
    if (pl_is_rewriting(result->job))
        pl_json_add(json, object, "blocks", cJSON_CreateBool(finding->blocks));

    add_details(json, object, finding);
}

static void add_fix(pl_json *json, cJSON *array, const pl_finding *whole, const pl_result *result)
{
    const proflint_finding *finding = &whole->shown;
    cJSON *object = pl_json_add(json, array, NULL, cJSON_CreateObject());
    pl_json_text(json, object, "rule", finding->rule);
    pl_json_text(json, object, "class", pl_fix_class_name(finding->fix));
    pl_json_text(json, object, "severity", pl_severity_name(finding->severity));
    add_occurrences(json, object, whole, result);
    pl_json_text(json, object, "when", whole->kind->when);
    pl_json_text(json, object, "effect", finding->effect);
    pl_json_text(json, object, "remedy", finding->remedy);
}

static void add_total(pl_json *json, cJSON *array, const proflint_total *total)
{
    cJSON *object = pl_json_add(json, array, NULL, cJSON_CreateObject());
    pl_json_text(json, object, "type", total->type);
    pl_json_text(json, object, "unit", total->unit);
    pl_json_add(json, object, "before", cJSON_CreateRaw(total->before));
    pl_json_add(json, object, "after", cJSON_CreateRaw(total->after));
    pl_json_add(json, object, "lost", cJSON_CreateRaw(total->lost));
    pl_json_add(json, object, "lost_percent", cJSON_CreateNumber(total->lost_percent));
    if (total->is_dropped)
        pl_json_add(json, object, "dropped", cJSON_CreateTrue());
    if (total->delta) {
        pl_json_add(json, object, "delta", cJSON_CreateRaw(total->delta));
        pl_json_text(json, object, "kind", total->is_gauge ? "gauge" : "counter");
    }
}

static void add_repair(pl_json *json, const pl_result *result)
{
    pl_json_add(json, json->root, "changed", cJSON_CreateBool(result->changed));
    pl_json_text(json, json->root, "refusal", result->refusal);
    cJSON *fixes = pl_json_add(json, json->root, "fixes", cJSON_CreateArray());
    for (size_t i = 0; i < result->fixes.count; i++)
        add_fix(json, fixes, result->fixes.items[i], result);
    cJSON *totals = pl_json_add(json, json->root, "totals", cJSON_CreateArray());
    for (size_t i = 0; i < result->totals.count; i++)
        add_total(json, totals, &result->totals.items[i]);
}

static void add_verdicts(pl_json *json, const pl_result *result)
{
    const pl_judgements *all = &result->verdicts;
    cJSON *verdicts = pl_json_add(json, json->root, "verdicts", cJSON_CreateObject());
    cJSON *reasons =
        all->count > 0 ? pl_json_add(json, json->root, "reasons", cJSON_CreateObject()) : NULL;
    for (size_t i = 0; i < all->count; i++) {
        pl_json_text(json, verdicts, all->items[i].target, pl_verdict_name(all->items[i].verdict));
        pl_json_text(json, reasons, all->items[i].target, all->items[i].reason);
    }
}

static void add_otlp(pl_json *json, const pl_result *result)
{
    pl_json_text(json, json->root, "layout", result->layout);
    pl_json_add(json, json->root, "layout_guessed", cJSON_CreateBool(result->is_layout_guessed));
    pl_json_text(json, json->root, "encoding", result->is_json ? "json" : "protobuf");
    pl_json_count(json, json->root, "records", result->record_count);
    pl_json_count(json, json->root, "profiles", result->profile_count);
    pl_json_count(json, json->root, "samples", result->sample_count);
}

static void add_conversion(pl_json *json, const pl_result *result)
{
    pl_json_text(json, json->root, "output_format",
                 result->is_output_chrome     ? "chrome-json"
                 : result->is_output_editable ? "json"
                                              : pl_format_name(result->output_format));
    pl_json_text(json, json->root, "output_layout", result->output_layout);
    if (result->keeps_faults)
        pl_json_add(json, json->root, "unmended", cJSON_CreateTrue());
}

static void add_omissions(pl_json *json, const pl_result *result)
{
    cJSON *omitted = pl_json_add(json, json->root, "omitted", cJSON_CreateArray());
    for (size_t i = 0; i < result->omissions.list.count; i++) {
        cJSON *object = pl_json_add(json, omitted, NULL, cJSON_CreateObject());
        pl_json_text(json, object, "what", result->omissions.list.items[i].what);
        pl_json_count(json, object, "count", result->omissions.list.items[i].count);
    }
}

void pl_render_json(pl_buffer *out, const pl_result *result, const char *input, const char *output)
{
    input = valid_name(out->arena, input);
    output = valid_name(out->arena, output);
    const char *before = valid_name(out->arena, result->before);
    const char *failure = valid_name(out->arena, result->failure);

    pl_json json = pl_json_begin();
    pl_json_text(&json, json.root, "input", input);
    if (result->job == PROFLINT_DELTA)
        pl_json_text(&json, json.root, "before", before);
    if (pl_is_rewriting(result->job))
        pl_json_text(&json, json.root, "output", output);
    pl_json_text(&json, json.root, "format", pl_format_name(result->format));
    if (result->format == PL_FORMAT_OTLP)
        add_otlp(&json, result);
    cJSON *wrapping = pl_json_add(&json, json.root, "wrapping", cJSON_CreateArray());
    for (size_t i = 0; i < result->layer_count; i++)
        pl_json_text(&json, wrapping, NULL, result->layers[i]);
    pl_json_add(&json, json.root, "ok", cJSON_CreateBool(result->ok));
    if (failure)
        pl_json_text(&json, json.root, "error", failure);
    add_verdicts(&json, result);
    if (pl_is_rewriting(result->job))
        add_repair(&json, result);
    if (result->has_baseline)
        pl_json_count(&json, json.root, "known", result->known_count);
    if (result->job == PROFLINT_CONVERT || result->output_format != PL_FORMAT_UNKNOWN)
        add_conversion(&json, result);
    if (result->job == PROFLINT_CONVERT || result->job == PROFLINT_DELTA || result->output_layout ||
        result->omissions.list.count > 0)
        add_omissions(&json, result);

    cJSON *findings = pl_json_add(&json, json.root, "findings", cJSON_CreateArray());
    for (size_t i = 0; i < result->findings.count; i++)
        add_finding(&json, findings, result->findings.items[i], result);
    pl_json_end(&json, out);
}
