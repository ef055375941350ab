#include "proto/json/keys.h"

/* Takes the next character of a name as lowerCamelCase has it. */
static uint8_t take_camel(const char **name)
{
    char character = *(*name)++;
    return (uint8_t)(character == '_' ? *(*name)++ - 'a' + 'A' : character);
}

static bool is_camel_case_of(pl_str key, const char *name)
{
    for (size_t i = 0; i < key.size; i++)
        if (*name == '\0' || take_camel(&name) != key.data[i])
            return false;
    return *name == '\0';
}

void pl_json_append_key(pl_buffer *out, const pl_field *field)
{
    uint8_t *at = pl_buffer_reserve(out, strlen(field->name));
    for (const char *name = field->name; *name;)
        *at++ = take_camel(&name);
    out->size = (size_t)(at - out->data);
}

static bool is_snake_case(pl_str key)
{
    return key.size > 0 && memchr(key.data, '_', key.size);
}

size_t pl_json_field_number(const pl_message *message, pl_str key)
{
    if (key.size == 0)
        return 0;
    for (size_t number = 1; number < message->field_count; number++) {
        const char *name = message->fields[number].name;
        if (!name || (uint8_t)name[0] != key.data[0])
            continue;
        if (is_camel_case_of(key, name) || pl_str_is(key, name))
            return number;
    }
    return 0;
}

/* Places are shared, so that values which nest do not make ever more of them. */
static pl_json_place *place_of(pl_json_places *places, const pl_message *const *messages)
{
    pl_json_place *place = places->first;
    while (place && memcmp(place->messages, messages, sizeof place->messages) != 0)
        place = place->next;
    if (place)
        return place;
    place = PL_NEW(places->arena, pl_json_place, 1);
    memcpy(place->messages, messages, sizeof place->messages);
    place->next = places->first;
    return places->first = place;
}

pl_json_place *pl_json_root(pl_json_places *places)
{
    const pl_message *roots[PL_OTLP_LAYOUT_COUNT];
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++)
        roots[release] = pl_otlp_layouts[release].root;
    return place_of(places, roots);
}

static const pl_json_key *add_key(pl_json_places *places, pl_json_place *place,
                                  const pl_message *const *messages, pl_str text)
{
    pl_json_key key = {.is_snake_case = is_snake_case(text)};
    const pl_message *inner[PL_OTLP_LAYOUT_COUNT] = {0};
    size_t number = 0;
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++) {
        if (release == 0 || messages[release] != messages[release - 1])
            number = messages[release] ? pl_json_field_number(messages[release], text) : 0;
        if (number == 0)
            continue;
        const pl_field *field = &messages[release]->fields[number];
        key.releases |= 1U << release;
        key.repeated |= (unsigned)pl_is_repeated(field) << release;
        key.numbers[release] = (uint8_t)number;
        inner[release] = field->message;
    }
    if (key.releases == 0)
        return NULL;
    key.text = pl_copy_str(places->arena, text);
    key.inner = place_of(places, inner);
    key.next = place->keys;
    return place->keys = pl_alloc_copy(places->arena, &key, 1, 1, sizeof key);
}

/* Messages that are decoded do not contain themselves, which bounds the recursion. */
static const pl_message *find_message(const pl_message *within, const char *name)
{
    if (strcmp(within->name, name) == 0)
        return within;
    const pl_message *found = NULL;
    for (size_t number = 1; number < within->field_count && !found; number++)
        if (pl_is_decoded(&within->fields[number]))
            found = find_message(within->fields[number].message, name);
    return found;
}

static const pl_message **find_namesakes(const pl_json_place *place, pl_arena *arena)
{
    const char *name = "";
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++)
        if (place->messages[release])
            name = place->messages[release]->name;

    const pl_message **namesakes = PL_NEW(arena, const pl_message *, PL_OTLP_LAYOUT_COUNT);
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++)
        if (!place->messages[release])
            namesakes[release] = find_message(pl_otlp_layouts[release].root, name);
    return namesakes;
}

/* No layout has `value` under `samples`, but taking it for an unknown key would hide the values. */
const pl_json_key *pl_json_learn_key(pl_json_places *places, pl_json_place *place, pl_str text)
{
    const pl_json_key *key = add_key(places, place, place->messages, text);
    if (key)
        return key;
    if (!place->namesakes)
        place->namesakes = find_namesakes(place, places->arena);
    return add_key(places, place, place->namesakes, text);
}
