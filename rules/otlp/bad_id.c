#include "base/base64.h"
#include "repair/edit.h"

enum {
    HEX_TEXT,
    WRONG_LENGTH,
    ZEROS,
    HALF_A_LINK,
    NO_LINK,
};

static void check_column(pl_check *check, pl_column column, const char *noun, size_t size)
{
    const pl_dataset *data = check->data;
    const pl_str *ids = pl_cells(data, column);
    bool is_link = pl_columns[column].table == PL_LINKS;
    for (uint32_t row = 0; row < pl_cell_count(data, column); row++) {
        pl_str id = ids[row];
        pl_place place = pl_at(column, row);
        if (id.size == 0) {
            if (is_link && row > 0 && !pl_is_blank_row(data, PL_LINKS, row) &&
                pl_flag_hint(check, HALF_A_LINK, place, size))
                pl_say(check, "the link has no %s", noun);
        } else if (id.size != size) {
            bool is_hex = id.size == 2 * size && pl_str_is_hex(id);
            if (pl_flag(check,
                        is_hex                ? HEX_TEXT
                        : pl_str_is_zeros(id) ? ZEROS
                                              : WRONG_LENGTH,
                        place))
                pl_say(check, "the %s has %zu bytes%s, and must have %zu", noun, id.size,
                       is_hex ? " of hex text" : "", size);
        } else if (!is_link && pl_str_is_zeros(id) && pl_flag(check, ZEROS, place)) {
            pl_say(check, "the %s is all zeros", noun);
        }
    }
}

/* Where entry 0 is no null entry, a blank link is the only way to say "none". */
static void check_blank_links(pl_check *check, const pl_dataset *data)
{
    if (pl_convention_of(data, PL_LINKS) != PL_BY_INDEX)
        return;
    PL_EACH_ENTRY (row, data->links)
        if ((data->links.trace_id[row].size == 0 || data->links.span_id[row].size == 0) &&
            pl_is_blank_row(data, PL_LINKS, row) &&
            pl_flag_hint(check, NO_LINK, pl_at_row(PL_LINKS, row), PL_UNSET))
            pl_say(check, "the link names neither a trace nor a span");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    check_column(check, PL_PROFILE_ID, "profile id", 16);
    check_column(check, PL_LINK_TRACE_ID, "trace id", 16);
    check_column(check, PL_LINK_SPAN_ID, "span id", 8);
    check_blank_links(check, data);
}

static void decode_hex(pl_editor *edit, pl_hit hit)
{
    pl_str text = ((const pl_str *)pl_cells(edit->data, hit.place.column))[hit.place.row];
    uint8_t *id = pl_alloc(edit->scratch, text.size / 2, 1);
    for (size_t i = 0; i < text.size / 2; i++)
        id[i] = (uint8_t)(16 * pl_hex_digit(text.data[2 * i]) + pl_hex_digit(text.data[2 * i + 1]));
    pl_set_text(edit, hit.place, (pl_str){id, text.size / 2});
}

static void fill_with_zeros(pl_editor *edit, pl_hit hit)
{
    pl_set_text(edit, hit.place, (pl_str){PL_NEW(edit->scratch, uint8_t, hit.hint), hit.hint});
}

/* clang-format off */
const pl_rule pl_rule_otlp_bad_id = {
    .id = "otlp/bad-id",
    .origin = PROFLINT_SPEC,
    .summary = "a profile, trace or span id of the wrong length",
    .explanation =
        "Profile and trace ids are 16 bytes and span ids 8, or else left out. A producer that "
        "stores the id's hex text makes it twice as long. Unsetting an id changes no value, so it "
        "counts for nothing against --max-loss.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [HEX_TEXT] = {
            .when = "it is hex text of the right number of digits",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "the Collector and Parca refuse the payload",
            .fix = PL_INFERRED(decode_hex, "store the bytes that the text spells"),
        },
        [WRONG_LENGTH] = {
            .when = "it has any other length",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "the Collector and Parca refuse the payload",
            .fix = PL_LOSSY(pl_fix_by_unsetting, "unset the id"),
        },
        [ZEROS] = {
            .when = "it is all zeros, where it may not be or at the wrong length",
            .severity = PROFLINT_WARNING,
            .effect = "Parca refuses the payload",
            .fix = PL_SAFE(pl_fix_by_unsetting, "unset the id"),
        },
        [HALF_A_LINK] = {
            .when = "a link has only one of its two ids",
            .severity = PROFLINT_NOTE,
            .effect = "Parca and profcheck refuse the payload",
            .fix = PL_SAFE(fill_with_zeros, "write the missing id as zeros, which also mean none"),
        },
        [NO_LINK] = {
            .when = "from layout 1.8, a link after the first is blank and lacks an id",
            .severity = PROFLINT_NOTE,
            .effect = "Parca and profcheck refuse the payload",
            .fix = PL_SAFE(pl_fix_by_merging, "remove it, and refer to link 0"),
        },
    },
};
