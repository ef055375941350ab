/* The numbers in labels and attributes, which may be the id of a process or of a customer. */
#ifndef PL_LIB_ANONYMIZE_NUMBERS_H
#define PL_LIB_ANONYMIZE_NUMBERS_H

#include "base/numbering.h"
#include "proto/layout.h"

/* All zeros, with an arena in `seen`, is empty. */
typedef struct pl_label_numbers {
    pl_numbering seen;
    PL_VECTOR(uint64_t) stand_ins; /* by number, less 1; 0 until one is chosen */
    uint64_t serial;
    uint64_t replaced_count;
} pl_label_numbers;

/* A number that is measured, such as a size, is kept wherever it is. */
void pl_note_label_number(pl_label_numbers *all, uint64_t number, bool is_measured);

/* Once all are noted: a serial number that is none of them. 0 stays 0. */
uint64_t pl_label_number_stand_in(pl_label_numbers *all, uint64_t number);

/* Whether a field holds one. That of a double is its bits. */
bool pl_is_label_number(const pl_field *field);

#endif
