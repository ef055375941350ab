/* It knows no schema: bytes that read as fields are taken for a message, and others for a packed
 * list or a text. */
#include "fuzz/mutator.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/wire.h"
#include "fuzz/mutator_words.h"

enum {
    CAPACITY = 16 << 10,
    DEEPEST = 10,
    LONGEST_LINE = 200,
};

#define EVERY_ONE SIZE_MAX
#define PICK(array) ((array)[below(PL_COUNT_OF(array))])

static uint64_t dice;

static size_t below(size_t end)
{
    dice = dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(dice >> 33) % end;
}

/* ---- Writing. What does not fit is counted, and makes the mutation void. ---- */

typedef struct page {
    size_t size;
    uint8_t data[CAPACITY];
} page;

static void put(page *out, pl_str bytes)
{
    if (bytes.size > 0 && out->size + bytes.size <= CAPACITY)
        memcpy(out->data + out->size, bytes.data, bytes.size);
    out->size += bytes.size;
}

static void put_varint(page *out, uint64_t number)
{
    uint8_t room[PL_LONGEST_VARINT];
    put(out, pl_str_between(room, pl_write_varint(room, number)));
}

/* Puts their length before the bytes from `start` on. */
static void insert_length(page *out, size_t start)
{
    uint8_t room[PL_LONGEST_VARINT];
    size_t length = out->size - start;
    size_t width = (size_t)(pl_write_varint(room, length) - room);
    out->size += width;
    if (out->size > CAPACITY)
        return;
    memmove(out->data + start + width, out->data + start, length);
    memcpy(out->data + start, room, width);
}

/* ---- Choosing a change ---- */

typedef enum action {
    DROP,
    REPEAT,
    MOVE_TO_END,
    ADD_SIBLING,
    GRAFT, /* its like from another input takes its place */
    GRAFT_AFTER,
    SET_TEXT,
    LENGTHEN,
    SET_NUMBER, /* these change a number, or those of a packed list */
    ADD_ONE,
    TAKE_ONE,
    NEGATE,
    MULTIPLY,
    DIVIDE,
    ACTION_COUNT,
} action;

typedef struct step {
    uint64_t number;
    size_t position; /* among the fields of that number, or EVERY_ONE */
} step;

typedef struct change {
    step path[DEEPEST];
    size_t depth;
    action how;
    uint64_t number;
    size_t position; /* in a packed list, or EVERY_ONE */
    const char *text;
    pl_str graft; /* a whole field */
} change;

static bool is_message(pl_str bytes)
{
    pl_wire_field field;
    while (pl_take_field(&bytes, &field))
        if (field.number == 0)
            return false;
    return bytes.size == 0;
}

/* The field at `position` among those of `number`, or else the last of them; and their count. */
static size_t find(pl_str message, step wanted, pl_wire_field *found, pl_str *whole)
{
    size_t count = 0;
    pl_wire_field field;
    for (const uint8_t *start = message.data; pl_take_field(&message, &field);
         start = message.data) {
        if (field.number == wanted.number && count++ <= wanted.position) {
            *found = field;
            *whole = pl_str_between(start, message.data);
        }
    }
    return count;
}

/* A rare number is as likely as a common one. */
static uint64_t pick_number(pl_str message)
{
    uint64_t met = 0;
    uint64_t picked = 0;
    size_t count = 0;
    for (pl_wire_field field; pl_take_field(&message, &field);) {
        uint64_t bit = UINT64_C(1) << field.number % 64;
        if (!(met & bit) && below(++count) == 0)
            picked = field.number;
        met |= bit;
    }
    return picked;
}

static pl_str content_of(pl_wire_field field)
{
    return field.type == PL_WIRE_BYTES ? pl_field_bytes(&field) : (pl_str){0};
}

/* `message` has a field. `other` is followed down the same numbers. */
static change choose(pl_str message, pl_str other)
{
    change plan = {.how = (action)below(ACTION_COUNT),
                   .number = below(2) ? below(8) : PICK(telling_numbers),
                   .position = below(3) ? below(4) : EVERY_ONE,
                   .text = PICK(telling_texts)};
    do {
        step *next = &plan.path[plan.depth++];
        pl_wire_field field = {0};
        pl_wire_field twin = {0};
        pl_str whole;
        next->number = pick_number(message);
        next->position = below(PL_MAX(find(message, *next, &field, &whole), 1));
        find(message, *next, &field, &whole);
        plan.graft = (pl_str){0};
        find(other, (step){next->number, below(12)}, &twin, &plan.graft);
        next->position = below(5) ? next->position : EVERY_ONE;
        message = content_of(field);
        other = content_of(twin);
    } while (plan.depth < DEEPEST && message.size > 0 && is_message(message) && below(6) > 0);
    return plan;
}

/* ---- Making it ---- */

static uint64_t changed_number(const change *plan, uint64_t old)
{
    switch (plan->how) {
    case ADD_ONE:
        return old + 1;
    case TAKE_ONE:
        return old - 1;
    case NEGATE:
        return 0 - old;
    case MULTIPLY:
        return old * 1000;
    case DIVIDE:
        return old / 1000;
    default:
        return plan->number;
    }
}

