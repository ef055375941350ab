#include "model/binaries.h"

#include "base/buffer.h"
#include "base/hash.h"

enum {
    PERF_DIGITS = 40,
    GUID_DIGITS = 32,
};

/* A build id without what producers differ in: case, a UUID's dashes, and padding with zeros. The
 * result may be in `room`. */
static pl_str plain_id(pl_str id, uint8_t room[static PL_LONGEST_BUILD_ID])
{
    id = pl_str_head(id, PL_LONGEST_BUILD_ID);
    pl_str digits = {room, 0};
    for (size_t i = 0; i < id.size; i++)
        if (id.data[i] != '-')
            room[digits.size++] =
                id.data[i] >= 'A' && id.data[i] <= 'F' ? id.data[i] | 0x20 : id.data[i];
    if (!pl_str_is_hex(digits))
        return id;
    while (digits.size > 1 && room[digits.size - 1] == '0')
        digits.size--;
    return digits;
}

bool pl_is_void_id(pl_str id)
{
    uint8_t room[PL_LONGEST_BUILD_ID];
    return id.size <= 1 || pl_str_is(plain_id(id, room), "0");
}

pl_str pl_file_name(pl_str path)
{
    static const char deleted[] = " (deleted)";
    if (pl_str_ends_with(path, deleted))
        path.size -= strlen(deleted);
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return pl_str_skip(path, start);
}

static const pl_binary_key *find(const pl_binaries *set, const pl_map *map, pl_str text)
{
    if (text.size == 0 || set->keys.count == 0)
        return NULL;
    uint32_t number = pl_map_get(map, pl_hash_bytes(map->seed, text));
    return number ? &set->keys.items[number - 1] : NULL;
}

pl_binary *pl_binary_with_id(const pl_binaries *set, pl_str id)
{
    uint8_t room[PL_LONGEST_BUILD_ID];
    id = plain_id(id, room);
    const pl_binary_key *key = find(set, &set->by_id, id);
    return key && pl_str_equal(key->text, id) ? key->binary : NULL;
}

const pl_binary_key *pl_first_named(const pl_binaries *set, pl_str path)
{
    return find(set, &set->by_name, pl_file_name(path));
}

const pl_binary_key *pl_next_named(const pl_binaries *set, const pl_binary_key *key)
{
    return key->next ? &set->keys.items[key->next - 1] : NULL;
}

pl_str pl_unusable_namesake(const pl_binaries *set, pl_str path)
{
    const pl_binary_key *key = find(set, &set->unusable, pl_file_name(path));
    return key && pl_str_equal(pl_file_name(key->text), pl_file_name(path)) ? key->text
                                                                            : (pl_str){0};
}

/* Both `text` and `hashed` are copied or done with on return. */
static void add_key(pl_binaries *set, pl_map *map, pl_binary *binary, pl_str text, pl_str hashed)
{
    if (hashed.size == 0)
        return;
    if (set->keys.count == 0) {
        set->by_id = pl_map_new(&set->arena, 0);
        set->by_name = pl_map_new(&set->arena, 0);
        set->unusable = pl_map_new(&set->arena, 0);
    }
    text = pl_copy_str(&set->arena, text);
    pl_binary_key key = {binary, text, 0};
    PL_PUSH(&set->arena, set->keys) = key;
    uint32_t number = (uint32_t)set->keys.count;
    uint32_t first = pl_map_add(map, pl_hash_bytes(map->seed, hashed), number);
    if (first != number) {
        set->keys.items[number - 1].next = set->keys.items[first - 1].next;
        set->keys.items[first - 1].next = number;
    }
}

static void add_id(pl_binaries *set, pl_binary *binary, pl_str id)
{
    uint8_t room[PL_LONGEST_BUILD_ID];
    id = pl_is_void_id(id) ? (pl_str){0} : plain_id(id, room);
    add_key(set, &set->by_id, binary, id, id);
}

/* perf has room for 20 bytes, and cuts a longer id. */
static void add_hex_id(pl_binaries *set, pl_binary *binary, pl_str id)
{
    add_id(set, binary, id);
    if (id.size > PERF_DIGITS)
        add_id(set, binary, pl_str_head(id, PERF_DIGITS));
}

static void add_path(pl_binaries *set, pl_binary *binary, pl_str path)
{
    add_key(set, binary ? &set->by_name : &set->unusable, binary, path, pl_file_name(path));
}

void pl_name_binary(pl_binaries *set, pl_binary *binary, pl_str path)
{
    static const char *const suffixes[] = {".debug", ".dbg"};
    add_path(set, binary, path);
    for (size_t i = 0; i < PL_COUNT_OF(suffixes); i++)
        if (pl_str_ends_with(path, suffixes[i]))
            add_path(set, binary, pl_str_head(path, path.size - strlen(suffixes[i])));
}

/* Breakpad, and so Chrome, takes the first 16 bytes for a little-endian GUID. */
static void add_guid(pl_binaries *set, pl_binary *binary, pl_str id)
{
    static const uint8_t order[] = {3, 2, 1, 0, 5, 4, 7, 6};
    uint8_t guid[GUID_DIGITS];
    memset(guid, '0', sizeof guid);
    memcpy(guid, id.data, PL_MIN(id.size, sizeof guid));
    for (size_t i = 0; i < sizeof order; i++)
        memcpy(guid + 2 * i, id.data + (size_t)2 * order[i], 2);
    add_id(set, binary, (pl_str){guid, sizeof guid});
}

void pl_index_binary(pl_binaries *set, pl_binary *binary, const pl_binary *file)
{
    add_hex_id(set, binary, file->gnu_id);
    if (file->gnu_id.size >= GUID_DIGITS / 2)
        add_guid(set, binary, file->gnu_id);
    add_id(set, binary, file->hash);
    add_id(set, binary, file->go_id);
    /* Parca's agent writes Go's id in hex. */
    pl_buffer digits = {.arena = &set->arena};
    for (size_t i = 0; i < file->go_id.size; i++)
        pl_append_format(&digits, "%02x", file->go_id.data[i]);
    add_hex_id(set, binary, pl_buffer_bytes(&digits));

    pl_name_binary(set, binary, pl_str_of(file->path));
    add_path(set, binary, file->soname);
}

void pl_add_binary(pl_binaries *set, pl_binary *binary)
{
    binary->number = (uint32_t)set->all.count;
    PL_PUSH(&set->arena, set->all) = binary;
    pl_index_binary(set, binary, binary);
}
