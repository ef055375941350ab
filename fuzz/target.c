#include "fuzz/target.h"

const fuzz_target *const fuzz_targets[] = {
    &unwrap_target, &pprof_target,     &otlp_target,   &otlp_json_target,
    &parca_target,  &perfetto_target,  &legacy_target, &config_target,
    &upload_target, &structure_target, NULL,
};

const char *take_line(bytes *rest)
{
    if (rest->size == 0)
        return "";
    const uint8_t *newline = memchr(rest->data, '\n', rest->size);
    size_t end = newline ? (size_t)(newline - rest->data) : rest->size;
    bytes line = exact_copy(join(slice(*rest, 0, end), LITERAL("\0")));
    *rest = slice(*rest, newline ? end + 1 : end, rest->size);
    return (const char *)line.data;
}
