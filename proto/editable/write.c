/* What is around the profiles of editable JSON. */
#include <inttypes.h>

#include "base/base64.h"
#include "proto/editable/editable.h"
#include "proto/editable/message.h"

enum {
    BYTES_A_LINE = 72,
};

static void put_key(pl_buffer *out, size_t indentation, const char *key)
{
    if (out->data[out->size - 1] != '{')
        pl_append_text(out, ",");
    pl_break_line(out, indentation);
    pl_append_format(out, "\"%s\": ", key);
}

static void put_wrapping(pl_buffer *out, size_t indentation, pl_wrapping wrapping)
{
    put_key(out, indentation, "wrapping");
    pl_append_text(out, "[");
    for (size_t i = 0; i < wrapping.count; i++)
        pl_append_format(out, "%s\"%s\"", i > 0 ? ", " : "", wrapping.items[i]->name);
    pl_append_text(out, "]");
}

static void put_profile(pl_buffer *out, size_t indentation, const pl_editable_record *record,
                        pl_arena *scratch)
{
    const pl_layout *layout = record->layout;
    put_key(out, indentation, "schema");
    if (layout->format == PL_FORMAT_PPROF)
        pl_append_text(out, "\"pprof\"");
    else
        pl_append_format(out, "\"otlp-%s\"", layout->name);
    pl_packing packing = pl_usual_packing(layout->root, record->payload, scratch);
    pl_arena_clear(scratch);
    if (packing != 1) {
        put_key(out, indentation, "pack_from");
        pl_append_format(out, "%" PRIu64, packing);
    }
    put_key(out, indentation, "profile");
    pl_write_editable_message(out, layout->root, record->payload, packing, indentation);
}

static void put_records(pl_buffer *out, const pl_editable *editable, pl_arena *scratch)
{
    put_key(out, 1, "records");
    pl_append_text(out, "[");
    for (size_t i = 0; i < editable->records.count; i++) {
        const pl_editable_record *record = &editable->records.items[i];
        pl_append_text(out, i > 0 ? ",\n    {" : "\n    {");
        if (record->has_length) {
            put_key(out, 3, "length_prefix");
            pl_append_text(out, "true");
        }
        if (record->wrapping.count > 0)
            put_wrapping(out, 3, record->wrapping);
        put_profile(out, 3, record, scratch);
        pl_append_text(out, "\n    }");
    }
    pl_append_text(out, editable->records.count > 0 ? "\n  ]" : "]");
}

static void put_original(pl_buffer *out, const pl_editable *editable)
{
    put_key(out, 1, "original");
    pl_append_text(out, "{");
    put_key(out, 2, PL_KEY_COMMENT);
    pl_append_text(out, "\"The whole input. It is read until anything above is edited, and then "
                        "ignored. Delete it before you share an edit.\"");
    put_key(out, 2, "checksum");
    pl_append_format(out, "%" PRIu32, pl_editable_checksum(editable));
    put_key(out, 2, "base64");
    pl_append_text(out, "[");
    for (pl_str rest = editable->original; rest.size > 0;) {
        pl_append_text(out, "\n      \"");
        pl_append_base64(out, pl_str_head(rest, BYTES_A_LINE));
        rest = pl_str_skip(rest, BYTES_A_LINE);
        pl_append_text(out, rest.size > 0 ? "\"," : "\"");
    }
    pl_append_text(out, "\n    ]\n  }");
}

void pl_write_editable(pl_buffer *out, const pl_editable *editable, pl_arena *scratch)
{
    pl_append_format(out, "{\n  \"format\": \"%s\",\n  \"version\": %d", PL_EDITABLE_MARKER,
                     PL_EDITABLE_VERSION);
    put_wrapping(out, 1, editable->wrapping);
    const pl_editable_record *first = editable->records.items;
    if (editable->records.count == 1 && !first->has_length && first->wrapping.count == 0)
        put_profile(out, 1, first, scratch);
    else
        put_records(out, editable, scratch);
    if (editable->original.data)
        put_original(out, editable);
    pl_append_text(out, "\n}\n");
}
