#include "base/wire.h"
#include "repair/edit.h"

enum {
    DOC_URL,
    UNKNOWN,
};

enum {
    DOC_URL_FIELD = 15,
    WIDEST_NUMBER = (1 << 24) - 1, /* of a field that its decoder does not skip */
};

/* A doc_url of 0 leaves no trace in the tables, so this reads the payload. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_str rest = check->document->payload;
    const uint8_t *start = rest.data;
    for (pl_wire_field field; pl_take_field(&rest, &field) && field.number != 0;
         start = rest.data) {
        if (field.number == DOC_URL_FIELD) {
            if (pl_flag(check, DOC_URL, pl_at(PL_PROFILE_DOC_URL, 0)))
                pl_say(check, "the profile has a doc_url, which is newer than Perfetto's schema");
        } else if (field.number > DOC_URL_FIELD && field.number <= WIDEST_NUMBER &&
                   pl_flag(check, UNKNOWN, PL_NOWHERE)) {
            pl_say(check, "field %" PRIu64 " of Profile is not in the schema", field.number);
            pl_point_at(check, (size_t)(start - check->document->payload.data));
        }
    }
}

static void move_to_comment(pl_editor *edit, pl_hit hit)
{
    pl_dataset *data = edit->data;
    pl_ref url = pl_row_of(data->profiles.doc_url[hit.place.row]);
    data->profiles.doc_url[hit.place.row] = PL_UNSET;
    if (pl_is_blank(data, url))
        return;
    pl_span old = data->profiles.comments[hit.place.row];
    pl_ref *texts = pl_alloc_copy(edit->scratch, data->comments.text + old.start, old.count,
                                  old.count + 1, sizeof *texts);
    texts[old.count] = url;
    pl_span list = pl_replace_list(edit, pl_at(PL_PROFILE_COMMENTS, hit.place.row), old.count + 1);
    memcpy(data->comments.text + list.start, texts, list.count * sizeof *texts);
}

static void drop_unknown_fields(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_set_unknown_fields(edit->data, PL_PROFILES, 0, (pl_str){0});
}

#define EFFECT "Perfetto does not take the file for a pprof"

/* clang-format off */
const pl_rule pl_rule_perfetto_unknown_field = {
    .id = "perfetto/unknown-field",
    .origin = PROFLINT_CONSUMER,
    .summary = "a top-level field that keeps Perfetto from recognising a pprof",
    .explanation =
        "A pprof has no magic number, so Perfetto goes through the top-level fields of the first "
        "chunk that it reads, and gives up at any number above 14. It then reports an unknown "
        "format or, if the first byte is 0x0a, parses the file as a native trace. Unknown fields "
        "inside other messages do no harm, and are kept.\n\n"
        "The chunk is 1 MiB or more, by how the file is loaded. A field that comes later is "
        "reported too, since the bytes cannot tell whether it will be seen.",
    .target = PL_PERFETTO,
    .stage = PL_STAGE_CONTENT,
    .is_pprof_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [DOC_URL] = {
            .when = "it is doc_url",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(move_to_comment, "make the address a comment"),
        },
        [UNKNOWN] = {
            .when = "pprof does not define it either",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(drop_unknown_fields, "leave out the unknown top-level fields"),
        },
    },
};
