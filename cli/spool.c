#include "cli/spool.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_IN_MEMORY = 8 << 20,
};

static bool move_to_file(spool *waiting)
{
    waiting->file = tmpfile();
    return waiting->file &&
           write_all(fileno(waiting->file), waiting->memory, (size_t)waiting->size);
}

bool add_to_spool(spool *waiting, const void *data, size_t size)
{
    size_t used = (size_t)waiting->size;
    /* A first piece of any size is in memory already, so a file would save little. */
    if (!waiting->file && used > 0 && used + size > MOST_IN_MEMORY && !move_to_file(waiting))
        return false;
    waiting->size += (off_t)size;
    if (waiting->file)
        return write_all(fileno(waiting->file), data, size);

    if (used + size > waiting->capacity) {
        size_t capacity = used + size > 2 * used ? used + size : 2 * used;
        unsigned char *memory = realloc(waiting->memory, capacity);
        if (!memory)
            return false;
        waiting->memory = memory;
        waiting->capacity = capacity;
    }
    if (size > 0)
        memcpy(waiting->memory + used, data, size);
    return true;
}

content spooled_content(const spool *waiting, off_t start, off_t size)
{
    return (content){waiting->file ? fileno(waiting->file) : -1, waiting->memory, start, size};
}

void free_spool(spool *waiting)
{
    if (waiting->file)
        (void)fclose(waiting->file);
    free(waiting->memory);
}
