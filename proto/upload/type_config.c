#include "proto/upload/type_config.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/utf8.h"
#include "proto/json/text.h"
#include "proto/json/walk.h"
#include "wrap/lines.h"

typedef struct member {
    pl_str name;
    pl_str value;
} member;

static bool take_member(pl_str *rest, member *next, pl_arena *arena)
{
    next->name = pl_json_string(pl_json_take_value(rest), arena);
    next->value = pl_json_take_value(rest);
    return next->value.size > 0;
}

static pl_str members_of(pl_str object)
{
    object = pl_trim(object);
    return pl_str_starts_with(object, "{") ? pl_json_inside(object) : (pl_str){0};
}

/* Go matches a struct's fields in any case, and passes over other names and over null. */
static const char *expected_of(member setting)
{
    static const char *const texts[] = {"units", "display-name", "aggregation"};
    static const char *const switches[] = {"cumulative", "sampled"};
    uint8_t first = setting.value.data[0];
    for (size_t i = 0; i < PL_COUNT_OF(texts); i++)
        if (pl_is_in_any_case(setting.name, texts[i]) && first != '"' && first != 'n')
            return "a string";
    for (size_t i = 0; i < PL_COUNT_OF(switches); i++)
        if (pl_is_in_any_case(setting.name, switches[i]) && !strchr("tfn", first))
            return "true or false";
    return NULL;
}

const char *pl_type_config_fault(pl_str config, pl_arena *arena)
{
    const char *fault = pl_str_is(pl_trim(config), "null") ? NULL : pl_json_fault(config, arena);
    if (fault)
        return pl_format(arena, "sample_type_config %s", fault);
    member type;
    for (pl_str types = members_of(config); take_member(&types, &type, arena);) {
        if (type.value.data[0] != '{' && type.value.data[0] != 'n')
            return pl_format(arena, "in sample_type_config, \"%s\" is not an object",
                             pl_excerpt(arena, type.name));
        member setting;
        for (pl_str settings = members_of(type.value); take_member(&settings, &setting, arena);)
            if (expected_of(setting))
                return pl_format(arena, "in sample_type_config, \"%s\" of \"%s\" is not %s",
                                 pl_excerpt(arena, setting.name), pl_excerpt(arena, type.name),
                                 expected_of(setting));
    }
    return NULL;
}

bool pl_configures_type(pl_str config, const char *type, pl_arena *arena)
{
    member next;
    for (pl_str rest = members_of(config); take_member(&rest, &next, arena);)
        if (pl_str_is(next.name, type) && next.value.data[0] == '{')
            return true;
    return false;
}

/* ---- Following a repair ---- */

typedef struct entry {
    member member;
    bool was_used;
    bool is_used;
} entry;

typedef struct entries {
    pl_arena *arena;
    PL_VECTOR(entry) list;
    pl_map places; /* by the hash of a name, from 1 */
} entries;

static uint64_t hash_of(pl_str name)
{
    return pl_hash_bytes(pl_hash_seed(), name);
}

static entry *entry_named(const entries *all, pl_str name)
{
    uint32_t place = pl_map_get(&all->places, hash_of(name));
    return place > 0 ? &all->list.items[place - 1] : NULL;
}

/* Of two members with one name the last counts. */
static entry *enter(entries *all, member next)
{
    if (pl_map_add(&all->places, hash_of(next.name), (uint32_t)all->list.count + 1) >
        all->list.count)
        PL_PUSH(all->arena, all->list) = (entry){0};
    entry *found = entry_named(all, next.name);
    found->member = next;
    return found;
}

/* A member that is there under a new name stands: the old one may have been a misreading. */
pl_str pl_follow_types(pl_str config, const pl_type_fate *fates, size_t count, pl_arena *arena)
{
    entries all = {arena, .places = pl_map_new(arena, count)};
    member next;
    for (pl_str rest = members_of(config); take_member(&rest, &next, arena);)
        enter(&all, next);
    bool is_changed = false;
    for (size_t i = 0; i < count; i++) {
        entry *old = entry_named(&all, fates[i].before);
        entry *heir = fates[i].is_dropped ? NULL : entry_named(&all, fates[i].after);
        if (old)
            old->was_used = true;
        if (old && !heir && !fates[i].is_dropped) {
            heir = enter(&all, (member){fates[i].after, old->member.value});
            is_changed = true;
        }
        if (heir)
            heir->is_used = true;
    }

    pl_buffer out = {.arena = arena};
    pl_append_text(&out, "{");
    for (size_t i = 0; i < all.list.count; i++) {
        const entry *one = &all.list.items[i];
        bool is_gone = one->was_used && !one->is_used;
        is_changed |= is_gone;
        if (is_gone)
            continue;
        pl_append_text(&out, out.size > 1 ? "," : "");
        pl_json_quote(&out, one->member.name);
        pl_append_text(&out, ":");
        pl_append(&out, one->member.value);
    }
    pl_append_text(&out, "}");
    return is_changed ? pl_buffer_bytes(&out) : config;
}
