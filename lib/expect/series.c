#include "lib/expect/series.h"

#include "base/buffer.h"
#include "base/numbering.h"

static void add_label(pl_wanted_series *series, pl_str key, pl_str value, pl_arena *arena)
{
    pl_wanted_label label = {pl_copy_str(arena, key), pl_copy_str(arena, value)};
    PL_PUSH(arena, *series) = label;
}

/* As in Pyroscope, the application of /ingest is the service unless a label names that. */
pl_wanted_series pl_series_of(const pl_upload *upload, pl_arena *arena)
{
    pl_wanted_series series = {0};
    for (size_t i = 0; upload && i < upload->labels.count; i++)
        add_label(&series, upload->labels.items[i].name, upload->labels.items[i].value, arena);
    if (upload && upload->application.size > 0 && !pl_label_named(upload, PL_SERVICE_LABEL))
        add_label(&series, pl_str_of(PL_SERVICE_LABEL), upload->application, arena);
    return series;
}

static pl_str key_of(pl_wanted_label label, pl_buffer *key)
{
    key->size = 0;
    pl_append(key, pl_key_of(&label.key.size, sizeof label.key.size));
    pl_append(key, label.key);
    pl_append(key, label.value);
    return pl_buffer_bytes(key);
}

void pl_keep_common_labels(pl_wanted_series *series, const pl_upload *upload, pl_arena *scratch)
{
    pl_wanted_series other = pl_series_of(upload, scratch);
    pl_numbering known = {.arena = scratch};
    pl_buffer key = {.arena = scratch};
    for (size_t i = 0; i < other.count; i++)
        pl_number(&known, key_of(other.items[i], &key));
    size_t kept = 0;
    for (size_t i = 0; i < series->count; i++)
        if (pl_find_number(&known, key_of(series->items[i], &key)))
            series->items[kept++] = series->items[i];
    series->count = kept;
}
