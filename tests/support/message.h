/* Messages of the OTLP schemas through upb's reflection, so that one piece of code serves every
 * layout. `names` is a field's name, or several with '|' between: the first that the message's
 * type has is meant. A field that it lacks reads as unset, and writing to one fails the test. */
#ifndef TESTS_SUPPORT_MESSAGE_H
#define TESTS_SUPPORT_MESSAGE_H

#include "support/bytes.h"
#include "upb/reflection/def.h"

/* All zeros is a message with no fields. */
typedef struct message {
    const upb_MessageDef *type;
    upb_Message *data;
} message;

message new_message(const char *full_name);

/* Adds the fields in `payload` to `m`. Returns whether upb_Decode accepts them. */
bool decode_into(message m, bytes payload);
bytes encode(message m);

/* In the message or in any below it. */
bool has_unknown_fields(message m);

bool has_field(message m, const char *names);

/* For a field with presence, whether it is there; otherwise whether it is not zero or empty. */
bool is_set(message m, const char *names);

/* The length of a repeated field; 0 or 1 for a singular one, as is_set() says. */
size_t length(message m, const char *names);

/* A singular field has the one position 0. Past the end these give 0 or an empty value. A double is
 * given by its bits. */
int64_t number_at(message m, const char *names, size_t position);
bytes bytes_at(message m, const char *names, size_t position);
message child_at(message m, const char *names, size_t position);

#define NUMBER(m, names) number_at(m, names, 0)
#define BYTES(m, names) bytes_at(m, names, 0)
#define CHILD(m, names) child_at(m, names, 0)
#define EACH_OF(index, m, names) for (size_t index = 0; (index) < length(m, names); (index)++)

/* These append to a repeated field, and set a singular one. */
void add_number(message m, const char *names, int64_t number);
void add_bytes(message m, const char *names, bytes content);
message add_child(message m, const char *names);

/* As add_number(), but it does nothing where there is no such field. */
void offer_number(message m, const char *names, int64_t number);

void replace_number(message m, const char *names, size_t position, int64_t number);
void replace_bytes(message m, const char *names, size_t position, bytes content);
void remove_first(message m, const char *names);
void clear(message m, const char *names);

#endif
