#include "gate/listen/backend.h"

#include <stdlib.h>

/* All three take OTLP. */
static const char *choose_otlp_backend(const settings *list)
{
    static const char *const names[] = {"otel", "pyroscope", "parca"};
    const setting *ruling = find_setting(list, TARGET);
    for (size_t name = 0; ruling && name < COUNT_OF(names); name++) {
        for (size_t i = 0; i < list->count; i++) {
            const setting *item = &list->items[i];
            if (item->id == TARGET && item->layer == ruling->layer && item->text &&
                strstr(item->text, names[name]))
                return names[name];
        }
    }
    return names[0];
}

static bool shapes_backend(option_id id)
{
    return id == TARGET_LIMIT || id == MAX_SIZE || id == MAX_LAYERS || id == MAX_NESTING ||
           id == LAYOUT;
}

static backend new_backend(const char *name, const settings *list)
{
    backend made = {name, require(proflint_options_new())};
    proflint_options_add_targets(made.options, name);
    static const layer rising[] = {FROM_FILE, FROM_FLAG};
    for (size_t k = 0; k < COUNT_OF(rising); k++)
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i].layer == rising[k] && shapes_backend(list->items[i].id))
                apply_setting(&list->items[i], made.options);
    return made;
}

void open_backends(backends *self, const settings *list)
{
    *self = (backends){{
        [PROFLINT_ROUTE_INGEST] = new_backend("pyroscope", list),
        [PROFLINT_ROUTE_PUSH] = new_backend("pyroscope", list),
        [PROFLINT_ROUTE_OTLP] = new_backend(choose_otlp_backend(list), list),
        [PROFLINT_ROUTE_WRITE_RAW] = new_backend("parca", list),
    }};
}

/* The first finding for which the backend refuses, or NULL. */
static const proflint_finding *find_ground(const proflint_report *report)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (finding->judgement_count > 0 &&
            finding->judgements[0]->verdict == PROFLINT_VERDICT_REJECTED)
            break;
    return finding;
}

static void refuse(answer *given, const proflint_report *report, const char *verdict_reason)
{
    const proflint_finding *ground = find_ground(report);
    char *reason =
        ground ? format_text("%s: %s", ground->rule, ground->message) : copy_text(verdict_reason);
    copy_bounded(given->reason, sizeof given->reason, reason);
    free(reason);
    given->is_refusal = true;
    given->what =
        ground && strcmp(ground->rule, "upload/name") == 0 ? PROBLEM_BAD_NAME : PROBLEM_INVALID;
}

answer ask_backend(const backends *self, proflint_route route, proflint_upload *opened, int64_t now,
                   proflint_report *scratch)
{
    const backend *asked = &self->of[route];
    proflint_options_set_now(asked->options, now);
    answer given = {.backend = asked->name};
    for (size_t item = 0; item < proflint_upload_item_count(opened) && !given.is_refusal; item++) {
        proflint_upload_validate(opened, item, scratch, asked->options);
        const proflint_judgement *ruling = proflint_report_verdict(scratch, 0);
        if (ruling && ruling->verdict == PROFLINT_VERDICT_REJECTED)
            refuse(&given, scratch, ruling->reason);
    }
    return given;
}

void close_backends(backends *self)
{
    for (size_t i = 0; i < COUNT_OF(self->of); i++)
        proflint_options_free(self->of[i].options);
}
