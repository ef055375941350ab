/* SHA-256, for telling files apart as OpenTelemetry does. It is here so that the library need not
 * load a cryptographic one at every start. */
#ifndef PL_BASE_SHA256_H
#define PL_BASE_SHA256_H

#include "base/base.h"

enum {
    PL_SHA256_SIZE = 32,
};

void pl_sha256(pl_str message, uint8_t digest[static PL_SHA256_SIZE]);

#endif
