#include "base/utf8.h"
#include "report/diff/comparison.h"
#include "report/json_tree.h"
#include "report/view/amount.h"

static const char *const side_keys[PL_DIFF_SIDES] = {"a", "b"};

static void add_sum(pl_json *json, cJSON *parent, const char *key, pl_sum sum)
{
    pl_json_add(json, parent, key, cJSON_CreateRaw(pl_exact_figure(sum).text));
}

static void add_input(pl_json *json, const pl_comparison *c, pl_diff_side side, const char *name)
{
    static const char *const treatments[] = {[PL_TAKEN_AS_IS] = "as-is",
                                             [PL_SEEN_THROUGH] = "seen-through",
                                             [PL_LEFT_UNREAD] = "unread"};
    const pl_compared_input *input = &c->inputs[side];
    cJSON *object = pl_json_object(json, json->root, side_keys[side]);
    pl_json_text(json, object, "input", name);
    pl_json_text(json, object, "format", pl_format_name(input->format));
    pl_json_text(json, object, "layout", input->layout);
    pl_json_count(json, object, "profiles", input->profile_count);
    pl_json_count(json, object, "samples", input->sample_count);
    pl_json_count(json, object, "stacks", c->outcome.stack_count[side]);
    cJSON *faults = pl_json_array(json, object, "faults");
    for (size_t i = 0; i < input->faults.count; i++) {
        const pl_input_fault *fault = &input->faults.items[i];
        cJSON *entry = pl_json_object(json, faults, NULL);
        pl_json_text(json, entry, "rule", fault->rule);
        pl_json_text(json, entry, "treatment", treatments[fault->treatment]);
        pl_json_count(json, entry, "count", fault->count);
        pl_json_text(json, entry, "message", fault->message);
    }
}

/* An object with a type and a number for each side that has it. */
static cJSON *add_amounts(pl_json *json, cJSON *array, const pl_diff_total *total,
                          const pl_sum *sums)
{
    cJSON *entry = pl_json_object(json, array, NULL);
    pl_diff_side named = total->name[PL_DIFF_A] ? PL_DIFF_A : PL_DIFF_B;
    pl_json_text(json, entry, "type", total->name[named]);
    pl_json_text(json, entry, "unit", total->unit[named]);
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++) {
        if (total->name[side])
            add_sum(json, entry, side_keys[side], sums[side]);
        else
            pl_json_text(json, entry, side_keys[side], NULL);
    }
    return entry;
}

static void add_totals(pl_json *json, const pl_diff_outcome *outcome)
{
    cJSON *array = pl_json_array(json, json->root, "totals");
    for (size_t i = 0; i < outcome->totals.count; i++) {
        const pl_diff_total *total = &outcome->totals.items[i];
        cJSON *entry = add_amounts(json, array, total, total->sum);
        pl_json_add(json, entry, "equal", cJSON_CreateBool(!total->differs));
        if (!total->is_renamed)
            continue;
        pl_json_text(json, entry, "type_in_b", total->name[PL_DIFF_B]);
        pl_json_text(json, entry, "unit_in_b", total->unit[PL_DIFF_B]);
    }
}

static void add_texts(pl_json *json, cJSON *parent, const char *key, const char *const *texts,
                      size_t count)
{
    cJSON *array = pl_json_array(json, parent, key);
    for (size_t i = 0; i < count; i++)
        pl_json_text(json, array, NULL, texts[i]);
}

static void add_item(pl_json *json, cJSON *entry, const pl_diff_outcome *outcome,
                     const pl_diff_item *item)
{
    if (item->fields.count > 0) {
        pl_json_text(json, entry, "subject", item->subject);
        cJSON *fields = pl_json_array(json, entry, "fields");
        for (size_t i = 0; i < item->fields.count; i++) {
            cJSON *field = pl_json_object(json, fields, NULL);
            pl_json_text(json, field, "name", item->fields.items[i].name);
            for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++)
                pl_json_text(json, field, side_keys[side], item->fields.items[i].text[side]);
        }
        pl_json_count(json, entry, "stacks", item->stack_count);
    } else {
        pl_json_count(json, entry, "depth", item->depth);
        add_texts(json, entry, "frames", item->frames.items, item->frames.count);
        add_texts(json, entry, "labels", item->labels.items, item->labels.count);
    }
    cJSON *values = pl_json_array(json, entry, "values");
    for (size_t i = 0; i < item->values.count; i++)
        add_amounts(json, values, &outcome->totals.items[item->values.items[i].total],
                    item->values.items[i].sum);
}

static void add_lists(pl_json *json, const pl_diff_outcome *outcome)
{
    static const char *const keys[PL_DIFF_KINDS] = {
        [PL_DIFF_MAPPING] = "mappings", [PL_DIFF_FRAME] = "frames", [PL_DIFF_LABEL] = "labels",
        [PL_DIFF_VALUE] = "changed",    [PL_DIFF_LOST] = "lost",    [PL_DIFF_ADDED] = "added",
        [PL_DIFF_HEADER] = "header",
    };
    for (pl_diff_kind kind = 0; kind < PL_DIFF_KINDS; kind++) {
        const pl_diff_list *list = &outcome->lists[kind];
        cJSON *object = pl_json_object(json, json->root, keys[kind]);
        pl_json_count(json, object, "count", list->count);
        cJSON *items = pl_json_array(json, object, "items");
        for (size_t i = 0; i < list->heaviest.count; i++)
            add_item(json, pl_json_object(json, items, NULL), outcome, &list->heaviest.items[i]);
    }
}

void pl_render_diff_json(pl_buffer *out, const pl_result *result, const char *const *names)
{
    const pl_comparison *c = result->comparison;
    const char *tolerance = pl_tolerance_text(out->arena, c->tolerance);
    const char *valid[PL_DIFF_SIDES];
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++) {
        pl_buffer name = {.arena = out->arena};
        pl_append_valid(&name, pl_str_of(names[side]));
        valid[side] = pl_buffer_text(&name);
    }

    pl_json json = pl_json_begin();
    pl_json_add(&json, json.root, "equal", cJSON_CreateBool(result->ok));
    pl_json_text(&json, json.root, "verdict",
                 result->ok           ? "equal"
                 : c->outcome.differs ? "different"
                                      : "unknown");
    pl_json_text(&json, json.root, "refusal", result->refusal);
    pl_json_add(&json, json.root, "tolerance", cJSON_CreateRaw(tolerance));
    pl_json_count(&json, json.root, "tolerated", c->outcome.tolerated);
    add_input(&json, c, PL_DIFF_A, valid[PL_DIFF_A]);
    add_input(&json, c, PL_DIFF_B, valid[PL_DIFF_B]);
    add_totals(&json, &c->outcome);
    add_lists(&json, &c->outcome);
    cJSON *uncompared = pl_json_array(&json, json.root, "not_compared");
    for (size_t i = 0; i < c->uncompared.list.count; i++) {
        cJSON *entry = pl_json_object(&json, uncompared, NULL);
        pl_json_text(&json, entry, "what", c->uncompared.list.items[i].what);
        pl_json_count(&json, entry, "count", c->uncompared.list.items[i].count);
    }
    pl_json_end(&json, out);
}
