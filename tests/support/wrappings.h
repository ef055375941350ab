/* What transports and people put around a profile. */
#ifndef TESTS_SUPPORT_WRAPPINGS_H
#define TESTS_SUPPORT_WRAPPINGS_H

#include "proflint.h"
#include "support/bytes.h"

/* In lines of 76 characters, as `base64` writes it. */
bytes base64(bytes content);

bytes chunked(bytes content);
bytes grpc_frame(bytes content);

/* `head` is the start line and any headers, each with its CRLF. The length is added. */
bytes http_message(const char *head, bytes body);

/* A form is its parts, joined, and then FORM_END. */
bytes form_part(const char *name, bytes content);
#define FORM_END LITERAL("--xYzZY--\r\n")

/* A protobuf field with a length. */
bytes wire_field(unsigned number, bytes content);

/* `text` with every `from` replaced. */
bytes replaced(bytes text, bytes from, bytes to);

typedef struct wrapping {
    const char *layers; /* as expect_layers() takes them */
    bytes (*wrap)(bytes content);
} wrapping;

extern const wrapping wrappings[];
extern const size_t wrapping_count;

/* `expected` has the names, outermost first, with spaces between. */
void expect_layers(const proflint_report *report, const char *expected);

#endif
