#include "rules/strings/evidence/lost_strings.h"

#include "rules/counterparts.h"

/* Only Go is known to lose its strings, and only from a delta with no samples, which then has no
 * period type either. Mutex and block have the same types, and so have heap and allocs. */
static pl_known_types types_by_signature(const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    const pl_profiles *profiles = &data->profiles;
    uint32_t count = profiles->sample_types[profile].count;
    bool is_contention = count == 2 && profiles->period[profile] == 1;
    if (profiles->samples[profile].count > 0 || profiles->period_type[profile].count > 0 ||
        !(is_contention || count == 4))
        return (pl_known_types){0};

    pl_known_types known = pl_types_of_kind(pl_kind_named(is_contention ? "mutex" : "heap"), arena);
    known.source =
        is_contention ? "Go's mutex and block profiles" : "Go's heap and allocs profiles";
    return known;
}

static pl_known_types choose_types(const pl_dataset *data, uint32_t profile,
                                   const pl_settings *settings, pl_arena *arena)
{
    pl_known_types given = pl_given_types(settings, arena);
    bool fits = pl_types_fit(data, profile, given);
    if (settings->kind)
        return fits ? given : (pl_known_types){0};

    /* A reference of another kind still names the mappings, but its types are not this one's. */
    pl_known_types signature = types_by_signature(data, profile, arena);
    bool is_other_kind = fits && signature.source && given.count == 2 &&
                         settings->reference->profiles.period[0] != data->profiles.period[profile];
    return fits && !is_other_kind ? given : signature;
}

static const char *describe_mappings(pl_check *check)
{
    const pl_dataset *data = check->data;
    uint32_t total = data->mappings.count - 1;
    if (total == 0)
        return "";
    if (!check->settings->reference)
        return "; mapping names can come only from a --reference";

    const pl_ref *matches = pl_match_mappings(data, check->settings->reference, check->scratch);
    uint32_t matched = 0;
    PL_EACH_ENTRY (row, data->mappings)
        matched += matches[row] != PL_UNSET;
    return pl_format(check->scratch,
                     "; name the mappings that the reference matches (%" PRIu32 " of %" PRIu32 ")",
                     matched, total);
}

bool pl_flag_lost_strings(pl_check *check, uint32_t profile, pl_place place)
{
    pl_known_types known = choose_types(check->data, profile, check->settings, check->scratch);
    if (!known.source)
        pl_doubt(check, PL_TABLE_BIT(PL_STRINGS));
    if (!pl_flag_hint(check, known.source ? PL_STRINGS_RESTORABLE : PL_STRINGS_UNDECIDED, place,
                      profile))
        return false;

    if (known.source)
        pl_suggest(check, "restore %s from %s%s", pl_list_types(known, check->scratch),
                   known.source, describe_mappings(check));
    else
        pl_ask_for_types(check, check->data->profiles.sample_types[profile].count);
    return true;
}

void pl_fix_lost_strings(pl_editor *edit, pl_hit hit)
{
    const pl_dataset *data = edit->data;
    const pl_dataset *reference = edit->settings->reference;
    uint32_t profile = (uint32_t)hit.hint;
    pl_restore_types(edit, profile, choose_types(data, profile, edit->settings, edit->scratch));

    const pl_ref *matches = pl_match_mappings(data, reference, edit->scratch);
    PL_EACH_ENTRY (row, data->mappings) {
        if (matches[row] == PL_UNSET)
            continue;
        pl_set_text(edit, pl_at(PL_MAPPING_FILENAME, row),
                    pl_text(reference, reference->mappings.filename[matches[row]]));
        pl_set_text(edit, pl_at(PL_MAPPING_BUILD_ID, row),
                    pl_text(reference, reference->mappings.build_id[matches[row]]));
    }
}
