/* What a key means in each of the layouts. Answers are worked out when first asked for, and kept.
 */
#ifndef PL_PROTO_JSON_KEYS_H
#define PL_PROTO_JSON_KEYS_H

#include "base/buffer.h"
#include "proto/otlp/opaque.h"
#include "proto/otlp/otlp.h"

/* A bit for each pl_otlp_release. */
typedef unsigned pl_releases;

#define PL_ALL_RELEASES ((1U << PL_OTLP_LAYOUT_COUNT) - 1)

typedef struct pl_json_key pl_json_key;

/* A kind of object: the message that each layout has at some path of keys, or NULL. */
typedef struct pl_json_place {
    const pl_message *messages[PL_OTLP_LAYOUT_COUNT];
    const pl_message **namesakes; /* the same message in the layouts that reach it by other keys */
    pl_json_key *keys;            /* those met so far */
    struct pl_json_place *next;
} pl_json_place;

struct pl_json_key {
    pl_str text;
    bool is_snake_case;
    pl_releases releases; /* those that define it */
    pl_releases repeated; /* those in which it takes an array */
    uint8_t numbers[PL_OTLP_LAYOUT_COUNT];
    pl_json_place *inner; /* of its objects */
    pl_json_key *next;
};

/* All zeros, with an arena, is ready for use. */
typedef struct pl_json_places {
    pl_arena *arena;
    pl_json_place *first;
} pl_json_places;

pl_json_place *pl_json_root(pl_json_places *places);

const pl_json_key *pl_json_learn_key(pl_json_places *places, pl_json_place *place, pl_str text);

/* NULL if no layout defines the key there. */
static inline const pl_json_key *pl_json_find_key(pl_json_places *places, pl_json_place *place,
                                                  pl_str text)
{
    for (const pl_json_key *key = place->keys; key; key = key->next)
        if (pl_str_equal(key->text, text))
            return key;
    return pl_json_learn_key(places, place, text);
}

/* The number of the field that a key names in either spelling, or 0. */
size_t pl_json_field_number(const pl_message *message, pl_str key);

/* Appends the field's name in lowerCamelCase. */
void pl_json_append_key(pl_buffer *out, const pl_field *field);

static inline bool pl_is_oneof(const pl_message *message)
{
    return message == &pl_any_value || message == &pl_any_value_10;
}

#endif
