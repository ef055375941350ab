#include "rules/prometheus_names.h"

pl_str pl_prometheus_name(pl_str name, pl_arena *arena)
{
    uint8_t *legal = pl_alloc(arena, name.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < name.size; i++) {
        bool continues_character = i > 0 && (name.data[i] & 0xc0) == 0x80;
        if (!continues_character)
            legal[size++] = pl_is_name_character(name.data[i]) ? name.data[i] : '_';
    }
    return (pl_str){legal, size};
}
