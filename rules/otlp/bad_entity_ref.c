#include "base/hash.h"
#include "base/utf8.h"
#include "model/attribute.h"
#include "repair/edit.h"

enum {
    STRAY_DESCRIPTION,
    NO_IDENTITY,
};

/* The fields of an EntityRef. */
enum {
    TYPE = 2,
    ID_KEYS = 3,
    DESCRIPTION_KEYS = 4,
    LONGEST_KEY = 256, /* that is compared in full */
};

static uint64_t hash_key(const pl_map *keys, pl_str key)
{
    return pl_hash_number(pl_hash_bytes(keys->seed, pl_str_head(key, LONGEST_KEY)), key.size);
}

static bool is_stray(const pl_map *keys, const pl_wire_field *field, uint64_t number)
{
    return field->number == number && field->type == PL_WIRE_BYTES &&
           !pl_map_get(keys, hash_key(keys, pl_field_bytes(field)));
}

static void check_entity(pl_check *check, uint32_t row, const pl_map *keys)
{
    pl_place place = pl_at(PL_ENTITY_BYTES, row);
    pl_str bytes = check->data->entities.bytes[row];
    bool has_type = false;
    bool has_id = false;
    pl_str stray_id = {0};
    pl_str stray_description = {0};
    for (pl_wire_field field; pl_take_field(&bytes, &field);) {
        has_type |= field.number == TYPE && field.type == PL_WIRE_BYTES && field.value > 0;
        has_id |= field.number == ID_KEYS && field.type == PL_WIRE_BYTES;
        if (is_stray(keys, &field, ID_KEYS))
            stray_id = pl_field_bytes(&field);
        if (is_stray(keys, &field, DESCRIPTION_KEYS))
            stray_description = pl_field_bytes(&field);
    }

    const char *fault = bytes.size > 0 ? "is malformed"
                        : has_type     ? "has no id key"
                                       : "has no type";
    if (bytes.size > 0 || !has_type || !has_id) {
        if (pl_flag(check, NO_IDENTITY, place))
            pl_say(check, "the entity reference %s", fault);
    } else if (stray_id.data || stray_description.data) {
        if (pl_flag_hint(check, stray_id.data ? NO_IDENTITY : STRAY_DESCRIPTION, place,
                         (uintptr_t)keys))
            pl_say(check,
                   "the entity reference names the key \"%s\", which its resource does not have",
                   pl_excerpt(check->scratch, stray_id.data ? stray_id : stray_description));
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (resource, data->resources) {
        if (data->resources.entities[resource].count == 0)
            continue;
        pl_map *keys = PL_NEW(check->scratch, pl_map, 1);
        *keys = pl_map_new(check->scratch, data->resources.pairs[resource].count);
        PL_EACH_ITEM (pair, data->resources.pairs[resource])
            pl_map_add(keys, hash_key(keys, pl_pair_key(data, pair)), 1);
        PL_EACH_ITEM (entity, data->resources.entities[resource])
            check_entity(check, entity, keys);
    }
}

static void drop_entity(pl_editor *edit, pl_hit hit)
{
    pl_drop_row(edit, PL_ENTITIES, hit.place.row);
}

static void drop_stray_keys(pl_editor *edit, pl_hit hit)
{
    const pl_map *keys = pl_hinted_object(hit);
    pl_str bytes = edit->data->entities.bytes[hit.place.row];
    pl_buffer kept = {.arena = edit->scratch};
    pl_wire_field field;
    for (const uint8_t *start = bytes.data; pl_take_field(&bytes, &field); start = bytes.data)
        if (!is_stray(keys, &field, DESCRIPTION_KEYS))
            pl_append(&kept, pl_str_between(start, bytes.data));
    pl_set_text(edit, hit.place, pl_buffer_bytes(&kept));
}

/* clang-format off */
const pl_rule pl_rule_otlp_bad_entity_ref = {
    .id = "otlp/bad-entity-ref",
    .origin = PROFLINT_SPEC,
    .summary = "an entity reference that is incomplete, or names a missing attribute",
    .explanation =
        "An entity reference groups some of a resource's attributes. It needs a type and at least "
        "one id key, and every key must be among the attributes. The fixes never touch those.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_PAIRS),
    .check_dataset = check_dataset,
    .cases = {
        [STRAY_DESCRIPTION] = {
            .when = "only a description key is missing",
            .severity = PROFLINT_ERROR,
            .effect = "a reader looks up an attribute that is not there",
            .fix = PL_SAFE(drop_stray_keys, "drop the key from the reference"),
        },
        [NO_IDENTITY] = {
            .when = "it lacks a type, an id key or that key's attribute",
            .severity = PROFLINT_ERROR,
            .effect = "the entity cannot be identified",
            .fix = PL_LOSSY(drop_entity, "drop the reference"),
        },
    },
};
