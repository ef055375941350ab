#include "validate/check.h"

#include "base/utf8.h"
#include "validate/blame.h"
#include "validate/concern.h"
#include "validate/effect.h"

static pl_users *users_of(pl_check *check)
{
    if (!check->users && check->data) {
        check->users = PL_NEW(check->scratch, pl_users, 1);
        check->users->data = check->data;
        check->users->arena = check->scratch;
    }
    return check->users;
}

static pl_subject subject_at(pl_check *check, const pl_case *kind, pl_place place)
{
    bool trusts_strings = check->data && !pl_is_doubted(check, PL_STRINGS);
    return pl_subject_of(check->stance.rule, kind, place, users_of(check), trusts_strings,
                         &check->subject_text);
}

/* An occurrence that a target makes graver folds apart from those that it does not. */
static proflint_severity raised_floor(const pl_check *check, const pl_case *kind)
{
    return check->stance.floor > kind->severity ? check->stance.floor : PROFLINT_NOTE;
}

static pl_finding *open_finding(pl_check *check, const pl_case *kind, pl_place place, bool is_known)
{
    const pl_rule *rule = check->stance.rule;
    pl_finding *finding = PL_NEW(check->arena, pl_finding, 1);
    *finding = (pl_finding){
        .shown =
            {
                .rule = rule->id,
                .severity = pl_severity_of(check->stance, kind),
                .origin = rule->origin,
                .path = "",
                .message = rule->summary,
                .effect = pl_effect_in(check->document, rule, kind),
                .fix = kind->fix.fix_class,
                .remedy = kind->fix.remedy,
                .needs = kind->fix.needs,
                .details = finding->details,
            },
        .kind = kind,
        .table = rule->is_per_table ? place.table : PL_NO_TABLE,
        .subjects = {.arena = check->arena},
        .fingerprint = pl_fingerprint(subject_at(check, kind, place)),
        .is_hidden = !pl_is_reported(check->settings, check->stance, kind, check->is_repairing),
        .floor = raised_floor(check, kind),
        .is_known = is_known,
    };
    if (kind->fix.fix_class != PROFLINT_FIX_NONE) {
        finding->shown.needs = pl_fix_needs(check->settings, check->stance, kind, check->arena);
        finding->is_fixed = check->is_repairing && !finding->shown.needs;
    }
    if (check->traced_profiles > 0) {
        finding->blame = PL_NEW(check->arena, pl_blame, 1);
        finding->blame->profiles = PL_NEW(check->arena, bool, check->traced_profiles);
    }
    if (place.table != PL_NO_TABLE)
        pl_describe_place(finding, check->arena, users_of(check), place);
    PL_PUSH(check->arena, check->findings) = finding;
    return finding;
}

/* Known occurrences fold apart from new ones, so that each has its own count and first place. */
static pl_finding *finding_for(pl_check *check, const pl_case *kind, pl_place place, bool is_known)
{
    for (size_t i = check->findings.count; i-- > check->first_finding;) {
        pl_finding *finding = check->findings.items[i];
        if (finding->kind == kind && finding->is_known == is_known &&
            finding->floor == raised_floor(check, kind) &&
            (finding->table == PL_NO_TABLE || finding->table == place.table))
            return finding;
    }
    return open_finding(check, kind, place, is_known);
}

static pl_finding *finding_by_subject(pl_check *check, const pl_case *kind, pl_place place)
{
    const pl_subjects *baseline = check->settings->baseline;
    pl_subject subject = subject_at(check, kind, place);
    /* The least does not depend on the order of rows. */
    uint64_t fingerprint = pl_fingerprint(subject);
    pl_subjects facets = {.arena = check->scratch};
    pl_add_facets(&facets, subject, check->document, check->data);
    const pl_subject *all = facets.list.count > 0 ? facets.list.items : &subject;
    size_t count = PL_MAX(facets.list.count, 1);

    size_t covered = 0;
    while (baseline && covered < count && pl_covers(baseline, all[covered]))
        covered++;
    pl_finding *finding = finding_for(check, kind, place, covered == count);
    finding->fingerprint = PL_MIN(finding->fingerprint, fingerprint);
    /* The message is of the first facet, which may be a known one. */
    if (baseline && count > 1 && covered < count && finding->shown.count == 0)
        pl_add_detail(finding, check->arena, "new",
                      pl_format(check->arena, "%s%s%s", all[covered].field,
                                *all[covered].name ? " " : "", all[covered].name));
    for (size_t i = 0; check->settings->keeps_subjects && i < count; i++)
        pl_add_subject(&finding->subjects, all[i]);
    return finding;
}

