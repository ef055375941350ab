#include "rules/requests.h"

#define ALSO_ALLOWED "."

enum {
    NAMELESS,
    NOT_UTF8,
    CHARACTER,
    UNPAIRED,
};

static bool is_utf8(pl_str text)
{
    return pl_utf8_valid_prefix(text) == text.size;
}

/* In `name`, a key runs up to its =. So one with a comma is two, of which the first has no value.
 */
static void check_key(pl_check *check, const pl_upload *upload, const pl_upload_label *label)
{
    pl_str name = label->name;
    if (!pl_str_equal(name, pl_name_of_only(name, ALSO_ALLOWED, check->scratch)) &&
        pl_flag_label(check, memchr(name.data, ',', name.size) ? UNPAIRED : CHARACTER, upload,
                      label))
        pl_say(check, "the label \"%s\" has a character other than letters, digits, _ and .",
               pl_excerpt(check->scratch, name));
}

static void check_label(pl_check *check, const pl_upload *upload, const pl_upload_label *label)
{
    if (upload->route == PROFLINT_ROUTE_PUSH && label->value.size == 0)
        return;
    if (label->name.size == 0) {
        if (pl_flag_label(check, NAMELESS, upload, label))
            pl_say(check, "a label has no name");
    } else if (upload->route == PROFLINT_ROUTE_INGEST) {
        check_key(check, upload, label);
    } else if ((!is_utf8(label->name) || !is_utf8(label->value)) &&
               pl_flag_label(check, NOT_UTF8, upload, label)) {
        pl_say(check, "the label \"%s\" is not valid UTF-8",
               pl_excerpt(check->scratch, label->name));
    }
}

static void check_upload(pl_check *check, const pl_upload *upload)
{
    PL_EACH_LABEL (label, upload)
        check_label(check, upload, label);
}

static void name_label(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = pl_edit_label(edit, hit);
    label->name = pl_str_of("unnamed");
    label->is_dropped = label->value.size == 0;
}

static pl_str escaped(pl_str text, pl_arena *arena)
{
    if (is_utf8(text))
        return text;
    pl_buffer valid = {.arena = arena};
    pl_append_reversible(&valid, text);
    return pl_buffer_bytes(&valid);
}

static void escape_label(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = pl_edit_label(edit, hit);
    label->name = escaped(label->name, edit->scratch);
    label->value = escaped(label->value, edit->scratch);
}

static void rename_label(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = pl_edit_label(edit, hit);
    pl_buffer name = {.arena = edit->scratch};
    pl_str legal = pl_name_of_only(label->name, ALSO_ALLOWED, edit->scratch);
    /* /ingest would ignore it as private. */
    pl_append_text(&name, pl_str_starts_with(legal, "__") ? "exported" : "");
    pl_append(&name, legal);
    label->name = pl_buffer_bytes(&name);
}

/* clang-format off */
const pl_rule pl_rule_upload_illegal_label = {
    .id = "upload/illegal-label",
    .origin = PROFLINT_CONSUMER,
    .summary = "an upload with a label that its backend does not allow",
    .explanation =
        "In Push and WriteRaw a label needs a name, and both name and value are any UTF-8. In the "
        "parameter `name` of /ingest a key has only letters, digits, _ and ., and a value has no "
        "comma or closing brace, since nothing there can be quoted.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [NAMELESS] = {
            .when = "it has no name",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call",
            .fix = PL_SAFE(name_label, "name it \"unnamed\", or drop it if it has no value either"),
        },
        [NOT_UTF8] = {
            .when = "it is not UTF-8",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call",
            .fix = PL_SAFE(escape_label, "write each bad byte as \\xNN"),
        },
        [CHARACTER] = {
            .when = "a key at /ingest has another character",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"invalid label name\"",
            .fix = PL_SAFE(rename_label, "write _ for it"),
        },
        [UNPAIRED] = {
            .when = "a value there has a comma, or a key has no value",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"invalid label name\"",
            .fix = PL_BY_HAND("write each label as KEY=VALUE, with no comma in either"),
        },
    },
};