static void put_changed_content(page *out, const change *plan, pl_str content)
{
    if (plan->how == SET_TEXT) {
        put(out, pl_str_of(plan->text));
    } else if (plan->how == LENGTHEN) {
        for (size_t i = 0; i < 2 + plan->number % 24; i++)
            put(out, content);
    } else {
        const uint8_t *at = content.data;
        uint64_t number;
        for (size_t i = 0; pl_read_varint(&at, content.data + content.size, &number) == PL_WIRE_OK;
             i++)
            put_varint(out, plan->position == EVERY_ONE || plan->position == i
                                ? changed_number(plan, number)
                                : number);
    }
}

static void put_changed_value(page *out, const change *plan, pl_wire_field field)
{
    put_varint(out, field.number << 3 | field.type);
    size_t start = out->size;
    uint8_t fixed[sizeof(uint64_t)];
    if (field.type == PL_WIRE_VARINT) {
        put_varint(out, changed_number(plan, field.value));
    } else if (field.type == PL_WIRE_BYTES) {
        put_changed_content(out, plan, pl_field_bytes(&field));
        insert_length(out, start);
    } else {
        bool is_wide = field.type == PL_WIRE_FIXED64;
        pl_write_fixed64(fixed, changed_number(plan, is_wide ? pl_read_fixed64(field.content) : 0));
        put(out, (pl_str){fixed, (size_t)field.value});
    }
}

static void put_changed_field(page *out, const change *plan, pl_wire_field field, pl_str whole)
{
    if (plan->how == REPEAT || plan->how == ADD_SIBLING || plan->how == GRAFT_AFTER)
        put(out, whole);
    if (plan->how == REPEAT) {
        put(out, whole);
    } else if (plan->how == GRAFT || plan->how == GRAFT_AFTER) {
        put(out, plan->graft);
    } else if (plan->how == ADD_SIBLING) {
        bool is_number = below(4) > 0;
        put_varint(out, (1 + below(15)) << 3 | (is_number ? PL_WIRE_VARINT : PL_WIRE_BYTES));
        put_varint(out, is_number ? plan->number : 0);
    } else if (plan->how >= SET_TEXT) {
        put_changed_value(out, plan, field);
    }
}

/* It recurses once for each step of the path. */
static void put_changed_message(page *out, const change *plan, size_t level, pl_str message)
{
    step wanted = plan->path[level];
    pl_str moved = {0};
    pl_wire_field field;
    size_t position = 0;
    for (const uint8_t *at = message.data; pl_take_field(&message, &field); at = message.data) {
        pl_str whole = pl_str_between(at, message.data);
        bool is_met = field.number == wanted.number &&
                      (wanted.position == EVERY_ONE || wanted.position == position++);
        if (is_met && level + 1 == plan->depth) {
            put_changed_field(out, plan, field, whole);
            moved = plan->how == MOVE_TO_END ? whole : moved;
        } else if (is_met && field.type == PL_WIRE_BYTES) {
            put_varint(out, field.number << 3 | field.type);
            size_t start = out->size;
            put_changed_message(out, plan, level + 1, pl_field_bytes(&field));
            insert_length(out, start);
        } else {
            put(out, whole);
        }
    }
    put(out, message);
    put(out, moved);
}

/* ---- Inputs ---- */

static pl_str take_line(pl_str *rest)
{
    const uint8_t *newline = rest->size > 0 ? memchr(rest->data, '\n', rest->size) : NULL;
    pl_str line = {rest->data, newline ? (size_t)(newline - rest->data) : 0};
    if (newline)
        *rest = pl_str_skip(*rest, line.size + 1);
    return line;
}

/* With another command, a flag more, or some flags fewer. */
static void put_changed_line(page *out, pl_str line)
{
    char words[LONGEST_LINE + 1];
    snprintf(words, sizeof words, "%.*s", (int)line.size, (const char *)line.data);
    const char *command = strtok(words, " ");
    bool is_new = !command || below(3) == 0;
    put(out, pl_str_of(is_new ? PICK(command_lines) : command));
    for (const char *flag; command && (flag = strtok(NULL, " "));) {
        if (below(5) > 0 && out->size + strlen(flag) < LONGEST_LINE / 2 &&
            !(is_new && strncmp(flag, "--to", strlen("--to")) == 0)) {
            put(out, pl_str_of(" "));
            put(out, pl_str_of(flag));
        }
    }
    put(out, pl_str_of(" "));
    put(out, pl_str_of(PICK(flags)));
}

static void mutate(page *out, pl_str input, pl_str other)
{
    pl_str line = take_line(&input);
    bool changes_line = below(5) == 0 || input.size == 0 || !is_message(input);
    out->size = 0;
    if (changes_line)
        put_changed_line(out, line);
    else
        put(out, line);
    put(out, pl_str_of("\n"));
    if (changes_line) {
        put(out, input);
    } else {
        change plan = choose(input, other);
        put_changed_message(out, &plan, 0, input);
    }
}

void *afl_custom_init(void *afl, unsigned seed)
{
    (void)afl;
    dice = seed;
    return calloc(2, sizeof(page));
}

size_t afl_custom_fuzz(void *self, const uint8_t *input, size_t size, uint8_t **output,
                       const uint8_t *other, size_t other_size, size_t largest)
{
    page *pages = self;
    pl_str donor = {other, other_size};
    take_line(&donor);
    pl_str result = {input, size};
    for (size_t i = 0, count = 1 + below(4); i < count; i++) {
        page *out = &pages[i % 2];
        mutate(out, result, donor);
        if (out->size > PL_MIN(largest, CAPACITY))
            break;
        result = (pl_str){out->data, out->size};
    }
    *output = (uint8_t *)result.data;
    return result.size;
}

void afl_custom_deinit(void *self)
{
    free(self);
}
