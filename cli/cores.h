#ifndef CLI_CORES_H
#define CLI_CORES_H

#include <stddef.h>

/* How many cores this process may use, by its affinity and its container's quota. At least 1. */
size_t usable_cores(void);

#endif
