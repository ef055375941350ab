/* A source of bytes, seen through a window that grows only as far as its reader asks. */
#ifndef PL_WRAP_SOURCE_H
#define PL_WRAP_SOURCE_H

#include "base/arena.h"

typedef enum pl_stream_state {
    PL_STREAM_WHOLE,
    PL_STREAM_TRAILING_BYTES, /* whole, but something else follows */
    PL_STREAM_NO_TRAILER,     /* whole, but cut within the checksum that follows the data */
    PL_STREAM_BAD_LENGTH,     /* whole by its checksum, but the length after that is wrong */
    PL_STREAM_CUT,
    PL_STREAM_CORRUPT,
    PL_STREAM_BAD_CHECKSUM,
    PL_STREAM_TOO_LARGE,
} pl_stream_state;

static inline bool pl_is_whole(pl_stream_state state)
{
    return state <= PL_STREAM_BAD_LENGTH;
}

/* Rising offsets at which one member or frame has ended and another starts. */
typedef PL_VECTOR(size_t) pl_seams;

typedef struct pl_source pl_source;

struct pl_source {
    pl_str window;     /* valid until the next pl_fill() */
    uint64_t position; /* of the window */
    bool has_ended;    /* nothing is left beyond the window */
    pl_stream_state state;

    /* Stores up to `room` bytes and returns how many, which may be none. It ends the source. */
    size_t (*pull)(pl_source *source, uint8_t *out, size_t room);
    void *context;
    pl_source *inner; /* what a decompressor reads */
    void *inflater;   /* kept from one stream to the next */
    pl_seams *seams;  /* takes them, unless it is NULL */

    pl_arena *arena;
    uint8_t *storage;
    size_t capacity;
    size_t limit; /* that the window will barely pass; 0 if there is none */
};

static inline pl_source pl_memory_source(pl_str bytes)
{
    return (pl_source){.window = bytes.data ? bytes : pl_str_of(""), .has_ended = true};
}

static inline void pl_end_source(pl_source *source, pl_stream_state state)
{
    source->has_ended = true;
    source->state = state;
}

/* For pull(): a member has ended with the `size` bytes that it is about to return. */
void pl_mark_seam(pl_source *source, size_t size);

/* Widens the window to at least `wanted` bytes. Returns false if the source ends first. */
bool pl_fill(pl_source *source, size_t wanted);

/* Makes room for a window of `size` bytes in one step. */
void pl_reserve_window(pl_source *source, size_t size);

static inline void pl_consume(pl_source *source, size_t size)
{
    source->window = (pl_str){source->window.data + size, source->window.size - size};
    source->position += size;
}

#endif
