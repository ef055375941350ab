/* The message that a record's present duty calls for. */
#ifndef GATE_KAFKA_WORDING_H
#define GATE_KAFKA_WORDING_H

#include "gate/kafka/record.h"

/* The key and the value lie in the record, and the headers are the caller's. */
typedef struct kafka_message {
    pl_str key;
    pl_str value;
    int64_t timestamp; /* 0 for now */
    rd_kafka_headers_t *headers;
} kafka_message;

kafka_message word_message(const record *from);

/* Why it is a dead letter: in a word, and in a line for the caller to free. */
const char *outcome_of_letter(const record *from);
char *reason_for_letter(const record *from);

#endif
