#include "rules/input/evidence/salvage.h"

enum {
    SKIPPABLE,
    FIELD,
    SALVAGE,
    FRAMING,
    BAD_NUMBER,
};

/* Damage there can hide whole tables. */
#define ENVELOPE (PL_TABLE_BIT(PL_PROFILES) - 1)

static bool is_echo(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_NO_LAYOUT) ||
           pl_has_damage(document, PL_DAMAGE_STREAM_CORRUPT);
}

static bool can_skip(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_BAD_FIELD) && pl_can_salvage(document) &&
           !pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) &&
           (document->dataset_count == 1 ||
            document->datasets[document->dataset_count - 1].spoilt.count ==
                document->damage[PL_DAMAGE_BAD_FIELD].count);
}

static bool can_stop_short(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) && pl_can_salvage(document) &&
           !pl_has_damage(document, PL_DAMAGE_BAD_FIELD);
}

static void check_document(pl_check *check, const pl_document *document)
{
    if (is_echo(document))
        return;
    if (!can_skip(document) && pl_flag_damage(check, FIELD, PL_DAMAGE_BAD_FIELD))
        pl_doubt(check,
                 document->damaged_tables & ENVELOPE ? PL_ALL_TABLES : document->damaged_tables);
    if (!can_stop_short(document) && pl_flag_damage(check, FRAMING, PL_DAMAGE_BAD_FRAMING))
        pl_doubt(check, PL_ALL_TABLES);
    pl_flag_damage(check, BAD_NUMBER, PL_DAMAGE_BAD_NUMBER);
}

/* The row that stands in for a spoilt one: references to most can simply be unset. */
static pl_ref heir_of(pl_editor *edit, pl_table table)
{
    if (table == PL_LOCATIONS)
        return pl_unknown_location(edit);
    return table == PL_FUNCTIONS ? pl_unknown_function(edit) : PL_UNSET;
}

static void skip(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    /* Losses are marked by row, so the stand-ins must be there first. */
    const pl_dataset *data = edit->data;
    for (size_t i = 0; i < data->spoilt.count; i++)
        heir_of(edit, data->spoilt.items[i].table);

    for (size_t i = 0; i < data->spoilt.count; i++) {
        pl_row spoilt = data->spoilt.items[i];
        pl_ref heir = heir_of(edit, spoilt.table);
        pl_lose_through(edit, spoilt.table, spoilt.row);
        if (spoilt.table == PL_SAMPLES)
            pl_drop_sample(edit, spoilt.row);
        else if (heir != spoilt.row)
            pl_merge_row(edit, spoilt.table, spoilt.row, heir);
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    const pl_document *document = check->document;
    if (is_echo(document) || !pl_is_last_dataset(check))
        return;
    if (can_skip(document)) {
        pl_flag_damage(check, SKIPPABLE, PL_DAMAGE_BAD_FIELD);
        pl_doubt(check, document->damaged_tables);
    } else if (can_stop_short(document)) {
        pl_flag_damage(check, SALVAGE, PL_DAMAGE_BAD_FRAMING);
        pl_explain_salvage(check);
        pl_doubt(check, PL_ALL_TABLES);
    }
}

/* clang-format off */
const pl_rule pl_rule_input_bad_wire = {
    .id = "input/bad-wire",
    .origin = PROFLINT_SPEC,
    .summary = "bytes that break protobuf's encoding or the schema",
    .explanation =
        "A field has the wrong wire type, a length runs past its message, or a varint is "
        "malformed. Reading goes on with the next field or record, so other faults are still "
        "found, except in the tables that were hit.\n\n"
        "Skipping a record counts the weight through it as lost. A value that is itself unreadable "
        "cannot be counted, and is in neither total.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [SKIPPABLE] = {
            .when = "the damage stays within a sample or an entry",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(skip, "skip that record; an [unknown] frame stands in for a location "
                                  "or function"),
        },
        [FIELD] = {
            .when = "it is in a record that others depend on",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("compare the producer's encoder with the schema at this field"),
        },
        [SALVAGE] = {
            .when = "the next record cannot be found, and samples came before",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(pl_fix_by_salvaging, "keep what comes before"),
        },
        [FRAMING] = {
            .when = "the next record cannot be found, and none did",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("fetch the profile again, as binary data"),
        },
        [BAD_NUMBER] = {
            .when = "a field's number is out of range, as that of zeros within a payload is",
            .severity = PROFLINT_ERROR,
            .effect = "pprof skips the field, and protobuf libraries refuse the file",
            .fix = PL_BY_HAND("check that the producer writes only the bytes that it has filled"),
        },
    },
};
