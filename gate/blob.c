#include "gate/blob.h"

#include <stdlib.h>

#include "cli/console.h"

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
    if (shared->used > shared->limit || more > shared->limit - shared->used)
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
