#include "proto/importer.h"

#include "proto/pprof/pprof.h"

const pl_importer *pl_importer_for(const pl_reader *reader, pl_str head)
{
    static const pl_importer *const importers[] = {&pl_legacy_importer, &pl_perfetto_importer,
                                                   &pl_parca_importer};
    if (reader->format == PL_FORMAT_FOLDED && !reader->is_in_record &&
        pl_folded_importer.recognises(head))
        return &pl_folded_importer;
    for (size_t i = 0; i < PL_COUNT_OF(importers); i++)
        if (!pl_is_format_given(reader) ? !reader->is_in_record && importers[i]->recognises(head)
                                        : reader->format == importers[i]->format)
            return importers[i];
    return NULL;
}

void pl_import_document(const pl_reader *reader, const pl_importer *importer, pl_document *document,
                        pl_source *source)
{
    document->format = importer->format;
    document->import = PL_NEW(reader->arena, pl_import, 1);
    document->import->importer = importer;
    document->import->arena = reader->arena;
    if (source)
        importer->read_stream(reader, document, source);
    else
        importer->read(reader, document);
    if (document->dataset_count > 0)
        document->layout = &pl_pprof_layout;
}
