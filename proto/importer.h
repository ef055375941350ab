/* The readers of formats that no layout describes. Each builds one dataset. */
#ifndef PL_PROTO_IMPORTER_H
#define PL_PROTO_IMPORTER_H

#include "proto/reader.h"

typedef struct pl_importer {
    pl_file_format format;

    /* Whether an input that starts with `head` is of the format. It is asked before pprof and OTLP
     * are, so it must be quick, and claim none of theirs however damaged. */
    bool (*recognises)(pl_str head);

    /* Reads document->payload, which may be anything if the user has named the format. It notes
     * faults as damage or in document->import, and sets the datasets, in reader->model, unless
     * nothing can be read. A dataset is in pprof's dialect unless there is write(). */
    void (*read)(const pl_reader *reader, pl_document *document);

    /* Optional: the same for an input that need not fit in memory. There is no payload. */
    void (*read_stream)(const pl_reader *reader, pl_document *document, pl_source *source);

    /* Where a place of the dataset came from. Its row is the one that it had when read. */
    pl_position (*locate)(const pl_document *document, pl_place place, pl_arena *arena);

    /* Both or neither: a mended document in the form that it came in, and as a pprof with the same
     * sample types. Without them the document is mended and written as a pprof. */
    pl_str (*write)(const pl_document *document, pl_arena *arena);
    pl_str (*write_pprof)(const pl_reader *reader, const pl_document *document, pl_arena *arena);
} pl_importer;

extern const pl_importer pl_parca_importer;
extern const pl_importer pl_perfetto_importer;
extern const pl_importer pl_legacy_importer;
extern const pl_importer pl_folded_importer;

/* Folded text is named only to say what a text is. Other bytes are then recognised as usual, so
 * that one command can take both. */
static inline bool pl_is_format_given(const pl_reader *reader)
{
    return reader->format != PL_FORMAT_UNKNOWN && reader->format != PL_FORMAT_FOLDED;
}

/* The importer of the format that the reader names, or else of `head`; NULL if there is none. */
const pl_importer *pl_importer_for(const pl_reader *reader, pl_str head);

/* Reads `source` if there is one, and otherwise the document's payload. */
void pl_import_document(const pl_reader *reader, const pl_importer *importer, pl_document *document,
                        pl_source *source);

/* Whether a document is of a format that is read but never written. */
static inline bool pl_is_read_only(const pl_document *document)
{
    return document->import && !document->import->importer->write;
}

#endif
