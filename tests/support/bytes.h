/* Bytes in the current scope: building, compressing and loading them. */
#ifndef TESTS_SUPPORT_BYTES_H
#define TESTS_SUPPORT_BYTES_H

#include "support/test.h"

typedef struct bytes {
    const uint8_t *data;
    size_t size;
} bytes;

/* A string literal, NULs within it included. */
#define LITERAL(text) ((bytes){(const uint8_t *)(text), sizeof(text) - 1})

bytes bytes_of(const char *text);
bytes slice(bytes whole, size_t start, size_t end);
bytes join(bytes first, bytes second);
bytes with_byte(bytes original, size_t at, uint8_t value);
bool same_bytes(bytes a, bytes b);

/* A heap block of just that size, so that AddressSanitizer sees any read past it. */
bytes exact_copy(bytes original);

/* All zeros is an empty one. Its data always ends with an uncounted NUL. */
typedef struct builder {
    uint8_t *data;
    size_t size;
    size_t capacity;
} builder;

void put(builder *out, bytes more);
void put_byte(builder *out, uint8_t byte);
void put_text(builder *out, const char *text);

/* In at least `least_size` bytes, padded as protobuf allows. */
void put_varint(builder *out, uint64_t number, size_t least_size);

bytes built(const builder *out);
const char *built_text(const builder *out);

bytes gzip(bytes content);
bytes zlib(bytes content);
bytes raw_deflate(bytes content);
bytes lz4(bytes content);
bytes zstd(bytes content, bool declare_size);

/* Takes off one gzip layer if there is one, as pprof does. */
bytes gunzip(bytes input);

/* Takes off one zstd layer, which must be there. */
bytes unzstd(bytes input);

/* Both end with an uncounted NUL. */
bytes read_file(const char *path);
bytes read_to_end(int descriptor);

#endif
