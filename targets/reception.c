#include "targets/reception.h"

bool pl_arrives_whole(const pl_document *document, const char *compressions)
{
    static const pl_damage_kind of_wrapping[] = {
        PL_DAMAGE_OVER_LIMIT,  PL_DAMAGE_STREAM_CUT,     PL_DAMAGE_TRAILER_CUT,
        PL_DAMAGE_BAD_LENGTH,  PL_DAMAGE_STREAM_CORRUPT, PL_DAMAGE_TRAILING_BYTES,
        PL_DAMAGE_TEXT_UNDONE, PL_DAMAGE_TEXT_DESTROYED,
    };
    for (size_t i = 0; i < PL_COUNT_OF(of_wrapping); i++)
        if (pl_has_damage(document, of_wrapping[i]))
            return false;
    for (size_t i = 0; i < document->layer_count; i++)
        if (!strstr(compressions, document->layers[i]))
            return false;
    return true;
}
