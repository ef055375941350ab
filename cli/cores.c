#define _GNU_SOURCE

#include "cli/cores.h"

#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static size_t cores_by_affinity(void)
{
#if defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

/* A CI job often sees all of a large machine's cores, and is granted the time of two. The file
 * holds that time, or "max", and the period that it is granted in. */
static size_t cores_by_quota(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return SIZE_MAX;
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    unsigned long quota = rest ? strtoul(line, &rest, 10) : 0;
    unsigned long period = quota > 0 ? strtoul(rest, NULL, 10) : 0;
    return period > 0 ? (quota - 1) / period + 1 : SIZE_MAX;
}

size_t usable_cores(void)
{
    size_t by_affinity = cores_by_affinity();
    size_t by_quota = cores_by_quota();
    return by_quota < by_affinity ? by_quota : by_affinity;
}
