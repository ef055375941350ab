#include "repair/edit.h"
#include "rules/mapping/evidence/address_space.h"

enum {
    REPEATED,
    DIFFERENT,
};

/* Whether two mappings differ in no more than their flags. */
static bool are_the_same(const pl_dataset *data, uint32_t a, uint32_t b)
{
    const pl_mappings *m = &data->mappings;
    pl_str labels_a = {(const uint8_t *)(data->labels.attribute + m->labels[a].start),
                       m->labels[a].count * sizeof(pl_ref)};
    pl_str labels_b = {(const uint8_t *)(data->labels.attribute + m->labels[b].start),
                       m->labels[b].count * sizeof(pl_ref)};
    return pl_str_equal(labels_a, labels_b) && m->start[a] == m->start[b] &&
           m->limit[a] == m->limit[b] && m->offset[a] == m->offset[b] &&
           pl_str_equal(pl_text(data, m->filename[a]), pl_text(data, m->filename[b])) &&
           pl_str_equal(pl_text(data, m->build_id[a]), pl_text(data, m->build_id[b])) &&
           pl_str_equal(pl_unknown_fields(data, PL_MAPPINGS, a),
                        pl_unknown_fields(data, PL_MAPPINGS, b));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_address_space space = {.data = data, .arena = check->scratch};
    pl_sort_ranges(&space);
    for (uint32_t i = 1; i < space.count; i++) {
        uint32_t row = space.ranges[i].mapping;
        uint32_t earlier = space.ranges[i - 1].farthest;
        if (!pl_holds(data, earlier, space.ranges[i].start))
            continue;
        bool is_repeat = are_the_same(data, row, earlier);
        if (pl_flag_hint(check, is_repeat ? REPEATED : DIFFERENT, pl_at_row(PL_MAPPINGS, row),
                         earlier))
            pl_say(check, "the mapping %s that of \"%s\"", is_repeat ? "repeats" : "overlaps",
                   pl_quote(check, data->mappings.filename[earlier]));
    }
}

static void merge(pl_editor *edit, pl_hit hit)
{
    pl_mappings *mappings = &edit->data->mappings;
    uint32_t row = hit.place.row;
    uint32_t heir = (uint32_t)hit.hint;
    mappings->has_functions[heir] &= mappings->has_functions[row];
    mappings->has_filenames[heir] &= mappings->has_filenames[row];
    mappings->has_line_numbers[heir] &= mappings->has_line_numbers[row];
    mappings->has_inline_frames[heir] &= mappings->has_inline_frames[row];
    pl_merge_row(edit, PL_MAPPINGS, row, heir);
}

/* clang-format off */
const pl_rule pl_rule_mapping_overlap = {
    .id = "mapping/overlap",
    .origin = PROFLINT_HEURISTIC,
    .summary = "mappings whose ranges intersect",
    .explanation =
        "One process cannot have two things at an address, but a profile of several processes "
        "can, and each location names its mapping anyway. A mapping that is merely written twice "
        "is merged, and keeps the symbol flags that both had.",
    .stage = PL_STAGE_WASTE,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_STRINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [REPEATED] = {
            .when = "they have the same range, offset, file and build id",
            .severity = PROFLINT_NOTE,
            .traits = PL_WASTE,
            .effect = "the file is larger than it need be",
            .fix = PL_SAFE(merge, "merge them"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_NOTE,
            .effect = "an address alone does not tell its binary",
        },
    },
};