/* NULL if the occurrence is only to be counted. */
static pl_site *add_site(pl_check *check, pl_finding *finding, pl_place place)
{
    bool is_quiet = finding->is_known || check->stance.choice == PL_IGNORED;
    if (finding->sites.count > 0 &&
        (is_quiet || check->site_count >= check->settings->max_findings))
        return NULL;
    check->site_count += !is_quiet;

    if (place.table != PL_NO_TABLE) {
        place = pl_written_place(users_of(check), place);
        place.row = pl_origin(check->data, place.table, place.row);
    }
    pl_site *site = &PL_PUSH(check->arena, finding->sites);
    *site = (pl_site){
        .shown = {.path = ""},
        .message = check->stance.rule->summary,
        .count = 1,
        .place = place,
        .dataset = check->data ? (size_t)(check->data - check->document->datasets) : 0,
        .offset = PL_NO_OFFSET,
    };
    return site;
}

/* `targets` are those that the case is about; if there are none, each goes by its description. */
static void find_response(pl_check *check, pl_response *response, const pl_occurrence *occurrence,
                          pl_target_set targets)
{
    const pl_rule *rule = check->stance.rule;
    if (!check->rulings.are_in && occurrence->kind->severity != PROFLINT_NOTE)
        check->rulings = pl_ask_for_rulings(&check->settings->audience, check->readership.readers,
                                            check->document, check->scratch);
    if (rule->target || targets) {
        pl_own_response(response,
                        targets | (check->readership.readers & PL_TARGET_BIT(rule->target)),
                        occurrence->kind);
        return;
    }
    targets =
        rule->stage == PL_STAGE_INPUT ? check->readership.addressed : check->readership.readers;
    if (!check->reactions)
        check->reactions =
            pl_pick_reactions(&check->settings->audience, targets, rule, check->arena);
    pl_look_up_response(response, check->reactions, targets, check->rulings.takers, occurrence);
}

static bool flag(pl_check *check, unsigned case_index, pl_hit hit, pl_target_set targets)
{
    check->latest = NULL;
    check->latest_site = NULL;
    if (!pl_wants(check, case_index))
        return false;

    const pl_case *kind = &check->stance.rule->cases[case_index];
    pl_occurrence occurrence = {check->document, check->data, kind, hit.place};
    pl_response response;
    response.targets = 0;
    if (check->readership.addressed | targets) {
        find_response(check, &response, &occurrence, targets);
        check->stance.floor = pl_severity_for(response.worst);
    }

    pl_finding *finding = check->settings->baseline || check->settings->keeps_subjects
                              ? finding_by_subject(check, kind, hit.place)
                              : finding_for(check, kind, hit.place, false);
    if (response.targets) {
        if (!finding->consequences)
            finding->consequences = PL_NEW(check->arena, pl_consequences, 1);
        pl_add_response(finding->consequences, &response, &occurrence,
                        check->stance.rule->target != PL_NO_TARGET, check->scratch);
    }
    if (finding->blame)
        pl_add_blame(finding->blame, check->document, check->data, kind, hit.place, check->scratch);
    if (kind->fix.apply && (finding->is_fixed || (kind->traits & PL_ROOT_CAUSE)))
        PL_PUSH(check->scratch, check->pending) = (pl_pending_fix){&kind->fix, hit};
    finding->shown.count++;
    check->latest = finding;
    check->latest_site = add_site(check, finding, hit.place);
    return check->latest_site != NULL;
}

