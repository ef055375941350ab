/* Stands in for malloc(), calloc(), realloc() and mmap(), to refuse requests and count what is
 * held. It sees the requests of other libraries too. For one thread. */
#ifndef TESTS_STRESS_SUPPORT_SCARCITY_H
#define TESTS_STRESS_SUPPORT_SCARCITY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct shortage {
    size_t granted;  /* requests that succeed first */
    bool is_lasting; /* all later ones fail, and not just the next */
    bool has_struck;
} shortage;

/* `plan` is borrowed until end_shortage(). */
void begin_shortage(shortage *plan);
void end_shortage(void);

/* Blocks and mapped bytes, as a number that a leak raises. AddressSanitizer allocates unseen, so
 * there its own search for leaks covers the blocks. */
size_t memory_held(void);

#endif
