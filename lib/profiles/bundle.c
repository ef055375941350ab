#include "lib/profiles/bundle.h"

#include "lib/options.h"
#include "model/attribute.h"
#include "proto/encode.h"
#include "proto/json/json.h"
#include "proto/payload.h"
#include "repair/compact.h"
#include "repair/pass.h"
#include "rules/catalogue.h"
#include "transform/any.h"
#include "transform/merge.h"
#include "validate/blame.h"

/* How much of a document's faults would survive its being written anew. */
typedef enum fidelity {
    GARBLED, /* it would come to mean something else */
    MEANING, /* only faults of form would go */
    ALL,
} fidelity;

/* It would be written as an empty stack. */
static bool has_broken_slice(const pl_dataset *data)
{
    uint32_t count = data->samples.count;
    return data->has_slices && pl_next_outside(data->samples.stack, 0, count, 0, PL_BROKEN) < count;
}

/* Unless it returns GARBLED, the document is still as it was read. */
static fidelity fidelity_of(pl_workspace *space, pl_document *document)
{
    if (document->dataset_count == 0 || document->is_layout_guessed)
        return GARBLED;
    pl_plan plan = pl_make_plan(pl_all_rules, &pl_default_options.settings, false, &space->record);
    while (plan.count > 0 && plan.steps[plan.count - 1].stance.rule->stage > PL_STAGE_SHIFT)
        plan.count--;
    pl_findings findings = pl_run_pass(document, &plan, NULL, &space->record, &space->scratch);

    fidelity kept =
        pl_has_damage(document, PL_DAMAGE_JSON_SPELLING) || has_broken_slice(document->datasets)
            ? MEANING
            : ALL;
    for (size_t i = 0; i < findings.count; i++) {
        const pl_finding *finding = findings.items[i];
        if ((finding->kind->traits & PL_ROOT_CAUSE) || finding->leaves_unchecked)
            return GARBLED;
        if (finding->kind->severity == PROFLINT_ERROR)
            kept = MEANING;
    }
    return kept;
}

/* As pl_used_rows(), with the frames that are in no slice, since they are written too. */
static pl_marks find_needed(const pl_dataset *data, pl_arena *arena)
{
    pl_marks needed = {0};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        uint32_t count = pl_row_count(data, table);
        bool *rows = needed.rows[table] = PL_NEW(arena, bool, count);
        bool is_shared = pl_convention_of(data, table) > PL_INLINED;
        if (!pl_next_referrer(data, PL_NO_COLUMN, table) ||
            (is_shared && !pl_can_shed_rows(data, table)))
            memset(rows, true, count);
        PL_EACH_REFERRER (column, data, table)
            pl_mark_targets(data, column, needed.rows[pl_columns[column].table], rows);
        if (!is_shared || count == 0)
            continue;
        rows[0] = true;
        if (table == PL_MAPPINGS && count > 1 && pl_convention_of(data, table) != PL_BY_INDEX)
            rows[1] = true; /* the main binary */
    }
    return needed;
}

static bool is_one_request(const pl_document *document)
{
    return document->format == PL_FORMAT_OTLP && document->dataset_count > 0 &&
           !pl_has_damage(document, PL_DAMAGE_RESTARTED) &&
           !pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) &&
           !pl_has_damage(document, PL_DAMAGE_BAD_FRAMING);
}

bool pl_open_bundle(pl_bundle *bundle, pl_workspace *space, pl_str bytes, const pl_layout *layout)
{
    pl_reader reader = space->reader;
    reader.format = PL_FORMAT_OTLP;
    reader.layout = layout;
    pl_document document = pl_bare_piece(bytes).document;
    pl_decode_payload(&reader, &document, pl_recognise_payload(&reader, bytes));
    if (!is_one_request(&document))
        return false;

    bool is_unsure = document.is_layout_guessed || pl_has_damage(&document, PL_DAMAGE_NO_LAYOUT);
    *bundle = (pl_bundle){
        .outline = pl_outline_of(bytes, document.text.data != NULL, &space->result),
        .layout = is_unsure ? NULL : document.layout,
        .used = find_needed(document.datasets, &space->result),
    };
    bool is_outlined = bundle->outline.profile_count == pl_count_profiles(&document);
    /* Damage may be in profiles that go, and then what is left speaks for itself. */
    bool is_damaged = pl_has_wire_damage(&document) ||
                      pl_has_damage(&document, PL_DAMAGE_JSON_VALUE) ||
                      pl_has_damage(&document, PL_DAMAGE_JSON_SPELLING);
    bundle->may_shed = document.dataset_count == 1 && bundle->layout &&
                       (is_damaged || fidelity_of(space, &document) == ALL);
    pl_forget_document(&space->reader);
    return is_outlined;
}

