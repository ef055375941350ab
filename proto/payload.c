#include "proto/payload.h"

#include "proto/decode.h"
#include "proto/foreign.h"
#include "proto/importer.h"
#include "proto/json/json.h"
#include "proto/otlp/detect.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"
#include "wrap/lines.h"

pl_payload_kind pl_recognise_payload(const pl_reader *reader, pl_str bytes)
{
    if (pl_importer_for(reader, bytes))
        return PL_IMPORTED_PAYLOAD;
    bool is_given = pl_is_format_given(reader);
    bool may_be_otlp = reader->format != PL_FORMAT_PPROF;
    bool is_binary = !pl_looks_like_text(bytes);
    if (may_be_otlp && pl_starts_like_json(bytes) && (!is_binary || bytes.data[0] != '\n') &&
        (is_given || reader->likely_layout || pl_is_otlp_json(bytes)))
        return PL_JSON_PAYLOAD;
    if (may_be_otlp && (is_given || (is_binary && pl_is_otlp(bytes))))
        return PL_OTLP_PAYLOAD;
    return is_given || (is_binary && !reader->is_in_record && pl_is_pprof(bytes))
               ? PL_PPROF_PAYLOAD
               : PL_FOREIGN_PAYLOAD;
}

pl_file_format pl_format_of_payload(const pl_reader *reader, pl_str bytes)
{
    switch (pl_recognise_payload(reader, bytes)) {
    case PL_FOREIGN_PAYLOAD:
        return PL_FORMAT_UNKNOWN;
    case PL_PPROF_PAYLOAD:
        return PL_FORMAT_PPROF;
    case PL_IMPORTED_PAYLOAD:
        return pl_importer_for(reader, bytes)->format;
    default:
        return PL_FORMAT_OTLP;
    }
}

static void decode_json(const pl_reader *reader, pl_document *document)
{
    document->format = PL_FORMAT_OTLP;
    document->text = document->payload;
    document->payload = (pl_str){0};
    pl_json_to_wire(document, reader->layout, &reader->cache->json_places, reader->payload,
                    reader->arena);
    if (pl_has_damage(document, PL_DAMAGE_JSON_CUT) ||
        pl_has_damage(document, PL_DAMAGE_JSON_SYNTAX) ||
        pl_has_damage(document, PL_DAMAGE_OVER_LIMIT))
        return;
    if (!document->payload.data)
        document->payload = pl_str_of("");
    pl_decode(reader, document, document->layout);
}

void pl_decode_payload(const pl_reader *reader, pl_document *document, pl_payload_kind kind)
{
    if (kind == PL_IMPORTED_PAYLOAD) {
        pl_import_document(reader, pl_importer_for(reader, document->payload), document, NULL);
        return;
    }
    if (kind == PL_JSON_PAYLOAD)
        decode_json(reader, document);
    else if (kind == PL_OTLP_PAYLOAD)
        pl_decode_otlp(reader, document);
    else
        pl_decode(reader, document, &pl_pprof_layout);

    const pl_layout *newest = &pl_otlp_layouts[PL_OTLP_NEWEST];
    /* Without a profile or a table, nothing in it would be read otherwise in any layout. */
    if (document->dataset_count == 1 && document->datasets->profiles.count == 0 &&
        document->datasets->state[PL_STRINGS].is_missing && !pl_has_wire_damage(document)) {
        /* A fix may add a dictionary, for which the earliest layouts have no place. */
        if (pl_has(document->datasets, PL_SCOPE_GROUP_DATASETS) &&
            !pl_has_damage(document, PL_DAMAGE_UNKNOWN_FIELD) && !reader->layout)
            pl_decode(reader, document, newest);
        document->layout_name = NULL;
        return;
    }
    if (document->format == PL_FORMAT_OTLP && document->layout && document->layout != newest)
        document->newer_layout = newest->name;
}

size_t pl_size_without_padding(pl_str payload)
{
    size_t padding = 0;
    for (; padding < payload.size; padding++) {
        uint8_t byte = payload.data[payload.size - 1 - padding];
        if (byte != 0 && !pl_is_space(byte))
            break;
    }
    pl_str rest = payload;
    for (pl_wire_field field; rest.size > padding;)
        if (!pl_take_field(&rest, &field))
            return payload.size;
    return payload.size - rest.size;
}
