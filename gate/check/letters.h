/* What the gate and a worker tell each other. The gate sends one letter and waits for the answer:
 *
 *     POLICY  ->  READY
 *     UPLOAD  ->  LAPSE, or DECISION; and then KEPT, if the decision's cover announces it
 *
 * A worker reads what strangers send, so the gate trusts none of its answers. */
#ifndef GATE_CHECK_LETTERS_H
#define GATE_CHECK_LETTERS_H

#include "gate/check/decision.h"
#include "gate/check/parcel.h"

typedef enum letter_kind {
    LETTER_POLICY,
    LETTER_READY,
    LETTER_UPLOAD,
    LETTER_LAPSE,
    LETTER_DECISION,
    LETTER_KEPT,
} letter_kind;

/* The start of every letter. */
typedef struct cover {
    uint16_t kind;
    uint16_t has_sequel;
    uint32_t number; /* the lapse, the count of a decision's remarks, or the errno of KEPT */
    uint64_t size;   /* of what follows */
} cover;

/* A body comes last, so that it can be sent from where it lies. */
typedef struct letter {
    pl_str start;
    pl_str body;
} letter;

/* Empties `out` and starts a letter there, whose size seal_letter() fills in. */
void begin_letter(parcel *out, cover front);
letter seal_letter(parcel *out, pl_str body);

/* Sends what the socket takes in one go, and leaves the rest in `rest`. Returns 0 or an errno. */
int send_some(int socket, letter *rest);

static inline bool is_sent(const letter *rest)
{
    return rest->start.size + rest->body.size == 0;
}

typedef struct assignment {
    upload upload;
    const char *tenant;
    int64_t arrival;
    bool is_awaited;
} assignment;

letter write_assignment(parcel *out, const assignment *task);

/* `content` is what follows the cover, and the result points into it. */
bool read_assignment(pl_str content, assignment *task);

letter write_decision(parcel *out, const decision *made);

/* The bytes that read_decision() needs before the content, or 0 if the cover cannot be right. */
size_t room_for_decision(const cover *front);

/* `storage` is aligned, and holds that room and then the content. Returns the decision, which lies
 * in it, or NULL unless all of it is as decision.h promises. */
const decision *read_decision(const cover *front, uint8_t *storage);

#endif
