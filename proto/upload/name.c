#include "proto/upload/name.h"

#include "base/buffer.h"
#include "wrap/lines.h"

static size_t span_without(pl_str text, uint8_t one, uint8_t other)
{
    size_t size = 0;
    while (size < text.size && text.data[size] != one && text.data[size] != other)
        size++;
    return size;
}

/* As in Pyroscope, a key runs up to its = whatever it holds, and a brace where one is due ends the
 * name. */
bool pl_read_name(pl_str name, pl_upload *upload, pl_arena *arena)
{
    upload->application = pl_trim(pl_take_until(&name, '{'));
    for (;;) {
        size_t size = span_without(name, '=', '}');
        if (size == name.size || name.data[size] == '}')
            return true;
        pl_str key = pl_trim(pl_take_until(&name, '='));
        size = span_without(name, ',', '}');
        if (size == name.size)
            return false;
        PL_PUSH(arena, upload->labels) =
            (pl_upload_label){.name = key, .value = pl_trim(pl_str_head(name, size))};
        name = pl_str_skip(name, size + 1);
    }
}

pl_str pl_write_name(const pl_upload *upload, pl_arena *arena)
{
    pl_buffer name = {.arena = arena};
    pl_append(&name, upload->application);
    pl_append_text(&name, "{");
    size_t start = name.size;
    for (size_t i = 0; i < upload->labels.count; i++) {
        const pl_upload_label *label = &upload->labels.items[i];
        if (label->is_dropped)
            continue;
        pl_append_text(&name, name.size > start ? "," : "");
        pl_append(&name, label->name);
        pl_append_text(&name, "=");
        pl_append(&name, label->value);
    }
    pl_append_text(&name, "}");
    return pl_buffer_bytes(&name);
}
