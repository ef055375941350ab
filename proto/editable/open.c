#include "proto/editable/open.h"

#include "proto/editable/editable.h"

/* The schema is forced only where the bytes would be taken for another, as those of a small or
 * edited profile may. So what is in doubt about an input stays in doubt. */
static void impose_schema(pl_reader *reader, const pl_editable *editable)
{
    const pl_editable_record *first = editable->records.items;
    if (editable->original.data || editable->records.count == 0 || first->payload.size == 0)
        return;
    for (size_t i = 1; i < editable->records.count; i++)
        if (first[i].layout != first->layout)
            return;
    pl_reader unbiased = *reader;
    unbiased.layout = NULL;
    unbiased.is_in_record = first->has_length;
    pl_piece piece = pl_bare_piece(first->payload);
    const pl_document *document = pl_read_piece(&unbiased, &piece);
    bool is_mistaken = document->format != first->layout->format;
    if (is_mistaken)
        reader->format = first->layout->format;
    if ((is_mistaken || (document->layout && document->layout != first->layout)) &&
        first->layout->format == PL_FORMAT_OTLP && !reader->layout)
        reader->layout = first->layout;
    pl_forget_document(reader);
}

static pl_document *refuse_size(const pl_reader *reader)
{
    return pl_damaged_document(reader, PL_DAMAGE_OVER_LIMIT,
                               pl_format(reader->arena,
                                         "the editable JSON is larger than the limit of %zu bytes",
                                         reader->limits.size));
}

pl_document *pl_open_editable(pl_records *records, const pl_wrapper *wrapper)
{
    pl_reader *reader = &records->reader;
    pl_arena *arena = records->arena;
    if (pl_fill(records->source, reader->limits.size + 1))
        return refuse_size(reader);
    pl_decompressed text = {.content = records->source->window};
    if (wrapper)
        text = pl_unwrap(wrapper, reader->codecs, text.content, reader->limits.size, arena,
                         reader->scratch);
    if (text.state == PL_STREAM_TOO_LARGE)
        return refuse_size(reader);
    if (text.state != PL_STREAM_WHOLE)
        return pl_damaged_document(
            reader, PL_DAMAGE_BAD_EDIT,
            pl_format(arena, "the %s stream around the text is damaged", wrapper->name));

    pl_editable *editable = PL_NEW(arena, pl_editable, 1);
    const char *problem = pl_read_editable(editable, text.content, arena);
    if (problem)
        return pl_damaged_document(reader, PL_DAMAGE_BAD_EDIT, problem);
    reader->format = PL_FORMAT_UNKNOWN;
    impose_schema(reader, editable);
    records->editable = editable;
    records->stood_for = pl_editable_input(editable, reader->codecs, arena);
    *records->source = pl_memory_source(records->stood_for);
    return NULL;
}
