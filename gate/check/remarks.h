/* What a decision says in words, within fixed bounds. */
#ifndef GATE_CHECK_REMARKS_H
#define GATE_CHECK_REMARKS_H

#include "gate/check/decision.h"

enum {
    MOST_REMARKS = 128,
    SERVICE_SIZE = 128,
    MESSAGE_SIZE = 256,
    MOST_GROUNDS = 4,
    GROUND_SIZE = 224,
    REASON_SIZE = 1024,
};

/* Copies UTF-8 text, with "..." in place of the characters that do not fit. */
void copy_bounded(char *to, size_t size, const char *text);

typedef struct remark_book {
    size_t count;
    remark remarks[MOST_REMARKS];
    struct {
        char service[SERVICE_SIZE];
        char message[MESSAGE_SIZE];
    } texts[MOST_REMARKS];
} remark_book;

/* In a book that is full, it takes the place of one that is less grave, if there is one. */
void add_remark(remark_book *book, const char *service, const proflint_finding *finding,
                uint64_t count, bool is_fixed);

/* For an upload whose mended form is not forwarded after all. */
void withdraw_fixes(remark_book *book);

/* The rules for which profiles are refused. */
typedef struct grounds {
    size_t count;
    bool has_more;
    const char *rules[MOST_GROUNDS];
    char texts[MOST_GROUNDS][GROUND_SIZE];
    char reason[REASON_SIZE];
} grounds;

/* Whether it is an error of a validation, or what stopped a repair. */
bool is_ground(const proflint_report *report, const proflint_finding *finding);

void add_grounds(grounds *all, const proflint_report *report);

/* One line, such as "1 of 3 profiles was refused: RULE: MESSAGE (needs --lossy)". */
const char *state_reason(grounds *all, uint64_t refused, uint64_t total);

#endif
