#include "gate/blob.h"

#include <stdlib.h>

#include "cli/console.h"

enum {
    FIRST_CAPACITY = 64 << 10,
};

blob *new_blob(budget *shared)
{
    blob *bytes = require(malloc(sizeof *bytes));
    *bytes = (blob){.budget = shared, .holders = 1};
    return bytes;
}

bool reserve_blob(blob *bytes, size_t capacity)
{
    if (capacity <= bytes->capacity)
        return true;
    const budget *shared = bytes->budget;
    size_t more = capacity - bytes->capacity;
    if (!shared->is_soft && (shared->used > shared->limit || more > shared->limit - shared->used))
        return false;
    return force_blob(bytes, capacity);
}

bool force_blob(blob *bytes, size_t capacity)
{
    if (capacity <= bytes->capacity)
        return true;
    uint8_t *data = realloc(bytes->data, capacity);
    if (!data)
        return false;
    bytes->data = data;
    bytes->budget->used += capacity - bytes->capacity;
    bytes->capacity = capacity;
    return true;
}

bool extend_blob(blob *bytes, struct evbuffer *more, size_t most)
{
    size_t count = evbuffer_get_length(more);
    size_t size = bytes->size + count;
    size_t ample = PL_MIN(PL_MAX(2 * bytes->capacity, FIRST_CAPACITY), most);
    if (size > most || (size > bytes->capacity && !reserve_blob(bytes, PL_MAX(size, ample))))
        return false;
    if (count > 0)
        evbuffer_copyout(more, bytes->data + bytes->size, count);
    bytes->size = size;
    return true;
}

blob *hold_blob(blob *bytes)
{
    bytes->holders++;
    return bytes;
}

void drop_blob(blob *bytes)
{
    if (!bytes || --bytes->holders > 0)
        return;
    bytes->budget->used -= bytes->capacity;
    free(bytes->data);
    free(bytes);
}

static void end_loan(const void *data, size_t size, void *bytes)
{
    (void)data;
    (void)size;
    drop_blob(bytes);
}

void lend_blob(blob *bytes, pl_str part, struct evbuffer *buffer)
{
    if (part.size > 0 &&
        evbuffer_add_reference(buffer, part.data, part.size, end_loan, hold_blob(bytes)) != 0)
        run_out_of_memory();
}
