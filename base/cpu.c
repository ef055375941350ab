#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

pl_code_path pl_choose_code_path(void)
{
    const char *forced = getenv("PROFLINT_PORTABLE");
    if (forced && *forced && strcmp(forced, "0") != 0)
        return PL_PATH_PORTABLE;
#if PL_HAS_AVX2_PATH
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return PL_PATH_AVX2;
#endif
    return PL_PATH_PORTABLE;
}
