#include "rules/requests.h"

#include "rules/prometheus_names.h"
#include "rules/text_set.h"

bool pl_flag_request(pl_check *check, unsigned case_index, const pl_upload *upload,
                     pl_request_fault fault)
{
    const char *description = pl_fault_of(upload, fault);
    if (description && pl_flag_hint(check, case_index, PL_NOWHERE, fault))
        pl_say(check, "%s", description);
    return description != NULL;
}

void pl_mend_request(pl_editor *edit, pl_hit hit)
{
    edit->upload->mended |= PL_FAULT_BIT(hit.hint);
}

bool pl_flag_item(pl_check *check, unsigned case_index, const pl_upload *upload)
{
    if (!pl_flag(check, case_index, PL_NOWHERE))
        return false;
    if (upload->is_labelled && upload->route != PROFLINT_ROUTE_INGEST)
        check->latest_site->shown.path =
            pl_format(check->arena, "series[%zu].samples[%zu]", upload->series, upload->sample);
    return true;
}

bool pl_flag_label(pl_check *check, unsigned case_index, const pl_upload *upload,
                   const pl_upload_label *label)
{
    size_t index = label ? (size_t)(label - upload->labels.items) : 0;
    if (!pl_flag_hint(check, case_index, PL_NOWHERE, index))
        return false;
    const char **path = &check->latest_site->shown.path;
    if (upload->route == PROFLINT_ROUTE_INGEST)
        *path = "name";
    else if (label)
        *path = pl_format(check->arena, "series[%zu].labels[%zu]", upload->series, index);
    else
        *path = pl_format(check->arena, "series[%zu].labels", upload->series);
    return true;
}

pl_upload_label *pl_edit_label(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = &edit->upload->labels.items[hit.hint];
    edit->upload->are_labels_changed = label->is_changed = true;
    return label;
}

void pl_drop_label(pl_editor *edit, pl_hit hit)
{
    pl_edit_label(edit, hit)->is_dropped = true;
}

void pl_append_label(pl_editor *edit, const char *name, pl_str value)
{
    PL_PUSH(edit->scratch, edit->upload->labels) =
        (pl_upload_label){pl_str_of(name), value, .is_changed = true};
    edit->upload->are_labels_changed = true;
}

static void file_own(pl_filed_labels *list, const char *name, pl_str value, pl_arena *arena)
{
    PL_PUSH(arena, *list) = (pl_filed_label){pl_str_of(name), value, NULL};
}

/* The labels of `name` go through a map, so the last of a key counts. Private ones are ignored. */
static void file_for_ingest(pl_filed_labels *list, const pl_upload *upload, pl_arena *arena)
{
    const pl_upload_label *renamed = pl_label_named(upload, PL_METRIC_LABEL);
    file_own(list, PL_METRIC_LABEL, (pl_str){0}, arena);
    file_own(list, "__delta__", pl_str_of("false"), arena);
    file_own(list, "pyroscope_spy", upload->spy, arena);
    if (!pl_label_named(upload, PL_SERVICE_LABEL))
        file_own(list, PL_SERVICE_LABEL, renamed ? renamed->value : upload->application, arena);

    pl_text_set keys = {.arena = arena};
    const pl_upload_label **last = pl_alloc(arena, upload->labels.count + 1, sizeof *last);
    PL_EACH_LABEL (label, upload)
        last[pl_number_text(&keys, label->name)] = label;
    for (size_t key = 1; key <= keys.texts.count; key++) {
        pl_str name = last[key]->name;
        if (last[key]->value.size > 0 &&
            (!pl_str_starts_with(name, "__") || pl_str_is(name, "__session_id__")))
            PL_PUSH(arena, *list) = (pl_filed_label){name, last[key]->value, last[key]};
    }
}

pl_filed_labels pl_file_labels(const pl_upload *upload, pl_arena *arena)
{
    pl_filed_labels list = {0};
    bool is_push = upload->route == PROFLINT_ROUTE_PUSH;
    if (!upload->is_labelled)
        return list;
    if (upload->route == PROFLINT_ROUTE_INGEST) {
        file_for_ingest(&list, upload, arena);
        return list;
    }
    if (is_push && !pl_label_named(upload, PL_SERVICE_LABEL))
        file_own(&list, PL_SERVICE_LABEL, pl_str_of("unknown_service"), arena);
    PL_EACH_LABEL (label, upload)
        if (label->value.size > 0 || !is_push)
            PL_PUSH(arena, list) = (pl_filed_label){label->name, label->value, label};
    return list;
}

pl_str pl_name_of_only(pl_str name, const char *allowed, pl_arena *arena)
{
    uint8_t *legal = pl_alloc(arena, name.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < name.size; i++) {
        uint8_t c = name.data[i];
        if (i == 0 || (c & 0xc0) != 0x80 || name.data[i - 1] < 0x80)
            legal[size++] = pl_is_name_character(c) || (c != 0 && strchr(allowed, c)) ? c : '_';
    }
    return (pl_str){legal, size};
}
