/* Seeds: the compiled examples of corpus/, and what the tests' generators make. */
#ifndef FUZZ_SEEDS_H
#define FUZZ_SEEDS_H

#include "fuzz/target.h"
#include "support/random.h"

typedef struct example {
    const char *family; /* its folder */
    bytes content;
    const char *format; /* as recognised, or "unknown" */
    bool is_wrapped;
    bool is_json;
} example;

/* Each has a scope of its own. */
void for_each_example(void (*visit)(example found, sow_function *sow), sow_function *sow);

/* Those of a format that are in no wrapping, and either JSON or not. */
void sow_examples(const char *format, bool is_json, sow_function *sow);

/* What `generate` gives for that many seeds, which are always the same. */
void sow_generated(size_t count, bytes (*generate)(dice *d), sow_function *sow);

/* A target's files in fuzz/finds/ and fuzz/seeds/, and then the seeds that it makes. */
void sow_all(const fuzz_target *target, sow_function *sow);

/* One example, by its path in the build folder's corpus/. */
bytes read_example(const char *path);

#endif
