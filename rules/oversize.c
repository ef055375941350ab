#include "rules/oversize.h"

void pl_check_size(pl_check *check, uint64_t limit)
{
    const pl_document *document = check->document;
    size_t size = document->text.data ? document->text.size : document->payload.size;
    if (size > limit && pl_flag(check, PL_BEYOND_FOLDING, PL_NOWHERE))
        pl_say(check, "the request has %zu bytes, and the limit is %" PRIu64, size, limit);
}
