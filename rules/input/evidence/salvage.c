/* What a salvage would come to, in words. The fix is in salvage_fix.c. */
#include "rules/input/evidence/salvage.h"

#include "rules/counterparts.h"
#include "rules/references.h"

static bool has_samples(const pl_document *document)
{
    for (size_t i = 0; i < document->dataset_count; i++)
        if (document->datasets[i].samples.count > 0)
            return true;
    return false;
}

bool pl_can_salvage(const pl_document *document)
{
    static const pl_damage_kind obstacles[] = {PL_DAMAGE_OVER_LIMIT, PL_DAMAGE_RESTARTED,
                                               PL_DAMAGE_NO_LAYOUT, PL_DAMAGE_JSON_VALUE};
    for (size_t i = 0; i < PL_COUNT_OF(obstacles); i++)
        if (pl_has_damage(document, obstacles[i]))
            return false;
    return has_samples(document) && !document->is_stranger && !document->is_spoilt &&
           !document->is_layout_guessed;
}

void pl_explain_no_salvage(pl_check *check)
{
    if (check->latest_site && check->document->is_layout_guessed && has_samples(check->document) &&
        check->latest->shown.fix == PROFLINT_FIX_NONE)
        pl_suggest(check, "fetch it again; or name its --layout, which too little is left to show, "
                          "and --lossy keeps what can be decoded");
}

static void list_count(pl_buffer *list, const char *lead, uint64_t count, const char *noun)
{
    if (count > 0)
        pl_append_format(list, "%s%s%" PRIu64 " %s%s", list->size > 0 ? ", " : "", lead, count,
                         noun, pl_plural(count));
}

typedef struct name_count {
    uint32_t lost;
    uint32_t restored;
} name_count;

static name_count count_lost_names(const pl_dataset *data, const pl_dataset *reference,
                                   pl_arena *scratch)
{
    pl_map matches = pl_match_functions(data, reference, scratch);
    pl_map seen = pl_map_new(scratch, 0);
    name_count names = {0};
    PL_EACH_ROW (line, data->lines) {
        pl_ref function = data->lines.function[line];
        uint64_t number = pl_written(data, PL_FUNCTIONS, function);
        if ((!pl_is_broken(function) && !pl_is_broken(data->functions.name[function])) ||
            pl_map_add(&seen, number, line + 1) != line + 1)
            continue;
        names.lost++;
        names.restored += pl_map_get(&matches, number) != PL_UNSET;
    }
    return names;
}

static uint32_t count_lost_types(const pl_dataset *data)
{
    uint32_t lost = 0;
    PL_EACH_ROW (type, data->sample_types)
        lost += pl_is_broken(data->sample_types.name[type]);
    return lost;
}

/* A sample that follows another table is the mark of a writer that streams. Only once that has come
 * to its last tables, or any other writer to a later one, are all the samples in. */
static bool may_lack_samples(const pl_document *document, const pl_dataset *data)
{
    if (data->roots.count > 0 && document->dataset_count == 1)
        return data->locations.count == 1 && data->mappings.count == 1;
    return document->last_table != PL_STRINGS ||
           document->damage[PL_DAMAGE_BAD_FRAMING].count > 0 ||
           !pl_has_bad_reference(data, PL_STRINGS, false);
}

static const char *describe_loss(const pl_check *check, name_count names)
{
    const pl_dataset *data = check->data;
    pl_buffer gone = {.arena = check->arena};
    static const pl_table tables[] = {PL_STACKS, PL_LOCATIONS, PL_MAPPINGS, PL_ATTRIBUTES};
    for (size_t i = 0; i < PL_COUNT_OF(tables); i++)
        list_count(&gone, "", pl_find_missing(data, tables[i], check->scratch).numbers.count,
                   pl_tables[tables[i]].noun);
    list_count(&gone, "the names of ", names.lost, "function");
    list_count(&gone, "the names of ", count_lost_types(data), "sample type");
    list_count(&gone, "", pl_find_missing(data, PL_STRINGS, check->scratch).numbers.count,
               "string");
    pl_append_format(&gone, "%s%s", gone.size > 0 ? ", and " : "",
                     may_lack_samples(check->document, data) ? "any samples that were still to come"
                                                             : "whatever came after those");
    return pl_buffer_text(&gone);
}

static void suggest_names(pl_check *check, name_count names)
{
    const pl_dataset *data = check->data;
    const pl_settings *settings = check->settings;
    if (names.lost == names.restored || !pl_has_bad_reference(data, PL_STRINGS, false))
        pl_suggest(check, "keep what is left");
    else
        pl_suggest(check,
                   "keep what is left: stacks %s names, as Go and most others write strings last",
                   data->strings.count > 1 ? "with only some of their" : "and no");

    if (names.lost > 0)
        pl_add_detail(
            check->latest, check->arena, "names",
            settings->reference
                ? pl_format(check->arena,
                            "the reference's addresses give %" PRIu32 " of the %" PRIu32,
                            names.restored, names.lost)
                : "a --reference of the same binary gives those of the addresses it has too");
    if (count_lost_types(data) > 0 && !settings->reference && !settings->kind)
        pl_add_detail(check->latest, check->arena, "types", "--kind or --reference names them");
}

void pl_explain_salvage(pl_check *check)
{
    if (!check->latest_site)
        return;
    const pl_dataset *data = check->data;
    uint64_t samples = 0;
    for (size_t i = 0; i < check->document->dataset_count; i++)
        samples += check->document->datasets[i].samples.count;
    pl_buffer left = {.arena = check->arena};
    list_count(&left, "", samples, "sample");
    list_count(&left, "", data->locations.count - 1, "location");
    list_count(&left, "", data->strings.count - 1, "string");

    name_count names = count_lost_names(data, check->settings->reference, check->scratch);
    pl_add_detail(check->latest, check->arena, "left", pl_buffer_text(&left));
    pl_add_detail(check->latest, check->arena, "gone", describe_loss(check, names));
    suggest_names(check, names);
}
