/* Which instruction set the tuned code may use. */
#ifndef PL_BASE_CPU_H
#define PL_BASE_CPU_H

#if defined(__x86_64__) && defined(__GNUC__)
#define PL_HAS_AVX2_PATH 1
/* Marks the functions of that path. */
#define PL_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define PL_HAS_AVX2_PATH 0
#endif

typedef enum pl_code_path {
    PL_PATH_PORTABLE,
    PL_PATH_AVX2,
} pl_code_path;

/* The fastest path that this processor runs, unless PROFLINT_PORTABLE asks for the portable one. */
pl_code_path pl_choose_code_path(void);

#endif
