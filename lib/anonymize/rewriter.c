/* The two passes, and what all the formats share. */
#include "lib/anonymize/rewriter.h"

#include "base/base64.h"
#include "proto/json/keys.h"
#include "wrap/lines.h"

enum {
    SHORTEST_ID = 4,
    DEEPEST_SCHEMA = 9, /* past which only values within values come */
};

void pl_give_up(pl_rewriter *r, const char *reason)
{
    r->refusal = r->refusal ? r->refusal : reason;
}

void pl_search_output(pl_rewriter *r, pl_str bytes)
{
    if (r->stand_ins.are_chosen && pl_has_needle(&r->needles, bytes))
        pl_give_up(r, "one of its strings also occurs where only numbers should be");
}

uint64_t pl_number_for(pl_rewriter *r, uint64_t number)
{
    if (r->stand_ins.are_chosen)
        return pl_label_number_stand_in(&r->numbers, number);
    pl_note_label_number(&r->numbers, number, false);
    return number;
}

void pl_put_stand_in(pl_rewriter *r, pl_buffer *out, pl_str text, unsigned uses)
{
    pl_append(out, pl_stand_in(&r->stand_ins, text, uses));
}

/* By way of hex, so that it still matches the label that spells it out. */
static void put_id(pl_rewriter *r, pl_buffer *out, pl_str id)
{
    if (pl_str_is_zeros(id)) {
        pl_append(out, id);
    } else if (id.size < SHORTEST_ID || pl_str_is_hex(id)) {
        pl_put_stand_in(r, out, id, PL_USE_NAME);
    } else {
        pl_buffer hex = {.arena = r->arena};
        pl_append_hex(&hex, id);
        pl_decode_hex(out, pl_stand_in(&r->stand_ins, pl_buffer_bytes(&hex), PL_USE_NAME));
    }
}

void pl_put_filler(pl_rewriter *r, pl_buffer *out, size_t size)
{
    memset(pl_buffer_reserve(out, size), PL_FILLER, size);
    out->size += size;
    r->done.blanked_bytes += size;
}

void pl_put_blanked(pl_rewriter *r, pl_buffer *out, pl_str bytes)
{
    size_t blanks = 0;
    while (blanks < bytes.size && (bytes.data[blanks] == 0 || pl_is_space(bytes.data[blanks])))
        blanks++;
    if (blanks == bytes.size)
        pl_append(out, bytes);
    else
        pl_put_filler(r, out, bytes.size);
}

void pl_put_field_text(pl_rewriter *r, pl_buffer *out, const pl_field *field, pl_str content)
{
    if (pl_is_raw_profile(field))
        pl_append(out, pl_rewrite_content(r, &(pl_parcel){.bytes = content}));
    else if (field->column == PL_PROFILE_PAYLOAD)
        pl_put_filler(r, out, content.size);
    else if (field->scalar == PL_ID || field->scalar == PL_BYTES)
        put_id(r, out, content);
    else
        pl_put_stand_in(r, out, content, PL_USE_UNKNOWN);
}

bool pl_drops_field(pl_rewriter *r, const pl_field *field)
{
    bool is_extra = field->column == PL_COMMENT_TEXT || field->column == PL_PROFILE_PAYLOAD ||
                    field->column == PL_PROFILE_PAYLOAD_FORMAT;
    r->done.has_extras |= is_extra;
    return is_extra && r->drops_extras;
}

static void learn_name(pl_rewriter *r, pl_str name, const pl_field *field)
{
    if (pl_number(&r->field_names, name) > r->fields.count)
        PL_PUSH(r->field_names.arena, r->fields) = field;
}

static void learn_fields(pl_rewriter *r, const pl_message *message, size_t depth)
{
    pl_buffer key = {.arena = r->arena};
    for (size_t i = 0; i < message->field_count; i++) {
        const pl_field *field = &message->fields[i];
        if (field->kind == PL_FIELD_UNKNOWN)
            continue;
        key.size = 0;
        pl_json_append_key(&key, field);
        learn_name(r, pl_buffer_bytes(&key), field);
        learn_name(r, pl_str_of(field->name), field);
        if (field->message && depth < DEEPEST_SCHEMA)
            learn_fields(r, field->message, depth + 1);
    }
}

static pl_str run_pass(pl_rewriter *r, pl_str input)
{
    pl_arena_clear(r->arena);
    r->reader.likely_layout = NULL;
    r->done = (pl_redactions){0};
    return pl_rewrite_content(r, &(pl_parcel){.bytes = input});
}

pl_str pl_rewrite_input(pl_rewriter *r, pl_workspace *space, const pl_layout *layout, pl_str input)
{
    *r = (pl_rewriter){
        .reader = space->reader,
        .arena = &space->product,
        .stand_ins = {.texts = {.arena = &space->held}},
        .numbers = {.seen = {.arena = &space->held}},
        .field_names = {.arena = &space->held},
        .drops_extras = r->drops_extras,
    };
    r->reader.layout = layout;
    for (size_t release = PL_OTLP_LAYOUT_COUNT; release-- > 0;)
        learn_fields(r, pl_otlp_layouts[release].root, 0);
    learn_fields(r, &pl_push_message, 0);
    learn_fields(r, &pl_write_raw_message, 0);

    run_pass(r, input);
    if (!r->has_found_content && r->done.blanked_bytes + r->stand_ins.entries.count > 0)
        pl_give_up(r, "it is no profile or saved request, so its text cannot be found");
    if (!r->refusal && !pl_choose_stand_ins(&r->stand_ins))
        pl_give_up(r, "it has too many short strings to keep them distinct");
    if (r->refusal)
        return (pl_str){0};

    r->needles = pl_make_needles(&r->stand_ins, &r->field_names);
    pl_str output = run_pass(r, input);
    r->done.numbers = r->numbers.replaced_count;
    r->done.kept_words = r->stand_ins.kept_count;
    r->done.lost_words = r->stand_ins.lost_word_count;
    r->done.strings = r->stand_ins.entries.count - r->stand_ins.kept_count;
    return output;
}
