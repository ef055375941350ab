/* What is fuzzed. docs/fuzzing.md describes each target. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "support/bytes.h"

/* Takes one input to start from. */
typedef void sow_function(bytes seed);

typedef struct fuzz_target {
    const char *name;
    /* Fails as a test does if a promise is broken. What it allocates belongs to the scope. */
    void (*run)(bytes input);
    void (*seed)(sow_function *sow);
} fuzz_target;

extern const fuzz_target unwrap_target, pprof_target, otlp_target, otlp_json_target, parca_target,
    perfetto_target, legacy_target, config_target, upload_target, structure_target;

/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];

/* Takes a line off the front of an input, and returns it in a block of its own size. */
const char *take_line(bytes *rest);

#endif
