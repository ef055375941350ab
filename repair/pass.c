#include "repair/pass.h"

#include "repair/edit.h"

static void apply(void *editors, size_t dataset, const pl_pending_fix *fixes, size_t count)
{
    pl_apply_fixes((pl_editor *)editors + dataset, fixes, count);
}

static void apply_to_upload(void *editor, size_t dataset, const pl_pending_fix *fixes, size_t count)
{
    (void)dataset;
    for (size_t i = 0; i < count; i++)
        fixes[i].fix->apply(editor, fixes[i].hit);
}

pl_findings pl_run_upload_pass(pl_upload *upload, const pl_document *stand_in, const pl_plan *plan,
                               pl_arena *arena, pl_arena *scratch)
{
    pl_editor editor = {.settings = plan->settings, .scratch = arena, .upload = upload};
    pl_engine engine = {plan, arena, scratch, apply_to_upload, &editor, upload};
    return pl_run_rules(&engine, stand_in);
}

pl_findings pl_run_pass(pl_document *document, const pl_plan *plan, pl_ledger *ledger,
                        pl_arena *arena, pl_arena *scratch)
{
    pl_editor *editors = PL_NEW(arena, pl_editor, document->dataset_count);
    size_t first_profile = 0;
    for (size_t i = 0; i < document->dataset_count; i++) {
        pl_dataset *data = &document->datasets[i];
        editors[i] = (pl_editor){
            .data = data,
            .settings = plan->settings,
            .scratch = scratch,
            .ledger = ledger,
            .accounts = ledger ? ledger->items + first_profile : NULL,
            .samples_read = data->samples.count,
        };
        first_profile += data->profiles.count;
    }

    pl_engine engine = {
        .plan = plan,
        .arena = arena,
        .scratch = scratch,
        .apply = apply,
        .context = editors,
    };
    return pl_run_rules(&engine, document);
}