/* Unlike a repair, it leaves the slices of stacks as they are. */
static pl_str write_like(const pl_bundle *bundle, pl_workspace *space, const pl_dataset *datasets,
                         const pl_layout *layout)
{
    pl_str model = bundle->outline.bytes;
    if (!bundle->outline.is_json)
        return pl_encode(datasets, layout, model.size, &space->result);
    pl_buffer text = {.arena = &space->result};
    pl_wire_to_json(&text, pl_encode(datasets, layout, model.size / 2, &space->record), layout,
                    pl_json_style_of(model, &space->record));
    return pl_buffer_bytes(&text);
}

/* A scope's order of types has an item for each profile, and is untrue once one has gone. */
static void drop_stale_orders(const pl_dataset *data, pl_edit_log *log, pl_arena *scratch)
{
    PL_EACH_ROW (group, data->scope_groups) {
        pl_span scope = data->scope_groups.scope[group];
        pl_span pairs = scope.count > 0 ? data->scopes.pairs[scope.start] : (pl_span){0};
        PL_EACH_ITEM (pair, pairs) {
            pl_any order = pl_parse_any(data->pairs.value[pair]);
            if (order.kind != PL_ANY_ARRAY ||
                !pl_str_is(pl_pair_key(data, pair), PL_KEY_TYPE_ORDER))
                continue;
            size_t count = 0;
            for (pl_str item; pl_take_item(&order.content, &item);)
                count++;
            if (count > data->scope_groups.profiles[group].count)
                PL_PUSH(scratch, log->removals) = (pl_removal){PL_PAIRS, pair, PL_UNSET};
        }
    }
}

/* Removes the entries that only the profiles that are gone had use for, and any unused ones that
 * lead to those. Returns whether there were some. */
static bool shed_entries(const pl_bundle *bundle, pl_dataset *data, pl_arena *scratch)
{
    pl_marks needed = find_needed(data, scratch);
    pl_marks spare = {0};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (!pl_can_shed_rows(data, table))
            continue;
        spare.rows[table] = PL_NEW(scratch, bool, pl_row_count(data, table));
        for (uint32_t row = 0; row < pl_row_count(data, table); row++)
            spare.rows[table][row] = bundle->used.rows[table][row] && !needed.rows[table][row];
    }
    pl_mark_users(data, &spare, scratch);

    pl_edit_log log = {0};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        uint32_t count = pl_can_shed_rows(data, table) ? pl_row_count(data, table) : 0;
        for (uint32_t row = 0; row < count; row++)
            if (spare.rows[table][row])
                PL_PUSH(scratch, log.removals) = (pl_removal){table, row, PL_UNSET};
    }
    drop_stale_orders(data, &log, scratch);
    pl_compact(data, &log, scratch);
    return log.removals.count > 0;
}

pl_str pl_select_profiles(const pl_bundle *bundle, pl_workspace *space, const bool *is_chosen)
{
    pl_str bytes = pl_sieve(&bundle->outline, is_chosen, &space->payload);
    pl_reader reader = space->reader;
    reader.payload = &space->record;
    pl_document *document = bundle->may_shed ? pl_read_back(&reader, bundle->layout, bytes) : NULL;
    if (document && fidelity_of(space, document) == ALL &&
        shed_entries(bundle, document->datasets, &space->record))
        bytes = write_like(bundle, space, document->datasets, bundle->layout);
    else
        bytes = pl_copy_str(&space->result, bytes);
    pl_forget_document(&space->reader);
    return bytes;
}

pl_str pl_join_requests(const pl_bundle *bundle, pl_workspace *space, const pl_str *requests,
                        const pl_layout *const *layouts, size_t count)
{
    PL_VECTOR(pl_dataset) all = {0};
    for (size_t i = 0; i < count; i++) {
        if (!layouts[i] || layouts[i] != layouts[0])
            return (pl_str){0};
        pl_document *document = pl_read_back(&space->reader, layouts[i], requests[i]);
        if (document->dataset_count == 0 || (i == 0 && fidelity_of(space, document) == GARBLED))
            return (pl_str){0};
        if (i > 0)
            pl_merge_dataset(all.items, document->datasets);
        for (size_t k = i > 0; k < document->dataset_count; k++)
            PL_PUSH(&space->record, all) = document->datasets[k];
        pl_arena_absorb(&space->product, &space->model);
    }
    pl_str joined = write_like(bundle, space, all.items, layouts[0]);
    pl_arena_clear(&space->product);
    pl_forget_document(&space->reader);
    return joined;
}
