/* Resident memory in bytes, as /proc tells it; 0 where it does not. */
#ifndef GATE_WATCH_MEMORY_H
#define GATE_WATCH_MEMORY_H

#include <stdint.h>

uint64_t own_resident_memory(void);

/* Of all child processes. Pages that they share are counted for each. */
uint64_t childrens_resident_memory(void);

#endif
