/* From OTLP samples with timestamps to events in time. */
#ifndef PL_TRANSFORM_TO_TIMELINE_H
#define PL_TRANSFORM_TO_TIMELINE_H

#include "base/buffer.h"
#include "base/numbering.h"
#include "model/timeline.h"
#include "transform/convert.h"

typedef struct pl_timeline_builder {
    pl_timeline timeline;
    pl_buffer types; /* of the first few groups with timestamps, for messages */
    size_t type_count;
    pl_omissions omissions;

    const char *value;
    pl_arena *arena;
    pl_numbering texts;
    pl_numbering processes;
    pl_numbering threads;
    pl_numbering frames;
    pl_numbering stacks;
    pl_numbering type_names;
} pl_timeline_builder;

/* With `value`, "name" or "name/unit", it takes only profiles that have this sample type. */
pl_timeline_builder pl_start_timeline(const char *value, pl_arena *arena);

/* Takes a document that is free of errors. It copies what it needs, so the document may go. */
void pl_add_to_timeline(pl_timeline_builder *builder, const pl_document *document,
                        pl_arena *scratch);

#endif