bool pl_flag_hit(pl_check *check, unsigned case_index, pl_hit hit)
{
    return flag(check, case_index, hit, 0);
}

bool pl_flag_for(pl_check *check, unsigned case_index, pl_place place, pl_target_set targets)
{
    return targets != 0 && flag(check, case_index, (pl_hit){place, 0}, targets);
}

const char *pl_name_targets(pl_check *check, pl_target_set targets)
{
    pl_buffer names = {.arena = check->scratch};
    PL_EACH_TARGET (id, targets) {
        bool is_last = targets >> id == 1;
        pl_append_format(&names, "%s%s",
                         names.size == 0 ? ""
                         : is_last       ? " and "
                                         : ", ",
                         check->settings->audience.catalogue[id]->title);
    }
    return pl_buffer_text(&names);
}

bool pl_flag_damage(pl_check *check, unsigned case_index, pl_damage_kind kind)
{
    const pl_damage *damage = &check->document->damage[kind];
    if (damage->count == 0)
        return false;
    if (pl_flag(check, case_index, PL_NOWHERE)) {
        pl_point_at(check, damage->offset);
        check->latest_site->is_in_text =
            check->document->text.data &&
            (kind >= PL_DAMAGE_NO_LAYOUT || !check->document->payload.data);
        pl_say(check, "%s", damage->description);
        if (damage->advice)
            pl_suggest(check, "%s", damage->advice);
    }
    pl_count_as(check, damage->count);
    if (check->latest && check->latest->blame)
        check->latest->blame->damage |= UINT64_C(1) << kind;
    return true;
}

/* A finding speaks of its first occurrence. */
static bool is_at_first_site(const pl_check *check)
{
    return check->latest_site == check->latest->sites.items;
}

void pl_say(pl_check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->latest_site->message = pl_vformat(check->arena, format, arguments);
    va_end(arguments);
    if (is_at_first_site(check))
        check->latest->shown.message = check->latest_site->message;
}

void pl_suggest(pl_check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_at_first_site(check))
        check->latest->shown.remedy = pl_vformat(check->arena, format, arguments);
    va_end(arguments);
}

void pl_count_as(pl_check *check, uint64_t occurrences)
{
    if (check->latest)
        check->latest->shown.count += occurrences - 1;
    if (check->latest_site)
        check->latest_site->count += occurrences - 1;
}

bool pl_flag_notes(pl_check *check, unsigned case_index, pl_file_format format, unsigned kind)
{
    const pl_document *document = check->document;
    if (document->format != format || !document->import)
        return false;
    const pl_notes *notes = &document->import->notes[kind];
    for (size_t i = 0; i < notes->kept.count; i++) {
        const pl_note *note = &notes->kept.items[i];
        if (pl_flag(check, case_index, PL_NOWHERE)) {
            pl_point_at(check, note->position.offset);
            check->latest_site->path = note->position.path;
            pl_say(check, "%s", note->description);
            if (note->advice)
                pl_suggest(check, "%s", note->advice);
        }
    }
    if (notes->count > notes->kept.count)
        pl_count_as(check, notes->count - notes->kept.count + 1);
    return notes->count > 0;
}

void pl_point_at(pl_check *check, size_t offset)
{
    check->latest_site->offset = offset;
}

void pl_doubt(pl_check *check, pl_table_set tables)
{
    const pl_document *document = check->document;
    check->doubted |= tables;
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

bool pl_has_lost_data(const pl_check *check)
{
    for (size_t i = 0; i < check->first_finding; i++)
        if (check->findings.items[i]->is_fixed &&
            check->findings.items[i]->shown.fix == PROFLINT_FIX_LOSSY)
            return true;
    return check->document->has_lost_data;
}

bool pl_is_doubted(const pl_check *check, pl_table table)
{
    return check->doubts[check->data - check->document->datasets] & PL_TABLE_BIT(table);
}

const char *pl_quote(pl_check *check, pl_ref string)
{
    return pl_excerpt(check->scratch, pl_text(check->data, string));
}
