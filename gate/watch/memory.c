#include "gate/watch/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The next of the numbers that spaces divide, or 0 at the end. */
static uint64_t read_number(FILE *file)
{
    char word[24];
    return fscanf(file, "%23s", word) == 1 ? strtoull(word, NULL, 10) : 0;
}

static uint64_t resident_memory_in(const char *statm)
{
    FILE *file = fopen(statm, "re");
    if (!file)
        return 0;
    read_number(file); /* the virtual size */
    uint64_t pages = read_number(file);
    fclose(file);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t own_resident_memory(void)
{
    return resident_memory_in("/proc/self/statm");
}

uint64_t childrens_resident_memory(void)
{
    FILE *children = fopen("/proc/thread-self/children", "re");
    if (!children)
        return 0;
    uint64_t total = 0;
    for (uint64_t child; (child = read_number(children)) != 0;) {
        char statm[48];
        snprintf(statm, sizeof statm, "/proc/%lu/statm", (unsigned long)child);
        total += resident_memory_in(statm);
    }
    fclose(children);
    return total;
}
