/* Puts a worker's answers together from the pieces in which they arrive. */
#ifndef GATE_CHECK_INBOX_H
#define GATE_CHECK_INBOX_H

#include "gate/blob.h"
#include "gate/check/letters.h"

/* All zeros is empty. */
typedef struct inbox {
    cover front;
    uint64_t received;    /* of the cover and what follows it */
    blob *storage;        /* of a decision, unless the budget has no room for it */
    const decision *made; /* once that is whole */
} inbox;

typedef enum inbox_state {
    INBOX_PARTIAL,
    INBOX_WHOLE,
    INBOX_CORRUPT,
} inbox_state;

/* Takes from `bytes` what belongs to the present letter. */
inbox_state fill_inbox(inbox *mail, pl_str *bytes, budget *buffered);

void empty_inbox(inbox *mail);

#endif
