#include "proto/json/offsets.h"

#include <stdlib.h>

#include "proto/json/json.h"

/* The offsets that are still the payload's, lowest first. */
typedef struct queue {
    size_t **next;
    size_t **end;
} queue;

static int compare_offsets(const void *a, const void *b)
{
    return PL_COMPARE(**(size_t *const *)a, **(size_t *const *)b);
}

static bool translate(void *context, pl_json_stretch stretch)
{
    queue *waiting = context;
    while (waiting->next < waiting->end && **waiting->next < stretch.end)
        **waiting->next++ = stretch.source;
    return waiting->next < waiting->end;
}

void pl_json_offsets(const pl_document *document, size_t **offsets, size_t count, pl_arena *scratch)
{
    qsort(offsets, count, sizeof *offsets, compare_offsets);
    for (; count > 0 && *offsets[count - 1] >= document->payload.size; count--)
        if (*offsets[count - 1] != PL_NO_OFFSET)
            *offsets[count - 1] = document->text.size;

    queue waiting = {offsets, offsets + count};
    if (count > 0)
        pl_json_trace(document, translate, &waiting, scratch);
    while (waiting.next < waiting.end)
        **waiting.next++ = PL_NO_OFFSET;
}
