#include "lib/pipeline.h"
#include "repair/pass.h"
#include "rules/catalogue.h"

pl_findings pl_examine(pl_workspace *space, const pl_settings *settings, pl_document *document,
                       pl_ledger *ledger)
{
    pl_findings findings =
        pl_run_pass(document, pl_all_rules, settings, ledger, &space->arena, &space->scratch);
    pl_place_findings(findings, document, &space->arena);
    return findings;
}

pl_result pl_result_for(const pl_document *document)
{
    return (pl_result){
        .format = document->format,
        .layers = document->layers,
        .layer_count = document->layer_count,
    };
}

void pl_list_findings(pl_result *result, pl_findings findings, pl_arena *arena)
{
    pl_findings *list = &result->findings;
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        if (finding->is_hidden)
            continue;
        PL_PUSH(arena, *list) = finding;
        size_t at = list->count - 1;
        for (; at > 0 && list->items[at - 1]->shown.severity < finding->shown.severity; at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = finding;
    }
}

void pl_validate(pl_workspace *space, const proflint_options *options, pl_document *document,
                 pl_result *result)
{
    pl_settings settings = options->settings;
    settings.notes |= options->fail_on == PROFLINT_NOTE;

    *result = pl_result_for(document);
    pl_list_findings(result, pl_examine(space, &settings, document, NULL), &space->arena);
    result->ok =
        result->findings.count == 0 || result->findings.items[0]->shown.severity < options->fail_on;
}

const pl_dataset *pl_read_reference(pl_workspace *space, pl_str bytes,
                                    const proflint_finding **fault)
{
    pl_document *document = pl_read(&space->reader, bytes);
    pl_findings findings = pl_examine(space, &pl_default_options.settings, document, NULL);
    for (size_t i = 0; i < findings.count; i++) {
        unsigned traits = findings.items[i]->kind->traits;
        if ((traits & PL_REFUSED) && !(traits & PL_REWRAPS)) {
            *fault = &findings.items[i]->shown;
            return NULL;
        }
    }
    return document->datasets;
}
