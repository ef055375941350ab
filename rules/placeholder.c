#include "rules/placeholder.h"

#include "rules/known_types.h"

/* What stands in for a lost string; empty where it may be unset, or a later rule can do better. */
static const char *placeholder(const pl_editor *edit, pl_place place)
{
    const pl_dataset *data = edit->data;
    switch (place.column) {
    case PL_SAMPLE_TYPE_NAME:
    case PL_SAMPLE_TYPE_UNIT:
        return pl_types_fit(data, pl_first_user(data, PL_PROFILE_SAMPLE_TYPES, place.row),
                            pl_given_types(edit->settings, edit->scratch))
                   ? ""
                   : "unknown";
    case PL_ATTRIBUTE_KEY:
    case PL_OLD_LABEL_KEY:
        return "unknown";
    case PL_PAIR_KEY:
        return data->pairs.inline_key[place.row].size > 0 ? "" : "unknown";
    case PL_ATTRIBUTE_TEXT:
    case PL_OLD_LABEL_TEXT:
    case PL_EMBEDDED_TEXT:
        return PL_UNKNOWN_NAME;
    case PL_FUNCTION_NAME:
        return pl_text(data, data->functions.system_name[place.row]).size > 0 ? ""
                                                                              : PL_UNKNOWN_NAME;
    default:
        return "";
    }
}

void pl_fix_by_placeholder(pl_editor *edit, pl_hit hit)
{
    if (hit.place.column == PL_COMMENT_TEXT)
        pl_drop_row(edit, PL_COMMENTS, hit.place.row);
    else
        pl_set_text(edit, hit.place, pl_str_of(placeholder(edit, hit.place)));
}
