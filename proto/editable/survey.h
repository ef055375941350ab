/* How a message's fields are spelt and ordered on the wire. `depth` is how deep it is nested. */
#ifndef PL_PROTO_EDITABLE_SURVEY_H
#define PL_PROTO_EDITABLE_SURVEY_H

#include "proto/layout.h"

enum {
    PL_OTHER_SLOT = 0, /* of the fields that have no name */
};

/* A field as it is on the wire. */
typedef struct pl_spelt_field {
    pl_wire_field wire;
    pl_str whole;
    pl_str content;      /* all there is of it, if it is cut */
    size_t length_bytes; /* if the length is padded; else 0 */
    bool is_regular;     /* apart from that, it is spelt in the shortest way */
} pl_spelt_field;

/* The occurrences of one field. */
typedef struct pl_field_slot {
    size_t number;
    size_t count;
    size_t packed_count;
    pl_str from; /* the message, from the first on */
} pl_field_slot;

typedef struct pl_field_survey {
    pl_field_slot slots[PL_MOST_FIELDS]; /* in order of appearance */
    size_t count;
    size_t runs;
    bool is_rising;
    pl_str rest; /* that is no field */
} pl_field_survey;

/* Takes a whole field, or a message that is cut short. */
bool pl_take_spelt_field(size_t depth, const pl_message *message, pl_str *rest,
                         pl_spelt_field *field);

/* False at the end of a packed list, or at a number that is cut or padded. */
bool pl_take_plain_number(const pl_field *field, pl_str *rest, uint64_t *number);

/* SIZE_MAX if the list has something else too. */
size_t pl_count_plain_numbers(const pl_field *field, pl_str packed);

/* The field's number if its name would give the same bytes back, or else PL_OTHER_SLOT. */
size_t pl_slot_of(size_t depth, const pl_message *message, const pl_spelt_field *field);

void pl_survey_fields(size_t depth, const pl_message *message, pl_str bytes, pl_field_survey *s);

#endif
