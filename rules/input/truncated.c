#include "rules/input/evidence/salvage.h"
#include "rules/references.h"
#include "rules/units.h"

enum {
    LEAST_GAPS = 6,
    USUAL_GAP = 8,
    WIDEST_GAP = 32,
};

enum {
    SALVAGE,
    LAST_RECORD,
    CUT,
    NO_TRAILER,
    NO_PROFILES,
};

/* PL_DAMAGE_KIND_COUNT if the reader saw no cut, or one that a corrupt stream explains. */
static pl_damage_kind cut_of(const pl_document *document)
{
    static const pl_damage_kind kinds[] = {PL_DAMAGE_STREAM_CUT, PL_DAMAGE_PAYLOAD_CUT,
                                           PL_DAMAGE_JSON_CUT};
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++)
        if (pl_has_damage(document, kinds[i]) && !pl_has_damage(document, PL_DAMAGE_STREAM_CORRUPT))
            return kinds[i];
    return PL_DAMAGE_KIND_COUNT;
}

static unsigned case_of(const pl_document *document)
{
    return pl_can_salvage(document) ? SALVAGE : document->has_siblings ? LAST_RECORD : CUT;
}

static void check_document(pl_check *check, const pl_document *document)
{
    pl_damage_kind cut = cut_of(document);
    if (cut == PL_DAMAGE_KIND_COUNT) {
        pl_flag_damage(check, NO_TRAILER, PL_DAMAGE_TRAILER_CUT);
    } else if (case_of(document) != SALVAGE) {
        pl_flag_damage(check, case_of(document), cut);
        pl_explain_no_salvage(check);
        pl_doubt(check, PL_ALL_TABLES);
    }
}

/* Whether the producer leaves many entries unused, so that the first lost ones may be too. */
static bool has_gaps(const pl_dataset *data, pl_table table, pl_arena *scratch)
{
    const bool *is_used = pl_used_rows(data, scratch).rows[table];
    uint32_t unused = 0;
    for (uint32_t row = 0; row < pl_row_count(data, table); row++)
        unused += !is_used[row];
    return unused >= LEAST_GAPS && unused >= pl_row_count(data, table) / WIDEST_GAP;
}

/* Whether the references that lead nowhere carry on from where the table ends. */
static bool runs_on(const pl_dataset *data, pl_table table, pl_arena *scratch)
{
    const pl_table_state *state = &data->state[table];
    if (!pl_has_bad_reference(data, table, false))
        return false;
    uint64_t end = pl_row_count(data, table);
    if (end == 1)
        return true;
    if (pl_convention_of(data, table) == PL_BY_ID && !state->ids_are_rows)
        return false;

    /* Indices that are one too high overrun the table without anything being lost. */
    pl_missing missing = pl_find_missing(data, table, scratch);
    if (table == PL_STRINGS &&
        (!pl_is_blank(data, 0) || pl_count_known_units(data, 1) > pl_count_known_units(data, 0)))
        end++;
    if (missing.greatest < end)
        return false;

    /* The strings of a period type that was to follow are lost with no reference to them left. */
    if (table == PL_STRINGS && data->period_types.count == 0 && missing.greatest <= end + 2)
        return true;

    uint64_t stretch = missing.greatest - end;
    uint64_t count = missing.numbers.count;
    return pl_map_get(&missing.numbers, end) || (count > 1 && stretch < USUAL_GAP * count) ||
           (stretch < WIDEST_GAP * (count + 1) && has_gaps(data, table, scratch));
}

/* A cut between two records decodes cleanly. It shows in the table that it went through, and in
 * those that were still to come. */
static bool flag_clean_cut(pl_check *check, const pl_dataset *data)
{
    pl_table last = check->document->last_table;
    bool may_be_cut =
        last != PL_NO_TABLE || (check->document->is_streamed && data->state[PL_STRINGS].is_missing);
    if (!may_be_cut || check->document->damage[PL_DAMAGE_BAD_FIELD].count > 0)
        return false;

    /* Not the mappings: a profile that lacks some still has its names, and pprof opens it. */
    static const pl_table tables[] = {PL_STRINGS, PL_FUNCTIONS, PL_LOCATIONS};
    for (size_t i = 0; i < PL_COUNT_OF(tables); i++) {
        pl_table table = tables[i];
        bool is_absent = table == PL_STRINGS ? data->state[table].is_missing
                                             : pl_row_count(data, table) == 1 && last != PL_STRINGS;
        if ((table != last && !is_absent) || !runs_on(data, table, check->scratch))
            continue;

        uint32_t present = is_absent ? 0 : pl_row_count(data, table) - (table != PL_STRINGS);
        if (pl_flag(check, case_of(check->document), PL_NOWHERE)) {
            pl_say(check, "the profile ends after %" PRIu32 " %s%s, and refers to more", present,
                   pl_tables[table].noun, pl_plural(present));
            pl_point_at(check, check->document->payload.size);
        }
        return true;
    }
    return false;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_damage_kind cut = cut_of(check->document);
    if (cut == PL_DAMAGE_KIND_COUNT && data->roots.count > 0 && data->resource_groups.count == 0 &&
        data->locations.count > 1 && !check->document->has_siblings &&
        pl_flag(check, NO_PROFILES, PL_NOWHERE))
        pl_say(check,
               "the payload has a dictionary of %" PRIu32
               " location%s, and ends before any profile",
               data->locations.count - 1, pl_plural(data->locations.count - 1));
    if (!pl_is_last_dataset(check) ||
        !(cut == PL_DAMAGE_KIND_COUNT ? flag_clean_cut(check, data)
                                      : pl_flag_damage(check, SALVAGE, cut)))
        return;
    if (case_of(check->document) == SALVAGE)
        pl_explain_salvage(check);
    pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_input_truncated = {
    .id = "input/truncated",
    .origin = PROFLINT_SPEC,
    .summary = "a file that was cut short",
    .explanation =
        "The writer was not flushed or closed, or a transfer broke off. Go writes its strings "
        "last, so a cut profile may have all its stacks and none of their names. A frame that has "
        "lost its name keeps its address, and a --reference from the same binary gives back the "
        "names of the addresses that it has too.\n\n"
        "What came after the cut cannot be counted, so the totals are those of what is left, and "
        "--max-loss does not bound a salvage.\n\n"
        "A cut between two records leaves valid protobuf. It is recognised where the file ends in "
        "a table and the references that lead nowhere run on from the end of that table, or into "
        "one that never came. Those references are then not patched by default, which would hide "
        "the loss.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [SALVAGE] = {
            .when = "some samples are left",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(pl_fix_by_salvaging, "keep what can be decoded"),
        },
        [LAST_RECORD] = {
            .when = "other records or profiles are whole",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_DROPS_RECORD,
            .fix = PL_LOSSY(NULL, "keep the whole ones; what came after the cut is gone"),
        },
        [CUT] = {
            .when = "no sample is left",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("fetch the profile again, and check that its writer is closed "
                              "before the program exits"),
        },
        [NO_TRAILER] = {
            .when = "only the checksum is missing",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_SAFE(NULL, "compress the profile again"),
        },
        [NO_PROFILES] = {
            .when = "an OTLP dictionary is all that is there",
            .severity = PROFLINT_WARNING,
            .effect = "there is nothing to show",
            .fix = PL_BY_HAND("fetch it again, unless a filter has removed its profiles on purpose"),
        },
    },
};
