#include "validate/check.h"

#include "base/utf8.h"

static pl_finding *find_folded(const pl_check *check, const pl_case *kind, pl_table table)
{
    for (size_t i = check->findings.count; i-- > check->first_finding;) {
        pl_finding *finding = check->findings.items[i];
        if (finding->kind == kind && (!check->rule->is_per_table || finding->place.table == table))
            return finding;
    }
    return NULL;
}

/* A string index inside a value has no field of its own to point at. */
static pl_place value_around(const pl_dataset *data, uint32_t embedded)
{
    uint32_t attribute = pl_first_user(data, PL_ATTRIBUTE_EMBEDDED, embedded);
    if (attribute != PL_NO_ROW)
        return pl_at(PL_ATTRIBUTE_VALUE, attribute);
    uint32_t pair = pl_first_user(data, PL_PAIR_EMBEDDED, embedded);
    return pair != PL_NO_ROW ? pl_at(PL_PAIR_VALUE, pair) : pl_at_row(PL_ROOTS, 0);
}

static pl_finding *open_finding(pl_check *check, const pl_case *kind, pl_place place)
{
    pl_finding *finding = PL_NEW(check->arena, pl_finding, 1);
    *finding = (pl_finding){
        .shown =
            {
                .rule = check->rule->id,
                .severity = kind->severity,
                .origin = check->rule->origin,
                .path = "",
                .message = check->rule->summary,
                .effect = pl_effect_of(kind, check->document->format),
                .fix = kind->fix.fix_class,
                .remedy = kind->fix.remedy,
                .needs = kind->fix.needs,
                .details = finding->details,
            },
        .kind = kind,
        .place = place,
        .dataset = check->data ? (size_t)(check->data - check->document->datasets) : 0,
        .offset = PL_NO_OFFSET,
        .is_per_table = check->rule->is_per_table,
        .is_hidden = check->choice == PL_IGNORED,
    };
    if (kind->fix.fix_class != PROFLINT_FIX_NONE) {
        finding->shown.needs =
            pl_fix_needs(check->settings, check->rule, check->choice, kind, check->arena);
        finding->is_fixed = check->is_repairing && !finding->shown.needs;
    }
    if (place.table != PL_NO_TABLE) {
        pl_describe_place(finding, check->arena, check->data, place);
        if (place.table == PL_EMBEDDED)
            finding->place = place = value_around(check->data, place.row);
        finding->place.row = pl_origin(check->data, place.table, place.row);
    }
    PL_PUSH(check->arena, check->findings) = finding;
    return finding;
}

bool pl_flag_hit(pl_check *check, unsigned case_index, pl_hit hit)
{
    check->latest = NULL;
    if (!pl_wants(check, case_index))
        return false;

    const pl_case *kind = &check->rule->cases[case_index];
    pl_finding *finding = find_folded(check, kind, hit.place.table);
    if (!finding)
        finding = open_finding(check, kind, hit.place);
    if (kind->fix.apply && (finding->is_fixed || (kind->traits & PL_ROOT_CAUSE)))
        PL_PUSH(check->scratch, check->pending) = (pl_pending_fix){&kind->fix, hit};
    check->latest = finding;
    return finding->shown.count++ == 0;
}

bool pl_flag_damage(pl_check *check, unsigned case_index, pl_damage_kind kind)
{
    const pl_damage *damage = &check->document->damage[kind];
    if (damage->count == 0)
        return false;
    if (pl_flag(check, case_index, PL_NOWHERE)) {
        pl_point_at(check, damage->offset);
        check->latest->is_in_text = check->document->text.data &&
                                    (kind >= PL_DAMAGE_NO_LAYOUT || !check->document->payload.data);
        pl_say(check, "%s", damage->description);
        if (damage->advice)
            check->latest->shown.remedy = damage->advice;
    }
    pl_count_as(check, damage->count);
    return true;
}

void pl_say(pl_check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->latest->shown.message = pl_vformat(check->arena, format, arguments);
    va_end(arguments);
}

void pl_suggest(pl_check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->latest->shown.remedy = pl_vformat(check->arena, format, arguments);
    va_end(arguments);
}

void pl_count_as(pl_check *check, uint64_t occurrences)
{
    if (check->latest)
        check->latest->shown.count += occurrences - 1;
}

void pl_point_at(pl_check *check, size_t offset)
{
    check->latest->offset = offset;
}

void pl_doubt(pl_check *check, pl_table_set tables)
{
    const pl_document *document = check->document;
    if (check->data) {
        check->doubts[check->data - document->datasets] |= tables;
        return;
    }
    for (size_t i = 0; i < document->dataset_count; i++)
        check->doubts[i] |= tables;
}

void pl_doubt_unless_fixed(pl_check *check, pl_table_set tables)
{
    if (check->latest && !(check->latest->kind->traits & PL_ROOT_CAUSE))
        pl_doubt(check, tables);
}

bool pl_is_doubted(const pl_check *check, pl_table table)
{
    return check->doubts[check->data - check->document->datasets] & PL_TABLE_BIT(table);
}

const char *pl_quote(pl_check *check, pl_ref string)
{
    return pl_excerpt(check->scratch, pl_text(check->data, string));
}
