/* AFL++'s custom mutator for the target `structure`. It changes the command line, or fields of the
 * profile at any depth. afl-fuzz loads it, so scripts/fuzz builds it without sanitizers. */
#ifndef FUZZ_MUTATOR_H
#define FUZZ_MUTATOR_H

#include <stddef.h>
#include <stdint.h>

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *self, const uint8_t *input, size_t size, uint8_t **output,
                       const uint8_t *other, size_t other_size, size_t largest);
void afl_custom_deinit(void *self);

#endif
