/* Whether a consumer gets to the payload that proflint has read, which takes off far more. */
#ifndef PL_TARGETS_RECEPTION_H
#define PL_TARGETS_RECEPTION_H

#include "model/document.h"

/* Whether nothing is around the payload but sound layers of these compressions, whose names have
 * spaces between. */
bool pl_arrives_whole(const pl_document *document, const char *compressions);

#endif
